/* Deciding whether a pose is a turntable. */
#ifndef EL_CALIBRATE_VERDICT_H
#define EL_CALIBRATE_VERDICT_H

#include "calibrate/grouping.h"

/* Gives each pose its treatment, reason, IoU and ground through `rig`. A pose that fits `natural`, the camera
 * that the outlines suggest, is carved even where a user has chosen a rig that suits it less. */
bool el_poses_judge(const ElEvidence *evidence, ElRig rig, ElRig natural, ElPoses *poses, ElError *error);

#endif
