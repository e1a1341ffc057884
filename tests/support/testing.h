/* cmocka, with the headers that it needs before it, and what every test shares. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka does not declare that a failed assertion ends the test, so the analyser is told here. */
#ifdef __clang_analyzer__
#define _assert_true(result, expression, file, line) ((result) ? (void)0 : __builtin_trap())
#endif

/* cmocka's own comparison of floats passes on NaN, which is this library's "not measured". */
#undef assert_float_equal
#define assert_near(got, wanted, tolerance) check_near(got, wanted, tolerance, #got, __FILE__, __LINE__)
void check_near(double got, double wanted, double tolerance, const char *expression, const char *file,
                int line);

/* The next number below `limit` of a seeded sequence. */
uint32_t random_below(uint64_t *seed, uint32_t limit);

/* Fails the test unless `text` contains `part`. */
void assert_says(const char *text, const char *part);

#endif
