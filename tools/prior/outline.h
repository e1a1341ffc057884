/* A loss on the outline at eye level, which is what users see. A fit of distances alone rounds off edges and
 * thins wires, since it errs little in any one cell by doing so. */
#ifndef PRIOR_OUTLINE_H
#define PRIOR_OUTLINE_H

#include "core/bytes.h"
#include "prior/lattice.h"
#include "random.h"
#include "synth/convex.h"

/* A ray near the true outline, with the clearances that would give it its true coverage. */
typedef struct OutlineRay {
    ElVector point; /* about where it touches or passes the unit */
    ElVector way;
    int steps; /* to either side of the point that are searched */
    float least, most;
} OutlineRay;

/* Adds the OutlineRays of a few random headings. */
bool list_outline_rays(const ElConvex *parts, int count, Random *random, ElBuffer *rays, ElError *error);

/* Adds to the derivatives by the cells' distances those of the rays' mean error, which it returns. It takes
 * the rays that touch the unit between two x. Both arrays go by site, less 1. */
double compare_outline(const ElBuffer *rays, const ElLattice *cells, int first_x, int end_x,
                       const float *distances, float *by_distances);

/* The derivative of Huber's loss, which counts small errors by their square and large ones by their size.
 * Where the views leave doubt, that gives the median shape, which is sharp, and not the mean, which is a
 * blur. */
static inline float huber_slope(float miss) {
    const float small_error = 0.08F;
    return el_clampf(miss / small_error, -1, 1);
}

#endif
