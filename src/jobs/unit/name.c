#include "jobs/unit/name.h"

#include "core/file.h"
#include "eyelevel/files.h"

#include <string.h>

static bool is_joint(char character) {
    return el_is_separator(character) || character == '_' || character == '-' || character == ' ';
}

/* Takes out each field with the joints after it, and the joints at the end. */
static void drop_fields(char *stem) {
    char *kept = stem;
    for (const char *at = stem; *at;) {
        const char *end = *at == '{' ? strchr(at, '}') : NULL;
        if (!end) {
            *kept++ = *at++;
        } else {
            for (at = end + 1; is_joint(*at) || *at == '.';) {
                at++;
            }
        }
    }
    while (kept > stem && is_joint(kept[-1])) {
        kept--;
    }
    *kept = 0;
}

char *el_unit_path(const char *input, ElError *error) {
    if (el_format_of(input) != EL_FORMAT_PATTERN) {
        return el_string_print(error, "%s", input);
    }
    char *stem = el_path_with_extension(input, "", error);
    if (!stem) {
        return NULL;
    }
    drop_fields(stem);
    const char *name = el_path_name(stem);
    bool named = name[strspn(name, ".")] != 0;
    char *path = el_string_print(error, "%s.png", named ? stem : "unit");
    free(stem);
    return path;
}

char *el_unit_name(const char *input, ElError *error) {
    char *path = el_unit_path(input, error);
    char *name = path ? el_string_print(error, "%s", el_path_name(path)) : NULL;
    free(path);
    return name;
}

const char *el_path_tail(const char *path) {
    if (el_format_of(path) != EL_FORMAT_PATTERN) {
        return el_path_name(path);
    }
    const char *tail = strchr(path, '{');
    while (tail > path && !el_is_separator(tail[-1])) {
        tail--;
    }
    return tail;
}
