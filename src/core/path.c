/* Paths as text. */
#include "core/file.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

char *el_string_print(ElError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = el_allocate(size, 1, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

bool el_paths_take(ElPaths *paths, char *path, ElError *error) {
    if (!path) {
        return false;
    }
    bool full = (paths->count & (paths->count - 1)) == 0; /* the room is always a power of two */
    if (full) {
        size_t room = paths->count > 0 ? 2 * (size_t)paths->count : 1;
        char **items = (char **)el_reallocate((void *)paths->items, room, sizeof *items, error);
        if (!items) {
            free(path);
            return false;
        }
        paths->items = items;
    }
    paths->items[paths->count++] = path;
    return true;
}

bool el_paths_add(ElPaths *paths, const char *path, ElError *error) {
    return el_paths_take(paths, el_string_print(error, "%s", path), error);
}

void el_paths_free(ElPaths *paths) {
    if (paths) {
        for (int i = 0; i < paths->count; i++) {
            free(paths->items[i]);
        }
        free((void *)paths->items);
        *paths = (ElPaths){0};
    }
}

const char *el_path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !el_is_separator(name[-1])) {
        name--;
    }
    return name;
}

const char *el_path_extension(const char *path) {
    const char *dot = strrchr(el_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool el_path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(extension);
    if (strlen(path) < length) {
        return false;
    }
    const char *end = path + strlen(path) - length;
    for (size_t i = 0; i < length; i++) {
        if (tolower((unsigned char)end[i]) != tolower((unsigned char)extension[i])) {
            return false;
        }
    }
    return true;
}

char *el_path_join(const char *folder, const char *name, ElError *error) {
    return el_string_print(error, "%s%s%s", folder, *el_path_name(folder) ? "/" : "", name);
}

char *el_path_beside(const char *path, const char *name, ElError *error) {
    bool has_drive = isalpha((unsigned char)name[0]) && name[1] == ':' && el_is_separator(name[2]);
    int folder_length = el_is_separator(name[0]) || has_drive ? 0 : (int)(el_path_name(path) - path);
    return el_string_print(error, "%.*s%s", folder_length, path, name);
}

char *el_path_with_extension(const char *path, const char *ending, ElError *error) {
    return el_string_print(error, "%.*s%s", (int)(el_path_extension(path) - path), path, ending);
}

/* Both start at the root, and `folder` ends in a separator. Paths on two drives share nothing. */
static char *way_between(const char *folder, const char *path, ElError *error) {
    size_t shared = 0;
    for (size_t i = 0; folder[i] && (folder[i] == path[i] || (folder[i] == '/' && el_is_separator(path[i])));
         i++) {
        shared = el_is_separator(folder[i]) ? i + 1 : shared;
    }
    ElBuffer way = {0};
    for (const char *at = folder + shared; shared > 0 && *at; at++) {
        el_buffer_print(&way, "%s", el_is_separator(*at) ? "../" : "");
    }
    for (const char *at = path + shared; *at; at++) {
        el_buffer_u8(&way, el_is_separator(*at) ? '/' : (uint8_t)*at);
    }
    el_buffer_u8(&way, 0);
    if (!el_buffer_check(&way, error)) {
        el_buffer_free(&way);
    }
    return (char *)way.data;
}

char *el_path_from(const char *folder, const char *path, ElError *error) {
    char *start = el_path_resolve(folder, error);
    char *inside = start ? el_path_join(start, "", error) : NULL;
    char *end = el_path_resolve(path, error);
    char *way = inside && end ? way_between(inside, end, error) : NULL;
    free(start);
    free(inside);
    free(end);
    return way;
}
