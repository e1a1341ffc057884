#include "calibrate/camera.h"

#include "calibrate/bundle.h"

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
    el_pose_watch_motion(evidence, pose);
    return true;
}

bool el_camera_tilt_is_open(const ElEvidence *evidence, const ElPoseFit *pose) {
    ElCalibration usual = el_plain_camera(EL_USUAL_TILT, pose->own_axis);
    return el_pose_misfit(evidence, &usual, pose) <= pose->misfit + EL_GAP_NOISE;
}
