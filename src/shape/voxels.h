/* A model made of coloured cubes, one model unit on a side. */
#ifndef EL_SHAPE_VOXELS_H
#define EL_SHAPE_VOXELS_H

#include "eyelevel/base.h"

enum {
    EL_MAX_VOXELS = 1 << 28, /* cells of one grid: a gibibyte */
};

/* A place in a grid, or a grid's size: x, y and z. */
typedef struct ElCell {
    int at[3];
} ElCell;

typedef struct ElVoxels {
    ElCell size;
    ElVector origin; /* the low corner of cell (0, 0, 0) */
    ElPixel *cells;  /* x runs fastest, then y; opaque where solid, else all zero */
} ElVoxels;

/* Voxels by number, as files hold them. */
typedef struct ElIndexedVoxels {
    ElCell size;
    uint8_t *cells; /* 0 where empty */
    int colour_count;
    ElPixel colours[UINT8_MAX + 1]; /* from 1 to `colour_count`; the rest are all zero */
} ElIndexedVoxels;

/* Makes an empty grid that stands on the model's origin. Free it with el_voxels_free. */
ElVoxels *el_voxels_create(ElCell size, ElError *error);
void el_voxels_free(ElVoxels *voxels);

/* A copy without empty outer layers, standing on the origin. Fails if no cell is solid. */
ElVoxels *el_voxels_trim(const ElVoxels *voxels, ElError *error);

static inline size_t el_cell_total(ElCell size) {
    return (size_t)size.at[0] * (size_t)size.at[1] * (size_t)size.at[2];
}

static inline bool el_cell_fits(ElCell cell, ElCell size) {
    return (unsigned)cell.at[0] < (unsigned)size.at[0] && (unsigned)cell.at[1] < (unsigned)size.at[1] &&
           (unsigned)cell.at[2] < (unsigned)size.at[2];
}

static inline size_t el_cell_index(ElCell cell, ElCell size) {
    size_t row = (size_t)cell.at[2] * (size_t)size.at[1] + (size_t)cell.at[1];
    return row * (size_t)size.at[0] + (size_t)cell.at[0];
}

/* The cell must be in the grid. */
static inline ElPixel *el_voxel(const ElVoxels *voxels, ElCell cell) {
    return &voxels->cells[el_cell_index(cell, voxels->size)];
}

/* The model point at a cell's low corner. */
static inline ElVector el_voxel_corner(const ElVoxels *voxels, ElCell cell) {
    return (ElVector){voxels->origin.x + (float)cell.at[0], voxels->origin.y + (float)cell.at[1],
                      voxels->origin.z + (float)cell.at[2]};
}

/* False outside the grid. */
static inline bool el_voxel_is_solid(const ElVoxels *voxels, ElCell cell) {
    return el_cell_fits(cell, voxels->size) && el_voxel(voxels, cell)->a != 0;
}

static inline ElCell el_cell_step(ElCell cell, int axis, int steps) {
    cell.at[axis] += steps;
    return cell;
}

static inline ElCell el_cell_add(ElCell cell, ElCell by, int times) {
    return (ElCell){
        {cell.at[0] + by.at[0] * times, cell.at[1] + by.at[1] * times, cell.at[2] + by.at[2] * times}};
}

/* How many cubes of `side` it takes to cover a size, each way. */
static inline ElCell el_cell_blocks(ElCell size, int side) {
    return (ElCell){
        {(size.at[0] + side - 1) / side, (size.at[1] + side - 1) / side, (size.at[2] + side - 1) / side}};
}

/* The cell across one of its six faces. */
enum {
    EL_CELL_FACES = 6
};
static inline ElCell el_cell_neighbour(ElCell cell, int face) {
    return el_cell_step(cell, face / 2, face % 2 ? 1 : -1);
}

/* Whether the cell is solid and has a face in the open. */
bool el_voxel_is_exposed(const ElVoxels *voxels, ElCell cell);

/* Moves on to the next cell of a box that starts at (0, 0, 0), in storage order. False past the last. */
static inline bool el_cell_next(ElCell *cell, ElCell size) {
    for (int axis = 0; axis < 3; axis++) {
        if (++cell->at[axis] < size.at[axis]) {
            return true;
        }
        cell->at[axis] = 0;
    }
    return false;
}

/* These answer for a voxel model what eyelevel/model.h asks of any. */
void el_voxels_bounds(const ElVoxels *voxels, ElVector *low, ElVector *high);
float el_voxels_distance(const ElVoxels *voxels, ElVector point);
ElPixel el_voxels_colour(const ElVoxels *voxels, ElVector point);

#endif
