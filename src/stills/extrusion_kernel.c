/* A layered depth image (Shade et al., 1998), sampled into a truncated signed distance field. */
#include "stills/extrusion.h"

#include "shape/sampling.h"

/* A lifted surface is taken to face its view by this cosine, and one ray moves it by at most so many texels.
 */
static const float RAY_FACING = 0.5F;
static const float RAY_SAY = 1.0F;

static inline Floats outside_slab(const ElSlab *slab, Ints at, Floats distances) {
    return v_max(v_gather(slab->front, at) - distances, distances - v_gather(slab->back, at));
}

/* Interpolates signed distances, not depths, so that a step in depth makes no false wall. */
static inline Floats between_rows(const ElExtrusion *extrusion, int column, Vectors places) {
    const ElView *view = extrusion->view;
    Floats y = v_clamp(places.y - 0.5F, 0, (float)view->height - 2);
    Floats rays[2];
    for (int ray = 0; ray < 2; ray++) {
        Ints at = column * view->height + v_truncate(y) + ray;
        Floats outside = v_min(outside_slab(&extrusion->shell, at, places.z),
                               outside_slab(&extrusion->interior, at, places.z));
        rays[ray] = v_clamp(outside * RAY_FACING, -RAY_SAY, RAY_SAY);
    }
    return v_lerp(rays[0], rays[1], y - v_float(v_truncate(y)));
}

/* A still is seen square on, so a slice keeps to one column, and mostly to its very centre. */
static inline Floats between_rays(const ElExtrusion *extrusion, Vectors places) {
    float x = el_clampf(places.x[0] - 0.5F, 0, (float)extrusion->view->width - 2);
    float across = x - floorf(x);
    Floats left = between_rows(extrusion, (int)x, places);
    return across == 0 ? left : v_lerp(left, between_rows(extrusion, (int)x + 1, places), v_all(across));
}

void EL_KERNEL(el_extrude_slice)(const ElExtrusion *extrusion, int x) {
    const ElSolid *solid = extrusion->solid;
    for (int y = 0; y < solid->size_y; y++) {
        ElSpan span = solid->spans[el_column_index(solid, x, y)];
        for (int z = span.first; z < span.end; z += EL_LANES) {
            ElVector first = el_cell_centre(solid, x, y, z);
            Vectors points = {v_all(first.x), v_all(first.y), LANE_NUMBERS + first.z};
            Vectors places = v_to_image(&extrusion->view->camera, points);
            Floats distances =
                v_max(v_max(v_outline(extrusion->view, places), -points.z), between_rays(extrusion, places));
            v_store_bytes(el_column(solid, x, y) + z,
                          v_select(v_first(span.end - z), distances_to_cells(distances), v_all(0)));
        }
    }
}
