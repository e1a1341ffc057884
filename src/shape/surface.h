/* A solid's surface as a cloud of points, about a texel apart. */
#ifndef EL_SHAPE_SURFACE_H
#define EL_SHAPE_SURFACE_H

#include "core/dispatch.h"
#include "shape/solid.h"

/* Points, an array for each coordinate. The arrays end in copies of the first point, up to a whole vector. */
typedef struct ElSurface {
    int count;
    float *x, *y, *z;
    ElVector low, high; /* a box round the points */
} ElSurface;

/* A map, stored column by column, of the distances of the points that a camera sees at each texel. */
typedef struct ElRangeMap {
    ElAxes axes;
    float column, row; /* where the origin lands, counted so that texel centres are whole numbers */
    int width, height;
    float *nearest;  /* EL_FAR where there is no point */
    float *farthest; /* may be NULL */
} ElRangeMap;

/* Free the surface with el_surface_free. */
bool el_surface_find(ElSurface *surface, const ElSolid *solid, ElError *error);
void el_surface_free(ElSurface *surface);

/* Fills a map. Each point counts for the four texels round it, so that no ray slips between two. */
EL_DECLARE_KERNEL(void, el_surface_range, (const ElSurface *surface, const ElRangeMap *map));

EL_DECLARE_KERNEL(float, el_solid_distance, (const ElSolid *solid, ElVector point));

/* Fills every view's `front`. */
bool el_surface_show(const ElSurface *surface, ElViews *views, ElError *error);

#endif
