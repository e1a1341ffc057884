/* Whether shade turns with the unit. */
#ifndef EL_STYLE_SYMMETRY_H
#define EL_STYLE_SYMMETRY_H

#include "style/shade.h"

/* Whole degrees, from 0 to 359. Frames with no pose are taken as runs over a half turn. */
int el_likely_heading(const ElSprite *sprite, int frame);

/* Sets `aside` if the shade keeps to one side while the rest turns. */
bool el_shade_is_aside(const ElSprite *sprite, const ElShade *shade, bool *aside, ElError *error);

#endif
