#include "core/containment.h"

#include "core/file.h"

#include <string.h>

/* Shortens a path to its folder. Returns false at the top. */
static bool go_up(char *path) {
    char *name = path + (el_path_name(path) - path);
    bool shorter = *path != 0;
    name[name > path ? -1 : 0] = 0;
    return shorter;
}

/* The last file or folder on the way to `path` that exists. A new folder that the way leaves again is
 * skipped. */
static char *existing_part(const char *path, ElError *error) {
    char *part = el_allocate(strlen(path) + 1, 1, error);
    size_t length = 0;
    int new_folders = 0;
    for (const char *name = path, *end = path; part && *name; name = end + (*end != 0)) {
        for (end = name; *end && !el_is_separator(*end); end++) {
        }
        size_t size = (size_t)(end - name);
        if (new_folders > 0) {
            new_folders +=
                size == 2 && strncmp(name, "..", 2) == 0 ? -1 : size > 1 || (size == 1 && *name != '.');
            continue;
        }
        size += *end != 0;
        memcpy(part + length, name, size);
        new_folders = el_file_status(part).kind == EL_PATH_MISSING;
        memset(part + length, 0, new_folders ? size : 0);
        length += new_folders ? 0 : size;
    }
    return part;
}

bool el_path_is_inside(const char *path, const char *folder, bool *inside, ElError *error) {
    char *existing = existing_part(path, error);
    char *above = existing ? el_path_resolve(*existing ? existing : ".", error) : NULL;
    while (above && !el_same_file(above, folder) && go_up(above)) {
    }
    bool ok = above != NULL;
    *inside = above && *above;
    free(existing);
    free(above);
    return ok;
}
