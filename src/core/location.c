#include "core/location.h"

#include "core/file.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* Takes one name of a path. `known` exists, and `way` is what lies beyond it; both have room for the path.
 * The way is in lower case, because the games' file systems do not tell cases apart. */
static void step(char *known, char *way, const char *name, size_t length) {
    if (length == 0 || (length == 1 && name[0] == '.')) {
        return;
    }
    if (!*way) {
        char *end = known + strlen(known);
        sprintf(end, "%.*s/", (int)length, name);
        end[length] = 0;
        bool exists = el_file_status(known).kind != EL_PATH_MISSING;
        end[exists ? length : 0] = exists ? '/' : 0;
        if (exists) {
            return;
        }
    } else if (length == 2 && name[0] == '.' && name[1] == '.') {
        *strrchr(way, '/') = 0;
        return;
    }
    way += strlen(way);
    *way++ = '/';
    for (size_t i = 0; i < length; i++) {
        *way++ = (char)tolower((unsigned char)name[i]);
    }
    *way = 0;
}

/* Gives the last file or folder on the way to `path` that exists; release it with free. `*way` is the rest,
 * and lasts as long. */
static char *split(const char *path, char **way, ElError *error) {
    size_t room = strlen(path) + sizeof "/.";
    char *known = el_allocate(2, room, error);
    if (!known) {
        return NULL;
    }
    *way = known + room;
    size_t root = 0;
    while (el_is_separator(path[root])) {
        known[root++] = '/';
    }
    for (const char *name = path + root; *name;) {
        size_t length = 0;
        while (name[length] && !el_is_separator(name[length])) {
            length++;
        }
        step(known, *way, name, length);
        name += length + (name[length] != 0);
    }
    size_t end = strlen(known);
    if (end > root) {
        known[end - 1] = 0;
    } else if (end == 0) {
        known[0] = '.';
        known[1] = 0;
    }
    return known;
}

bool el_path_locate(const char *path, ElLocation *location, ElError *error) {
    char *way = NULL;
    char *known = split(path, &way, error);
    if (!known) {
        return false;
    }
    ElFileStatus status = el_file_status(known);
    *location = (ElLocation){status.device, status.number, XXH3_64bits(way, strlen(way))};
    free(known);
    return true;
}

/* Shortens a path to its folder. Returns false at the top. */
static bool go_up(char *path) {
    char *name = path + (el_path_name(path) - path);
    bool shorter = *path != 0;
    name[name > path ? -1 : 0] = 0;
    return shorter;
}

bool el_path_is_inside(const char *path, const char *folder, bool *inside, ElError *error) {
    char *known = split(path, &(char *){NULL}, error);
    char *above = known ? el_path_resolve(known, error) : NULL;
    while (above && !el_same_file(above, folder) && go_up(above)) {
    }
    bool ok = above != NULL;
    *inside = above && *above;
    free(known);
    free(above);
    return ok;
}
