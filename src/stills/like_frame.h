/* Heights for a still without depth, from the frame of its unit that it is most like. */
#ifndef EL_STILLS_LIKE_FRAME_H
#define EL_STILLS_LIKE_FRAME_H

#include "views/view.h"

typedef struct ElLoan {
    float *heights; /* the caller's zeroed map: texels above the ground, left 0 where nothing is lent */
    float share;    /* how far the still is to be shaped like that frame, 0 to 1; NAN if there is no frame */
} ElLoan;

/* `view` shows that frame of the sprite. A frame of a carved pose is lent nothing. */
bool el_borrow_heights(const ElSprite *sprite, const ElSurvey *survey, int frame, const ElView *view,
                       ElLoan *loan, ElError *error);

#endif
