/* Whether shade turns with the unit. */
#ifndef EL_STYLE_SYMMETRY_H
#define EL_STYLE_SYMMETRY_H

#include "style/shade.h"

/* Sets `aside` if the shade keeps to one side while the rest turns. */
bool el_shade_is_aside(const ElSprite *sprite, const ElShade *shade, bool *aside, ElError *error);

#endif
