#include "jobs/output/paths.h"

#include "core/file.h"
#include "formats/sprites/files.h"
#include "jobs/unit/name.h"

#include <string.h>

bool el_output_write(const ElSprite *sprite, const char *path, ElFormat format, const ElPaths *inputs,
                     ElPaths *written, ElError *error) {
    const ElWriteOptions options = {format, el_sprite_origin(sprite).stored_tilt};
    ElFiles files = {0};
    bool pattern = el_format(format)->is_pattern;
    bool ok = pattern ? el_sprite_encode(sprite, path, &options, &files, error)
                      : el_sprite_outputs(sprite->layers, path, &options, written, error);
    for (int i = 0; ok && i < files.count; i++) {
        ok = el_paths_add(written, files.items[i].path, error);
    }
    ok = ok && el_outputs_prepare(inputs, written, error) &&
         (pattern ? el_files_write(&files, error) : el_sprite_write(sprite, path, &options, error));
    el_files_free(&files);
    return ok;
}

bool el_names_folder(const char *path) {
    ElPathKind kind = el_path_kind(path);
    return kind == EL_PATH_FOLDER || (kind == EL_PATH_MISSING && *path && !*el_path_extension(path));
}

ElFormat el_format_after(const char *input) {
    return el_format(el_format_of_input(input))->rebuilt_as;
}

/* A sheet is known by its picture, but Flare's by its text, which is what the game loads. */
static const char *extension_of(ElFormat format) {
    return el_format(format)->text && format != EL_FORMAT_FLARE ? ".png" : el_format(format)->extension;
}

char *el_output_path(const char *folder, const char *name, ElFormat format, ElError *error) {
    const char *extension = extension_of(format);
    if (el_path_has_extension(name, extension)) {
        return el_path_join(folder, name, error);
    }
    char *renamed = el_path_with_extension(name, extension, error);
    char *path = renamed ? el_path_join(folder, renamed, error) : NULL;
    free(renamed);
    return path;
}

char *el_sidecar_path(const char *output, const char *ending, ElError *error) {
    const char *tail = el_path_tail(output);
    char *path = el_string_print(error, "%.*s.eyelevel/%s%s", (int)(tail - output), output, tail, ending);
    for (char *at = path ? path + (tail - output) + strlen(".eyelevel/") : NULL; at && *at; at++) {
        *at = (char)(el_is_separator(*at) ? '_' : *at);
    }
    return path;
}

ElFormat el_output_format(const char *output, ElFormat wanted, const char *input, ElError *error) {
    ElFormat named = el_is_writable(el_format_by_name(output)) ? el_format_of(output) : EL_FORMAT_NONE;
    if (named != EL_FORMAT_NONE && wanted != EL_FORMAT_NONE &&
        strcmp(extension_of(named), extension_of(wanted)) != 0) {
        el_error_point_at(error, "format");
        el_error_set(error, EL_ERROR_USAGE, "%s: its extension contradicts the format %s", output,
                     extension_of(wanted) + 1);
        return EL_FORMAT_NONE;
    }
    bool as_input =
        named == EL_FORMAT_SHEET && wanted == EL_FORMAT_NONE && el_format_after(input) == EL_FORMAT_ASEPRITE;
    if (as_input || (wanted == EL_FORMAT_ASEPRITE && named != EL_FORMAT_PATTERN)) {
        return EL_FORMAT_ASEPRITE;
    }
    if (named != EL_FORMAT_NONE || wanted != EL_FORMAT_NONE) {
        return named != EL_FORMAT_NONE ? named : wanted;
    }
    if (el_path_kind(output) == EL_PATH_STREAM) {
        return el_format_after(input);
    }
    el_error_set(
        error, EL_ERROR_USAGE,
        "%s: an output's name must end in .anim, .png or .grp, or in .json or .txt for a sheet's text",
        output);
    return EL_FORMAT_NONE;
}
