/* Reading views and solids eight points at a time, for *_kernel.c files. */
#ifndef EL_SHAPE_SAMPLING_H
#define EL_SHAPE_SAMPLING_H

#include "core/simd.h"
#include "shape/solid.h"

/* Where a vertical line falls in a view: each step down the line is one step along the maps. */
typedef struct Plumb {
    int at; /* the texel above and left of the line's top */
    int height;
    float weights[4];
} Plumb;

static inline Plumb plumb_at(const ElView *view, float column, float row) {
    column = el_clampf(column, 0, (float)view->width - 1.001F);
    float top = floorf(row);
    float across = column - (float)(int)column;
    float down = row - top;
    return (Plumb){(int)column * view->height + (int)top,
                   view->height,
                   {(1 - across) * (1 - down), (1 - across) * down, across * (1 - down), across * down}};
}

static inline Plumb plumb_through(const ElView *view, ElVector top) {
    return plumb_at(view, el_dot(view->axes.right, top) + view->column,
                    el_dot(view->axes.down, top) + view->row);
}

static inline Floats plumb_sample(const Plumb *plumb, const float *map, int step) {
    const float *at = map + (plumb->at + step);
    return v_load(at) * plumb->weights[0] + v_load(at + 1) * plumb->weights[1] +
           v_load(at + plumb->height) * plumb->weights[2] +
           v_load(at + plumb->height + 1) * plumb->weights[3];
}

static inline Floats plumb_least(const Plumb *plumb, const float *map, int step) {
    const float *at = map + (plumb->at + step);
    return v_min(v_min(v_load(at), v_load(at + 1)),
                 v_min(v_load(at + plumb->height), v_load(at + plumb->height + 1)));
}

/* The texel under each point, or the nearest one on the margin. */
static inline Ints view_indices(const ElView *view, Vectors points) {
    Floats column =
        v_clamp(v_dot(points, view->axes.right) + (view->column + 0.5F), 0, (float)view->width - 1);
    Floats row = v_clamp(v_dot(points, view->axes.down) + (view->row + 0.5F), 0, (float)view->height - 1);
    return v_truncate(column) * view->height + v_truncate(row);
}

static inline Floats cells_to_distances(Floats cells) {
    return (EL_SURFACE_CELL - cells) * (1.0F / EL_STEPS_PER_TEXEL);
}

/* Ready for v_store_bytes. */
static inline Floats distances_to_cells(Floats distances) {
    return v_clamp(EL_SURFACE_CELL + 0.5F - distances * EL_STEPS_PER_TEXEL, 0, 255);
}

/* Each cell mixed with the one below it. */
static inline Floats cell_pairs(const uint8_t *cells, Ints at, Floats down) {
    Ints pairs;
#ifdef __AVX2__
    pairs = (Ints)_mm256_i32gather_epi32((const int *)cells, (__m256i)at, 1);
#else
    for (int lane = 0; lane < EL_LANES; lane++) {
        pairs[lane] = cells[at[lane]] | cells[at[lane] + 1] << 8;
    }
#endif
    return v_lerp(v_float(pairs & 255), v_float(pairs >> 8 & 255), down);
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

/* The outward normal, in the model's space, from the distances at the corners of a tetrahedron. */
static inline Vectors solid_normals(const ElSolid *solid, Vectors points, float reach) {
    static const ElVector CORNERS[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    Vectors sum = {v_all(0), v_all(0), v_all(0)};
    for (int i = 0; i < 4; i++) {
        ElVector step = {CORNERS[i].x, CORNERS[i].y, -CORNERS[i].z / solid->cell_height};
        Floats distances = solid_distances(solid, v_along(points, step, v_all(reach)));
        sum = v_along(sum, CORNERS[i], distances);
    }
    return v_normalise(sum);
}

static inline Vectors points_to_cells(const ElSolid *solid, Vectors points) {
    return (Vectors){points.x - solid->corner.x, points.y - solid->corner.y,
                     (solid->corner.z - points.z) * (1 / solid->cell_height)};
}

#endif
