/* Mirroring a drawn picture. */
#ifndef EL_REBUILD_FLIP_H
#define EL_REBUILD_FLIP_H

#include "eyelevel/sprite.h"

/* Flips every layer about column 0, and the normals with them. The picture's left must be in texels. */
void el_picture_flip(ElPicture *picture);

#endif
