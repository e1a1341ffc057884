#include "formats/models/voxel_png.h"

#include "formats/png.h"

#include <stdio.h>

enum {
    SIDE = 32,
    BLOCK_ROWS = SIDE + 1, /* the last holds the tiles' colours */
    MOST_BLOCKS = EL_MAX_VOXELS / (SIDE * SIDE * SIDE),
};

static const char BLOCKS_KEY[] = "voxel-blocks";
static const ElCell TILE = {{SIDE, 1, SIDE}}; /* the cells of a block at which its pixels start */

static uint32_t bit_of(int y) {
    return UINT32_C(1) << (SIDE - 1 - y);
}

static uint32_t bits_of(ElPixel pixel) {
    return (uint32_t)pixel.r << 24 | (uint32_t)pixel.g << 16 | (uint32_t)pixel.b << 8 | pixel.a;
}

static ElPixel pixel_of(uint32_t bits) {
    return (ElPixel){(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits};
}

/* The pixel of tile 0 that holds a cell of a block. Each further tile's is SIDE on. */
static ElPixel *pixel_for(const ElImage *image, size_t block, ElCell cell) {
    return &image->pixels[(block * BLOCK_ROWS + (size_t)(SIDE - 1 - cell.at[2])) * (size_t)image->width +
                          (size_t)cell.at[0]];
}

static ElPixel *colour_row(const ElImage *image, size_t block) {
    return &image->pixels[(block * BLOCK_ROWS + SIDE) * (size_t)image->width];
}

static void encode_empty_block(const ElVoxelList *voxels, size_t block, const ElImage *image) {
    ElCell place = {{0}};
    do {
        *pixel_for(image, block, place) = pixel_of(UINT32_MAX);
    } while (el_cell_next(&place, TILE));
    for (int tile = 1; tile <= voxels->colour_count; tile++) {
        colour_row(image, block)[tile] = voxels->colours[tile];
    }
}

/* Moves each voxel's bit from the empty space to its colour's tile. */
static void encode_run(const ElVoxelRun *run, ElCell blocks, const ElImage *image) {
    for (int i = 0; i < run->length; i++) {
        ElCell cell = el_cell_step(run->top, 2, -i);
        ElCell block = {{cell.at[0] / SIDE, cell.at[1] / SIDE, cell.at[2] / SIDE}};
        ElCell place = el_cell_add(cell, block, -SIDE);
        ElPixel *pixels = pixel_for(image, el_cell_index(block, blocks), place);
        pixels[0] = pixel_of(bits_of(pixels[0]) & ~bit_of(place.at[1]));
        pixels[run->number * SIDE] = pixel_of(bits_of(pixels[run->number * SIDE]) | bit_of(place.at[1]));
    }
}

bool el_voxel_png_encode(const ElVoxelList *voxels, ElBuffer *file, ElError *error) {
    ElCell blocks = el_cell_blocks(voxels->size, SIDE);
    int width = (voxels->colour_count + 1) * SIDE;
    size_t height = el_cell_total(blocks) * BLOCK_ROWS;
    if (el_cell_total(blocks) > MOST_BLOCKS || height * (size_t)width > EL_MAX_IMAGE_PIXELS) {
        return EL_FAIL(error, EL_ERROR_INPUT, "the model is too large for a voxel PNG; .vox can hold it");
    }
    ElImage image;
    if (!el_image_create(&image, width, (int)height, error)) {
        return false;
    }
    for (size_t block = 0; block < el_cell_total(blocks); block++) {
        encode_empty_block(voxels, block, &image);
    }
    for (size_t i = 0; i < voxels->run_count; i++) {
        encode_run(&voxels->runs[i], blocks, &image);
    }
    ElPngExtras extras = {.text_key = BLOCKS_KEY};
    snprintf(extras.text, sizeof extras.text, "%d %d %d", blocks.at[0], blocks.at[1], blocks.at[2]);
    bool ok = el_png_encode(&image, &extras, file, error);
    el_image_free(&image);
    return ok;
}

static bool has_tiles(const ElImage *image) {
    return image->width % SIDE == 0 && image->width / SIDE >= 2 &&
           image->width / SIDE <= EL_VOXEL_PNG_COLOURS + 1 && image->height % BLOCK_ROWS == 0;
}

/* How many colours a block's last row lists. */
static int count_colours(const ElImage *image, size_t block) {
    int count = 0;
    for (int x = 1; x < image->width; x++) {
        count = colour_row(image, block)[x].a ? x : count;
    }
    return count;
}

bool el_voxel_png_recognise(const uint8_t *data, size_t size) {
    ElError ignored = {0};
    ElImage image;
    ElPngExtras extras = {.text_key = BLOCKS_KEY};
    if (!el_png_decode(data, size, &image, &extras, &ignored)) {
        return false;
    }
    /* An editor may have dropped the text. Then it is the colour row, which starts at pixel 1, that tells. */
    bool recognised =
        extras.text[0] || (has_tiles(&image) && colour_row(&image, 0)[0].a == 0 &&
                           colour_row(&image, 0)[1].a == UINT8_MAX && count_colours(&image, 0) < SIDE);
    el_image_free(&image);
    return recognised;
}

static bool parse_blocks(const char *text, ElCell *blocks, ElError *error) {
    const char *at = text[0] ? text : "1 1 1";
    bool ok = true;
    for (int axis = 0; axis < 3; axis++) {
        char *end = NULL;
        long count = strtol(at, &end, 10);
        ok = ok && count >= 1 && count <= MOST_BLOCKS;
        blocks->at[axis] = (int)count;
        at = end;
    }
    return (ok && *at == 0) ||
           EL_FAIL(error, EL_ERROR_INPUT, "its \"%s\" text is not three block counts", BLOCKS_KEY);
}

static bool check_layout(const ElImage *image, const char *text, ElCell *blocks, ElError *error) {
    if (!has_tiles(image)) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "%d x %d pixels is not 2 to %d tiles of %d across, in blocks of %d rows", image->width,
                       image->height, EL_VOXEL_PNG_COLOURS + 1, SIDE, BLOCK_ROWS);
    }
    if (!parse_blocks(text, blocks, error)) {
        return false;
    }
    if (el_cell_total(*blocks) != (size_t)image->height / BLOCK_ROWS) {
        return EL_FAIL(error, EL_ERROR_INPUT, "its blocks miscount: it holds %d, but its \"%s\" text %s%s",
                       image->height / BLOCK_ROWS, BLOCKS_KEY, text[0] ? "says " : "is missing", text);
    }
    return true;
}

