/* Letting go of frames that a job does not need. */
#ifndef EL_SPRITE_PRUNE_H
#define EL_SPRITE_PRUNE_H

#include "eyelevel/sprite.h"

/* Empties each frame that is not `kept`, and frees the bytes of the file. The kept ones survive a failure. */
bool el_sprite_prune(ElSprite *sprite, const bool *kept, ElError *error);

#endif
