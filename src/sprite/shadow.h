/* Taking a baked shadow out of the pictures' diffuse layers. */
#ifndef EL_SPRITE_SHADOW_H
#define EL_SPRITE_SHADOW_H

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

/* Sets `removed` if there was one. */
bool el_remove_shadow(ElPicture *pictures, int count, ElShadow shadow, bool *removed, ElError *error);

/* An opaque colour that lies in flat patches along much of the outline; transparent if there is none.
 * It may as well be a part of the unit: only that a shadow does not turn tells them apart. */
ElPixel el_suspect_shadow(const ElPicture *pictures, int count);
bool el_remove_opaque_shadow(ElPicture *picture, ElPixel colour, ElError *error);

#endif
