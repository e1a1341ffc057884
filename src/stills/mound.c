/* Silhouette inflation (Igarashi et al., 1999) by a chamfer distance transform: a part lies about as high as
 * it is wide. */
#include "stills/mound.h"

#include "stills/chamfer.h"
#include "stills/relief.h"

/* Height gained for each texel inward. The side that faces the camera rises gently, since from above it takes
 * up most of the picture; the others are seen edge on. */
static const float FRONT_RISE = 0.8F;
static const float EDGE_RISE = 1.6F;

/* As a share of the unit's size: the most that it lies high, and that its near edge lies behind the axis. */
static const float LYING_SIZE = 0.2F;

/* What is drawn far above the foot of the axis is in the air, and not on the ground a long way behind. */
static float altitude(const ElView *view, float leeway) {
    int lowest = 0;
    for (int x = 0, at = 0; x < view->width; x++) {
        for (int y = 0; y < view->height; y++, at++) {
            lowest = el_is_covered(view, at) ? el_max(lowest, y) : lowest;
        }
    }
    return el_maxf(view->camera.row - (float)lowest - leeway, 0) / -view->camera.axes.down.z;
}

void el_mound(const ElViews *views, float size, float *distances) {
    const ElView *view = &views->view[0];
    float *heights = distances;
    for (int at = 0; at < el_view_area(view); at++) {
        heights[at] = el_is_covered(view, at) && !el_is_pool(views, at) ? EL_FAR : 0;
    }
    el_chamfer(view, FRONT_RISE, EDGE_RISE, heights);
    float most = LYING_SIZE * size;
    float base = EL_LEAST_HEIGHT + altitude(view, most);
    for (int x = 0, at = 0; x < view->width; x++) {
        for (int y = 0; y < view->height; y++, at++) {
            distances[at] = el_distance_at_height(
                view, y, base + most * heights[at] / sqrtf(most * most + heights[at] * heights[at]));
        }
    }
}
