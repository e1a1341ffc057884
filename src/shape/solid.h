/* A shape as a truncated signed distance field (TSDF) on a grid of cubes. */
#ifndef EL_SHAPE_SOLID_H
#define EL_SHAPE_SOLID_H

#include "core/cell.h"
#include "views/range.h"

/* A cell is a byte: 0 far outside, 128 on the surface, 255 deep inside. Fresh memory is thus empty space,
 * and costs nothing until it is written. Distances are in cells' sides. */
enum {
    EL_SURFACE_CELL = 128,
    EL_STEPS_PER_CELL = 32,
    EL_SOLID_REACH = EL_SURFACE_CELL / EL_STEPS_PER_CELL, /* longer distances are cut to this */
    EL_COLUMN_SLACK = EL_MOST_LANES,                      /* cells at the top of each column */
    EL_SOLID_BORDER = 2,                                  /* cells round the grid that stay empty */
};

/* The cells of a column, from `first` up to but not including `end`, that may be other than 0. */
typedef struct ElSpan {
    int16_t first, end;
} ElSpan;

/* Cells are stored in columns, from the bottom up. They lie where a lattice of the same spacing has its
 * sites.
 */
typedef struct ElSolid {
    int size_x, size_y, size_z;
    ElCell low;    /* the site of cell (0, 0, 0) */
    float spacing; /* texels; a model's is 1 */
    uint8_t *cells;
    ElSpan *spans; /* one for each column */
} ElSolid;

static inline size_t el_column_index(const ElSolid *solid, int x, int y) {
    return (size_t)x * (size_t)solid->size_y + (size_t)y;
}

static inline uint8_t *el_column(const ElSolid *solid, int x, int y) {
    return solid->cells + el_column_index(solid, x, y) * (size_t)solid->size_z;
}

static inline ElVector el_cell_centre(const ElSolid *solid, int x, int y, int z) {
    const int *low = solid->low.at;
    return el_scale(
        (ElVector){(float)(low[0] + x) + 0.5F, (float)(low[1] + y) + 0.5F, (float)(low[2] + z) + 0.5F},
        solid->spacing);
}

/* A point in units of cells, with their centres at whole numbers. */
static inline ElVector el_to_cells(const ElSolid *solid, ElVector point) {
    return el_scale(el_subtract(point, el_cell_centre(solid, 0, 0, 0)), 1 / solid->spacing);
}

static inline float el_cell_distance(float cell) {
    return (EL_SURFACE_CELL - cell) / EL_STEPS_PER_CELL;
}

static inline uint8_t el_distance_cell(float distance) {
    return el_to_byte(EL_SURFACE_CELL - distance * EL_STEPS_PER_CELL);
}

/* Widens a column's span to `count` cells from z up, which must be inside the border. */
static inline void el_solid_reach(const ElSolid *solid, int x, int y, int z, int count) {
    ElSpan *span = &solid->spans[el_column_index(solid, x, y)];
    if (z < span->first || z + count > span->end) {
        *span = (ElSpan){(int16_t)(span->first < span->end ? el_min(span->first, z) : z),
                         (int16_t)el_max(span->end, z + count)};
    }
}

static inline void el_solid_set(const ElSolid *solid, int x, int y, int z, float distance) {
    el_solid_reach(solid, x, y, z, 1);
    el_column(solid, x, y)[z] = el_distance_cell(distance);
}

/* Allocates empty cells and spans for the sizes already set. Free them with el_solid_free. */
bool el_solid_allocate(ElSolid *solid, ElError *error);

/* Makes an empty solid that holds a box inside its border. Fails past the size limit. */
bool el_solid_create(ElSolid *solid, ElVector low, ElVector high, float spacing, ElError *error);
void el_solid_free(ElSolid *solid);

/* Lists the surface as points about a cell apart. Free them with el_points_free. */
EL_DECLARE_KERNEL(bool, el_solid_surface, (const ElSolid *solid, ElPoints *surface, ElError *error));

/* Texels from a point to the surface. */
EL_DECLARE_KERNEL(float, el_solid_distance, (const ElSolid *solid, ElVector point));

#endif
