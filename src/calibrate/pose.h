/* Frames that may be a turntable, and what is learnt of them. */
#ifndef EL_CALIBRATE_POSE_H
#define EL_CALIBRATE_POSE_H

#include "calibrate/outline.h"
#include "eyelevel/survey.h"

#include <stdio.h>

enum {
    EL_FEWEST_VIEWS = 3, /* two silhouettes fit almost any camera */
};

#define EL_GAP_NOISE 0.25F /* texels by which the outlines of a perfect turntable still disagree */

/* The source camera. */
typedef struct ElRig {
    double tilt; /* degrees */
    double axis; /* texels right of the box's centre */
} ElRig;

typedef struct ElPoseFit {
    ElSet set;
    bool ruled; /* a user has said to carve it */

    int view_count;
    int views[EL_MAX_DIRECTIONS]; /* the directions that are evidence */
    float size;                   /* texels: the root of a silhouette's mean area */
    bool translucent;             /* it is mostly glow or smoke */

    ElRig rig;       /* the camera that suits it alone */
    float misfit;    /* texels by which its views then disagree; INFINITY if it cannot be tried */
    bool motionless; /* its outline hardly changes as it turns */
    float ground;    /* texels below the box's centre at which the axis is level with its lowest point */
} ElPoseFit;

/* Gives the reason for a pose's treatment. */
#define EL_EXPLAIN(pose, ...) snprintf((pose)->set.reason, sizeof(pose)->set.reason, __VA_ARGS__)

/* Chooses a set's views: all but its repeats, and the directions in `without`. */
void el_pose_choose_views(uint64_t without, ElPoseFit *pose);

/* Given the set's frames and headings, finds its repeats, its views and their character. */
void el_pose_examine(const ElOutline *outlines, uint64_t without, ElPoseFit *pose);

/* Whether a pose whose misfit is known shows too little sign of turning. */
bool el_pose_is_motionless(const ElOutline *outlines, const ElPoseFit *pose);

/* The greatest misfit that a turntable of this size can have. */
float el_pose_tolerance(const ElPoseFit *pose);

/* Lists up to `most` poses, the best evidence first, and returns their count. Those that fit far worse than
 * the best have no say, and are left out. */
int el_poses_rank(const ElPoseFit *poses, int count, int most, const ElPoseFit **best);

static inline ElRig el_rig_of(const ElSprite *sprite, const ElCalibration *calibration) {
    return (ElRig){calibration->tilt, calibration->axis_dx / sprite->texel_size};
}

static inline bool el_pose_can_be_tried(const ElPoseFit *pose) {
    return pose->view_count >= EL_FEWEST_VIEWS && (pose->ruled || !pose->translucent);
}

static inline int el_view_frame(const ElPoseFit *pose, int view) {
    return pose->set.frames[pose->views[view]];
}

static inline float el_view_heading(const ElPoseFit *pose, int view) {
    return pose->set.headings[pose->views[view]];
}

#endif
