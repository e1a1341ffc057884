/* Telling whether a grid's poses wrap over its lines, from how alike its cells look. */
#ifndef EL_FORMATS_SPRITES_WRAP_H
#define EL_FORMATS_SPRITES_WRAP_H

#include "sprite/picture.h"

/* The cells of one whole turn: `line_length`, unless the turn evidently goes on in the next lines. `cells`
 * are the first `count` areas of the image, counted along the lines. */
int el_turn_length(ElImage image, const ElRectangle *cells, int count, int line_length);

#endif
