/* A model made of coloured cubes, one model unit on a side. */
#ifndef EL_SHAPE_VOXELS_H
#define EL_SHAPE_VOXELS_H

#include "core/cell.h"

enum {
    EL_MAX_VOXELS = 1 << 28, /* cells of one grid: a gibibyte */
};

typedef struct ElVoxels {
    ElCell size;
    ElVector origin; /* the low corner of cell (0, 0, 0) */
    ElPixel *cells;  /* x runs fastest, then y; opaque where solid, else all zero */
} ElVoxels;

/* Solid cells of one colour, from `top` downwards. */
typedef struct ElVoxelRun {
    ElCell top;
    ElPixel colour;
    uint16_t length;
    bool exposed;   /* its top cell has a face in the open; the others have none */
    uint8_t number; /* in the list's palette */
} ElVoxelRun;

/* Voxels as files hold them, in memory that follows their surface. Release `runs` with free. */
typedef struct ElVoxelList {
    ElCell size;   /* of the box that just holds them, from whose corner they count */
    ElCell corner; /* that corner, from the model's origin */
    size_t run_count;
    ElVoxelRun *runs;
    int colour_count;
    ElPixel colours[UINT8_MAX + 1]; /* from 1 to `colour_count`; the rest are all zero */
} ElVoxelList;

/* Makes an empty grid that stands on the model's origin. Free it with el_voxels_free. */
ElVoxels *el_voxels_create(ElCell size, ElError *error);
void el_voxels_free(ElVoxels *voxels);

/* The solid cells lie from `low` to just before `end`, which is zero if there are none. */
void el_voxels_extent(const ElVoxels *voxels, ElCell *low, ElCell *end);

/* A copy without empty outer layers, standing on the origin. Fails if no cell is solid. */
ElVoxels *el_voxels_trim(const ElVoxels *voxels, ElError *error);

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

/* Whether the cell is solid and has a face in the open. */
bool el_voxel_is_exposed(const ElVoxels *voxels, ElCell cell);

/* These answer for a voxel model what eyelevel/model.h asks of any. */
void el_voxels_bounds(const ElVoxels *voxels, ElVector *low, ElVector *high);
float el_voxels_distance(const ElVoxels *voxels, ElVector point);
ElPixel el_voxels_colour(const ElVoxels *voxels, ElVector point);

#endif
