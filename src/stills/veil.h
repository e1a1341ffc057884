/* The translucent part of a still, such as smoke, which has no surface to lift. */
#ifndef EL_STILLS_VEIL_H
#define EL_STILLS_VEIL_H

#include "core/projection.h"

typedef struct ElVeil {
    ElPicture picture; /* without layers if the still has no veil */
    float column, row; /* where the model's origin is in it */
    float sunk;        /* texels by which the still reaches below that row */
    float tilt;        /* degrees: that of the camera that drew it */
} ElVeil;

/* Moves a frame's smoke into the veil, whose other fields are set. A body that has depth keeps its haze,
 * which is mostly a pool or a shadow on the ground. Free its picture with el_picture_free. */
bool el_veil_take(ElVeil *veil, ElPicture *frame, bool has_depth, ElError *error);

/* Widens a box to hold the veil as it stands at eye level. */
void el_veil_widen(const ElVeil *veil, ElVector *low, ElVector *high);

/* Draws the veil behind a picture, which grows to hold it. A failure frees the picture. */
bool el_veil_draw(const ElVeil *veil, const ElProjection *camera, float elevation, ElPicture *picture,
                  ElError *error);

#endif
