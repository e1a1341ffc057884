#include "sprite/dxt.h"

#include "core/bytes.h"

#include <string.h>

#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_dxt.h>

enum {
    RED_BITS = 5,
    RED_SHIFT = 11,
    GREEN_BITS = 6,
    GREEN_SHIFT = 5,
    BLUE_BITS = 5,
};

/* A texel in one register, so that colour and alpha are joined by an OR whatever the byte order. */
static uint32_t packed(int red, int green, int blue, int alpha) {
    ElPixel pixel = {(uint8_t)red, (uint8_t)green, (uint8_t)blue, (uint8_t)alpha};
    uint32_t word = 0;
    memcpy(&word, &pixel, sizeof word);
    return word;
}

static int widened(uint32_t field, int bits) {
    field &= (1U << bits) - 1;
    return (int)(field << (8 - bits) | field >> (2 * bits - 8));
}

static inline void colour_ramp(const uint8_t *half, bool may_be_transparent, int alpha, uint32_t ramp[4]) {
    uint32_t first = el_load_u16(half);
    uint32_t second = el_load_u16(half + 2);
    int r0 = widened(first >> RED_SHIFT, RED_BITS);
    int g0 = widened(first >> GREEN_SHIFT, GREEN_BITS);
    int b0 = widened(first, BLUE_BITS);
    int r1 = widened(second >> RED_SHIFT, RED_BITS);
    int g1 = widened(second >> GREEN_SHIFT, GREEN_BITS);
    int b1 = widened(second, BLUE_BITS);
    ramp[0] = packed(r0, g0, b0, alpha);
    ramp[1] = packed(r1, g1, b1, alpha);
    if (may_be_transparent && first <= second) {
        ramp[2] = packed((r0 + r1) / 2, (g0 + g1) / 2, (b0 + b1) / 2, alpha);
        ramp[3] = 0;
    } else {
        ramp[2] = packed((2 * r0 + r1) / 3, (2 * g0 + g1) / 3, (2 * b0 + b1) / 3, alpha);
        ramp[3] = packed((r0 + 2 * r1) / 3, (g0 + 2 * g1) / 3, (b0 + 2 * b1) / 3, alpha);
    }
}

static inline void alpha_ramp(const uint8_t *half, uint32_t ramp[8]) {
    int first = half[0];
    int second = half[1];
    ramp[0] = packed(0, 0, 0, first);
    ramp[1] = packed(0, 0, 0, second);
    if (first > second) {
        for (int k = 2; k < 8; k++) {
            ramp[k] = packed(0, 0, 0, ((8 - k) * first + (k - 1) * second) / 7);
        }
        return;
    }
    for (int k = 2; k < 6; k++) {
        ramp[k] = packed(0, 0, 0, ((6 - k) * first + (k - 1) * second) / 5);
    }
    ramp[6] = 0;
    ramp[7] = packed(0, 0, 0, UINT8_MAX);
}

void el_dxt1_decode(const uint8_t *block, ElPixel *texels, size_t stride) {
    uint32_t colours[4];
    colour_ramp(block, true, UINT8_MAX, colours);
    uint32_t picks = el_load_u32(block + 4);
    for (int y = 0; y < EL_BLOCK_SIDE; y++, texels += stride) {
        for (int x = 0; x < EL_BLOCK_SIDE; x++, picks >>= 2) {
            memcpy(texels + x, &colours[picks & 3], sizeof *texels);
        }
    }
}

void el_dxt5_decode(const uint8_t *block, ElPixel *texels, size_t stride) {
    uint32_t alphas[8];
    uint32_t colours[4];
    alpha_ramp(block, alphas);
    colour_ramp(block + EL_HALF_BLOCK, false, 0, colours);
    uint64_t alpha_picks = el_load_u16(block + 2) | (uint64_t)el_load_u32(block + 4) << 16;
    uint32_t picks = el_load_u32(block + EL_HALF_BLOCK + 4);
    for (int y = 0; y < EL_BLOCK_SIDE; y++, texels += stride) {
        for (int x = 0; x < EL_BLOCK_SIDE; x++, picks >>= 2, alpha_picks >>= 3) {
            uint32_t texel = colours[picks & 3] | alphas[alpha_picks & 7];
            memcpy(texels + x, &texel, sizeof texel);
        }
    }
}

/* For each level, the nearest of `steps` + 1 even steps from `low` to `high`. */
static inline void nearest_steps(const uint8_t *levels, int low, int high, int steps, int *nearest) {
    float per_level = high > low ? (float)steps / (float)(high - low) : 0;
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        int level = levels[i] < low ? low : levels[i];
        level = level > high ? high : level;
        nearest[i] = (int)((float)(level - low) * per_level + 0.5F);
    }
}

/* Both halves number a ramp alike: its start is 0, its end is 1, and the steps between follow from 2. */
static inline int pick_of_step(int step, int steps) {
    int inner = step == 0 ? 0 : step + 1;
    return step == steps ? 1 : inner;
}

typedef struct Range {
    uint8_t low, high;
} Range;

static inline Range range_of(const uint8_t *levels) {
    Range range = {UINT8_MAX, 0};
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        range.low = levels[i] < range.low ? levels[i] : range.low;
        range.high = levels[i] > range.high ? levels[i] : range.high;
    }
    return range;
}

/* The ramp of six, which has 0 and 255 besides. */
static void pick_beside_extremes(const uint8_t *levels, uint8_t *half, int *picks) {
    uint8_t low = UINT8_MAX;
    uint8_t high = 0;
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        uint8_t unless_zero = levels[i] == 0 ? UINT8_MAX : levels[i];
        uint8_t unless_full = levels[i] == UINT8_MAX ? 0 : levels[i];
        low = unless_zero < low ? unless_zero : low;
        high = unless_full > high ? unless_full : high;
    }
    half[0] = low;
    half[1] = high > low ? high : low;
    nearest_steps(levels, half[0], half[1], 5, picks);
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        int pick = levels[i] == 0 ? 6 : pick_of_step(picks[i], 5);
        picks[i] = levels[i] == UINT8_MAX ? 7 : pick;
    }
}

