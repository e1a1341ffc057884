/* A solid from a single view: its relief in front, and a guess at how thick each part is behind. */
#ifndef EL_SHAPE_LIFT_H
#define EL_SHAPE_LIFT_H

#include "shape/solid.h"

/* The one view must have heading 0; its `front` is used as scratch.
 * Free the solid with el_solid_free, after a failure too. */
bool el_lift_solid(ElSolid *solid, ElViews *views, ElError *error);

#endif
