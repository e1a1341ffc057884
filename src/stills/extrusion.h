/* A solid from a single view: its relief in front, and a guess at how thick each part is behind. */
#ifndef EL_STILLS_EXTRUSION_H
#define EL_STILLS_EXTRUSION_H

#include "shape/solid.h"

typedef struct ElExtrusion {
    ElSolid *solid;
    const ElView *view;
    float *front, *back; /* the distances at which each ray enters and leaves the solid */
} ElExtrusion;

/* Free the solid with el_solid_free, after a failure too. */
bool el_lift_solid(ElSolid *solid, const ElViews *views, ElError *error);

/* Fills the spans at one x with what is above the ground, inside the silhouette, and between the distances.
 */
EL_DECLARE_KERNEL(void, el_extrude_slice, (const ElExtrusion *extrusion, int x));

#endif
