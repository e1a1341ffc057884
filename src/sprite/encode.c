/* A picture's layers to blocks, each layer as the game stores it. */
#include "sprite/texels.h"

#include <string.h>

/* What stock files hold around a unit. */
static const ElPixel BACKGROUNDS[EL_LAYER_COUNT] = {
    [EL_NORMAL] = {54, 0, 0, 54},
    [EL_AO_DEPTH] = {0, 51, 0, 51},
};

/* A texel this many times fainter than its block's strongest gets no say in the block's colours. */
enum {
    FAINT_RATIO = 12
};

typedef struct Block {
    ElPixel texels[EL_BLOCK_TEXELS];
} Block;

typedef struct Coverage {
    uint8_t alphas[EL_BLOCK_TEXELS];
    uint8_t least, most;
} Coverage;

ElEncoding el_stock_encoding(ElLayer layer) {
    return layer == EL_TEAMCOLOR || layer == EL_EMISSIVE || layer == EL_SPECULAR ? EL_DXT1 : EL_DXT5;
}

static Block gather(const ElPicture *picture, ElLayer layer, int left, int top) {
    Block block = {0};
    const ElPixel *pixels = picture->layers[layer];
    bool whole_rows = left >= 0 && left + EL_BLOCK_SIDE <= picture->width;
    for (int y = top < 0 ? -top : 0; pixels && y < EL_BLOCK_SIDE && top + y < picture->height; y++) {
        const ElPixel *row = pixels + (ptrdiff_t)(top + y) * picture->width;
        ElPixel *into = block.texels + (ptrdiff_t)y * EL_BLOCK_SIDE;
        if (whole_rows) {
            memcpy(into, row + left, EL_BLOCK_SIDE * sizeof *row);
            continue;
        }
        for (int x = left < 0 ? -left : 0; x < EL_BLOCK_SIDE && left + x < picture->width; x++) {
            into[x] = row[left + x];
        }
    }
    return block;
}

static Coverage coverage_of(const Block *diffuse) {
    Coverage coverage = {.least = UINT8_MAX};
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        uint8_t alpha = diffuse->texels[i].a;
        coverage.alphas[i] = alpha;
        coverage.least = alpha < coverage.least ? alpha : coverage.least;
        coverage.most = alpha > coverage.most ? alpha : coverage.most;
    }
    return coverage;
}

static ElPixel mean_colour(const Block *block, const Coverage *coverage) {
    int red = 0;
    int green = 0;
    int blue = 0;
    int total = 0;
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        red += block->texels[i].r * coverage->alphas[i];
        green += block->texels[i].g * coverage->alphas[i];
        blue += block->texels[i].b * coverage->alphas[i];
        total += coverage->alphas[i];
    }
    float share = 1.0F / (float)total;
    return (ElPixel){(uint8_t)((float)red * share + 0.5F), (uint8_t)((float)green * share + 0.5F),
                     (uint8_t)((float)blue * share + 0.5F), 0};
}

/* Gives the texels with less alpha than `least` the value `filler`. */
static void fill_below(Block *block, const Coverage *coverage, int least, ElPixel filler) {
    uint32_t words[EL_BLOCK_TEXELS];
    uint32_t word = 0;
    memcpy(words, block->texels, sizeof words);
    memcpy(&word, &filler, sizeof word);
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        words[i] = coverage->alphas[i] < least ? word : words[i];
    }
    memcpy(block->texels, words, sizeof words);
}

/* Hidden texels take the mean of the visible ones, which costs the fit least. */
static void encode_colour(Block *block, const Coverage *coverage, bool thorough, uint8_t *half) {
    int least = coverage->most / FAINT_RATIO + 1;
    if (coverage->least < least) {
        fill_below(block, coverage, least, mean_colour(block, coverage));
    }
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        block->texels[i].a = 0;
    }
    el_dxt_encode_colour(block->texels, thorough, half);
}

