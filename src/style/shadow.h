/* Telling a baked shadow by how it lies across the directions, and taking it out. */
#ifndef EL_STYLE_SHADOW_H
#define EL_STYLE_SHADOW_H

#include "style/shade.h"

enum {
    EL_GROUND_CELLS = 64 /* to a side of the ground's map; one is a texel or two of most units */
};

typedef struct ElShadow {
    ElShade shade; /* with a transparent colour if there is no shadow */
    bool named;    /* the user named its colour, so all of that goes */
    /* The sun does not turn with the unit, so the shadow keeps to one part of the box. Where a limb cuts a
     * piece off it, the other frames show that the piece is on the ground. */
    ElExtent extent; /* of the map, in box pixels */
    bool ground[EL_GROUND_CELLS][EL_GROUND_CELLS];
    ElShadeMap *maps; /* of each frame, unless it was named */
    int map_count;
} ElShadow;

/* Free the shadow with el_shadow_free, after a failure too. */
bool el_shadow_find(const ElSprite *sprite, ElShadowRule rule, ElShadow *shadow, ElError *error);
void el_shadow_free(ElShadow *shadow);

/* Whether the shadow lies on a point, given in box pixels, in any frame. */
bool el_shadow_reaches(const ElShadow *shadow, int x, int y);

/* Free the result with el_sprite_free. */
ElSprite *el_shadow_remove(const ElSprite *sprite, const ElShadow *shadow, ElError *error);

#endif
