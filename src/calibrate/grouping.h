/* Finding the frames that may be turntables. */
#ifndef EL_CALIBRATE_GROUPING_H
#define EL_CALIBRATE_GROUPING_H

#include "calibrate/pose.h"

/* Takes the poses that the sprite declares, or else searches its frames for runs, and fits a camera to each.
 * Fails on a ruling to carve what is no whole pose. Free the items, after a failure too. */
bool el_poses_find(const ElEvidence *evidence, ElPoses *poses, ElError *error);

#endif
