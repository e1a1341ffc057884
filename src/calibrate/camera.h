/* What a pose's outlines alone say of the camera. */
#ifndef EL_CALIBRATE_CAMERA_H
#define EL_CALIBRATE_CAMERA_H

#include "calibrate/pose.h"

/* An orthographic camera whose origin is on the box's centre row, for as long as the ground is unknown. */
static inline ElCalibration el_plain_camera(double tilt, double axis_dx) {
    return (ElCalibration){tilt, axis_dx, 0, NAN, NAN, NAN, 0};
}

/* Sets the pose's own tilt, axis and misfit, and whether it is motionless. Turning the other way round looks
 * the same as a negative tilt, which is tried too if the pose is declared. */
bool el_camera_fit_pose(const ElEvidence *evidence, ElPoseFit *pose, ElError *error);

/* Whether a pose fits its own tilt, and clearly better than this camera. A round unit's never does. */
bool el_camera_wants_own_tilt(const ElEvidence *evidence, const ElCalibration *camera, const ElPoseFit *pose);

/* The last tilt, going up (`way` 1) or down (-1), that suits the pose about as well as the camera's. It is
 * the camera's own unless the unit is narrow or nearly round. */
double el_camera_last_fitting_tilt(const ElEvidence *evidence, const ElCalibration *camera,
                                   const ElPoseFit *pose, int way);

/* The width in degrees of the range between those two. */
double el_camera_leeway(const ElEvidence *evidence, const ElCalibration *camera, const ElPoseFit *pose);

#endif
