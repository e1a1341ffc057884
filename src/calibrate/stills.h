/* Calibrating a sprite in which nothing turns, such as a building, from its normals and depth. */
#ifndef EL_CALIBRATE_STILLS_H
#define EL_CALIBRATE_STILLS_H

#include "calibrate/evidence.h"

/* Finds those of the survey's values that are NAN, and its clip level. The depth scale and centre level stay
 * NAN if the frames do not tell them. */
bool el_stills_fit(const ElEvidence *evidence, ElSurvey *survey, ElError *error);

#endif
