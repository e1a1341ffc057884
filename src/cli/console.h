/* Failures, messages, progress and JSON values: what every command says in the same way. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "options.h"

#include <time.h>

/* Keeps the failure, unless an earlier one is kept. */
void set_error(ElError *error, ElErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define FAIL(error, kind, ...) (set_error(error, kind, __VA_ARGS__), false)

/* Puts the file's name before a failure that a stage reported without one, and returns false. */
bool blame(const char *path, ElError *error);

/* Adds to a failure's message the flags of the options that it points at. */
void name_options(const Command *command, ElError *error);

/* A line on standard error. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "s", unless the count is 1. */
const char *plural(int count);

bool is_standard_output(const char *path);

typedef struct Bar {
    time_t start, shown_at;
    int percent; /* that is on show; -1 for none */
} Bar;

/* Shows progress and the time left on standard error, if that is a terminal. */
ElProgress start_bar(Bar *bar);
void end_bar(Bar *bar);

/* These give null for NULL and NAN. Any text is made UTF-8. */
json_t *json_text(const char *text);
json_t *json_figure(double number);

/* Moves the members of `members`, which may be the NULL of a failed json_pack, into `object`. */
bool add_members(json_t *object, json_t *members, ElError *error);

/* Appends `item`. On any failure it releases both and returns NULL, as json_pack would. */
json_t *append(json_t *array, json_t *item);

#endif
