/* Finding the camera from outlines alone.
 *
 * A plane that holds the view rays of two directions shows as a line in both. Slid in from above or below,
 * it must touch both silhouettes at once. The gap between the two touches is zero for the true camera.
 */
#ifndef EL_CALIBRATE_CAMERA_H
#define EL_CALIBRATE_CAMERA_H

#include "calibrate/outline.h"
#include "calibrate/pose.h"

#define EL_USUAL_TILT 35.0 /* degrees: taken when the pixels do not say */

/* The mean gap in texels. */
float el_camera_misfit(const ElOutline *outlines, const ElPose *pose, ElRig rig);

/* Sets the pose's own rig and misfit. The tilt may fall outside the range that can be rebuilt. */
bool el_camera_fit_pose(const ElOutline *outlines, ElPose *pose, ElError *error);

/* Finds the fields of `rig` that are NAN from fitted poses, of which at least one must have been tried. */
bool el_camera_fit(const ElOutline *outlines, const ElPose *poses, int count, ElRig *rig, ElError *error);

#endif
