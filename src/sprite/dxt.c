#include "sprite/dxt.h"

#include "core/bytes.h"

#include <string.h>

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
    int r0 = widened(first >> EL_RED_SHIFT, EL_RED_BITS);
    int g0 = widened(first >> EL_GREEN_SHIFT, EL_GREEN_BITS);
    int b0 = widened(first, EL_BLUE_BITS);
    int r1 = widened(second >> EL_RED_SHIFT, EL_RED_BITS);
    int g1 = widened(second >> EL_GREEN_SHIFT, EL_GREEN_BITS);
    int b1 = widened(second, EL_BLUE_BITS);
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
