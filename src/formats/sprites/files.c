#include "formats/sprites/files.h"

#include "formats/sprites/aseprite.h"
#include "formats/sprites/pattern.h"
#include "style/style.h"

/* A pipe has no extension, and may hold a PNG. */
static const ElSpriteFormat UNKNOWN = {.largest = EL_LARGEST_SPRITE_FILE,
                                       .rebuilt_as = EL_FORMAT_PNG,
                                       .converted_to = EL_FORMAT_ANIM,
                                       .takes_grid = true,
                                       .takes_keep_shadows = true};

static const ElSpriteFormat *const FORMATS[] = {
    [EL_FORMAT_NONE] = &UNKNOWN,
    [EL_FORMAT_ANIM] = &EL_ANIM_FORMAT,
    [EL_FORMAT_GRP] = &EL_GRP_FORMAT,
    [EL_FORMAT_PNG] = &EL_PNG_FORMAT,
    [EL_FORMAT_SHEET] = &EL_DESCRIPTION_FORMAT,
    [EL_FORMAT_FLARE] = &EL_FLARE_FORMAT,
    [EL_FORMAT_ASEPRITE] = &EL_ASEPRITE_FORMAT,
    [EL_FORMAT_PATTERN] = &EL_PATTERN_FORMAT,
    [EL_FORMAT_PICTURE] = &EL_PICTURE_FORMAT,
};

enum {
    FORMAT_COUNT = sizeof FORMATS / sizeof(const ElSpriteFormat *)
};

const ElSpriteFormat *el_format(ElFormat format) {
    return (unsigned)format < FORMAT_COUNT ? FORMATS[format] : &UNKNOWN;
}

static bool has_extension(const char *path, const ElSpriteFormat *format) {
    bool has = el_path_has_extension(path, format->extension);
    for (size_t i = 0; i < sizeof format->other_extensions / sizeof *format->other_extensions; i++) {
        has |= format->other_extensions[i] && el_path_has_extension(path, format->other_extensions[i]);
    }
    return has;
}

/* Of formats that share an extension, it gives the first. */
ElFormat el_format_of(const char *path) {
    if (el_pattern_fields(path) != 0 && el_path_kind(path) == EL_PATH_MISSING) {
        return EL_FORMAT_PATTERN;
    }
    for (int format = EL_FORMAT_NONE + 1; format < FORMAT_COUNT; format++) {
        if (has_extension(path, FORMATS[format])) {
            return (ElFormat)format;
        }
    }
    return EL_FORMAT_NONE;
}

ElFormat el_format_of_input(const char *path) {
    ElFormat format = el_format_of(path);
    ElJson root = {0};
    if (format == EL_FORMAT_SHEET && el_path_kind(path) == EL_PATH_FILE &&
        el_json_load(path, &root, &(ElError){0}) && el_is_aseprite(root)) {
        format = EL_FORMAT_ASEPRITE;
    }
    el_json_free(&root);
    return format;
}

ElStorage el_format_storage(ElFormat format) {
    return el_format(format)->storage;
}

/* A signature outranks the extension, so that a renamed file or a pipe is read too. */
static ElFormat format_of_content(const char *path, const ElBuffer *file) {
    for (int format = 0; format < FORMAT_COUNT; format++) {
        if (FORMATS[format]->has_signature && FORMATS[format]->has_signature(file)) {
            return (ElFormat)format;
        }
    }
    return el_format_of(path);
}

static ElSprite *decode(const char *path, ElBuffer *file, const ElReadOptions *options, ElError *error) {
    ElFormat format = format_of_content(path, file);
    if (format == EL_FORMAT_NONE) {
        el_error_set(error, EL_ERROR_INPUT,
                     "%s: is not a kind of sprite that can be read: .anim, .grp, .png, .bmp, .gif, .jpg, "
                     ".tga, a sheet's .json or a Flare .txt",
                     path);
        return NULL;
    }
    ElSprite *sprite = FORMATS[format]->read(path, file, options, error);
    if (sprite && sprite->store->origin.format == EL_FORMAT_NONE) {
        sprite->store->origin.format = format;
    }
    return sprite;
}

ElSprite *el_sprite_read(const char *path, const ElReadOptions *options, ElError *error) {
    ElReadOptions given = options ? *options : (ElReadOptions){0};
    const ElSpriteFormat *format = el_format_by_name(path);
    ElBuffer file = {0};
    ElSprite *sprite = format->is_pattern || el_input_read(path, format->largest, &file, error)
                           ? decode(path, &file, &given, error)
                           : NULL;
    el_buffer_free(&file);
    if (sprite && FORMATS[sprite->store->origin.format]->may_have_style) {
        sprite = el_style_separate(sprite, given.keep_shadows, error);
        if (!sprite) {
            el_error_prefix(error, path);
        }
    }
    return sprite;
}

bool el_sprite_inputs(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error) {
    const ElSpriteFormat *format = el_format_by_name(path);
    return (format->is_pattern || el_paths_add(paths, path, error)) &&
           (!format->add_inputs ||
            format->add_inputs(path, options ? options : &(ElReadOptions){0}, paths, error));
}

static const ElSpriteFormat *format_of_output(const char *path, const ElWriteOptions *options,
                                              ElError *error) {
    const ElSpriteFormat *format =
        options && options->format != EL_FORMAT_NONE ? el_format(options->format) : el_format_by_name(path);
    if (!el_is_writable(format)) {
        el_error_set(
            error, EL_ERROR_USAGE,
            "%s: a sprite's name must end in .anim, .png, .json, .txt or .grp, which sets its format", path);
        return NULL;
    }
    return format;
}

bool el_sprite_outputs(ElLayerSet layers, const char *path, const ElWriteOptions *options, ElPaths *paths,
                       ElError *error) {
    const ElSpriteFormat *format = format_of_output(path, options, error);
    return format && (format->is_pattern || el_paths_add(paths, path, error)) &&
           (!format->text || el_sheet_outputs(format->text, layers, path, paths, error)) &&
           (!format->add_outputs || format->add_outputs(layers, path, paths, error));
}

bool el_sprite_encode(const ElSprite *sprite, const char *path, const ElWriteOptions *options, ElFiles *files,
                      ElError *error) {
    const ElSpriteFormat *format = format_of_output(path, options, error);
    ElWriteOptions given = options ? *options : (ElWriteOptions){0};
    return format && (format->text ? el_sheet_encode(format->text, sprite, path, &given, files, error)
                                   : format->encode(sprite, path, &given, files, error));
}

bool el_sprite_write(const ElSprite *sprite, const char *path, const ElWriteOptions *options,
                     ElError *error) {
    ElFiles files = {0};
    bool ok = el_sprite_encode(sprite, path, options, &files, error);
    for (int i = 0; ok && el_format_by_name(path)->is_pattern && i < files.count; i++) {
        ok = el_folder_create_for(files.items[i].path, error);
    }
    ok = ok && el_files_write(&files, error);
    el_files_free(&files);
    return ok;
}

bool el_sprite_write_twins(const ElSprite *sprite, const char *hd_path, const char *hd2_path,
                           const ElWriteOptions *options, ElError *error) {
    ElFiles files = {0};
    bool ok = EL_ANIM_FORMAT.encode_twins(sprite, hd_path, hd2_path, options ? options : &(ElWriteOptions){0},
                                          &files, error) &&
              el_files_write(&files, error);
    el_files_free(&files);
    return ok;
}
