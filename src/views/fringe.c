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

/* Lists the texels that are partly covered, and returns how many there are. */
static int list_edge(const ElView *view, int *edge) {
    int count = 0;
    const uint8_t *coverage = view->coverage;
    for (int at = 0, area = el_view_area(view); at < area; at++) {
        edge[count] = at;
        count += (uint8_t)(coverage[at] - 1) < UINT8_MAX - 1;
    }
    return count;
}

static float measure_fringe(const ElView *view, const ElTexel *texels, const int *edge, int count) {
    Sums sums = {0};
    for (int i = 0; i < count; i++) {
        if (view->coverage[edge[i]] >= LEAST_TELLING) {
            add_edge_texel(&sums, view, texels, edge[i]);
        }
    }
    double slope = (sums.weight * sums.product - sums.clearness * sums.ratio) /
                   (sums.weight * sums.square - sums.clearness * sums.clearness + 1);
    double when_opaque = (sums.ratio - slope * sums.clearness) / (sums.weight + 1);
    return sums.pairs < FEWEST_PAIRS || when_opaque <= 0
               ? 0
               : el_clampf((float)(-slope / when_opaque), 0, DARKEST_FRINGE);
}

bool el_brighten_fringe(const ElView *view, ElTexel *texels, ElError *error) {
    int *edge = el_reallocate(NULL, el_view_area(view), sizeof *edge, error);
    int count = edge ? list_edge(view, edge) : 0;
    float fringe = measure_fringe(view, texels, edge, count);
    for (int i = 0; fringe > 0 && i < count; i++) {
        float gain = 1 / (1 - fringe * clearness_of(view->coverage[edge[i]]));
        uint8_t *colour = texels[edge[i]].channels + EL_CHANNEL_DIFFUSE;
        for (int channel = 0; channel < 3; channel++) {
            colour[channel] = el_to_byte((float)colour[channel] * gain);
        }
    }
    free(edge);
    return edge != NULL;
}
