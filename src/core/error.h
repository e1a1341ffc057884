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

#endif
