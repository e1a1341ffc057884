/* cmocka, with the headers that it needs before it, and what every test shares. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The next number below `limit` of a seeded sequence. */
uint32_t random_below(uint64_t *seed, uint32_t limit);

#endif
