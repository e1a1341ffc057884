/* A single view's surface, made whole. */
#ifndef EL_STILLS_RELIEF_H
#define EL_STILLS_RELIEF_H

#include "views/view.h"

/* Texels: a relief reaches this far past the outline, as far as a solid has cells. */
#define EL_RELIEF_MARGIN 2.5F

/* Texels that even a puddle stands above the ground, so that it still shows from eye level. */
#define EL_LEAST_HEIGHT 1.5F

/* The distance at which a row's rays are at a height above the ground. */
static inline float el_distance_at_height(const ElView *view, int row, float height) {
    const ElProjection *camera = &view->camera;
    return (height - ((float)row + 0.5F - camera->row) * camera->axes.down.z) / camera->axes.away.z;
}

/* Whether the normal layer shows level ground about a texel of the one view, and not just the top of a limb.
 */
bool el_is_pool(const ElViews *views, int at);

/* Fills a map with a distance, above the ground, for every texel of the one view's relief: where none is
 * known, by following the normals from where one is. What is known is the depth layer, or else the heights
 * above 0 in `lent`, which may be NULL. */
bool el_complete_relief(const ElViews *views, const float *lent, float *distances, ElError *error);

#endif
