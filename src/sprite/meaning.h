/* What a sprite's stored numbers stand for. */
#ifndef EL_SPRITE_MEANING_H
#define EL_SPRITE_MEANING_H

#include "core/vector.h"
#include "eyelevel/sprite.h"

/* A texel of the normal layer, with x right, y up and z towards the camera. */
static inline ElVector el_stored_normal(ElPixel texel) {
    float x = (float)texel.r / 127.5F - 1;
    float y = (float)texel.a / 127.5F - 1;
    return (ElVector){x, y, sqrtf(el_maxf(1 - x * x - y * y, 0))};
}

/* The heading of a direction in a sprite that declares no poses: each run spans a half turn. */
static inline float el_run_heading(const ElSprite *sprite, int direction) {
    return 180 * (float)direction / (float)el_max(sprite->run_length - 1, 1);
}

#endif
