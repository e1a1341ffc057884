/* A picture's layers to DXT, a block in each lane. */
#include "sprite/texels.h"

#include "core/bytes.h"
#include "sprite/dxt_colour.h"

enum {
    ALPHA = 3,        /* the byte of a texel */
    ALPHA_STEPS = 7,  /* from end to end of a ramp of eight */
    BESIDE_STEPS = 5, /* and of a ramp of six, which has 0 and 255 besides */
};

typedef struct Blocks {
    int count;
    Ints columns, rows;
    Ints texels[EL_BLOCK_TEXELS];   /* their places in the picture */
    Floats alphas[EL_BLOCK_TEXELS]; /* 0 past its edges */
} Blocks;

/* Keeps 0 exact, and turns nothing else into 0. */
static inline Halves encode_alphas(const Floats *levels) {
    Ints any_zero = {0};
    Floats low = v_all(255);
    Floats high = v_all(0);
    Floats high_inside = v_all(0);
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        any_zero |= levels[i] == 0;
        low = v_min(low, v_select(levels[i] == 0, v_all(255), levels[i]));
        high = v_max(high, levels[i]);
        high_inside = v_max(high_inside, v_select(levels[i] == 255, v_all(0), levels[i]));
    }
    Floats first = v_select(any_zero, low, high);
    Floats second = v_select(any_zero, v_max(high_inside, low), low);
    Floats per_level =
        v_select(first == second, v_all(0),
                 v_select(any_zero, v_all(BESIDE_STEPS), v_all(ALPHA_STEPS)) / (second - first));
    Words picks[2] = {0};
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        Ints step = v_round((levels[i] - first) * per_level);
        Ints extreme = any_zero & ((levels[i] == 0) | (levels[i] == 255));
        Ints pick = (extreme & (6 | (1 & (levels[i] == 255)))) |
                    (any_zero & ~extreme & pick_of_step(step, BESIDE_STEPS)) |
                    (~any_zero & pick_of_step(step, ALPHA_STEPS));
        picks[i / 8] |= (Words)pick << 3 * (i % 8);
    }
    return (Halves){{v_truncate(first) | v_truncate(second) << 8 | (Ints)(picks[0] << 16),
                     (Ints)(picks[0] >> 16 | picks[1] << 8)}};
}

/* Hidden texels repeat a visible one, so that they widen no range. */
static inline Halves encode_measures(const Blocks *blocks, const Ints *texels) {
    Floats levels[EL_BLOCK_TEXELS];
    Floats visible = v_all(0);
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        visible = v_max(visible, v_select(blocks->alphas[i] > 0, v_byte(texels[i], ALPHA), v_all(0)));
    }
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        levels[i] = v_select(blocks->alphas[i] > 0, v_byte(texels[i], ALPHA), visible);
    }
    return encode_alphas(levels);
}

static inline Halves encode_coverage(const Blocks *blocks, const Ints *texels) {
    Floats levels[EL_BLOCK_TEXELS];
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        levels[i] = v_select(blocks->alphas[i] > 0, v_byte(texels[i], ALPHA), v_all(0));
    }
    return encode_alphas(levels);
}

/* DXT1: opaque white where red is at least half, else transparent black. */
static inline Halves encode_mask(const Blocks *blocks, const Ints *texels) {
    Words picks = ~(Words){0}; /* from black to white, pick 3 is transparent and pick 1 is white */
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        picks ^= (Words)(texels[i] >> 7 & 1 & (blocks->alphas[i] > 0)) << (2 * i + 1);
    }
    return (Halves){{(Ints){0} - (1 << 16), (Ints)picks}};
}

static inline void store_halves(const Blocks *blocks, Halves halves, ElTexels into, int offset) {
    for (int lane = 0; lane < blocks->count; lane++) {
        uint8_t *half = el_cell(into, blocks->columns[lane], blocks->rows[lane]) + offset;
        el_store_u32(half, (uint32_t)halves.words[0][lane]);
        el_store_u32(half + 4, (uint32_t)halves.words[1][lane]);
    }
}

