#include "shape/sightings.h"

#include "shape/sampling.h"

/* Texels, across the surface: a point this far from a view's depth is not the one that it measured. */
static const float DEPTH_AGREEMENT = 0.6F;

/* Cosine. At a step in depth all between its two parts would agree, so none is taken as steeper than this. */
static const float STEEPEST_TRUST = 0.3F;

/* Texels behind the solid's front, along the ray, up to which a point without depth is in view. */
static const float IN_VIEW = 2.5F;

/* Cosine: a wedge's faces lie along the rays that cut them, so a point must face a view by this much. */
static const float LEAST_FACING = 0.1F;

/* Views' worth of sightings that make a point surely seen. */
static const float SURE_SIGHTINGS = 0.5F;

/* A top says less than a side about what is beneath it: it may be a wing's. The share of its hold that a
 * point loses, as its normal rises from level to this sine. */
static const float TOP_DISCOUNT = 0.4F;
static const float TOP_NORMAL = 0.8F;

/* Texels between the samples of a normal: the least that evens out the cells' steps. */
static const float NORMAL_REACH = 1.2F;

/* A unit is symmetric if no more than this share of its seen points mirror to this many texels outside it. */
static const float STRAY_SHARE = 0.04F;
static const float STRAY_DISTANCE = 1.0F;

static inline Floats sighting(const ElView *view, Vectors points, Vectors normals) {
    Floats facing = v_ramp(-v_dot(normals, view->axes.away), LEAST_FACING / 2, LEAST_FACING);
    if (!v_any(facing > 0)) {
        return facing;
    }
    Ints at = view_indices(view, points);
    Floats distances = v_dot(points, view->axes.away);
    Floats trust = v_gather(view->trust, at);
    Floats measured =
        v_ramp(v_abs(v_gather(view->depth, at) - distances) * v_max(trust, v_all(STEEPEST_TRUST)),
               DEPTH_AGREEMENT, DEPTH_AGREEMENT / 2);
    Floats in_view = v_ramp(distances - v_gather(view->front, at), IN_VIEW + 1, IN_VIEW);
    return v_select(trust > 0, measured, in_view) * facing;
}

void EL_KERNEL(el_rate_points)(const ElSolid *solid, const ElSurface *surface, const ElViews *views,
                               int first, int end, const ElSightings *sightings) {
    for (int i = first; i < end; i += EL_LANES) {
        Vectors points = {v_load(surface->x + i), v_load(surface->y + i), v_load(surface->z + i)};
        Vectors normals = solid_normals(solid, points_to_cells(solid, points), NORMAL_REACH);
        Floats sum = v_all(0);
        for (int view = 0; view < views->count && v_any(sum < SURE_SIGHTINGS); view++) {
            sum += sighting(&views->view[view], points, normals);
        }
        Floats seen = v_ramp(sum, 0, SURE_SIGHTINGS);
        v_store(sightings->seen + i, seen);
        v_store(sightings->hold + i, seen * (1 - TOP_DISCOUNT * v_ramp(normals.z, 0, TOP_NORMAL)));
    }
}

bool EL_KERNEL(el_is_symmetric)(const ElSolid *solid, const ElSurface *surface,
                                const ElSightings *sightings) {
    Floats excess = v_all(0);
    /* Every fourth vector of points is sample enough. */
    for (int i = 0; i < surface->count; i += 4 * EL_LANES) {
        Vectors mirrored = {-v_load(surface->x + i), v_load(surface->y + i), v_load(surface->z + i)};
        Ints stray = solid_distances(solid, points_to_cells(solid, mirrored)) > STRAY_DISTANCE;
        excess += v_load(sightings->seen + i) * (v_select(stray, v_all(1), v_all(0)) - STRAY_SHARE);
    }
    float sum = 0;
    for (int lane = 0; lane < EL_LANES; lane++) {
        sum += excess[lane];
    }
    return sum < 0;
}
