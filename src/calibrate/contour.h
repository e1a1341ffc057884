/* The edges of a silhouette as loops of points, to a fraction of a texel. */
#ifndef EL_CALIBRATE_CONTOUR_H
#define EL_CALIBRATE_CONTOUR_H

#include "calibrate/silhouette.h"

typedef struct ElEdgePoint {
    float right, down;
} ElEdgePoint;

/* Each loop runs with the unit on its right. */
typedef struct ElContour {
    int loop_count;
    int *loop_ends; /* one past each loop's last point */
    ElEdgePoint *points;
} ElContour;

/* Leaves out specks, and what there is no room for in a very ragged silhouette.
 * Free the contour with el_contour_free, after a failure too. */
bool el_contour_trace(const ElRaster *silhouette, ElContour *contour, ElError *error);
void el_contour_free(ElContour *contour);

#endif
