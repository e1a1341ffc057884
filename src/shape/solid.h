/* A shape as a grid of distances to its surface. */
#ifndef EL_SHAPE_SOLID_H
#define EL_SHAPE_SOLID_H

#include "shape/view.h"

/* A cell is a byte: 0 far outside, 128 on the surface, 255 deep inside. Fresh memory is thus empty space,
 * and costs nothing until it is written. */
enum {
    EL_SURFACE_CELL = 128,
    EL_STEPS_PER_TEXEL = 32,
    EL_SOLID_REACH = EL_SURFACE_CELL / EL_STEPS_PER_TEXEL, /* texels: longer distances are cut to this */
    EL_SPAN_MARGIN = 2, /* texels outside a shape that still get cells: enough for a soft edge and a normal */
    EL_COLUMN_SLACK = 8, /* cells at the foot of each column, so that a kernel may write a whole vector */
    EL_SOLID_BORDER = 2, /* cells round the grid that stay empty */
};

/* The cells of a column, from `first` up to but not including `end`, that may be other than 0. */
typedef struct ElSpan {
    int16_t first, end;
} ElSpan;

/* Spans over a rectangle of whole model units, in cells below the ground: where a solid may be. */
typedef struct ElFootprint {
    int first_x, first_y, size_x, size_y;
    ElSpan *spans;
} ElFootprint;

/* Cells are a texel wide and deep. They are as tall as one row of the views, and are stored in columns from
 * the top down, so that a column of cells lies along a column of every view. */
typedef struct ElSolid {
    int size_x, size_y, size_z;
    ElVector corner; /* the centre of cell (0, 0, 0) */
    float cell_height;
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
    return el_add(solid->corner, (ElVector){(float)x, (float)y, -(float)z * solid->cell_height});
}

/* A point in units of cells. */
static inline ElVector el_to_cells(const ElSolid *solid, ElVector point) {
    ElVector offset = el_subtract(point, solid->corner);
    return (ElVector){offset.x, offset.y, -offset.z / solid->cell_height};
}

static inline float el_cell_distance(float cell) {
    return (EL_SURFACE_CELL - cell) / EL_STEPS_PER_TEXEL;
}

static inline uint8_t el_distance_cell(float distance) {
    return el_to_byte(EL_SURFACE_CELL - distance * EL_STEPS_PER_TEXEL);
}

/* Allocates empty cells and spans for the sizes already set. Free them with el_solid_free. */
bool el_solid_allocate(ElSolid *solid, ElError *error);

/* Makes the smallest empty solid that holds a footprint's spans, for views that look down by `tilt`. */
bool el_solid_create(ElSolid *solid, const ElFootprint *footprint, float tilt, ElError *error);
void el_solid_free(ElSolid *solid);

#endif
