/* Reading solids a vector of points at a time, for *_kernel.c files. */
#ifndef EL_SHAPE_SAMPLING_H
#define EL_SHAPE_SAMPLING_H

#include "shape/solid.h"
#include "views/sampling.h"

static inline Floats cells_to_distances(Floats cells) {
    return (EL_SURFACE_CELL - cells) * (1.0F / EL_STEPS_PER_CELL);
}

/* Ready for v_store_bytes. */
static inline Floats distances_to_cells(Floats distances) {
    return v_clamp(EL_SURFACE_CELL + 0.5F - distances * EL_STEPS_PER_CELL, 0, 255);
}

/* Each cell mixed with the one above it. */
static inline Floats cell_pairs(const uint8_t *cells, Ints at, Floats up) {
    Ints pairs = v_gather_bytes(cells, at);
    return v_lerp(v_float(pairs & 255), v_float(pairs >> 8 & 255), up);
}

/* The distance to the surface from points given in cells. */
static inline Floats solid_distances(const ElSolid *solid, Vectors points) {
    Floats x = v_clamp(points.x, 0, (float)solid->size_x - 1.01F);
    Floats y = v_clamp(points.y, 0, (float)solid->size_y - 1.01F);
    Floats z = v_clamp(points.z, 0, (float)solid->size_z - 1.01F);
    Ints at = (v_truncate(x) * solid->size_y + v_truncate(y)) * solid->size_z + v_truncate(z);
    x -= v_float(v_truncate(x));
    y -= v_float(v_truncate(y));
    z -= v_float(v_truncate(z));
    const uint8_t *left = solid->cells;
    const uint8_t *right = el_column(solid, 1, 0);
    Floats on_left = v_lerp(cell_pairs(left, at, z), cell_pairs(left + solid->size_z, at, z), y);
    Floats on_right = v_lerp(cell_pairs(right, at, z), cell_pairs(right + solid->size_z, at, z), y);
    return cells_to_distances(v_lerp(on_left, on_right, x));
}

/* The outward normal, from the distances at the corners of a tetrahedron. */
static inline Vectors solid_normals(const ElSolid *solid, Vectors points, float reach) {
    static const ElVector CORNERS[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    Vectors sum = {v_all(0), v_all(0), v_all(0)};
    for (int i = 0; i < 4; i++) {
        sum = v_along(sum, CORNERS[i], solid_distances(solid, v_along(points, CORNERS[i], v_all(reach))));
    }
    return v_normalise(sum);
}

/* As el_to_cells. */
static inline Vectors points_to_cells(const ElSolid *solid, Vectors points) {
    ElVector corner = el_cell_centre(solid, 0, 0, 0);
    float scale = 1 / solid->spacing;
    return (Vectors){(points.x - corner.x) * scale, (points.y - corner.y) * scale,
                     (points.z - corner.z) * scale};
}

#endif
