/* What was done to a sprite's frames after they were rendered. style/ finds it, undoes it and does it again.
 */
#ifndef EL_SPRITE_STYLE_H
#define EL_SPRITE_STYLE_H

#include "eyelevel/base.h"

typedef enum ElShadowKind {
    EL_SHADOW_NONE,
    EL_SHADOW_FIND,     /* any kind, if there is one */
    EL_SHADOW_COLOURED, /* opaque, and of a known colour */
} ElShadowKind;

/* What a sheet's description says about its baked shadow. */
typedef struct ElShadowRule {
    ElShadowKind kind;
    ElPixel colour;
} ElShadowRule;

/* Pixel art whose every texel has become a square of texels. */
typedef struct ElEnlargement {
    int factor;    /* 1 for art at its true size */
    int left, top; /* box pixels from the box's corner to that of some square */
} ElEnlargement;

/* A line of one colour that was drawn round the unit. */
typedef struct ElStroke {
    int width;   /* texels at the true size; 0 if there is none */
    bool square; /* it was drawn with a square pen, which fills the corners, and not with a round one */
    ElPixel colour;
    bool soft; /* the unit's edge is blended with it */
} ElStroke;

typedef struct ElStyle {
    ElEnlargement enlargement;
    ElStroke outline;
    float black_edge; /* the coverage from which texels of art drawn over black were kept; 0 for other art */
} ElStyle;

static const ElStyle EL_PLAIN_STYLE = {.enlargement.factor = 1};

#endif
