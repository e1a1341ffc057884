/* Keeps what does not move in an animation from shimmering. */
#ifndef EL_STILLS_KEY_FRAME_H
#define EL_STILLS_KEY_FRAME_H

#include "eyelevel/survey.h"

/* Lists the stills that have depth, every `stride`th one, as far as there is room. Returns how many there are
 * in all. */
int el_stills_with_depth(const ElSurvey *survey, int stride, int *frames, int room);

/* Where a decoded frame has the shape of the unit's first still with depth, gives it that one's very numbers.
 */
bool el_hold_to_key_frame(const ElSprite *sprite, const ElSurvey *survey, int frame, ElPicture *picture,
                          ElError *error);

#endif
