/* What painting asks of a view, packed so that one read answers it: a z-buffer of the surface that the view
 * saw, and how far each place is from its fringe. */
#ifndef EL_SHAPE_SIGHT_H
#define EL_SHAPE_SIGHT_H

#include "views/range.h"

enum {
    EL_SIGHT_STEPS = 8,   /* to a texel of distance: 16 bits then reach twice the largest frame */
    EL_CLEAR_WEIGHT = 15, /* of a texel that is well inside the fringe */
};

/* For the square between a texel's centre, that of the one below it, and those of the two to their right. */
typedef struct ElSight {
    uint16_t weights; /* four bits for each of them, in that order */
    int16_t nearest;
} ElSight;

/* A map of the view's size. Release it with free. */
EL_DECLARE_KERNEL(ElSight *, el_sight_map, (const ElView *view, const ElPoints *surface, ElError *error));

#endif
