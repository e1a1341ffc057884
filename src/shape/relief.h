/* A single view's surface, made whole. */
#ifndef EL_SHAPE_RELIEF_H
#define EL_SHAPE_RELIEF_H

#include "shape/view.h"

/* Texels: a relief reaches this far past the outline, as far as a solid has cells. */
#define EL_RELIEF_MARGIN 2.5F

/* The distance at which a row's rays meet the ground. */
static inline float el_ground_distance(const ElView *view, int row) {
    return ((float)row - view->row) * view->axes.down.z / -view->axes.away.z;
}

/* Gives a depth, above the ground, to every texel of the one view's relief: where the depth layer has none,
 * by following the normals from where it has. */
bool el_complete_relief(ElViews *views, ElError *error);

#endif
