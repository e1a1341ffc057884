/* The visual hull: the space inside all of a pose's silhouettes. It is probed ray by ray, with no volume in
 * memory, as in Matusik and others, "Image-based visual hulls". */
#ifndef EL_CALIBRATE_HULL_H
#define EL_CALIBRATE_HULL_H

#include "calibrate/pose.h"

typedef struct ElHull {
    const ElSprite *sprite;
    float bound; /* the alpha of its surface */
    int count;
    ElRaster silhouettes[EL_MAX_DIRECTIONS];
    ElProjection cameras[EL_MAX_DIRECTIONS];
    uint8_t cut_sides[EL_MAX_DIRECTIONS]; /* bit n: the view says nothing of what is beyond ElEdge n */
    bool plain; /* it has no perspective and no cut side, so rays stay on every raster */
    /* The cameras again, laid out so that a ray is carried into all views by one vectorised loop: their 3 x 4
     * matrices, and the row or column at which each side of a frame ends the hull. */
    float matrices[3][4][EL_MAX_DIRECTIONS];
    float limits[EL_EDGE_COUNT][EL_MAX_DIRECTIONS];
} ElHull;

/* Decodes the pose's views, which must then be aimed. Free the hull with el_hull_free, after a failure too.
 */
bool el_hull_read(const ElSprite *sprite, const ElPoseFit *pose, ElHull *hull, ElError *error);
void el_hull_aim(ElHull *hull, const ElCalibration *calibration, const ElPoseFit *pose);
void el_hull_free(ElHull *hull);

/* The distance at which a view's ray first has an alpha of `inside` in all the others; NAN if it never has.
 */
float el_hull_entry(const ElHull *hull, int view, ElPoint place, float inside);

/* Whether it ever has. */
bool el_hull_hits(const ElHull *hull, int view, ElPoint place, float inside);

/* The share of the silhouettes that the hull covers, from a sample of rays that stop at an alpha of
 * `inside`. As the hull never shows outside a silhouette, this is their intersection over union. */
double el_hull_iou(const ElHull *hull, float inside);

#endif
