/* Closing the sides that no camera sees.
 *
 * Cameras above leave a wedge under every sole, arm and belly. From inside a real part, most directions lead
 * to surface that some view has seen; from inside a wedge, most do not. Cutting where about half do spans
 * each unseen side like a soap film. */
#ifndef EL_SHAPE_UNDERSIDE_H
#define EL_SHAPE_UNDERSIDE_H

#include "shape/surface.h"

/* The solid at every `step`th cell, in the same order. */
typedef struct ElCoarseGrid {
    int step;
    int size_x, size_y, size_z;
    uint8_t *inside; /* 255 or 0 */
    uint8_t *seen;   /* 0 to 255: how surely a view has seen the surface near the node */
    uint8_t *hold;
    float *cut; /* the distance to the film, negative on the side that is kept */
} ElCoarseGrid;

static inline size_t el_node_index(const ElCoarseGrid *grid, int x, int y, int z) {
    return ((size_t)x * (size_t)grid->size_y + (size_t)y) * (size_t)grid->size_z + (size_t)z;
}

/* Needs the views' `front` maps to show `surface`. */
bool el_close_undersides(ElSolid *solid, const ElSurface *surface, const ElViews *views, ElError *error);

/* How surely, from 0 to 1, each of the points from `first` up to `end` has been seen. */
EL_DECLARE_KERNEL(void, el_rate_points,
                  (const ElSolid *solid, const ElSurface *surface, const ElViews *views, int first, int end,
                   float *seen, float *hold));

/* Adds to each node `weight` times how seen the surface is where a ray leaves the solid, going `offset`
 * nodes at a step. `ends` is scratch. */
EL_DECLARE_KERNEL(void, el_sweep_rays,
                  (const ElCoarseGrid *grid, ptrdiff_t offset, uint16_t weight, uint8_t *ends,
                   uint16_t *sums));

/* Cuts the cells at one x back to the film. `scratch` holds two columns of the grid. */
EL_DECLARE_KERNEL(void, el_cut_slice, (ElSolid * solid, const ElCoarseGrid *grid, int x, float *scratch));

#endif
