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

/* These write four rows that lie `stride` texels apart. */
void el_dxt1_decode(const uint8_t *block, ElPixel *texels, size_t stride);
void el_dxt5_decode(const uint8_t *block, ElPixel *texels, size_t stride);

/* Each of these writes one half. */

/* Keeps 0 exact, and turns nothing else into 0. */
void el_dxt_encode_alpha(const ElPixel *texels, uint8_t *half);

/* The texels' alphas should all be equal, or a flat block is not seen to be flat. */
void el_dxt_encode_colour(const ElPixel *texels, bool thorough, uint8_t *half);

/* One channel, with the other two zero. */
void el_dxt_encode_red(const ElPixel *texels, uint8_t *half);
void el_dxt_encode_green(const ElPixel *texels, uint8_t *half);

/* DXT1: opaque white where red is at least half, else transparent black. */
void el_dxt_encode_mask(const ElPixel *texels, uint8_t *half);

/* Makes a transparent DXT5 block that continues the colours of `source`, for the place one step (dx, dy)
 * away from it, so that a filtering game draws no dark rim. */
void el_dxt5_bleed(const uint8_t *source, int dx, int dy, uint8_t *block);

#endif
