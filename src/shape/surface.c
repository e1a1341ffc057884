/* A solid's surface as a point cloud: each cell on its boundary, moved along the gradient to the zero level.
 */
#include "shape/solid.h"

#include "core/bytes.h"

/* Cells count as solid from a third of a texel outside, so that parts thinner than a texel get points. */
enum {
    FAINTEST_CELL = EL_SURFACE_CELL - EL_STEPS_PER_CELL / 3
};

static void search_column(const ElSolid *solid, int x, int y, ElBuffer *points) {
    ElSpan span = solid->spans[el_column_index(solid, x, y)];
    ptrdiff_t along_y = solid->size_z;
    ptrdiff_t along_x = along_y * solid->size_y;
    if (!el_buffer_reserve(points, (size_t)(span.end - span.first) * sizeof(ElVector))) {
        return;
    }
    for (int z = span.first; z < span.end; z++) {
        const uint8_t *cell = el_column(solid, x, y) + z;
        if (*cell < FAINTEST_CELL || *cell == UINT8_MAX) {
            continue;
        }
        int emptiest = el_min(el_min(el_min(cell[-1], cell[1]), el_min(cell[-along_y], cell[along_y])),
                              el_min(cell[-along_x], cell[along_x]));
        if (emptiest < FAINTEST_CELL) {
            ElVector outward = {(float)(cell[-along_x] - cell[along_x]),
                                (float)(cell[-along_y] - cell[along_y]), (float)(cell[-1] - cell[1])};
            *(ElVector *)(points->data + points->size) =
                el_along(el_cell_centre(solid, x, y, z), el_normalise(outward),
                         -el_clampf(el_cell_distance(*cell), -1, 0) * solid->spacing);
            points->size += sizeof(ElVector);
        }
    }
}

bool el_solid_surface(const ElSolid *solid, ElPoints *surface, ElError *error) {
    ElBuffer points = {0};
    for (int x = 0; x < solid->size_x; x++) {
        for (int y = 0; y < solid->size_y; y++) {
            search_column(solid, x, y, &points);
        }
    }
    bool ok = el_points_make(surface, &points, error);
    el_buffer_free(&points);
    return ok;
}
