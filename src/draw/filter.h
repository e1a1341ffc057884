/* Sharp samples of a view's texels, for *_kernel.c files. */
#ifndef EL_DRAW_FILTER_H
#define EL_DRAW_FILTER_H

#include "core/simd.h"
#include "shape/view.h"

/* The halves of an ElPaint. */
typedef struct Sample {
    Floats low, high;
} Sample;

/* The Catmull-Rom weights of four texels, for eight places between the middle two. */
typedef struct Taps {
    Floats weights[4];
} Taps;

static inline Taps catmull_rom(Floats t) {
    return (Taps){{((1 - 0.5F * t) * t - 0.5F) * t, (1.5F * t - 2.5F) * t * t + 1,
                   ((2 - 1.5F * t) * t + 0.5F) * t, (t - 1) * t * t * 0.5F}};
}

/* Half the channels of a 4 x 4 patch, held within the four middle texels so that edges do not ring. */
static inline Floats filter_half(const uint8_t *patch, size_t stride, const Taps *across, const Taps *down,
                                 int lane) {
    Floats sum = v_all(0);
    Floats least = v_all(255);
    Floats most = v_all(0);
#pragma GCC unroll 4
    for (int x = 0; x < 4; x++, patch += stride) {
        Floats upper = v_load_bytes(patch + sizeof(ElTexel));
        Floats lower = v_load_bytes(patch + 2 * sizeof(ElTexel));
        Floats outer = v_load_bytes(patch) * down->weights[0][lane] +
                       v_load_bytes(patch + 3 * sizeof(ElTexel)) * down->weights[3][lane];
        sum += (upper * down->weights[1][lane] + lower * down->weights[2][lane] + outer) *
               across->weights[x][lane];
        if (x == 1 || x == 2) {
            least = v_min(least, v_min(upper, lower));
            most = v_max(most, v_max(upper, lower));
        }
    }
    return v_min(v_max(sum, least), most);
}

/* `column` and `row` give the upper left of the four middle texels. */
static inline Sample filter_patch(const ElView *view, int column, int row, const Taps *across,
                                  const Taps *down, int lane) {
    int corner =
        (el_clamp(column, 1, view->width - 3) - 1) * view->height + el_clamp(row, 1, view->height - 3) - 1;
    const uint8_t *patch = (const uint8_t *)(view->texels + corner);
    size_t stride = (size_t)view->height * sizeof(ElTexel);
    return (Sample){filter_half(patch, stride, across, down, lane),
                    filter_half(patch + EL_LANES, stride, across, down, lane)};
}

#endif