/* Hidden texels repeat the most visible one, so that they widen no channel's range. */
static void encode_measures(ElLayer layer, Block *block, const Coverage *coverage, uint8_t *bytes) {
    if (coverage->least == 0) {
        const uint8_t *strongest = memchr(coverage->alphas, coverage->most, EL_BLOCK_TEXELS);
        fill_below(block, coverage, 1, block->texels[strongest - coverage->alphas]);
    }
    el_dxt_encode_alpha(block->texels, bytes);
    (layer == EL_NORMAL ? el_dxt_encode_red : el_dxt_encode_green)(block->texels, bytes + EL_HALF_BLOCK);
}

static void encode_block(ElLayer layer, Block *block, const Coverage *coverage, uint8_t *bytes) {
    if (layer == EL_NORMAL || layer == EL_AO_DEPTH) {
        encode_measures(layer, block, coverage, bytes);
        return;
    }
    if (coverage->least == 0) {
        fill_below(block, coverage, 1, (ElPixel){0});
    }
    if (layer == EL_TEAMCOLOR) {
        el_dxt_encode_mask(block->texels, bytes);
    } else if (el_has_coverage(layer)) {
        el_dxt_encode_alpha(block->texels, bytes);
        encode_colour(block, coverage, layer == EL_DIFFUSE, bytes + EL_HALF_BLOCK);
    } else {
        encode_colour(block, coverage, false, bytes);
    }
}

static void encode_background(ElLayer layer, uint8_t *block) {
    Block flat;
    Coverage coverage = {.least = UINT8_MAX, .most = UINT8_MAX};
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        flat.texels[i] = BACKGROUNDS[layer];
        coverage.alphas[i] = UINT8_MAX;
    }
    encode_block(layer, &flat, &coverage, block);
}

static bool is_transparent(const uint8_t *block) {
    return block[0] == 0 && block[1] == 0;
}

/* Gives each transparent block the colours of a visible neighbour: one at its side, if there is one. */
static void bleed(ElTexels texels, int columns, int rows) {
    static const int STEPS[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            uint8_t *block = el_cell(texels, column, row);
            for (int i = 0; i < 8 && is_transparent(block); i++) {
                int x = column - STEPS[i][0];
                int y = row - STEPS[i][1];
                if (x >= 0 && x < columns && y >= 0 && y < rows && !is_transparent(el_cell(texels, x, y))) {
                    el_dxt5_bleed(el_cell(texels, x, y), STEPS[i][0], STEPS[i][1], block);
                    break;
                }
            }
        }
    }
}

void el_texels_clear(ElLayer layer, ElTexels texels, int columns, int rows) {
    size_t size = el_cell_size(texels.encoding);
    encode_background(layer, texels.cells);
    for (int column = 1; column < columns; column++) {
        memcpy(el_cell(texels, column, 0), texels.cells, size);
    }
    for (int row = 1; row < rows; row++) {
        memcpy(el_cell(texels, 0, row), texels.cells, (size_t)columns * size);
    }
}

void el_texels_encode(const ElPicture *picture, ElRectangle area, const ElTexels layers[EL_LAYER_COUNT]) {
    int columns = (int)el_cells_across(EL_DXT5, area.width);
    int rows = (int)el_cells_across(EL_DXT5, area.height);
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (layers[layer].cells) {
            el_texels_clear(layer, layers[layer], columns, rows);
        }
    }
    for (int i = 0; i < columns * rows; i++) {
        int left = area.x + i % columns * EL_BLOCK_SIDE;
        int top = area.y + i / columns * EL_BLOCK_SIDE;
        Block block = gather(picture, EL_DIFFUSE, left, top);
        Coverage coverage = coverage_of(&block);
        for (ElLayer layer = 0; coverage.most > 0 && layer < EL_LAYER_COUNT; layer++) {
            if (layers[layer].cells) {
                block = gather(picture, layer, left, top);
                encode_block(layer, &block, &coverage, el_cell(layers[layer], i % columns, i / columns));
            }
        }
    }
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (layers[layer].cells && el_has_coverage(layer)) {
            bleed(layers[layer], columns, rows);
        }
    }
}
