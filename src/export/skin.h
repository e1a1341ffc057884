/* Where an exported model ends. */
#ifndef EL_EXPORT_SKIN_H
#define EL_EXPORT_SKIN_H

#include "shape/solid.h"

/* Cells count as solid from a fifth of a cell outside the surface, so that a thinner blade is not lost. */
enum {
    EL_FAINTEST_SOLID = EL_SURFACE_CELL - EL_STEPS_PER_CELL / 5
};

#endif
