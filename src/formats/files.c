/* Choosing the format for a file, and naming the file in its errors. */
#include "core/file.h"
#include "formats/anim.h"

#include <string.h>

/* Bytes. The game's largest .anim is about a tenth of this. */
static const size_t LARGEST_SPRITE_FILE = 1536 * EL_MIB;

const char *el_layer_name(ElLayer layer) {
    static const char *const NAMES[EL_LAYER_COUNT] = {"diffuse", "bright",   "teamcolor", "emissive",
                                                      "normal",  "specular", "ao_depth"};
    return NAMES[layer];
}

ElFormat el_format_of(const char *path) {
    static const char *const EXTENSIONS[] = {[EL_FORMAT_ANIM] = ".anim",
                                             [EL_FORMAT_GRP] = ".grp",
                                             [EL_FORMAT_PNG] = ".png",
                                             [EL_FORMAT_SHEET] = ".json",
                                             [EL_FORMAT_FLARE] = ".txt"};
    for (ElFormat format = EL_FORMAT_ANIM; format <= EL_FORMAT_FLARE; format++) {
        if (el_path_has_extension(path, EXTENSIONS[format])) {
            return format;
        }
    }
    return EL_FORMAT_NONE;
}

ElStorage el_format_storage(ElFormat format) {
    return format == EL_FORMAT_ANIM ? EL_STORE_BLOCKS : EL_STORE_EXACT;
}

ElSprite *el_sprite_read(const char *path, const ElReadOptions *options, ElError *error) {
    (void)options;
    ElBuffer file;
    if (!el_file_read(path, LARGEST_SPRITE_FILE, &file, error)) {
        return NULL;
    }
    ElSprite *sprite = el_anim_decode(&file, error);
    if (!sprite) {
        el_error_prefix(error, path);
    }
    el_buffer_free(&file);
    return sprite;
}

bool el_sprite_inputs(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error) {
    (void)options;
    return el_paths_add(paths, path, error);
}

bool el_sprite_outputs(ElLayerSet layers, const char *path, const ElWriteOptions *options, ElPaths *paths,
                       ElError *error) {
    (void)layers, (void)options;
    return el_paths_add(paths, path, error);
}

static bool write_anim(const ElSprite *sprite, ElAnimKind kind, const char *path,
                       const ElWriteOptions *options, ElError *error) {
    ElBuffer file = {0};
    bool ok = el_anim_encode(sprite, kind, options ? options->stored_tilt : 0, &file, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    ok = ok && el_buffer_save(&file, path, error);
    el_buffer_free(&file);
    return ok;
}

bool el_sprite_write(const ElSprite *sprite, const char *path, const ElWriteOptions *options,
                     ElError *error) {
    return write_anim(sprite, EL_ANIM_ALONE, path, options, error);
}

bool el_sprite_write_twins(const ElSprite *sprite, const char *hd_path, const char *hd2_path,
                           const ElWriteOptions *options, ElError *error) {
    return (!hd_path || write_anim(sprite, EL_ANIM_HD_TWIN, hd_path, options, error)) &&
           (!hd2_path || write_anim(sprite, EL_ANIM_HD2_TWIN, hd2_path, options, error));
}
