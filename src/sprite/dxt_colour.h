/* Fitting the colour halves of a vector of DXT blocks, for *_kernel.c files: a principal axis, then Lloyd's
 * algorithm along it, with least-squares ends. Each texel counts by a weight, so that what is faint or hidden
 * costs what is opaque nothing. */
#ifndef EL_SPRITE_DXT_COLOUR_H
#define EL_SPRITE_DXT_COLOUR_H

#include "core/simd.h"
#include "sprite/dxt.h"

/* Levels. A block whose colours span less is best served by one step between two neighbouring ends. */
static const float FLAT_SPAN = 3.0F;

/* Where Lloyd's algorithm starts, as shares of the colours' span: all of it, its middle, and with an end
 * unused. */
static const float STARTS[][2] = {{0.05F, 0.95F}, {0.2F, 0.8F}, {-0.3F, 1}, {0, 1.3F}};

/* The most that a ramp is stretched, which only noise would ask for. */
static const float MOST_STRETCH = 1.1F;

/* About the share of a block that errs when one end of its ramp is clipped. */
static const float CLIPPED_SHARE = 0.25F;

enum {
    POWER_ITERATIONS = 3,
    LAST_STEP = 3, /* of a ramp, from 0 */
};

/* A half of a block in each lane, as its two little-endian words. */
typedef struct Halves {
    Ints words[2];
} Halves;

typedef struct Colours {
    Vectors mean;
    Vectors offsets[EL_BLOCK_TEXELS]; /* from the mean; zero for a texel without weight */
    Floats weights[EL_BLOCK_TEXELS];  /* they add up to 1 */
} Colours;

/* Both halves number a ramp alike: its start is 0, its end is 1, and the steps between follow from 2. */
static inline Ints pick_of_step(Ints step, int last) {
    return ((step + 1) & (step > 0) & (step < last)) | (1 & (step == last));
}

static inline void centre_colours(Colours *colours, const Ints *texels, const Floats *weights) {
    colours->mean = (Vectors){0};
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        colours->weights[i] = weights[i];
        colours->offsets[i] = (Vectors){v_byte(texels[i], 0), v_byte(texels[i], 1), v_byte(texels[i], 2)};
        colours->mean = v_add_scaled(colours->mean, colours->offsets[i], weights[i]);
    }
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        colours->offsets[i] =
            v_add_scaled((Vectors){0}, v_add_scaled(colours->offsets[i], colours->mean, v_all(-1)),
                         v_select(weights[i] > 0, v_all(1), v_all(0)));
    }
}

static inline Vectors principal_axis(const Colours *colours) {
    Vectors red = {0};
    Vectors green = {0};
    Vectors blue = {0};
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        Vectors offset = colours->offsets[i];
        red = v_add_scaled(red, offset, offset.x * colours->weights[i]);
        green = v_add_scaled(green, offset, offset.y * colours->weights[i]);
        blue = v_add_scaled(blue, offset, offset.z * colours->weights[i]);
    }
    Ints reddest = (red.x >= green.y) & (red.x >= blue.z);
    Ints greenest = ~reddest & (green.y >= blue.z);
    Vectors axis = {v_float(reddest), v_float(greenest), v_float(~reddest & ~greenest)};
    for (int i = 0; i < POWER_ITERATIONS; i++) {
        axis = (Vectors){v_dots(red, axis), v_dots(green, axis), v_dots(blue, axis)};
    }
    return v_normalise(axis);
}

/* Four even steps along the principal axis. */
typedef struct Ramp {
    Floats start, step;
    Floats explained; /* the variance that they account for */
} Ramp;

static inline Floats nearest_step(Floats place) {
    return v_float(v_round(v_clamp(place, 0, LAST_STEP)));
}

static inline Ramp refit_ramp(const Colours *colours, const Floats *places, Ramp ramp) {
    Floats per_level = 1 / v_max(ramp.step, v_all(1e-3F));
    Floats mean = v_all(0);
    Floats square = v_all(0);
    Floats product = v_all(0);
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        Floats step = nearest_step((places[i] - ramp.start) * per_level);
        Floats weighted = step * colours->weights[i];
        mean += weighted;
        square += weighted * step;
        product += weighted * places[i];
    }
    Floats slope = product / v_max(square - mean * mean, v_all(1e-4F));
    return (Ramp){-slope * mean, slope, slope * product};
}

/* The square of how far a colour is outside the range of the levels. */
static inline Floats excess(Vectors colour) {
    Vectors outside = {colour.x - v_clamp(colour.x, 0, 255), colour.y - v_clamp(colour.y, 0, 255),
                       colour.z - v_clamp(colour.z, 0, 255)};
    return v_dots(outside, outside);
}

/* Returns what the ramp must be stretched by to keep the colours' contrast, which least squares would lessen.
 */
