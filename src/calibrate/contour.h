/* The convex corners along a silhouette's edges, to a fraction of a texel. */
#ifndef EL_CALIBRATE_CONTOUR_H
#define EL_CALIBRATE_CONTOUR_H

#include "calibrate/epipolar.h"

enum {
    EL_MOST_EXTREMA = 24, /* of a silhouette, on one side */
};

/* A point that stands out from its neighbours. It is the farthest of them in each direction that points away
 * from both of its flanks. */
typedef struct ElCorner {
    ElPoint place;
    ElPoint flanks[2]; /* from it to the outermost neighbour on either side */
} ElCorner;

typedef struct ElContour {
    int count;
    ElCorner *corners;
} ElContour;

/* Where epipolar planes touch a contour from outside: its possible frontier points. */
typedef struct ElExtrema {
    int count;
    ElPoint points[EL_MOST_EXTREMA];
    float planes[EL_MOST_EXTREMA];
} ElExtrema;

/* Leaves out specks, and what there is no room for in a very ragged silhouette.
 * Free the contour with el_contour_free, after a failure too. */
bool el_contour_trace(const ElRaster *silhouette, ElContour *contour, ElError *error);
void el_contour_free(ElContour *contour);

/* Finds the local maxima of el_plane_of along the contour, and then its minima. */
void el_contour_extrema(const ElContour *contour, const ElPencil *pencil, ElExtrema extrema[2]);

#endif
