/* A walk over the texels on the edge of the unit, through every frame of a sprite. */
#ifndef EL_STYLE_EDGES_H
#define EL_STYLE_EDGES_H

#include "sprite/store.h"

typedef struct ElEdgeWalk {
    const ElSprite *sprite;
    int least_alpha; /* of a texel that is inside */
    int frame;
    ElImage image; /* that frame's colours */
    int x, y;
    ElPixel pixel;
} ElEdgeWalk;

/* It starts before the first texel. */
ElEdgeWalk el_edge_walk(const ElSprite *sprite, int least_alpha);

/* Moves to the next texel that is inside and shares a side with one that is not. False at the end. */
bool el_edge_next(ElEdgeWalk *walk);

#endif
