#include "formats/sprites/files.h"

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
};

enum {
    FORMAT_COUNT = sizeof FORMATS / sizeof(const ElSpriteFormat *)
};

const ElSpriteFormat *el_format(ElFormat format) {
    return (unsigned)format < FORMAT_COUNT ? FORMATS[format] : &UNKNOWN;
}

ElFormat el_format_of(const char *path) {
    for (int format = EL_FORMAT_NONE + 1; format < FORMAT_COUNT; format++) {
        if (el_path_has_extension(path, FORMATS[format]->extension)) {
            return (ElFormat)format;
        }
    }
    return EL_FORMAT_NONE;
}

ElStorage el_format_storage(ElFormat format) {
    return el_format(format)->storage;
}

/* A signature outranks the extension, so that a renamed file or a pipe is read too. */
static ElFormat format_of_input(const char *path, const ElBuffer *file) {
    for (int format = 0; format < FORMAT_COUNT; format++) {
        if (FORMATS[format]->has_signature && FORMATS[format]->has_signature(file)) {
            return (ElFormat)format;
        }
    }
    return el_format_of(path);
}

static ElSprite *decode(const char *path, ElBuffer *file, const ElReadOptions *options, ElError *error) {
    ElFormat format = format_of_input(path, file);
    if (format == EL_FORMAT_NONE) {
        el_error_set(
            error, EL_ERROR_INPUT,
            "%s: is not a kind of sprite that can be read: .anim, .grp, .png, a .json sheet description "
            "or a Flare .txt",
            path);
        return NULL;
    }
    ElSprite *sprite = FORMATS[format]->read(path, file, options, error);
    if (sprite) {
        sprite->store->origin.format = format;
    }
    return sprite;
}

ElSprite *el_sprite_read(const char *path, const ElReadOptions *options, ElError *error) {
    ElReadOptions given = options ? *options : (ElReadOptions){0};
    ElBuffer file;
    ElSprite *sprite = el_input_read(path, el_format_by_name(path)->largest, &file, error)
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
    return el_paths_add(paths, path, error) &&
           (!format->add_inputs ||
            format->add_inputs(path, options ? options : &(ElReadOptions){0}, paths, error));
}

static const ElSpriteFormat *format_of_output(const char *path, const ElWriteOptions *options,
                                              ElError *error) {
    const ElSpriteFormat *format =
        options && options->format != EL_FORMAT_NONE ? el_format(options->format) : el_format_by_name(path);
    if (!format->encode) {
        el_error_set(error, EL_ERROR_USAGE,
                     "%s: a sprite's name must end in .anim, .png, .json or .grp, which sets its format",
                     path);
        return NULL;
    }
    return format;
}

bool el_sprite_outputs(ElLayerSet layers, const char *path, const ElWriteOptions *options, ElPaths *paths,
                       ElError *error) {
    const ElSpriteFormat *format = format_of_output(path, options, error);
    return format && el_paths_add(paths, path, error) &&
           (!format->add_outputs || format->add_outputs(layers, path, paths, error));
}

bool el_sprite_encode(const ElSprite *sprite, const char *path, const ElWriteOptions *options, ElFiles *files,
                      ElError *error) {
    const ElSpriteFormat *format = format_of_output(path, options, error);
    return format && format->encode(sprite, path, options ? options : &(ElWriteOptions){0}, files, error);
}

bool el_sprite_write(const ElSprite *sprite, const char *path, const ElWriteOptions *options,
                     ElError *error) {
    ElFiles files = {0};
    bool ok = el_sprite_encode(sprite, path, options, &files, error) && el_files_write(&files, error);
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
