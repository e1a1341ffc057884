/* Finding a file's format. */
#ifndef EL_FORMATS_SPRITES_FILES_H
#define EL_FORMATS_SPRITES_FILES_H

#include "formats/sprites/format.h"

/* Never NULL: that of EL_FORMAT_NONE has no extension and no functions. */
const ElSpriteFormat *el_format(ElFormat format);

static inline const ElSpriteFormat *el_format_by_name(const char *path) {
    return el_format(el_format_of(path));
}

/* As el_format_of, but it looks into a .json file to tell which kind it is. */
ElFormat el_format_of_input(const char *path);

/* Adds to `files` what el_sprite_write would write. */
bool el_sprite_encode(const ElSprite *sprite, const char *path, const ElWriteOptions *options, ElFiles *files,
                      ElError *error);

#endif
