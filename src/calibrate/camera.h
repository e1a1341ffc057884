/* Finding the camera from outlines alone.
 *
 * A plane that holds the view rays of two directions shows as a line in both. Slid in from above or below,
 * it must touch both silhouettes at once. The gap between the two touches is zero for the true camera.
 */
#ifndef EL_CALIBRATE_CAMERA_H
#define EL_CALIBRATE_CAMERA_H

#include "calibrate/outline.h"
#include "calibrate/pose.h"

#include <math.h>

#define EL_USUAL_TILT 35.0 /* degrees: taken when the pixels do not say */

enum {
    EL_MOST_PAIRS = 136, /* of a pose's views: all of them for 17 directions */
};

typedef struct ElViewPair {
    int first, second;  /* views */
    float sine, cosine; /* of half the turn between them */
} ElViewPair;

/* Lists at most `most` pairs, spread over all the turns between views, and returns their count. */
int el_pairs_list(const ElPoseFit *pose, int most, ElViewPair *pairs);

/* The upward normal of a pair's plane as (right, down, 0) in its second view. In its first it is mirrored. */
static inline ElVector el_pair_normal(const ElViewPair *pair, float tilt_sine) {
    float right = pair->sine * tilt_sine;
    float scale = 1 / sqrtf(right * right + pair->cosine * pair->cosine);
    return (ElVector){right * scale, -pair->cosine * scale, 0};
}

/* 1 for no gap. Wide gaps come from glows and hairs, and count for less by this much. */
static inline float el_gap_doubt(float gap) {
    return 1 + gap * gap * (1 / (EL_GAP_NOISE * EL_GAP_NOISE));
}

static inline double el_tilt_in_range(double tilt) {
    return fmin(fmax(tilt, EL_MIN_TILT), EL_MAX_TILT);
}

/* The mean gap in texels. */
float el_camera_misfit(const ElOutline *outlines, const ElPoseFit *pose, ElRig rig);

/* Sets the pose's own rig and misfit, and whether it is motionless. The tilt may fall outside the range that
 * can be rebuilt. Turning the other way round looks the same as a negative tilt, which is searched too if
 * `either_way`. */
bool el_camera_fit_pose(const ElOutline *outlines, bool either_way, ElPoseFit *pose, ElError *error);

/* Whether a pose fits its own rig, and clearly better than this one. That of a round unit means nothing. */
bool el_camera_wants_own_rig(const ElOutline *outlines, const ElPoseFit *pose, ElRig rig);

/* Finds the fields of `rig` that are NAN from fitted poses, of which at least one must have been tried. */
bool el_camera_fit(const ElOutline *outlines, const ElPoseFit *poses, int count, ElRig *rig, ElError *error);

/* The width in degrees of the range of tilts that suit the best pose about as well as the rig's. It is 0
 * unless the unit is narrow or nearly round. */
double el_camera_leeway(const ElOutline *outlines, const ElPoseFit *poses, int count, ElRig rig);

#endif