static inline Floats choose_steps(const Colours *colours, int starts, Floats *steps) {
    Vectors axis = principal_axis(colours);
    Floats places[EL_BLOCK_TEXELS];
    Floats low = v_all(0);
    Floats high = v_all(0);
    Floats variance = v_all(0);
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        places[i] = v_dots(colours->offsets[i], axis);
        variance += places[i] * places[i] * colours->weights[i];
        low = v_min(low, places[i]);
        high = v_max(high, places[i]);
    }
    Ramp best = {.explained = v_all(-INFINITY)};
    for (int i = 0; i < starts; i++) {
        Ramp ramp = {.start = v_lerp(low, high, v_all(STARTS[i][0])),
                     .step = (high - low) * ((STARTS[i][1] - STARTS[i][0]) / LAST_STEP)};
        ramp = refit_ramp(colours, places, refit_ramp(colours, places, ramp));
        ramp.explained -=
            (excess(v_add_scaled(colours->mean, axis, ramp.start)) +
             excess(v_add_scaled(colours->mean, axis, ramp.start + ramp.step * (float)LAST_STEP))) *
            CLIPPED_SHARE;
        Ints better = ramp.explained > best.explained;
        best = (Ramp){v_select(better, ramp.start, best.start), v_select(better, ramp.step, best.step),
                      v_max(ramp.explained, best.explained)};
    }
    Floats per_level = 1 / v_max(best.step, v_all(1e-3F));
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        steps[i] =
            v_select(high - low < FLAT_SPAN, v_all(1), nearest_step((places[i] - best.start) * per_level));
    }
    return v_sqrt(v_clamp(variance / v_max(best.explained, v_all(1e-3F)), 1, MOST_STRETCH * MOST_STRETCH));
}

/* One channel of both ends. */
typedef struct Ends {
    Ints fields[2];
    Floats levels[2];
} Ends;

/* How the texels lie on the ramp, as shares of its length. */
typedef struct Spread {
    Floats mean, variance;
} Spread;

/* Rounds the ends of the line with this mean and rise, each up or down, so that it errs least. */
static inline Ends round_ends(Floats mean, Floats rise, Spread spread, int bits) {
    float top = (float)((1 << bits) - 1);
    const Floats exact[2] = {mean - rise * spread.mean, mean + rise * (1 - spread.mean)};
    Ends best = {0};
    Floats least = v_all(INFINITY);
    for (int choice = 0; choice < 4; choice++) {
        Ends ends;
        for (int end = 0; end < 2; end++) {
            ends.fields[end] =
                v_truncate(v_clamp(exact[end] * (top / 255) + (float)(choice >> end & 1), 0, top));
            ends.levels[end] = v_float(ends.fields[end] << (8 - bits) | ends.fields[end] >> (2 * bits - 8));
        }
        Floats shift = v_lerp(ends.levels[0], ends.levels[1], spread.mean) - mean;
        Floats tilt = ends.levels[1] - ends.levels[0] - rise;
        Floats miss = shift * shift + tilt * tilt * spread.variance;
        for (int end = 0; end < 2; end++) {
            best.fields[end] =
                (Ints)v_select(miss < least, (Floats)ends.fields[end], (Floats)best.fields[end]);
            best.levels[end] = v_select(miss < least, ends.levels[end], best.levels[end]);
        }
        least = v_min(miss, least);
    }
    return best;
}

static inline void fit_ends(const Colours *colours, const Floats *steps, Floats stretch, Ends ends[3]) {
    Floats mean = v_all(0);
    Floats square = v_all(0);
    Vectors product = {0};
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        Floats weighted = steps[i] * colours->weights[i];
        mean += weighted;
        square += weighted * steps[i];
        product = v_add_scaled(product, colours->offsets[i], weighted);
    }
    Floats variance = square - mean * mean;
    Floats scale = v_select(variance > 1e-4F, stretch * (float)LAST_STEP / variance, v_all(0));
    Spread spread = {mean / (float)LAST_STEP, variance / (float)(LAST_STEP * LAST_STEP)};
    ends[0] = round_ends(colours->mean.x, product.x * scale, spread, EL_RED_BITS);
    ends[1] = round_ends(colours->mean.y, product.y * scale, spread, EL_GREEN_BITS);
    ends[2] = round_ends(colours->mean.z, product.z * scale, spread, EL_BLUE_BITS);
}

/* The weights must add up to 1. The greater end comes first, which tells DXT1 that there are four colours. */
static inline Halves encode_colours(const Ints *texels, const Floats *weights, bool thorough) {
    Colours colours;
    Floats steps[EL_BLOCK_TEXELS];
    Ends ends[3];
    centre_colours(&colours, texels, weights);
    Floats stretch = choose_steps(&colours, thorough ? sizeof STARTS / sizeof *STARTS : 1, steps);
    fit_ends(&colours, steps, stretch, ends);
    Ints words[2];
    Vectors levels[2];
    for (int end = 0; end < 2; end++) {
        words[end] =
            ends[0].fields[end] << EL_RED_SHIFT | ends[1].fields[end] << EL_GREEN_SHIFT | ends[2].fields[end];
        levels[end] = (Vectors){ends[0].levels[end], ends[1].levels[end], ends[2].levels[end]};
    }
    Vectors way = v_add_scaled(levels[1], levels[0], v_all(-1));
    Floats per_level = (float)LAST_STEP / v_max(v_dots(way, way), v_all(1));
    Floats at_mean = v_dots(v_add_scaled(colours.mean, levels[0], v_all(-1)), way);
    Ints swapped = words[0] < words[1];
    Words picks = {0};
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        Ints step = v_round(v_clamp((v_dots(colours.offsets[i], way) + at_mean) * per_level, 0, LAST_STEP));
        picks |= (Words)pick_of_step(step ^ (swapped & LAST_STEP), LAST_STEP) << 2 * i;
    }
    Ints swap = (words[0] ^ words[1]) & swapped;
    return (Halves){{(Ints)((Words)(words[0] ^ swap) | (Words)(words[1] ^ swap) << 16), (Ints)picks}};
}

#endif
