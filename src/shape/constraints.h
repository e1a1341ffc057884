/* Moving a solid's surface to meet constraints on its distances, one after another. */
#ifndef EL_SHAPE_CONSTRAINTS_H
#define EL_SHAPE_CONSTRAINTS_H

#include "shape/solid.h"

/* What is asked of the distance at a point. */
typedef struct ElConstraint {
    ElVector point;
    float least, most;
} ElConstraint;

/* Meets each of them part of the way. Nothing grows below the ground. */
EL_DECLARE_KERNEL(void, el_enforce, (const ElSolid *solid, const ElConstraint *constraints, int count));

#endif
