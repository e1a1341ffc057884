#include "sprite/texels.h"

#include <string.h>

static int cell_side(ElEncoding encoding) {
    return encoding == EL_DXT1 || encoding == EL_DXT5 ? EL_BLOCK_SIDE : 1;
}

size_t el_cells_across(ElEncoding encoding, int texels) {
    return (size_t)((texels + cell_side(encoding) - 1) / cell_side(encoding));
}

ElTexels el_texture(ElEncoding encoding, uint8_t *cells, int width) {
    return (ElTexels){encoding, cells, el_texture_size(encoding, width, 1), 0, 0};
}

size_t el_texture_size(ElEncoding encoding, int width, int height) {
    return el_cells_across(encoding, width) * el_cells_across(encoding, height) * el_cell_size(encoding);
}

ElTexels el_texels_at(ElTexels texels, int x, int y) {
    int side = cell_side(texels.encoding);
    x += texels.x;
    y += texels.y;
    return (ElTexels){texels.encoding, el_cell(texels, x / side, y / side), texels.stride, x % side,
                      y % side};
}

void el_texels_copy(ElTexels from, int width, int height, ElTexels to) {
    size_t row_size = el_texture_size(from.encoding, from.x + width, 1);
    size_t rows = el_cells_across(from.encoding, from.y + height);
    for (size_t row = 0; row < rows; row++) {
        memcpy(to.cells + row * to.stride, from.cells + row * from.stride, row_size);
    }
}

static void decode_block(ElEncoding encoding, const uint8_t *block, ElPixel *texels, size_t stride) {
    (encoding == EL_DXT5 ? el_dxt5_decode : el_dxt1_decode)(block, texels, stride);
}

/* Decodes the block whose corner is at (left, top) of `into`, as far as it lies inside. */
static void decode_clipped(ElEncoding encoding, const uint8_t *block, int left, int top, ElImage into) {
    ElPixel texels[EL_BLOCK_TEXELS];
    decode_block(encoding, block, texels, EL_BLOCK_SIDE);
    for (int y = top < 0 ? -top : 0; y < EL_BLOCK_SIDE && top + y < into.height; y++) {
        for (int x = left < 0 ? -left : 0; x < EL_BLOCK_SIDE && left + x < into.width; x++) {
            into.pixels[(ptrdiff_t)(top + y) * into.width + left + x] = texels[y * EL_BLOCK_SIDE + x];
        }
    }
}

static void repeat_block(ElPixel *texels, size_t stride) {
    for (int y = 0; y < EL_BLOCK_SIDE; y++, texels += stride) {
        memcpy(texels, texels - EL_BLOCK_SIDE, EL_BLOCK_SIDE * sizeof *texels);
    }
}

static void decode_block_row(ElEncoding encoding, const uint8_t *block, int left, int top, ElImage into) {
    size_t size = el_cell_size(encoding);
    size_t stride = (size_t)into.width;
    bool whole_rows = top >= 0 && top + EL_BLOCK_SIDE <= into.height;
    for (; left < into.width; left += EL_BLOCK_SIDE, block += size) {
        if (whole_rows && left >= 0 && left + EL_BLOCK_SIDE <= into.width) {
            ElPixel *texels = into.pixels + (size_t)top * stride + left;
            bool repeats = left >= EL_BLOCK_SIDE && memcmp(block, block - size, EL_HALF_BLOCK) == 0 &&
                           memcmp(block + size - EL_HALF_BLOCK, block - EL_HALF_BLOCK, EL_HALF_BLOCK) == 0;
            if (repeats) { /* as most of a frame's background does */
                repeat_block(texels, stride);
            } else {
                decode_block(encoding, block, texels, stride);
            }
        } else {
            decode_clipped(encoding, block, left, top, into);
        }
    }
}

void el_texels_decode(ElTexels texels, int width, int height, ElPixel *pixels) {
    const uint8_t *row = texels.cells;
    for (int top = -texels.y; top < height; top += cell_side(texels.encoding), row += texels.stride) {
        if (texels.encoding == EL_RGBA) {
            memcpy(pixels + (ptrdiff_t)top * width, row, (size_t)width * sizeof *pixels);
        } else if (texels.encoding == EL_MASK) {
            for (int x = 0; x < width; x++) {
                pixels[(ptrdiff_t)top * width + x] = (ElPixel){row[x], row[x], row[x], row[x]};
            }
        } else {
            decode_block_row(texels.encoding, row, -texels.x, top, (ElImage){width, height, pixels});
        }
    }
}
