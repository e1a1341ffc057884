/* A solid's surface as a point cloud: each cell on its boundary, moved along the gradient to the zero level.
 */
#include "shape/solid.h"

#include "shape/sampling.h"

/* Cells count as solid from a third of a texel outside, so that parts thinner than a texel get points. */
enum {
    FAINTEST_CELL = EL_SURFACE_CELL - EL_STEPS_PER_CELL / 3
};

static inline void search_cells(const ElSolid *solid, int x, int y, int z, int count, ElBuffer *points) {
    const uint8_t *cells = el_column(solid, x, y) + z;
    Floats own = v_load_bytes(cells);
    Ints found = v_first(count) & (own >= (float)FAINTEST_CELL) & (own < (float)UINT8_MAX);
    if (!v_any(found)) {
        return;
    }
    ptrdiff_t along_y = solid->size_z;
    ptrdiff_t along_x = along_y * solid->size_y;
    Vectors before = {v_load_bytes(cells - along_x), v_load_bytes(cells - along_y), v_load_bytes(cells - 1)};
    Vectors after = {v_load_bytes(cells + along_x), v_load_bytes(cells + along_y), v_load_bytes(cells + 1)};
    Floats emptiest =
        v_min(v_min(v_min(before.x, after.x), v_min(before.y, after.y)), v_min(before.z, after.z));
    Vectors centres = v_spread(el_cell_centre(solid, x, y, z));
    centres.z += LANE_NUMBERS * solid->spacing;
    Vectors moved = v_add_scaled(centres, v_normalise(v_add_scaled(before, after, v_all(-1))),
                                 v_clamp(cells_to_distances(own), -1, 0) * -solid->spacing);
    for (unsigned lanes = v_lane_bits(found & (emptiest < (float)FAINTEST_CELL)); lanes; lanes &= lanes - 1) {
        *(ElVector *)(points->data + points->size) = v_lane(moved, __builtin_ctz(lanes));
        points->size += sizeof(ElVector);
    }
}

static inline void search_column(const ElSolid *solid, int x, int y, ElBuffer *points) {
    ElSpan span = solid->spans[el_column_index(solid, x, y)];
    if (span.first < span.end &&
        el_buffer_reserve(points, (size_t)(span.end - span.first) * sizeof(ElVector))) {
        for (int z = span.first; z < span.end; z += EL_LANES) {
            search_cells(solid, x, y, z, span.end - z, points);
        }
    }
}

bool EL_KERNEL(el_solid_surface)(const ElSolid *solid, ElPoints *surface, ElError *error) {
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
