/* Art is the same if it is in the same place, as after a retouch, or has the same content, as after a move.
 */
#include "jobs/calibration_folder.h"

#include "core/file.h"
#include "jobs/recipe.h"
#include "jobs/roster.h"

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

static bool hash_art(const char *input, const ElReadOptions *read, char text[EL_HASH_TEXT], ElError *error) {
    ElPaths files = {0};
    uint64_t hash = 0;
    bool ok = el_sprite_inputs(input, read, &files, error);
    for (int i = 0; ok && i < files.count; i++) {
        ok = el_hash_file(files.items[i], &hash, error);
    }
    el_paths_free(&files);
    el_hash_print(hash, text);
    return ok;
}

/* A pipe cannot be read twice. */
static bool is_stored(const char *input) {
    return el_path_kind(input) == EL_PATH_FILE || el_format_of(input) == EL_FORMAT_PATTERN;
}

/* The file that stands for the art: itself, or a pattern's first. Release it with free. */
static char *place_of(const char *input, ElError *error) {
    ElPaths files = {0};
    bool ok = el_format_of(input) != EL_FORMAT_PATTERN || el_sprite_inputs(input, NULL, &files, error);
    char *place = ok ? el_string_print(error, "%s", files.count > 0 ? files.items[0] : input) : NULL;
    el_paths_free(&files);
    return place;
}

/* A sheet may be named by its picture or by its description, and an HD2 file shares its twin's camera. */
static bool is_in_place(const char *path, const ElArtTag *tag, const char *input, ElError *error) {
    char *tagged = el_path_beside(path, tag->file, error);
    char *named_alike = tagged ? el_path_with_extension(tagged, el_path_extension(input), error) : NULL;
    char *original = named_alike ? el_path_resolve(named_alike, error) : NULL;
    char *place = place_of(input, error);
    char *candidate = place ? el_path_resolve(place, error) : NULL;
    bool same = original && candidate &&
                (el_same_file(original, candidate) || el_is_in_twin_folder(candidate, original) ||
                 el_is_in_twin_folder(original, candidate));
    free(tagged);
    free(named_alike);
    free(original);
    free(place);
    free(candidate);
    return same;
}

bool el_art_find_other(const char *path, const ElArtTag *tag, const char *input, const ElReadOptions *read,
                       char **other, ElError *error) {
    ElError unread = {0};
    char hash[EL_HASH_TEXT];
    bool differs = tag->file && is_stored(input) && !is_in_place(path, tag, input, &unread) &&
                   hash_art(input, read, hash, &unread) && strcmp(hash, tag->hash) != 0;
    *other = differs ? el_path_beside(path, tag->file, &unread) : NULL;
    return el_error_forgive(&unread, error);
}

/* The same, for the calibration file at `path`. A damaged one is reported when its turn comes. */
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
    const char *longest = inner_part(input);
    bool ok = true;
    for (const char *name = longest; ok && !*path && *name && strlen(name) >= strlen(shortest); name++) {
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
    return ok;
}

bool el_art_tag_make(const char *path, const char *input, const ElReadOptions *read, ElArtTag *tag,
                     ElError *error) {
    char *folder = el_path_beside(path, ".", error);
    char *place = folder ? place_of(input, error) : NULL;
    tag->file = place && hash_art(input, read, tag->hash, error) ? el_path_from(folder, place, error) : NULL;
    free(place);
    free(folder);
    return tag->file != NULL;
}

bool el_art_tag_for(const char *path, const char *input, const ElReadOptions *read, ElArtTag *tag,
                    ElError *error) {
    if (el_path_kind(path) == EL_PATH_STREAM || !is_stored(input)) {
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
