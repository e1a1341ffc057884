/* A rectangle of one layer in any encoding, and the stock encoding of each layer. */
#ifndef EL_SPRITE_TEXELS_H
#define EL_SPRITE_TEXELS_H

#include "core/dispatch.h"
#include "sprite/dxt.h"
#include "sprite/picture.h"

typedef enum ElEncoding {
    EL_RGBA,
    EL_MASK, /* a byte a texel */
    EL_DXT1,
    EL_DXT5,
} ElEncoding;

/* A view. A cell is a block of DXT, and otherwise a texel. */
typedef struct ElTexels {
    ElEncoding encoding;
    uint8_t *cells;
    size_t stride; /* bytes from a row of cells to the next */
    int x, y;      /* texels from the first cell's corner to the rectangle's */
} ElTexels;

ElEncoding el_stock_encoding(ElLayer layer);

/* Bytes. */
static inline size_t el_cell_size(ElEncoding encoding) {
    static const uint8_t SIZES[] = {[EL_RGBA] = 4, [EL_MASK] = 1, [EL_DXT1] = 8, [EL_DXT5] = 16};
    return SIZES[encoding];
}

size_t el_cells_across(ElEncoding encoding, int texels);

/* A view of a texture whose rows of `width` texels follow one another, and the bytes that it takes. */
ElTexels el_texture(ElEncoding encoding, uint8_t *cells, int width);
size_t el_texture_size(ElEncoding encoding, int width, int height);

/* The view that starts (x, y) texels further on. */
ElTexels el_texels_at(ElTexels texels, int x, int y);

static inline uint8_t *el_cell(ElTexels texels, ptrdiff_t column, ptrdiff_t row) {
    return texels.cells + row * (ptrdiff_t)texels.stride + column * (ptrdiff_t)el_cell_size(texels.encoding);
}

/* Copies the cells under a rectangle to a view of the same encoding. */
void el_texels_copy(ElTexels from, int width, int height, ElTexels to);

void el_texels_decode(ElTexels texels, int width, int height, ElPixel *pixels);

/* Encodes an area of the picture, which may pass its edges, into each view of `layers` that has cells.
 * The views are in the stock encodings, and start on a block's corner. */
void el_texels_encode(const ElPicture *picture, ElRectangle area, const ElTexels layers[EL_LAYER_COUNT]);

/* The part of that which writes the blocks that have any coverage. */
EL_DECLARE_KERNEL(void, el_encode_covered,
                  (const ElPicture *picture, ElRectangle area, const ElTexels layers[EL_LAYER_COUNT]));

/* Fills blocks with what the layer holds where no frame is. */
void el_texels_clear(ElLayer layer, ElTexels texels, int columns, int rows);

static inline bool el_has_coverage(ElLayer layer) {
    return layer == EL_DIFFUSE || layer == EL_BRIGHT;
}

#endif
