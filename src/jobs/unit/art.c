/* Art is the same if it has the same place, as after an edit, or the same content, as after a move. */
#include "jobs/unit/art.h"

#include "core/file.h"
#include "jobs/hash.h"
#include "starcraft/stock.h"

#include <string.h>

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

bool el_art_is_stored(const char *input) {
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
    bool differs = tag->file && el_art_is_stored(input) && !is_in_place(path, tag, input, &unread) &&
                   hash_art(input, read, hash, &unread) && strcmp(hash, tag->hash) != 0;
    *other = differs ? el_path_beside(path, tag->file, &unread) : NULL;
    return el_error_forgive(&unread, error);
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
