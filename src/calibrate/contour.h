/* The edges of a silhouette as loops of points, to a fraction of a texel. */
#ifndef EL_CALIBRATE_CONTOUR_H
#define EL_CALIBRATE_CONTOUR_H

#include "calibrate/epipolar.h"

enum {
    EL_MOST_EXTREMA = 24, /* of a silhouette, on one side */
};

/* Each loop runs with the unit on its right. */
typedef struct ElContour {
    int loop_count;
    int *loop_ends; /* one past each loop's last point */
    ElPoint *points;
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
