#include "export/surface_paint.h"

#include "shape/sampling.h"

/* Cells between the samples of the solid's normal. */
static const float NORMAL_REACH = 0.5F;

void EL_KERNEL(el_move_to_surface)(const ElSolid *solid, ElVector *points, int count) {
    for (int first = 0; first < count; first += EL_LANES) {
        Vectors loaded = v_load_points(points + first, count - first);
        Vectors cells = points_to_cells(solid, loaded);
        Vectors moved = v_add_scaled(loaded, solid_normals(solid, cells, NORMAL_REACH),
                                     solid_distances(solid, cells) * -solid->spacing);
        for (int lane = 0; lane < el_min(EL_LANES, count - first); lane++) {
            points[first + lane] = v_lane(moved, lane);
        }
    }
}
