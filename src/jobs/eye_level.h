/* Recognising art that has nothing left to redraw. */
#ifndef EL_JOBS_EYE_LEVEL_H
#define EL_JOBS_EYE_LEVEL_H

#include "eyelevel/survey.h"

/* Fails if the sprite's file says that it is at eye level, or if its first pose shows it and any frame would
 * be redrawn. */
bool el_check_seen_from_above(const ElSprite *sprite, const ElSurvey *survey, ElError *error);

#endif
