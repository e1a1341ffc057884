#include "console.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAR_CELLS = 30,
    BAR_LINE = 60,        /* characters, with the percentage and the time */
    SECONDS_TO_JUDGE = 2, /* before that, the time left is a wild guess */
};
static const double FIGURE_STEPS = 10000; /* per unit: finer than any figure is known */

void set_error(ElError *error, ElErrorKind kind, const char *format, ...) {
    if (error->kind == EL_ERROR_NONE) {
        error->kind = kind;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
}

bool blame(const char *path, ElError *error) {
    ElError cause = *error;
    error->kind = EL_ERROR_NONE;
    return FAIL(error, cause.kind, "%s: %s", path, cause.message);
}

/* The library's name for an option is its field's, which has underscores for the dashes. */
static bool names_option(const char *names, const Option *option) {
    char name[32];
    size_t length = (size_t)snprintf(name, sizeof name, "%s", option->name);
    for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-')) {
        *dash = '_';
    }
    const char *at = strstr(names, name);
    return at && (at == names || at[-1] == ' ') && (at[length] == ' ' || at[length] == 0);
}

void name_options(const Command *command, ElError *error) {
    const char *lead = " (see";
    for (const Option *option = OPTIONS; error->options && option->name; option++) {
        if (takes(command, option) && names_option(error->options, option)) {
            size_t used = strlen(error->message) - (*lead == ',');
            snprintf(error->message + used, sizeof error->message - used, "%s --%s%s%s)", lead, option->name,
                     option->value_name ? " " : "", option->value_name ? option->value_name : "");
            lead = ",";
        }
    }
    error->options = NULL;
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

const char *plural(int count) {
    return count == 1 ? "" : "s";
}

bool is_standard_output(const char *path) {
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

static void draw_bar(void *context, double share_done) {
    Bar *bar = context;
    int percent = (int)(100 * share_done);
    time_t now = time(NULL);
    if (percent == bar->percent && now == bar->shown_at) {
        return;
    }
    bar->percent = percent;
    bar->shown_at = now;
    char cells[BAR_CELLS + 1] = {0};
    for (int i = 0; i < BAR_CELLS; i++) {
        cells[i] = i < percent * BAR_CELLS / 100 ? '#' : '.';
    }
    char left[32] = "";
    double elapsed = difftime(now, bar->start);
    if (elapsed >= SECONDS_TO_JUDGE && share_done > 0) {
        double seconds = ceil(elapsed * (1 - share_done) / share_done);
        snprintf(left, sizeof left, "%.0f:%02.0f left", floor(seconds / 60), fmod(seconds, 60));
    }
    fprintf(stderr, "\r[%s] %3d%% %-16s", cells, percent, left);
    fflush(stderr);
}

ElProgress start_bar(Bar *bar) {
    *bar = (Bar){.start = time(NULL), .percent = -1};
    return (ElProgress){el_is_terminal(stderr) ? draw_bar : NULL, bar};
}

void end_bar(Bar *bar) {
    if (bar->percent >= 0) {
        fprintf(stderr, "\r%*s\r", BAR_LINE, "");
        bar->percent = -1;
    }
}

json_t *json_text(const char *text) {
    if (!text) {
        return json_null();
    }
    char *clean = el_utf8_copy(text, &(ElError){0});
    json_t *string = json_string(clean);
    free(clean);
    return string;
}

json_t *json_figure(double number) {
    return isfinite(number) ? json_real(round(number * FIGURE_STEPS) / FIGURE_STEPS + 0.0) : json_null();
}

bool add_members(json_t *object, json_t *members, ElError *error) {
    return json_object_update_new(object, members) == 0 || FAIL(error, EL_ERROR_MEMORY, "out of memory");
}

json_t *append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}
