/* Choosing which rays to cast, and between which distances. */
#include "shape/rays.h"

#include "shape/sampling.h"

/* Texels behind the nearest surface point about a ray, at which most rays are inside. */
static const float PROBE_DEPTH = 3.0F;

/* Texels before the nearest surface point about a ray at which it starts, and past the last at which it ends.
 */
static const float RAY_MARGIN = 1.5F;

int EL_KERNEL(el_aim_rays)(const ElRangeMap *range, const ElProjection *camera, int width, int height,
                           const uint8_t *wanted, ElRay *rays) {
    int count = 0;
    for (int x = 0; x < width; x++) {
        for (int y = 0; y < height; y += EL_LANES) {
            Ints chosen =
                v_first(height - y) & (wanted ? v_load_bytes(wanted + x * height + y) > 0 : ~(Ints){0});
            if (!v_any(chosen)) {
                continue;
            }
            Ints at = v_range_index(range, camera, v_all((float)x + 0.5F), LANE_NUMBERS + ((float)y + 0.5F));
            chosen = wanted ? chosen : chosen & (v_nearest(range, at) < EL_FAR);
            for (unsigned lanes = v_lane_bits(chosen); lanes; lanes &= lanes - 1) {
                int lane = __builtin_ctz(lanes);
                ElInterval interval = range->intervals[at[lane]];
                ElRay *ray = &rays[count++];
                ray->x = x;
                ray->y = y + lane;
                ray->start = interval.nearest - RAY_MARGIN;
                ray->end = interval.farthest + RAY_MARGIN;
                ray->contact_count = 0;
                ray->contacts[0].deepest = 0;
            }
        }
    }
    return count;
}

static inline Ints is_deep(const ElSolid *solid, const ElProjection *camera, Vectors places) {
    return solid_distances(solid, points_to_cells(solid, v_from_image(camera, places))) <
           -0.5F / camera->zoom;
}

int EL_KERNEL(el_find_doubtful)(const ElSolid *solid, const ElRangeMap *range, const ElView *view,
                                float within, uint8_t *doubtful) {
    int count = 0;
    for (int x = 0; x < view->width; x++) {
        for (int y = 0, at = x * view->height; y < view->height; y += EL_LANES, at += EL_LANES) {
            Floats outline = v_outline_at(view, at);
            Ints in_doubt = v_first(view->height - y) & (outline < EL_VIEW_MARGIN - 1.0F);
            if (v_any(in_doubt)) {
                Vectors places = {v_all((float)x + 0.5F), LANE_NUMBERS + ((float)y + 0.5F), v_all(0)};
                Floats nearest = v_nearest(range, v_range_index(range, &view->camera, places.x, places.y));
                in_doubt &= (v_load_bytes(view->coverage + at) > 0) | ((outline >= 0) & (nearest < EL_FAR));
                places.z = nearest + PROBE_DEPTH;
                in_doubt &= ~((outline <= -within) & is_deep(solid, &view->camera, places));
            }
            v_store_bytes(doubtful + at, v_float(in_doubt & 1));
            count += __builtin_popcount(v_lane_bits(in_doubt));
        }
    }
    return count;
}
