/* Recording failures. */
#ifndef EL_CORE_ERROR_H
#define EL_CORE_ERROR_H

#include "eyelevel/base.h"

/* Keeps the failure, unless an earlier one is kept. */
void el_error_set(ElError *error, ElErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "subject: " before the message. */
void el_error_prefix(ElError *error, const char *subject);

/* For `return EL_FAIL(...)`. A macro, so that analysers see that it is false. */
#define EL_FAIL(error, kind, ...) (el_error_set(error, kind, __VA_ARGS__), false)

/* The same, for a failure that `options` (see ElError) can mend. */
#define EL_FAIL_AT(error, options, ...) (el_error_point_at(error, options), EL_FAIL(error, __VA_ARGS__))
void el_error_point_at(ElError *error, const char *options);

/* Keeps a failure that was recorded elsewhere, and returns false. */
bool el_error_pass_on(const ElError *cause, ElError *error);

/* For a step that may fail without harm, unless memory ran out. */
static inline bool el_error_forgive(const ElError *cause, ElError *error) {
    return cause->kind != EL_ERROR_MEMORY || el_error_pass_on(cause, error);
}

#endif
