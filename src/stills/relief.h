/* A single view's surface, made whole. */
#ifndef EL_STILLS_RELIEF_H
#define EL_STILLS_RELIEF_H

#include "views/view.h"

/* Texels: a relief reaches this far past the outline, as far as a solid has cells. */
#define EL_RELIEF_MARGIN 2.5F

/* The distance at which a row's rays meet the ground. */
static inline float el_ground_distance(const ElView *view, int row) {
    const ElProjection *camera = &view->camera;
    return ((float)row + 0.5F - camera->row) * camera->axes.down.z / -camera->axes.away.z;
}

/* Fills a map with a distance, above the ground, for every texel of the one view's relief: where the depth
 * layer has none, by following the normals from where it has. */
bool el_complete_relief(const ElViews *views, float *distances, ElError *error);

#endif
