/* A line is fitted to each edge texel's brightness, over that of the opaque one beside it, against how clear
 * it is. A dark rim of the unit's own lowers the whole line; only a fringe tilts it. */
#include "views/fringe.h"

/* The share of its light that a clear texel may be taken to have lost: more would blow up compression noise.
 */
static const float DARKEST_FRINGE = 0.7F;

enum {
    LEAST_TELLING = 32, /* alpha below which a texel's colour is mostly that noise */
    FEWEST_PAIRS = 40,  /* of texels, for a slope that means anything */
};

/* Each pair weighs as much as its inner texel is bright. */
typedef struct Sums {
    int pairs;
    double weight, clearness, square, ratio, product;
} Sums;

static bool is_partial(uint8_t coverage) {
    return coverage > 0 && coverage < UINT8_MAX;
}

static float clearness_of(uint8_t coverage) {
    return 1 - (float)coverage / UINT8_MAX;
}

static void add_edge_texel(Sums *sums, const ElView *view, const ElTexel *texels, int at) {
    const int around[] = {-1, 1, -view->height, view->height};
    double own = el_brightness(texels[at].channels);
    double clearness = clearness_of(view->coverage[at]);
    for (int side = 0; side < 4; side++) {
        if (view->coverage[at + around[side]] == UINT8_MAX) {
            double inner = el_brightness(texels[at + around[side]].channels);
            *sums = (Sums){sums->pairs + 1,
                           sums->weight + inner,
                           sums->clearness + inner * clearness,
                           sums->square + inner * clearness * clearness,
                           sums->ratio + own,
                           sums->product + own * clearness};
        }
    }
}

static float measure_fringe(const ElView *view, const ElTexel *texels) {
    Sums sums = {0};
    for (int at = 0; at < el_view_area(view); at++) {
        if (view->coverage[at] >= LEAST_TELLING && view->coverage[at] < UINT8_MAX) {
            add_edge_texel(&sums, view, texels, at);
        }
    }
    double slope = (sums.weight * sums.product - sums.clearness * sums.ratio) /
                   (sums.weight * sums.square - sums.clearness * sums.clearness + 1);
    double when_opaque = (sums.ratio - slope * sums.clearness) / (sums.weight + 1);
    return sums.pairs < FEWEST_PAIRS || when_opaque <= 0
               ? 0
               : el_clampf((float)(-slope / when_opaque), 0, DARKEST_FRINGE);
}

void el_brighten_fringe(const ElView *view, ElTexel *texels) {
    float fringe = measure_fringe(view, texels);
    for (int at = 0, area = el_view_area(view); fringe > 0 && at < area; at++) {
        if (is_partial(view->coverage[at])) {
            float gain = 1 / (1 - fringe * clearness_of(view->coverage[at]));
            for (int channel = EL_CHANNEL_DIFFUSE; channel < EL_CHANNEL_TEAM; channel++) {
                texels[at].channels[channel] = el_to_byte((float)texels[at].channels[channel] * gain);
            }
        }
    }
}
