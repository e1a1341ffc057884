#include "style/colours.h"

void el_colours_add(ElColourCounts *counts, ElPixel colour) {
    counts->total++;
    counts->levels[0][colour.r]++;
    counts->levels[1][colour.g]++;
    counts->levels[2][colour.b]++;
    counts->levels[3][colour.a]++;
}

static uint8_t median(const ElColourCounts *counts, int channel) {
    int level = 0;
    for (int64_t below = counts->levels[channel][0]; 2 * below < counts->total;) {
        below += counts->levels[channel][++level];
    }
    return (uint8_t)level;
}

ElPixel el_colours_median(const ElColourCounts *counts) {
    return (ElPixel){median(counts, 0), median(counts, 1), median(counts, 2), median(counts, 3)};
}

int el_colours_spread(const ElColourCounts *counts, double share) {
    int widest = 0;
    for (int channel = 0; channel < 3; channel++) {
        const int64_t *levels = counts->levels[channel];
        int middle = median(counts, channel);
        int reach = 0;
        for (int64_t held = levels[middle]; (double)held < share * (double)counts->total;) {
            reach++;
            held += (reach <= middle ? levels[middle - reach] : 0) +
                    (middle + reach <= UINT8_MAX ? levels[middle + reach] : 0);
        }
        widest = el_max(widest, reach);
    }
    return widest;
}
