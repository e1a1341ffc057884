#include "formats/sprites/anim.h"
#include "formats/sprites/format.h"

static bool has_signature(const ElBuffer *file) {
    return el_starts_with(file->data, file->size, "ANIM");
}

static ElSprite *read_anim(const char *path, ElBuffer *file, const ElReadOptions *options, ElError *error) {
    (void)options;
    ElSprite *sprite = el_anim_decode(file, error);
    if (!sprite) {
        el_error_prefix(error, path);
    }
    return sprite;
}

static bool add_anim(const ElSprite *sprite, ElAnimKind kind, const char *path, const ElWriteOptions *options,
                     ElFiles *files, ElError *error) {
    ElBuffer file = {0};
    bool ok = el_anim_encode(sprite, kind, options->stored_tilt, &file, error) &&
              el_files_add(files, path, &file, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    el_buffer_free(&file);
    return ok;
}

static bool encode(const ElSprite *sprite, const char *path, const ElWriteOptions *options, ElFiles *files,
                   ElError *error) {
    return add_anim(sprite, EL_ANIM_ALONE, path, options, files, error);
}

static bool encode_twins(const ElSprite *sprite, const char *hd_path, const char *hd2_path,
                         const ElWriteOptions *options, ElFiles *files, ElError *error) {
    return (!hd_path || add_anim(sprite, EL_ANIM_HD_TWIN, hd_path, options, files, error)) &&
           (!hd2_path || add_anim(sprite, EL_ANIM_HD2_TWIN, hd2_path, options, files, error));
}

/* Compression has blurred whatever style its art had, and the game keeps shadows apart. */
const ElSpriteFormat EL_ANIM_FORMAT = {
    .extension = ".anim",
    .largest = EL_LARGEST_SPRITE_FILE,
    .has_signature = has_signature,
    .read = read_anim,
    .encode = encode,
    .encode_twins = encode_twins,
    .rebuilt_as = EL_FORMAT_ANIM,
    .converted_to = EL_FORMAT_PNG,
    .storage = EL_STORE_BLOCKS,
    .tells_game_the_tilt = true,
};
