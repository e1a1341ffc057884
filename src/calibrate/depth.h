/* Finding what a turning unit's depth levels mean. */
#ifndef EL_CALIBRATE_DEPTH_H
#define EL_CALIBRATE_DEPTH_H

#include "calibrate/grouping.h"

/* From the poses to be carved and the survey's camera, finds the depth scale and centre level where they are
 * not given, and the clip level. They stay NAN if no scale makes the views agree. */
bool el_depth_fit(const ElSprite *sprite, const ElPoses *poses, ElSurvey *survey, ElError *error);

#endif
