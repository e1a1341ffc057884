/* Where a sprite's frames lie in a packed picture. Lengths are in box pixels, so twins share a layout. */
#ifndef EL_FORMATS_SPRITES_ATLAS_H
#define EL_FORMATS_SPRITES_ATLAS_H

#include "sprite/store.h"

enum {
    EL_FRAME_GAP = 2 /* pixels between frames, so that filtering never reaches a neighbour */
};

typedef struct ElSlot {
    int x, y;             /* multiples of 8, which is a block's corner in HD2 too */
    int inset_x, inset_y; /* from there to the frame, whose stored blocks may begin before it does */
    int original;         /* the first frame with the same texels, whose slot this one shares */
} ElSlot;

typedef struct ElAtlas {
    int width, height;
    ElSlot *slots; /* one per frame; release them with free */
} ElAtlas;

/* Fails if the frames do not fit the largest atlas. */
bool el_atlas_pack(const ElSprite *sprite, ElAtlas *atlas, ElError *error);

#endif
