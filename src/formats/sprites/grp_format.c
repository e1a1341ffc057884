#include "formats/sprites/format.h"
#include "formats/sprites/grp.h"
#include "formats/text.h"

static bool is_meant(const char *path, const ElReadOptions *options, ElError *error) {
    (void)options, (void)error;
    return !el_path_has_extension(path, ".dds.grp");
}

static bool read_palette(const char *path, ElPalette *palette, ElError *error) {
    if (!path) {
        return EL_FAIL_AT(
            error, "palette", EL_ERROR_INPUT,
            "a .grp holds no colours; give its palette, such as the game's Units.pal or a tileset's .wpe");
    }
    ElBuffer file;
    bool ok = el_input_read(path, EL_LARGEST_TEXT, &file, error) &&
              el_palette_decode(file.data, file.size, path, palette, error);
    el_buffer_free(&file);
    return ok;
}

static ElSprite *read_grp(const char *path, ElBuffer *file, const ElReadOptions *options, ElError *error) {
    ElPalette palette;
    bool ok =
        (is_meant(path, options, error) ||
         EL_FAIL(error, EL_ERROR_INPUT,
                 "is a .dds.grp, a list of textures that has nothing to do with classic .grp sprites")) &&
        el_grp_check(file->data, file->size, error) && read_palette(options->palette, &palette, error);
    ElSprite *sprite = ok ? el_grp_decode(file->data, file->size, &palette, error) : NULL;
    if (!sprite) {
        el_error_prefix(error, path);
    }
    return sprite;
}

static bool add_inputs(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error) {
    (void)path;
    return !options->palette || el_paths_add(paths, options->palette, error);
}

static bool encode(const ElSprite *sprite, const char *path, const ElWriteOptions *options, ElFiles *files,
                   ElError *error) {
    (void)options;
    ElBuffer file = {0};
    bool ok = el_grp_encode(sprite, &file, error) && el_files_add(files, path, &file, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    el_buffer_free(&file);
    return ok;
}

const ElSpriteFormat EL_GRP_FORMAT = {
    .extension = ".grp",
    .largest = EL_LARGEST_SPRITE_FILE,
    .is_meant = is_meant,
    .read = read_grp,
    .add_inputs = add_inputs,
    .encode = encode,
    .rebuilt_as = EL_FORMAT_GRP,
    .converted_to = EL_FORMAT_PNG,
    .may_have_style = true,
    .takes_palette = true,
};
