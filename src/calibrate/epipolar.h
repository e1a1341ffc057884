/* Epipolar tangency: Cipolla and Giblin, "Visual Motion of Curves and Surfaces", on frontier points.
 *
 * A plane that holds the eyes of two views shows as a line in both. Swung in from above or below, it must
 * touch both silhouettes at once, at a frontier point. The gap between the two touches is zero for the true
 * cameras, whatever the unit's shape. */
#ifndef EL_CALIBRATE_EPIPOLAR_H
#define EL_CALIBRATE_EPIPOLAR_H

#include "calibrate/pose.h"

enum {
    EL_MOST_PAIRS = 8 * EL_MAX_DIRECTIONS,
};

typedef struct ElViewPair {
    int views[2];
} ElViewPair;

/* The epipolar lines of one view of a pair. */
typedef struct ElPencil {
    ElPoint origin;
    ElPoint normal;      /* of the line through the origin */
    ElPoint convergence; /* how much closer the lines draw for each texel, with a perspective of 1 */
    float perspective;
} ElPencil;

/* Lists pairs, spread over all the turns between views, and returns their count. */
int el_pairs_list(const ElPoseFit *pose, int pairs_a_view, ElViewPair pairs[EL_MOST_PAIRS]);

void el_pencils(const ElProjection *first, const ElProjection *second, ElPencil pencils[2]);

/* Finds where the outermost plane on one side, +1 or -1, touches a frame's silhouette. False if that is on
 * the edge of the box, where the unit may go on unseen. */
bool el_outer_frontier(const ElOutline *outline, const ElPencil *pencil, float side, ElPoint *point);

/* The mean gap of a pose's outermost planes, in texels. */
float el_pose_misfit(const ElEvidence *evidence, const ElCalibration *calibration, const ElPoseFit *pose);

static inline float el_pencil_dot(const ElPencil *pencil, ElPoint direction, ElPoint point) {
    return direction.x * (point.x - pencil->origin.x) + direction.y * (point.y - pencil->origin.y);
}

/* Names the plane through a point by how many texels it passes from the model's origin. The limit keeps a
 * point near the epipole finite. */
static inline float el_plane_of(const ElPencil *pencil, ElPoint point) {
    return el_pencil_dot(pencil, pencil->normal, point) /
           el_maxf(1 + pencil->perspective * el_pencil_dot(pencil, pencil->convergence, point), 0.1F);
}

/* The normal of the epipolar line through a point. With perspective the lines fan out. */
static inline ElPoint el_pencil_normal_at(const ElPencil *pencil, ElPoint point) {
    if (pencil->perspective == 0) {
        return pencil->normal;
    }
    float fan = pencil->perspective * el_plane_of(pencil, point);
    return (ElPoint){pencil->normal.x - fan * pencil->convergence.x,
                     pencil->normal.y - fan * pencil->convergence.y};
}

#endif
