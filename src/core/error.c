#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void el_error_set(ElError *error, ElErrorKind kind, const char *format, ...) {
    if (error->kind != EL_ERROR_NONE) {
        return;
    }
    error->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void el_error_prefix(ElError *error, const char *subject) {
    ElError cause = *error;
    error->kind = EL_ERROR_NONE;
    el_error_set(error, cause.kind, "%s: %s", subject, cause.message);
}

void el_error_point_at(ElError *error, const char *options) {
    if (error->kind == EL_ERROR_NONE) {
        error->options = options;
    }
}

bool el_error_pass_on(const ElError *cause, ElError *error) {
    if (error->kind == EL_ERROR_NONE) {
        *error = *cause;
    }
    return false;
}
