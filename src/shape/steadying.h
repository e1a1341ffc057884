/* Steadying a pose by another of the same unit. */
#ifndef EL_SHAPE_STEADYING_H
#define EL_SHAPE_STEADYING_H

#include "shape/solid.h"

/* Draws the parts of a solid that have not moved toward the reference's. */
EL_DECLARE_KERNEL(bool, el_steady_solid, (const ElSolid *solid, const ElSolid *reference, ElError *error));

#endif
