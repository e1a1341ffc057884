/* Where a turntable's solid can be. */
#ifndef EL_SHAPE_HULL_H
#define EL_SHAPE_HULL_H

#include "shape/solid.h"

/* Makes an empty solid whose spans hold everything that is above the ground and near all the silhouettes. */
bool el_enclose_hull(ElSolid *solid, const ElViews *views, ElError *error);

#endif
