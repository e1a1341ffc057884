/* Closing the sides that no camera sees.
 *
 * Cameras above leave a wedge under every sole, arm and belly. From inside a real part, many directions lead
 * to surface that some view has seen; from inside a wedge, few do. Cutting where that share runs out spans
 * each unseen side like a soap film. */
#ifndef EL_SHAPE_UNDERSIDE_H
#define EL_SHAPE_UNDERSIDE_H

#include "shape/sightings.h"

enum {
    EL_SWEEP_WIDTH = 32, /* nodes that are swept at a time: a step sideways must be at least this long */
    EL_STEEPEST_RAY = 2, /* nodes up or down for each one across */
};

/* The solid at every `step`th cell, in the same order. */
typedef struct ElFilm {
    int step;
    int size_x, size_y, size_z;
    uint8_t *inside;  /* 255 or 0 */
    uint8_t *seen;    /* 0 to 255: how surely a view has seen the surface near the node */
    uint8_t *hold;    /* 0 to 255: how strongly that surface speaks for a body behind it */
    float *distances; /* to the film, negative on the side that is kept */
} ElFilm;

static inline size_t el_node_index(const ElFilm *film, int x, int y, int z) {
    return ((size_t)x * (size_t)film->size_y + (size_t)y) * (size_t)film->size_z + (size_t)z;
}

/* Needs the views' `front` maps to show `surface`. */
bool el_close_undersides(ElSolid *solid, const ElSurface *surface, const ElViews *views, ElError *error);

/* Adds to each node `weight` times the hold of the surface where a ray leaves the solid, going `offset` nodes
 * at a step. `ends` is scratch. */
EL_DECLARE_KERNEL(void, el_sweep_rays,
                  (const ElFilm *film, ptrdiff_t offset, uint16_t weight, uint8_t *ends, uint16_t *sums));

/* Fills the film's distances at one x from the nodes' shares of held rays. */
EL_DECLARE_KERNEL(void, el_measure_film, (const ElFilm *film, const float *shares, int x));

/* Cuts the cells at one x back to the film, but keeps what the cells at `twin_x` have kept, unless that is
 * -1. `scratch` holds two of the film's columns. */
EL_DECLARE_KERNEL(void, el_cut_slice,
                  (ElSolid * solid, const ElFilm *film, int x, int twin_x, float *scratch));

#endif
