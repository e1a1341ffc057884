/* The part of a depth layer that can be believed. */
#ifndef EL_CALIBRATE_LEVELS_H
#define EL_CALIBRATE_LEVELS_H

#include "calibrate/silhouette.h"

enum {
    EL_LEVEL_COUNT = 256
};

typedef struct ElLevelCounts {
    int64_t at[EL_LEVEL_COUNT];
} ElLevelCounts;

/* Where a depth layer runs out of range at the near end. Both are EL_LEVEL_COUNT if it does not. */
typedef struct ElClipping {
    int linear_below; /* levels below this are surely unharmed */
    int plateau;      /* the level at which the nearest texels pile up */
} ElClipping;

/* Decodes a frame's depth, with 0 on and beside the edge, where it is blended with the backdrop.
 * Free the plane's values. */
bool el_levels_read(const ElSprite *sprite, int frame, const ElPlane *silhouette, ElPlane *levels,
                    ElError *error);

void el_levels_count(const ElPlane *levels, ElLevelCounts *counts);
ElClipping el_levels_clipping(const ElLevelCounts *counts);

#endif
