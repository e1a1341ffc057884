/* DXT1 and DXT5, a block at a time. A block is 4 x 4 texels; texel i is at column i % 4 of row i / 4.
 * DXT1 is a colour half alone. DXT5 is an alpha half and then a colour half. */
#ifndef EL_SPRITE_DXT_H
#define EL_SPRITE_DXT_H

#include "eyelevel/base.h"

enum {
    EL_BLOCK_SIDE = 4,
    EL_BLOCK_TEXELS = 16,
    EL_HALF_BLOCK = 8, /* bytes */
};

/* A colour half's two ends, as 16-bit words. */
enum {
    EL_RED_BITS = 5,
    EL_RED_SHIFT = 11,
    EL_GREEN_BITS = 6,
    EL_GREEN_SHIFT = 5,
    EL_BLUE_BITS = 5,
};

/* These write four rows that lie `stride` texels apart. */
void el_dxt1_decode(const uint8_t *block, ElPixel *texels, size_t stride);
void el_dxt5_decode(const uint8_t *block, ElPixel *texels, size_t stride);

/* Makes a transparent DXT5 block that continues the colours of `source`, for the place one step (dx, dy)
 * away from it, so that a filtering game draws no dark rim. */
void el_dxt5_bleed(const uint8_t *source, int dx, int dy, uint8_t *block);

#endif
