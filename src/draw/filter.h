/* Sharp samples of a view's texels, for *_kernel.c files. All sixteen channels go through at once, in fixed
 * point. */
#ifndef EL_DRAW_FILTER_H
#define EL_DRAW_FILTER_H

#include "core/simd.h"
#include "draw/canvas.h"

enum {
    DOWN_ONE = 64,        /* a whole weight down a column: any more, and 255 times it would overflow */
    ACROSS_ONE = 1 << 14, /* and across a row, which s_scale takes for a half */
};

/* Keys's cubic (1981) is Catmull and Rom's at 0.5. More gives back what blending views and DXT take. */
static const float SHARPENING = 0.9F;

/* The weights of four texels, for places between the middle two. */
typedef struct Taps {
    Ints weights[4];
} Taps;

static inline Taps cubic_taps(Floats t, int one) {
    Floats u = 1 - t;
    Ints before = v_round(-SHARPENING * (float)one * t * u * u);
    Ints second = v_round((t * t * (1 + 2 * u) + SHARPENING * t * u * u) * (float)one);
    Ints after = v_round(-SHARPENING * (float)one * t * t * u);
    return (Taps){{before, one - before - second - after, second, after}};
}

/* Filters the 4 x 4 texels whose middle four start at `column` and `row`. The result is held within those
 * four, so that edges do not ring. */
static inline void filter_patch(const ElView *view, int column, int row, const Taps *across, const Taps *down,
                                int lane, ElPaint *sample) {
    int corner =
        (el_clamp(column, 1, view->width - 3) - 1) * view->height + el_clamp(row, 1, view->height - 3) - 1;
    const ElTexel *texels = view->texels + corner;
    Shorts sum = {0};
    Shorts least = sum + 255;
    Shorts most = sum;
#pragma GCC unroll 4
    for (int x = 0; x < 4; x++, texels += view->height) {
        Shorts upper = s_load_bytes(texels[1].channels);
        Shorts lower = s_load_bytes(texels[2].channels);
        Shorts mixed = s_load_bytes(texels[0].channels) * (int16_t)down->weights[0][lane] +
                       upper * (int16_t)down->weights[1][lane] + lower * (int16_t)down->weights[2][lane] +
                       s_load_bytes(texels[3].channels) * (int16_t)down->weights[3][lane];
        sum += s_scale(mixed, (int16_t)across->weights[x][lane]);
        if (x == 1 || x == 2) {
            least = s_min(least, s_min(upper, lower));
            most = s_max(most, s_max(upper, lower));
        }
    }
    __builtin_prefetch(texels + 1); /* the next column of the picture will want it */
    sum = s_min(s_max(sum, least * (DOWN_ONE / 2)), most * (DOWN_ONE / 2));
    for (int first = 0; first < EL_CHANNEL_COUNT; first += EL_LANES) {
        v_store(sample->channels + first, s_floats(sum, first) * (2.0F / DOWN_ONE));
    }
}

#endif
