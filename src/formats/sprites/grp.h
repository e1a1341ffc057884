/* Classic StarCraft .grp files and their palettes. */
#ifndef EL_FORMATS_SPRITES_GRP_H
#define EL_FORMATS_SPRITES_GRP_H

#include "core/bytes.h"
#include "sprite/store.h"

/* Reads a .pal or .wpe: raw, RIFF or JASC text. `file` names it in errors. */
bool el_palette_decode(const uint8_t *data, size_t size, const char *file, ElPalette *palette,
                       ElError *error);

/* These do not name the file in errors. */

/* Fails unless the data has the shape of a .grp, which has no signature. */
bool el_grp_check(const uint8_t *data, size_t size, ElError *error);

/* Free the result with el_sprite_free. */
ElSprite *el_grp_decode(const uint8_t *data, size_t size, const ElPalette *palette, ElError *error);

/* Fills an empty buffer, which is the caller's to free, after a failure too. */
bool el_grp_encode(const ElSprite *sprite, ElBuffer *file, ElError *error);

#endif
