#include "calibrate/camera.h"

#include "calibrate/bundle.h"

static const double LEEWAY_STEP = 5; /* degrees */

/* A misfit within this many times another, plus this many texels, may differ from it by noise alone. */
static const float EQUAL_RATIO = 1.3F;
static const float EQUAL_SLACK = 0.025F;

bool el_camera_fit_pose(const ElEvidence *evidence, ElPoseFit *pose, ElError *error) {
    pose->misfit = INFINITY;
    for (int way = 1; way >= (pose->declared ? -1 : 1); way -= 2) {
        ElBundle bundle = {.evidence = evidence,
                           .pose_count = 1,
                           .poses = {pose},
                           .freedom = EL_FREE_TILT | EL_FREE_AXIS,
                           .rough = true,
                           .calibration = el_plain_camera(way * EL_USUAL_TILT, 0)};
        if (!el_bundle_adjust(&bundle, error)) {
            return false;
        }
        float misfit = el_pose_misfit(evidence, &bundle.calibration, pose);
        if (misfit < pose->misfit) {
            pose->misfit = misfit;
            pose->own_tilt = bundle.calibration.tilt;
            pose->own_axis = bundle.calibration.axis_dx;
        }
    }
    pose->motionless = el_pose_is_motionless(evidence, pose);
    return true;
}

static float most_equal_to(float misfit) {
    return EQUAL_RATIO * misfit + EQUAL_SLACK;
}

static float misfit_at(const ElEvidence *evidence, ElCalibration camera, const ElPoseFit *pose, double tilt) {
    camera.tilt = tilt;
    return el_pose_misfit(evidence, &camera, pose);
}

bool el_camera_wants_own_tilt(const ElEvidence *evidence, const ElCalibration *camera,
                              const ElPoseFit *pose) {
    return pose->misfit <= el_pose_tolerance(pose) &&
           el_pose_misfit(evidence, camera, pose) > most_equal_to(pose->misfit) &&
           misfit_at(evidence, *camera, pose, EL_USUAL_TILT) > pose->misfit + EL_GAP_NOISE;
}

double el_camera_last_fitting_tilt(const ElEvidence *evidence, const ElCalibration *camera,
                                   const ElPoseFit *pose, int way) {
    float most = most_equal_to(el_pose_misfit(evidence, camera, pose));
    for (double tilt = camera->tilt;;) {
        double next = el_tilt_in_range(tilt + way * LEEWAY_STEP);
        if (next == tilt || misfit_at(evidence, *camera, pose, next) > most) {
            return tilt;
        }
        tilt = next;
    }
}

double el_camera_leeway(const ElEvidence *evidence, const ElCalibration *camera, const ElPoseFit *pose) {
    return el_camera_last_fitting_tilt(evidence, camera, pose, 1) -
           el_camera_last_fitting_tilt(evidence, camera, pose, -1);
}
