/* A solid from a single view: its relief in front, and a guess at what that hides. */
#ifndef EL_STILLS_EXTRUSION_H
#define EL_STILLS_EXTRUSION_H

#include "shape/solid.h"

/* The distances at which each ray enters and leaves something; in the wrong order if it misses. */
typedef struct ElSlab {
    float *front, *back;
} ElSlab;

typedef struct ElExtrusion {
    ElSolid *solid;
    const ElView *view;
    ElSlab shell, interior;
} ElExtrusion;

/* What holds for all of a unit's frames, so that a part that moves does not reshape those that do not. */
typedef struct ElPhysique {
    float size;  /* texels */
    bool walled; /* it stands on walls, and not on legs or wheels */
} ElPhysique;

/* `relief` is a map of distances. Free the solid with el_solid_free, after a
 * failure too. */
bool el_extrude(ElSolid *solid, const ElView *view, const float *relief, ElPhysique physique, ElError *error);

/* Fills the spans at one x with what is above the ground, inside the silhouette, and in either slab. */
EL_DECLARE_KERNEL(void, el_extrude_slice, (const ElExtrusion *extrusion, int x));

#endif
