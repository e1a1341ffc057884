/* The part of the depth and normal layers that can be believed. */
#ifndef EL_CALIBRATE_LEVELS_H
#define EL_CALIBRATE_LEVELS_H

#include "calibrate/noise.h"
#include "calibrate/silhouette.h"

#include <stdlib.h>

enum {
    EL_LEVEL_COUNT = 256
};

typedef struct ElLevelCounts {
    int64_t at[EL_LEVEL_COUNT];
} ElLevelCounts;

/* A depth layer may run out of range at the near end, bending softly into a plateau. */
typedef struct ElClipping {
    int linear_below; /* levels below this are unharmed, even if it does */
    int top;          /* the nearest level in common use */
    bool piles_up;    /* so many texels have it that it probably does */
} ElClipping;

/* Which layers tell the shape of a picture. */
typedef struct ElRelief {
    bool depth, normals;
} ElRelief;

/* Whether noise on each of two levels could account for their difference. */
static inline bool el_same_level(int first, int second) {
    return (float)abs(first - second) <= 2 * EL_LEVEL_NOISE;
}

/* Copies out a picture's depth, with 0 on and beside the edge, where it is blended with the backdrop.
 * Free the raster's values. */
bool el_levels_from_picture(const ElPicture *picture, const ElRaster *silhouette, ElRaster *levels,
                            ElError *error);

/* The same, for a frame that is not yet decoded. */
bool el_levels_read(const ElSprite *sprite, int frame, const ElRaster *silhouette, ElRaster *levels,
                    ElError *error);

/* A layer does not count if it is absent, mostly blank, or rendered from another picture. */
ElRelief el_relief_of(const ElPicture *picture);

void el_levels_count(const ElRaster *levels, ElLevelCounts *counts);
ElClipping el_levels_clipping(const ElLevelCounts *counts);

#endif