/* Reads the 32 cells from `first` along y, whose bits the tiles must share out exactly. */
static bool decode_line(const ElImage *image, size_t block, ElCell place, ElCell first, ElVoxels *voxels,
                        ElError *error) {
    const ElPixel *pixels = pixel_for(image, block, place);
    int row = (int)((pixels - image->pixels) / image->width);
    uint32_t taken = 0;
    for (int tile = 0; tile < image->width / SIDE; tile++) {
        uint32_t bits = bits_of(pixels[tile * SIDE]);
        if (bits & taken) {
            return EL_FAIL(error, EL_ERROR_INPUT, "tile %d overlaps %s at its column %d, row %d", tile,
                           bits & bits_of(pixels[0]) ? "the empty space" : "another colour's", place.at[0],
                           row);
        }
        taken |= bits;
        ElPixel colour = colour_row(image, block)[tile];
        for (int y = 0; tile > 0 && bits && y < SIDE; y++) {
            if (bits & bit_of(y)) {
                *el_voxel(voxels, el_cell_step(first, 1, y)) =
                    (ElPixel){colour.r, colour.g, colour.b, UINT8_MAX};
            }
        }
    }
    return taken == UINT32_MAX ||
           EL_FAIL(error, EL_ERROR_INPUT,
                   "its tiles miscount at column %d, row %d: a voxel is in none of them", place.at[0], row);
}

static bool decode_block(const ElImage *image, ElCell block, size_t index, ElVoxels *voxels, ElError *error) {
    int colours = count_colours(image, index);
    if (colours != image->width / SIDE - 1) {
        return EL_FAIL(error, EL_ERROR_INPUT, "its tiles miscount: %d are for colours, but row %d lists %d",
                       image->width / SIDE - 1, (int)index * BLOCK_ROWS + SIDE, colours);
    }
    ElCell place = {{0}};
    bool ok = true;
    do {
        ok = decode_line(image, index, place, el_cell_add(place, block, SIDE), voxels, error);
    } while (ok && el_cell_next(&place, TILE));
    return ok;
}

ElVoxels *el_voxel_png_decode(const uint8_t *data, size_t size, ElError *error) {
    ElImage image;
    ElPngExtras extras = {.text_key = BLOCKS_KEY};
    if (!el_png_decode(data, size, &image, &extras, error)) {
        return NULL;
    }
    ElCell blocks = {{0}};
    ElCell block = {{0}};
    ElVoxels *voxels = check_layout(&image, extras.text, &blocks, error)
                           ? el_voxels_create(el_cell_add(block, blocks, SIDE), error)
                           : NULL;
    for (bool more = voxels != NULL; more; more = voxels && el_cell_next(&block, blocks)) {
        if (!decode_block(&image, block, el_cell_index(block, blocks), voxels, error)) {
            el_voxels_free(voxels);
            voxels = NULL;
        }
    }
    el_image_free(&image);
    return voxels;
}
