/* What a pose's outlines alone say of the camera. */
#ifndef EL_CALIBRATE_CAMERA_H
#define EL_CALIBRATE_CAMERA_H

#include "calibrate/pose.h"

/* An orthographic camera whose origin is on the box's centre row, for as long as the ground is unknown. */
static inline ElCalibration el_plain_camera(double tilt, double axis_dx) {
    return (ElCalibration){tilt, axis_dx, 0, NAN, NAN, NAN, 0, 0};
}

/* Sets the pose's own tilt, axis and misfit, and whether it is motionless. Turning the other way round looks
 * the same as a negative tilt, which is tried too if the pose is declared. */
bool el_camera_fit_pose(const ElEvidence *evidence, ElPoseFit *pose, ElError *error);

/* Whether the usual tilt suits a pose about as well as its own, as it does a round unit's. */
bool el_camera_tilt_is_open(const ElEvidence *evidence, const ElPoseFit *pose);

#endif
