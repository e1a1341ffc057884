/* Taking out of a picture what is not the unit: a backdrop colour, and a shadow. */
#ifndef EL_SPRITE_BACKDROP_H
#define EL_SPRITE_BACKDROP_H

#include "eyelevel/sprite.h"

typedef enum ElShadowKind {
    EL_SHADOW_NONE,
    EL_SHADOW_FIND,     /* translucent or dithered black, if there is any */
    EL_SHADOW_COLOURED, /* opaque, and of a known colour */
} ElShadowKind;

typedef struct ElShadow {
    ElShadowKind kind;
    ElPixel colour;
} ElShadow;

/* The colour that an opaque picture has in place of transparency; transparent if it has none. */
ElPixel el_find_colour_key(ElImage image);

/* Makes every pixel of that colour transparent, and says whether there was one. */
bool el_clear_colour(ElImage image, ElPixel colour);

/* Takes the shadow out of all the pictures' diffuse layers, and sets `removed` if there was one. */
bool el_remove_shadow(ElPicture *pictures, int count, ElShadow shadow, bool *removed, ElError *error);

#endif
