/* Sums of paint, for *_kernel.c files. */
#ifndef EL_DRAW_MIXING_H
#define EL_DRAW_MIXING_H

#include "core/simd.h"
#include "draw/canvas.h"

/* The diffuse colour has a weight of its own, which carries the light. */
static inline void add_lit_paint(ElPaint *sum, const ElPaint *paint, float weight, float diffuse_weight) {
    for (int first = 0; first < EL_CHANNEL_COUNT; first += EL_LANES) {
        Floats weights = v_select(v_first(EL_CHANNEL_TEAM - first), v_all(diffuse_weight), v_all(weight));
        v_store(sum->channels + first,
                v_load(sum->channels + first) + v_load(paint->channels + first) * weights);
    }
}

static inline void add_paint(ElPaint *sum, const ElPaint *paint, float weight) {
    for (int first = 0; first < EL_CHANNEL_COUNT; first += EL_LANES) {
        v_store(sum->channels + first,
                v_load(sum->channels + first) + v_load(paint->channels + first) * weight);
    }
}

#endif
