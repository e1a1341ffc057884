#include "calibrate/verdict.h"

#include "calibrate/camera.h"
#include "calibrate/depth.h"
#include "calibrate/ground.h"
#include "core/parallel.h"

enum {
    RAY_COUNT = 1000, /* a pose: gives its IoU to 0.01 or better */
};

static const double LEAST_IOU = 0.9; /* below it, carving takes whole limbs away */
/* With an outline that never changes, only roundness explains it. */
static const double LEAST_ROUND_IOU = 0.985;
static const float MOST_ROUND_MISFIT = 0.6F;      /* texels: what hard edges do, but no moving part */
static const double LEAST_ROUND_AGREEMENT = 0.7;  /* of its depth with itself, turned: little gets hidden */
static const double LEAST_MOVING_AGREEMENT = 0.3; /* where it changes; an animation reaches half of it */
static const double TILT_SLACK = 3; /* degrees by which one pose's own tilt may leave the range */

typedef struct Trial {
    const ElEvidence *evidence;
    ElRig rig, natural;
    ElPoseFit *poses;
} Trial;

static bool leaves_range(const ElPoseFit *pose) {
    return fabs(pose->rig.tilt - el_tilt_in_range(pose->rig.tilt)) > TILT_SLACK;
}

/* A blade or a wire is faint in the views that see it edge on, and that is no fault of the turntable's. With
 * such traces counted, half as much may be missed. */
static bool covers(const ElHull *hull, double iou, double least) {
    return iou >= least || el_hull_iou(hull, RAY_COUNT, EL_TRACE) >= (1 + least) / 2;
}

/* Writes the IoU and the reason either way. */
static bool fits(const ElOutline *outlines, const ElHull *hull, ElPoseFit *pose) {
    double iou = el_hull_iou(hull, RAY_COUNT, hull->bound);
    pose->set.iou = iou;
    float misfit = el_camera_misfit(outlines, pose, hull->rig);
    if (pose->ruled) {
        EL_EXPLAIN(pose, "by a ruling");
        return true;
    }
    if (pose->motionless) {
        bool round = misfit <= MOST_ROUND_MISFIT && covers(hull, iou, LEAST_ROUND_IOU);
        EL_EXPLAIN(pose, "%s", round ? "round: it looks alike from all sides" : "does not turn");
        return round;
    }
    bool wants_own_rig = el_camera_wants_own_rig(outlines, pose, hull->rig);
    if (wants_own_rig && pose->rig.tilt < -EL_MIN_TILT) {
        EL_EXPLAIN(pose, "no turntable: IoU %.2f, but it seems to turn the other way round", iou);
        return false;
    }
    if (wants_own_rig && leaves_range(pose)) {
        EL_EXPLAIN(pose, "no turntable: IoU %.2f, and it fits best at a tilt of %ld degrees", iou,
                   lround(pose->rig.tilt));
        return false;
    }
    if (misfit > el_pose_tolerance(pose) || !covers(hull, iou, LEAST_IOU)) {
        EL_EXPLAIN(pose, "no turntable: IoU %.2f, outlines disagree by %.1f px", iou, misfit);
        return false;
    }
    if (pose->set.repeats) {
        EL_EXPLAIN(pose, "turns, with views repeated in pairs");
    } else {
        EL_EXPLAIN(pose, "turns");
    }
    return true;
}

static bool turns(const Trial *trial, ElHull *hull, ElPoseFit *pose) {
    const ElOutline *outlines = trial->evidence->outlines;
    if (fits(outlines, hull, pose)) {
        return true;
    }
    if (trial->natural.tilt == trial->rig.tilt && trial->natural.axis == trial->rig.axis) {
        return false;
    }
    double iou = pose->set.iou;
    el_hull_aim(hull, trial->natural);
    bool fitting = fits(outlines, hull, pose);
    el_hull_aim(hull, trial->rig);
    pose->set.iou = fitting ? iou : pose->set.iou;
    return fitting;
}

/* A pyramid that never turns has the outline of a cone that does. Only depth can tell them apart. */
static bool check_roundness(const Trial *trial, ElPoseFit *pose, ElError *error) {
    const ElSprite *sprite = trial->evidence->sprite;
    ElDepthFit fit = {.calibration = el_survey_defaults().given, .tilt_open = true};
    fit.calibration.tilt = trial->natural.tilt;
    fit.calibration.axis_dx = trial->natural.axis * sprite->texel_size;
    fit.leeway = el_camera_leeway(trial->evidence->outlines, pose, 1, trial->natural);
    bool ok = el_depth_fit(sprite, pose, 1, &fit, error);
    bool detail_turns = fit.moving_agreement >= LEAST_MOVING_AGREEMENT;
    if (fit.agreement < LEAST_ROUND_AGREEMENT && !detail_turns) {
        pose->set.treatment = EL_COPY;
        EL_EXPLAIN(pose, "does not turn");
    }
    return ok;
}

static bool judge_pose(void *context, int index, ElError *error) {
    const Trial *trial = context;
    ElPoseFit *pose = &trial->poses[index];
    if (!el_pose_can_be_tried(pose)) {
        return true;
    }
    ElHull hull;
    bool ok = el_hull_read(trial->evidence->sprite, pose, trial->rig, &hull, error);
    if (ok && turns(trial, &hull, pose)) {
        pose->set.treatment = EL_CARVE;
        bool doubtful = !pose->ruled && (pose->motionless || leaves_range(pose));
        ok =
            (!doubtful || check_roundness(trial, pose, error)) && el_ground_find(&hull, &pose->ground, error);
    }
    el_hull_free(&hull);
    return ok;
}

bool el_poses_judge(const ElEvidence *evidence, ElRig rig, ElRig natural, ElPoses *poses, ElError *error) {
    return el_parallel_for(poses->count, judge_pose, &(Trial){evidence, rig, natural, poses->items}, error);
}