void el_dxt_encode_alpha(const ElPixel *texels, uint8_t *half) {
    uint8_t levels[EL_BLOCK_TEXELS];
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        levels[i] = texels[i].a;
    }
    Range range = range_of(levels);
    memset(half, 0, EL_HALF_BLOCK);
    half[0] = range.high;
    half[1] = range.low;
    if (range.low == range.high) {
        return;
    }
    int picks[EL_BLOCK_TEXELS];
    if (range.low == 0) {
        pick_beside_extremes(levels, half, picks);
    } else {
        nearest_steps(levels, range.low, range.high, 7, picks);
        for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
            picks[i] = pick_of_step(7 - picks[i], 7);
        }
    }
    uint64_t bits = 0;
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        bits |= (uint64_t)picks[i] << 3 * i;
    }
    el_store_u16(half + 2, (uint32_t)bits);
    el_store_u32(half + 4, (uint32_t)(bits >> 16));
}

void el_dxt_encode_colour(const ElPixel *texels, bool thorough, uint8_t *half) {
    uint32_t aligned[EL_BLOCK_TEXELS]; /* stb reads whole words */
    memcpy(aligned, texels, sizeof aligned);
    stb_compress_dxt_block(half, (const uint8_t *)aligned, 0, thorough ? STB_DXT_HIGHQUAL : STB_DXT_NORMAL);
}

static inline uint8_t clamped_level(float level) {
    level = level < 0 ? 0 : level;
    return (uint8_t)(level > UINT8_MAX ? UINT8_MAX : level + 0.5F);
}

/* The ends of the least-squares line through the levels at their steps, which run from 0 to 3. */
static inline Range fitted_ends(const uint8_t *levels, const int *steps, Range range) {
    int step_sum = 0;
    int level_sum = 0;
    int square_sum = 0;
    int product_sum = 0;
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        step_sum += steps[i];
        level_sum += levels[i];
        square_sum += (int16_t)steps[i] * (int16_t)steps[i];
        product_sum += (int16_t)steps[i] * (int16_t)levels[i];
    }
    int spread = EL_BLOCK_TEXELS * square_sum - step_sum * step_sum;
    if (spread == 0) {
        return range;
    }
    float slope = (float)(EL_BLOCK_TEXELS * product_sum - step_sum * level_sum) / (float)spread;
    float start = ((float)level_sum - slope * (float)step_sum) / EL_BLOCK_TEXELS;
    return (Range){clamped_level(start), clamped_level(start + 3 * slope)};
}

static inline void encode_channel(const uint8_t *levels, int bits, int shift, uint8_t *half) {
    Range range = range_of(levels);
    int top = (1 << bits) - 1;
    int steps[EL_BLOCK_TEXELS];
    nearest_steps(levels, range.low, range.high, 3, steps);
    Range ends = fitted_ends(levels, steps, range);
    int low = (ends.low * top + UINT8_MAX / 2) / UINT8_MAX;
    int high = (ends.high * top + UINT8_MAX / 2) / UINT8_MAX;
    if (low == high) { /* the steps between two neighbouring ends are finer than the ends are */
        low = range.low * top / UINT8_MAX;
        high = (range.high * top + UINT8_MAX - 1) / UINT8_MAX;
    }
    nearest_steps(levels, widened((uint32_t)low, bits), widened((uint32_t)high, bits), 3, steps);
    uint32_t picks = 0;
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        picks |= (uint32_t)pick_of_step(3 - steps[i], 3) << 2 * i;
    }
    el_store_u16(half, (uint32_t)high << shift);
    el_store_u16(half + 2, (uint32_t)low << shift);
    el_store_u32(half + 4, picks);
}

void el_dxt_encode_red(const ElPixel *texels, uint8_t *half) {
    uint8_t levels[EL_BLOCK_TEXELS];
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        levels[i] = texels[i].r;
    }
    encode_channel(levels, RED_BITS, RED_SHIFT, half);
}

void el_dxt_encode_green(const ElPixel *texels, uint8_t *half) {
    uint8_t levels[EL_BLOCK_TEXELS];
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        levels[i] = texels[i].g;
    }
    encode_channel(levels, GREEN_BITS, GREEN_SHIFT, half);
}

void el_dxt_encode_mask(const ElPixel *texels, uint8_t *half) {
    uint32_t picks = UINT32_MAX; /* from black to white, pick 3 is transparent and pick 1 is white */
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        picks ^= (uint32_t)(texels[i].r >> 7) << (2 * i + 1);
    }
    el_store_u16(half, 0);
    el_store_u16(half + 2, UINT16_MAX);
    el_store_u32(half + 4, picks);
}

void el_dxt5_bleed(const uint8_t *source, int dx, int dy, uint8_t *block) {
    uint32_t picks = el_load_u32(source + EL_HALF_BLOCK + 4); /* a byte a row, two bits a column */
    if (dx != 0) {
        picks = (picks >> (dx > 0 ? 6 : 0) & 0x03030303U) * 0x55U;
    }
    if (dy != 0) {
        picks = (picks >> (dy > 0 ? 24 : 0) & 0xFFU) * 0x01010101U;
    }
    memset(block, 0, EL_HALF_BLOCK);
    memcpy(block + EL_HALF_BLOCK, source + EL_HALF_BLOCK, 4);
    el_store_u32(block + EL_HALF_BLOCK + 4, picks);
}
