/* The part of the depth and normal layers that can be believed. */
#ifndef EL_CALIBRATE_LEVELS_H
#define EL_CALIBRATE_LEVELS_H

#include "calibrate/silhouette.h"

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
    bool piles_up;    /* so many texels have it that it surely does */
} ElClipping;

/* Decodes a frame's depth, with 0 on and beside the edge, where it is blended with the backdrop.
 * Free the raster's values. */
bool el_levels_read(const ElSprite *sprite, int frame, const ElRaster *silhouette, ElRaster *levels,
                    ElError *error);

/* Whether the picture has a normal layer that is more than one flat colour. */
bool el_has_normals(const ElPicture *picture);

void el_levels_count(const ElRaster *levels, ElLevelCounts *counts);
ElClipping el_levels_clipping(const ElLevelCounts *counts);

#endif
