/* Files for tests, in a working folder of their own. Any error fails the test. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include "core/file.h"

/* A cmocka set-up and tear-down: move into a new temporary folder, and delete it. */
int enter_scratch(void **state);
int leave_scratch(void **state);

/* These make the file's folder too. */
void save_bytes(const char *path, const void *data, size_t size);

/* Writes ' as ", so that JSON is easy to type. */
void save_text(const char *path, const char *text);

/* Free the result with el_buffer_free. */
ElBuffer load_bytes(const char *path);

#endif
