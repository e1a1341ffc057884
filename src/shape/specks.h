/* Removing what floats free of the unit. */
#ifndef EL_SHAPE_SPECKS_H
#define EL_SHAPE_SPECKS_H

#include "shape/solid.h"

/* Empties each small piece of the solid that touches no other. */
bool el_remove_specks(ElSolid *solid, ElError *error);

#endif
