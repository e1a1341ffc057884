/* Art that was rendered over black and cut out with hard edges, as classic StarCraft's was. An edge texel's
 * colour is then the surface's times its coverage. */
#ifndef EL_STYLE_BLACK_EDGE_H
#define EL_STYLE_BLACK_EDGE_H

#include "sprite/store.h"

/* The coverage from which texels were kept; 0 if the art has no black edge. */
float el_black_edge_find(const ElSprite *sprite);

/* The sprite with soft edges in the surface's own colours. Free it with el_sprite_free. */
ElSprite *el_black_edge_remove(const ElSprite *sprite, float cut, ElError *error);

void el_black_edge_draw(ElPicture *picture, float cut);

#endif
