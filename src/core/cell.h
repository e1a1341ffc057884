/* Whole-numbered places in a 3D grid. */
#ifndef EL_CORE_CELL_H
#define EL_CORE_CELL_H

#include "eyelevel/base.h"

/* A place in a grid, or a grid's size: x, y and z. */
typedef struct ElCell {
    int at[3];
} ElCell;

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

#endif