static inline void encode_layer(const Blocks *blocks, const Floats *weights, const ElPicture *picture,
                                ElLayer layer, ElTexels into) {
    /* Normals and depth keep one channel of the colour half. */
    int32_t channels = layer == EL_NORMAL ? ~0xFFFF00 : layer == EL_AO_DEPTH ? ~0xFF00FF : ~0;
    Ints texels[EL_BLOCK_TEXELS];
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        texels[i] = picture->layers[layer]
                        ? v_gather_words(picture->layers[layer], blocks->texels[i]) & channels
                        : (Ints){0};
    }
    if (into.encoding == EL_DXT5) {
        store_halves(blocks, (el_has_coverage(layer) ? encode_coverage : encode_measures)(blocks, texels),
                     into, 0);
    }
    store_halves(blocks,
                 layer == EL_TEAMCOLOR ? encode_mask(blocks, texels)
                                       : encode_colours(texels, weights, layer == EL_DIFFUSE),
                 into, into.encoding == EL_DXT5 ? EL_HALF_BLOCK : 0);
}

/* Returns the sum of each block's alphas. */
static inline Floats find_texels(Blocks *blocks, const ElPicture *picture, ElRectangle area,
                                 const int32_t *numbers, int count) {
    int columns = (int)el_cells_across(EL_DXT5, area.width);
    blocks->count = el_min(count, EL_LANES);
    Ints chosen = v_gather_words(numbers, v_up_to(count));
    blocks->rows = v_truncate((v_float(chosen) + 0.5F) / (float)columns);
    blocks->columns = chosen - blocks->rows * columns;
    Floats total = v_all(0);
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        Ints x = blocks->columns * EL_BLOCK_SIDE + (area.x + i % EL_BLOCK_SIDE);
        Ints y = blocks->rows * EL_BLOCK_SIDE + (area.y + i / EL_BLOCK_SIDE);
        Ints inside = (x >= 0) & (x < picture->width) & (y >= 0) & (y < picture->height);
        blocks->texels[i] = (y * picture->width + x) & inside;
        blocks->alphas[i] =
            v_byte(v_gather_words(picture->layers[EL_DIFFUSE], blocks->texels[i]) & inside, ALPHA);
        total += blocks->alphas[i];
    }
    return total;
}

static void encode_blocks(const ElPicture *picture, ElRectangle area, const int32_t *numbers, int count,
                          const ElTexels layers[EL_LAYER_COUNT]) {
    Blocks blocks;
    Floats share = 1 / find_texels(&blocks, picture, area, numbers, count);
    Floats weights[EL_BLOCK_TEXELS];
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        weights[i] = blocks.alphas[i] * share;
    }
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (layers[layer].cells) {
            encode_layer(&blocks, weights, picture, layer, layers[layer]);
        }
    }
}

void EL_KERNEL(el_encode_covered)(const ElPicture *picture, ElRectangle area,
                                  const ElTexels layers[EL_LAYER_COUNT]) {
    int total = (int)(el_cells_across(EL_DXT5, area.width) * el_cells_across(EL_DXT5, area.height));
    int32_t covered[2 * EL_LANES];
    int count = 0;
    for (int first = 0; first < total && picture->width * picture->height > 0; first += EL_LANES) {
        Ints numbers = v_truncate(LANE_NUMBERS) + first;
        Blocks blocks;
        Floats alphas = find_texels(&blocks, picture, area, (const int32_t *)&numbers, total - first);
        for (unsigned lanes = v_lane_bits(v_first(total - first) & (alphas > 0)); lanes; lanes &= lanes - 1) {
            covered[count++] = first + __builtin_ctz(lanes);
        }
        if (count >= EL_LANES) {
            count -= EL_LANES;
            encode_blocks(picture, area, covered + count, EL_LANES, layers);
        }
    }
    if (count > 0) {
        encode_blocks(picture, area, covered, count, layers);
    }
}
