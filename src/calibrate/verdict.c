#include "calibrate/verdict.h"

#include "calibrate/camera.h"
#include "calibrate/depth.h"
#include "calibrate/epipolar.h"
#include "calibrate/ground.h"
#include "core/parallel.h"

#include <string.h>

static const double SOUND_IOU = 0.9;             /* proves a turntable */
static const double LEAST_IOU = 0.75;            /* below it, a carving is worse than frames stood upright */
static const double ROUND_IOU = 0.985;           /* an outline that never changes must be a round unit's */
static const double LEAST_ROUND_AGREEMENT = 0.7; /* of its depth with itself, turned: little gets hidden */
static const float CLEARLY_WORSE = 0.125F;       /* texels of misfit that noise does not add */

typedef struct Trial {
    const ElEvidence *evidence;
    const ElCameras *natural;
    ElCameras *chosen;
} Trial;

static bool leaves_range(const ElPoseFit *pose) {
    return pose->own_tilt != el_tilt_in_range(pose->own_tilt);
}

/* A blade or a wire is faint in the views that see it edge on, and that is no fault of the turntable's. With
 * such traces counted, half as much may be missed. */
static bool covers(const ElHull *hull, double iou, double least) {
    return iou >= least || el_hull_iou(hull, EL_TRACE) >= (1 + least) / 2;
}

/* A tight box touches a unit too. It cuts the unit only if other views show something beyond it. */
static void measure(ElHull *hull, const ElCalibration *camera, ElPoseFit *pose) {
    el_hull_aim(hull, camera, pose);
    pose->set.iou = el_hull_iou(hull, hull->bound);
    ElPoseFit whole = *pose;
    memset(whole.set.cut_off, 0, sizeof whole.set.cut_off);
    if (memcmp(whole.set.cut_off, pose->set.cut_off, sizeof whole.set.cut_off) != 0) {
        el_hull_aim(hull, camera, &whole);
        if (el_hull_iou(hull, hull->bound) >= pose->set.iou) {
            *pose = whole;
        }
        el_hull_aim(hull, camera, pose);
    }
}

static ElGrade grade_misfit(ElPoseFit *pose, float misfit) {
    EL_EXPLAIN(pose, "no turntable: IoU %.2f, outlines disagree by %.1f px", pose->set.iou, misfit);
    return el_pose_is_plausible(pose) && pose->set.iou >= LEAST_IOU ? EL_FITS_BADLY : EL_NO_TURNTABLE;
}

static ElGrade grade(const ElEvidence *evidence, const ElCalibration *camera, ElHull *hull, ElPoseFit *pose) {
    measure(hull, camera, pose);
    double iou = pose->set.iou;
    float misfit = el_pose_misfit(evidence, camera, pose);
    if (pose->ruled) {
        EL_EXPLAIN(pose, "by a ruling");
        return EL_TURNS;
    }
    if (pose->motionless) {
        bool round = misfit <= EL_EDGE_SLACK && covers(hull, iou, ROUND_IOU);
        EL_EXPLAIN(pose, "%s", round ? "round: it looks alike from all sides" : "does not turn");
        return round ? EL_TURNS : EL_NO_TURNTABLE;
    }
    if (leaves_range(pose) && pose->misfit <= el_pose_tolerance(pose) &&
        misfit > pose->misfit + CLEARLY_WORSE && !el_camera_tilt_is_open(evidence, pose)) {
        ElGrade graded = grade_misfit(pose, misfit);
        if (pose->own_tilt < -EL_MIN_TILT) {
            EL_EXPLAIN(pose, "no turntable: IoU %.2f, but it seems to turn the other way round", iou);
        } else {
            EL_EXPLAIN(pose, "no turntable: IoU %.2f, and it fits best at a tilt of %ld degrees", iou,
                       lround(pose->own_tilt));
        }
        return graded;
    }
    /* Outlines that agree closely prove a turntable even where dark parts have left holes in its frames. */
    float tolerance = el_pose_tolerance(pose);
    if (misfit > tolerance || !covers(hull, iou, misfit < tolerance / 2 ? LEAST_IOU : SOUND_IOU)) {
        return grade_misfit(pose, misfit);
    }
    EL_EXPLAIN(pose, "turns%s",
               pose->set.repeats   ? ", with views repeated in pairs"
               : pose->set.mirrors ? ", with one half of the turn mirrored"
                                   : "");
    return EL_TURNS;
}

/* A pyramid that never turns has the outline of a cone that does. Only depth can tell them apart. */
static bool check_roundness(const Trial *trial, const ElPoseFit *natural, ElPoseFit *pose, ElError *error) {
    ElDepthFit fit = {.calibration = trial->natural->calibration, .tilt_open = true};
    bool ok = el_depth_fit(trial->evidence->sprite, natural, &fit, error);
    if (fit.agreement < LEAST_ROUND_AGREEMENT) {
        pose->grade = EL_NO_TURNTABLE;
        EL_EXPLAIN(pose, "does not turn");
    }
    return ok;
}

static bool judge_pose(void *context, int index, ElError *error) {
    const Trial *trial = context;
    ElPoseFit *pose = &trial->chosen->poses.items[index];
    if (!el_pose_can_be_tried(pose)) {
        return true;
    }
    ElHull hull;
    bool ok = el_hull_read(trial->evidence->sprite, pose, &hull, error);
    if (ok) {
        ElPoseFit natural = trial->natural->poses.items[index];
        pose->grade = grade(trial->evidence, &trial->chosen->calibration, &hull, pose);
        pose->ground = el_ground_find(&hull, &trial->chosen->calibration);
        ElGrade otherwise = pose->grade == EL_TURNS
                                ? EL_TURNS
                                : grade(trial->evidence, &trial->natural->calibration, &hull, &natural);
        if (otherwise > pose->grade) {
            pose->grade = otherwise;
            EL_EXPLAIN(pose, "%s", natural.set.reason);
        }
        bool doubtful = pose->grade == EL_TURNS && !pose->ruled && (pose->motionless || leaves_range(pose));
        ok = !doubtful || check_roundness(trial, &natural, pose, error);
    }
    el_hull_free(&hull);
    return ok;
}

bool el_poses_judge(const ElEvidence *evidence, const ElCameras *natural, ElCameras *chosen, ElError *error) {
    ElPoses *poses = &chosen->poses;
    if (!el_parallel_for(poses->count, judge_pose, &(Trial){evidence, natural, chosen}, error)) {
        return false;
    }
    bool any_turns = false;
    for (int i = 0; i < poses->count; i++) {
        any_turns |= poses->items[i].grade == EL_TURNS;
    }
    for (ElPoseFit *pose = poses->items; pose < poses->items + poses->count; pose++) {
        pose->set.treatment = any_turns && pose->grade != EL_NO_TURNTABLE ? EL_CARVE : EL_COPY;
        if (any_turns && pose->grade == EL_FITS_BADLY) {
            EL_EXPLAIN(pose, "fits badly: IoU %.2f, outlines disagree by %.1f px", pose->set.iou,
                       el_pose_misfit(evidence, &chosen->calibration, pose));
        }
    }
    return true;
}
