/* Margins that a sprite's frames keep, for a game that reads meaning into their edges. */
#ifndef EL_SPRITE_FRAMING_H
#define EL_SPRITE_FRAMING_H

#include "sprite/picture.h"

/* All zero trims frames to their coverage. Anything else is for texels of one box pixel. */
typedef struct ElFraming {
    bool centred; /* each frame reaches equally far to both sides of the box's centre */
    bool floored; /* each frame ends just above the box's row `floor`, and loses what is lower */
    int floor;
} ElFraming;

/* The part of a picture to store, given its covered part. It may pass the picture's edges, or be empty. */
ElRectangle el_framed(ElFraming framing, int box_width, const ElPicture *picture, ElRectangle covered);

#endif
