/* A picture's layers to blocks, each layer as the game stores it. */
#include "sprite/texels.h"

#include <string.h>

/* What stock files hold around a unit, as near as a block can: (54, 0, 0, 54) of normals, (0, 51, 0, 51) of
 * depth, and transparent black of team colour. */
static const uint8_t BACKGROUNDS[EL_LAYER_COUNT][2 * EL_HALF_BLOCK] = {
    [EL_TEAMCOLOR] = {0, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
    [EL_NORMAL] = {54, 54, 0, 0, 0, 0, 0, 0, 0, 7 << 3, 0, 6 << 3, 0xAA, 0xAA, 0xAA, 0xAA},
    [EL_AO_DEPTH] = {51, 51, 0, 0, 0, 0, 0, 0, 0xA0, 1, 0x80, 1, 0xAA, 0xAA, 0xAA, 0xAA},
};

ElEncoding el_stock_encoding(ElLayer layer) {
    return layer == EL_TEAMCOLOR || layer == EL_EMISSIVE || layer == EL_SPECULAR ? EL_DXT1 : EL_DXT5;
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
    memcpy(texels.cells, BACKGROUNDS[layer], size);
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
    EL_DISPATCH(el_encode_covered)(picture, area, layers);
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (layers[layer].cells && el_has_coverage(layer)) {
            bleed(layers[layer], columns, rows);
        }
    }
}
