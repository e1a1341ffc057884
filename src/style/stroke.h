/* A line of one colour that was drawn round the unit in every frame. */
#ifndef EL_STYLE_STROKE_H
#define EL_STYLE_STROKE_H

#include "sprite/store.h"

/* Its width is 0 if the art has none. */
ElStroke el_stroke_find(const ElSprite *sprite);

/* The sprite without the line, and with hard edges where that lay. With `bridge`, gaps of up to two texels
 * in the line are first taken as dark parts of the unit. Free it with el_sprite_free. */
ElSprite *el_stroke_remove(const ElSprite *sprite, ElStroke outline, bool bridge, ElError *error);

/* Draws the line behind the picture, which grows to hold it. Its left and top are in texels. */
bool el_stroke_draw(ElPicture *picture, ElStroke outline, ElError *error);

#endif
