/* Which of a solid's surface the views have seen, and which is only where their silhouettes ran out. */
#ifndef EL_SHAPE_SIGHTINGS_H
#define EL_SHAPE_SIGHTINGS_H

#include "shape/surface.h"

/* For each point of a surface, from 0 to 1. */
typedef struct ElSightings {
    float *seen; /* how surely a view has seen it */
    float *hold; /* how strongly it speaks for a body behind it */
} ElSightings;

/* Rates the points from `first` up to `end`. Needs the views' `front` maps to show `surface`. */
EL_DECLARE_KERNEL(void, el_rate_points,
                  (const ElSolid *solid, const ElSurface *surface, const ElViews *views, int first, int end,
                   const ElSightings *sightings));

/* Whether the seen points' mirror images, across x = 0, lie on or in the solid. */
EL_DECLARE_KERNEL(bool, el_is_symmetric,
                  (const ElSolid *solid, const ElSurface *surface, const ElSightings *sightings));

#endif
