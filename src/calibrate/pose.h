/* Frames that may be a turntable, and what is learnt of them. */
#ifndef EL_CALIBRATE_POSE_H
#define EL_CALIBRATE_POSE_H

#include "calibrate/evidence.h"
#include "calibrate/frame_camera.h"
#include "calibrate/likeness.h"
#include "calibrate/noise.h"

#include <stdio.h>

enum {
    EL_FEWEST_VIEWS = 3, /* two silhouettes fit almost any camera */
};

#define EL_USUAL_TILT 35.0 /* degrees: taken when the pixels do not say */

typedef enum ElGrade {
    EL_NO_TURNTABLE,
    EL_FITS_BADLY,
    EL_TURNS,
} ElGrade;

typedef struct ElPoseFit {
    ElSet set;
    float labels[EL_MAX_DIRECTIONS];      /* the headings that the file gives, before any correction */
    ElFlip flips[EL_MAX_DIRECTIONS];      /* of the mirrored directions */
    uint8_t originals[EL_MAX_DIRECTIONS]; /* the directions that those show flipped */
    bool declared;                        /* the file names it as a pose */
    bool ruled;                           /* a user has said to carve it */

    int view_count;
    int views[EL_MAX_DIRECTIONS]; /* the directions that are evidence */
    float size;                   /* texels: the root of a silhouette's mean area */
    bool translucent;             /* it is mostly glow or smoke */

    double own_tilt; /* degrees: the one that suits it alone, which may be out of range or negative */
    double own_axis; /* box pixels */
    float misfit;    /* texels by which its views then disagree; INFINITY if it cannot be tried */
    bool motionless; /* its outline changes too little to show that it turns */
    bool frozen;     /* it hardly changes at all */
    bool displaced;  /* its frames have offsets of their own */
    ElGrade grade;
    float ground; /* box pixels below the box's centre at which the axis is level with its lowest point */
} ElPoseFit;

typedef struct ElPoses {
    int count;
    ElPoseFit *items;
    bool reversed; /* the sprite's headings proved to run the other way round, and these are corrected */
} ElPoses;

/* Gives the reason for a pose's treatment. */
#define EL_EXPLAIN(pose, ...) snprintf((pose)->set.reason, sizeof(pose)->set.reason, __VA_ARGS__)

/* Chooses a set's views: all but its repeats, its mirrored directions, and those in `without`. */
void el_pose_choose_views(uint64_t without, ElPoseFit *pose);

/* Given the set's frames and headings, finds its repeats and mirrors, its views and their character. */
bool el_pose_examine(const ElEvidence *evidence, ElPoseFit *pose, ElError *error);

/* Sets whether a pose whose misfit is known is motionless, or even frozen. */
void el_pose_watch_motion(const ElEvidence *evidence, ElPoseFit *pose);

/* The greatest misfit that a turntable of this size, in texels, can have. */
float el_misfit_tolerance(float size);

static inline float el_pose_tolerance(const ElPoseFit *pose) {
    return el_misfit_tolerance(pose->size);
}

/* Lists up to `most` poses, the best evidence first, and returns their count. */
int el_poses_rank(const ElPoseFit *poses, int count, int most, const ElPoseFit **best);

/* Makes the headings run the other way round from each pose's first. */
void el_poses_reverse(ElPoses *poses);

/* Free the copy's items. */
bool el_poses_copy(const ElPoses *poses, ElPoses *copy, ElError *error);

static inline bool el_same_heading(double first, double second) {
    return fabs(remainder(first - second, 360)) < 0.02; /* a file holds hundredths of a degree */
}

static inline double el_tilt_in_range(double tilt) {
    return fmin(fmax(tilt, EL_MIN_TILT), EL_MAX_TILT);
}

static inline bool el_pose_can_be_tried(const ElPoseFit *pose) {
    return pose->view_count >= EL_FEWEST_VIEWS && (pose->ruled || !pose->translucent);
}

/* Frames that only happen to follow one another, such as a death's, must fit roughly to be taken for a pose.
 */
static inline bool el_pose_is_plausible(const ElPoseFit *pose) {
    return pose->declared || pose->ruled || pose->set.repeats ||
           pose->misfit <= 1.25F * el_pose_tolerance(pose);
}

/* Frames that are out of place hide a pose's motion in its misfit, so one that a file names may yet turn. */
static inline bool el_pose_may_be_corrected(const ElPoseFit *pose) {
    return el_pose_is_plausible(pose) && !(pose->declared ? pose->frozen : pose->motionless);
}

static inline int el_view_frame(const ElPoseFit *pose, int view) {
    return pose->set.frames[pose->views[view]];
}

static inline ElProjection el_view_camera(const ElSprite *sprite, const ElCalibration *calibration,
                                          const ElPoseFit *pose, int view) {
    return el_frame_camera(sprite, calibration, &pose->set, pose->views[view]);
}

#endif
