/* Deciding which poses are turntables. */
#ifndef EL_CALIBRATE_VERDICT_H
#define EL_CALIBRATE_VERDICT_H

#include "calibrate/cameras.h"

/* Gives each of the chosen poses its treatment, reason, IoU, ground and cut-off sides. One that turns through
 * the natural cameras is carved even where a user has chosen others that suit it less. Once any pose turns,
 * those that only fit badly are carved too, so that the unit keeps one viewpoint. */
bool el_poses_judge(const ElEvidence *evidence, const ElCameras *natural, ElCameras *chosen, ElError *error);

#endif
