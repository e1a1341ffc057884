#include "jobs/unit/calibration_folder.h"

#include "core/file.h"
#include "jobs/unit/art.h"
#include "jobs/unit/name.h"

#include <string.h>

char *el_calibration_path(const char *folder, const char *name, ElError *error) {
    char *file = el_path_with_extension(name, ".json", error);
    char *path = file ? el_path_join(folder, file, error) : NULL;
    free(file);
    return path;
}

/* The longest end of the path that stays inside any folder that it is joined to. */
static const char *inner_part(const char *path) {
    const char *part = path;
    for (const char *at = path; *at; at++) {
        if (el_is_separator(*at) && (at == part || at[-1] == '.' || at[-1] == ':')) {
            part = at + 1;
        }
    }
    return part;
}

/* As el_art_find_other, for a calibration file. A damaged one is reported when its turn comes. */
static bool find_other_art(const char *path, const char *input, const ElReadOptions *read, char **other,
                           ElError *error) {
    ElCalibrationFile file = {0};
    ElError unread = {0};
    if (el_path_kind(path) == EL_PATH_FILE) {
        el_calibration_read(path, &file, &unread);
    }
    bool ok =
        el_error_forgive(&unread, error) && el_art_find_other(path, &file.art, input, read, other, error);
    el_calibration_free(&file);
    return ok;
}

bool el_calibration_find(const ElUnitOptions *options, const char *input, const char *shortest, char **path,
                         ElError *error) {
    const char *given = options->calibration;
    *path = NULL;
    if (!given || el_path_kind(given) != EL_PATH_FOLDER) {
        *path = given ? el_string_print(error, "%s", given) : NULL;
        return !given || *path;
    }
    char *plain = el_unit_path(input, error);
    if (!plain) {
        return false;
    }
    const char *longest = inner_part(plain);
    size_t least = strlen(shortest ? shortest : el_path_name(plain));
    bool ok = true;
    for (const char *name = longest; ok && !*path && *name && strlen(name) >= least; name++) {
        if (name == longest || el_is_separator(name[-1])) {
            char *other = NULL;
            *path = el_calibration_path(given, name, error);
            ok = *path && find_other_art(*path, input, &options->read, &other, error);
            if (!ok || other || el_path_kind(*path) == EL_PATH_MISSING) {
                free(*path);
                *path = NULL;
            }
            free(other);
        }
    }
    free(plain);
    return ok;
}

bool el_art_tag_for(const char *path, const char *input, const ElReadOptions *read, ElArtTag *tag,
                    ElError *error) {
    if (el_path_kind(path) == EL_PATH_STREAM || !el_art_is_stored(input)) {
        return true;
    }
    char *other = NULL;
    bool ok =
        find_other_art(path, input, read, &other, error) &&
        (!other ||
         EL_FAIL(error, EL_ERROR_INPUT,
                 "%s is the calibration of other art, %s; choose another output, or delete its \"art\" line",
                 path, other));
    free(other);
    return ok && el_art_tag_make(path, input, read, tag, error);
}
