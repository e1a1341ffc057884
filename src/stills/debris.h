/* Scraps that bad depth has torn from thin parts. */
#ifndef EL_STILLS_DEBRIS_H
#define EL_STILLS_DEBRIS_H

#include "shape/solid.h"

/* As el_remove_specks, but also empties larger pieces that hang in the air beside something far larger. */
bool el_remove_debris(const ElSolid *solid, ElError *error);

#endif
