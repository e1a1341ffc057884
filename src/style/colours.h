/* Finding the one colour that most of some texels share. */
#ifndef EL_STYLE_COLOURS_H
#define EL_STYLE_COLOURS_H

#include "sprite/backdrop.h"

/* A histogram of each channel. Start it zeroed. */
typedef struct ElColourCounts {
    int64_t total;
    int64_t levels[4][UINT8_MAX + 1];
} ElColourCounts;

void el_colours_add(ElColourCounts *counts, ElPixel colour);

/* Taken channel by channel. */
ElPixel el_colours_median(const ElColourCounts *counts);

/* The levels either side of the median that hold `share` of the texels, in the colour channel that needs
 * most. */
int el_colours_spread(const ElColourCounts *counts, double share);

#endif
