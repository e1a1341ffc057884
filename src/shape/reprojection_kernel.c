#include "shape/reprojection.h"

#include "shape/sampling.h"

/* Texels outside the hull beyond which a part cannot be. */
static const float HULL_REACH = 0.8F;

/* What a texel outside the hull costs, against 1 for a texel from the solid; and what one inside it saves. */
static const float OUTSIDE_COST = 3.0F;
static const float INSIDE_GAIN = 0.1F;

/* Steps in a unit's size, at most. Larger art has larger parts, and a search costs it no more. */
static const float SEARCH_STEPS = 120;

ElLostPart EL_KERNEL(el_find_lost_part)(const ElSolid *solid, const ElViews *views, const ElView *view,
                                        ElVector place) {
    ElVector low = el_cell_centre(solid, 0, 0, 0);
    ElVector half =
        el_scale(el_subtract(el_cell_centre(solid, solid->size_x, solid->size_y, solid->size_z), low), 0.5F);
    ElVector away = view->camera.axes.away;
    float reach = fabsf(half.x * away.x) + fabsf(half.y * away.y) + fabsf(half.z * away.z);
    float start = el_dot(el_add(low, half), away) - reach;
    float least = EL_FAR;
    ElLostPart part = {0, EL_FAR};
    int first_view = 0;
    float stride = el_maxf(floorf(views->size / SEARCH_STEPS), 1);
    for (int step = 0; (float)step * stride < 2 * reach; step += EL_LANES) {
        Floats distances = (LANE_NUMBERS + (float)step) * stride + start;
        Vectors points = v_from_image(&view->camera, (Vectors){v_all(place.x), v_all(place.y), distances});
        Floats hull = v_max(v_hull(views, points, HULL_REACH, &first_view), -points.z);
        if (!v_any(hull < HULL_REACH)) {
            continue;
        }
        Floats costs = solid_distances(solid, points_to_cells(solid, points)) +
                       v_max(hull * OUTSIDE_COST, hull * INSIDE_GAIN);
        for (unsigned lanes =
                 v_lane_bits((hull < HULL_REACH) & (costs < least) & (distances < start + 2 * reach));
             lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            if (costs[lane] < least) {
                least = costs[lane];
                part = (ElLostPart){distances[lane], hull[lane]};
            }
        }
    }
    return part;
}

void EL_KERNEL(el_hull_distances)(const ElViews *views, const ElVector *points, int count, float *distances) {
    for (int first = 0, first_view = 0; first < count; first += EL_LANES) {
        Floats hull = v_hull(views, v_load_points(points + first, count - first), EL_FAR, &first_view);
        memcpy(distances + first, &hull, (size_t)el_min(count - first, EL_LANES) * sizeof(float));
    }
}
