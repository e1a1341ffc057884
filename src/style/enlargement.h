/* Pixel art that was enlarged by a whole factor. */
#ifndef EL_STYLE_ENLARGEMENT_H
#define EL_STYLE_ENLARGEMENT_H

#include "sprite/store.h"

ElEnlargement el_enlargement_find(const ElSprite *sprite);

/* The sprite at its true size, in the same box, so with larger texels. Free it with el_sprite_free. */
ElSprite *el_enlargement_remove(const ElSprite *sprite, int factor, ElError *error);

/* Makes each texel a square. The picture's corner stays where it is. */
bool el_enlargement_draw(ElPicture *picture, int factor, ElError *error);

#endif
