/* Laying a person's strokes over a drawn frame. */
#ifndef EL_REBUILD_OVERPAINT_H
#define EL_REBUILD_OVERPAINT_H

#include "eyelevel/sprite.h"
#include "sprite/vantage.h"

/* One frame as it was drawn and as it was painted, in images of one size. */
typedef struct ElOverpaint {
    ElImage drawn, painted;
    ElVantage vantage;
} ElOverpaint;

void el_overpaint_free(ElOverpaint *overpaint);

/* Whether any pixel differs by more than saving it again could explain. */
bool el_is_overpainted(const ElOverpaint *overpaint);

/* Gives the frame those pixels, and its other layers what suits them. `vantage` is the sprite's, from the
 * box's corner. */
bool el_overpaint(ElSprite *sprite, int frame, const ElVantage *vantage, const ElOverpaint *overpaint,
                  ElError *error);

#endif
