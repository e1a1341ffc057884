/* Finding frames that only show another's picture again. */
#ifndef EL_CALIBRATE_LIKENESS_H
#define EL_CALIBRATE_LIKENESS_H

#include "eyelevel/sprite.h"

/* Whether a frame, whose diffuse layer is given, shows the one before it in the same place. */
bool el_find_repeat(const ElSprite *sprite, int frame, const ElPicture *picture, bool *repeats,
                    ElError *error);

typedef struct ElFlip {
    bool found;
    int sum;  /* box pixels: a point's column in the original, plus its column in the copy */
    int drop; /* box pixels by which the copy lies lower */
} ElFlip;

/* Whether a frame is another one flipped left to right, wherever it was then put. Neither may be empty. */
bool el_find_flip(const ElSprite *sprite, int original, int copy, ElFlip *flip, ElError *error);

#endif
