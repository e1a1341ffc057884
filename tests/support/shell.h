/* Running the program as users do: from a shell, in a scratch folder. Any error fails the test. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "scratch.h"
#include "testing.h"

#include <jansson.h>
#include <stdbool.h>

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

/* What a command printed. It lasts until the next command. */
typedef struct Printed {
    const char *out, *err;
} Printed;

/* Runs a shell command, with `eyelevel` on the PATH and $PROJECT naming the checkout, and asserts its exit
 * status. */
Printed expect(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same, for a command that must print just one JSON document. It lasts until the next such call. */
json_t *expect_json(int status, const char *command);

/* Runs a command that must succeed with a terminal as its standard error, and returns what that showed. */
const char *on_terminal(const char *command);

/* The number or text at a place such as "units.0.tilt". */
double number_at(json_t *document, const char *place);
const char *text_at(json_t *document, const char *place);

bool exists(const char *path);

/* A small walker of one pose, seen from `tilt` degrees, in the format of the path's extension. Its folder is
 * made too. */
void save_walker(const char *path, int tilt);
void save_unit(const char *path, const char *scene);

#endif
