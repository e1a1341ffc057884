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

/* Makes an empty grid that stands on the model's origin. Free it with el_voxels_free. */
ElVoxels *el_voxels_create(ElCell size, ElError *error);
void el_voxels_free(ElVoxels *voxels);

/* A copy without empty outer layers, standing on the origin. Fails if no cell is solid. */
ElVoxels *el_voxels_trim(const ElVoxels *voxels, ElError *error);

static inline size_t el_voxels_total(const ElVoxels *voxels) {
    return (size_t)voxels->size.at[0] * (size_t)voxels->size.at[1] * (size_t)voxels->size.at[2];
}

static inline bool el_voxels_hold(const ElVoxels *voxels, ElCell cell) {
    return (unsigned)cell.at[0] < (unsigned)voxels->size.at[0] &&
           (unsigned)cell.at[1] < (unsigned)voxels->size.at[1] &&
           (unsigned)cell.at[2] < (unsigned)voxels->size.at[2];
}

/* The cell must be in the grid. */
static inline ElPixel *el_voxel(const ElVoxels *voxels, ElCell cell) {
    size_t row = (size_t)cell.at[2] * (size_t)voxels->size.at[1] + (size_t)cell.at[1];
    return &voxels->cells[row * (size_t)voxels->size.at[0] + (size_t)cell.at[0]];
}

/* False outside the grid. */
static inline bool el_voxel_is_solid(const ElVoxels *voxels, ElCell cell) {
    return el_voxels_hold(voxels, cell) && el_voxel(voxels, cell)->a != 0;
}

static inline ElCell el_cell_step(ElCell cell, int axis, int steps) {
    cell.at[axis] += steps;
    return cell;
}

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
