/* A building's picture and its mask, from PNG files. */
#include "bands/art.h"

#include "core/error.h"
#include "eyelevel/files.h"

bool el_art_read(const char *path, const char *mask_path, ElArt *art, ElError *error) {
    *art = (ElArt){0};
    ElImage picture = {0};
    ElImage mask = {0};
    bool ok = el_image_read(path, &picture, error) && (!mask_path || el_image_read(mask_path, &mask, error));
    if (ok && !el_art_cut(&picture, mask_path ? &mask : NULL, art, error)) {
        el_error_prefix(error, path);
        ok = false;
    }
    el_image_free(&picture);
    el_image_free(&mask);
    return ok;
}
