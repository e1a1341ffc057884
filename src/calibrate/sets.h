/* Sorting every frame into a set. */
#ifndef EL_CALIBRATE_SETS_H
#define EL_CALIBRATE_SETS_H

#include "calibrate/pose.h"

/* Makes the survey's sets: one for each pose to be carved, and for the other frames runs that are lifted or
 * copied for one reason. Fails on a ruling that cannot be met. */
bool el_sets_make(const ElEvidence *evidence, const ElPoses *poses, ElSurvey *survey, ElError *error);

#endif
