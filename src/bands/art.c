#include "bands/art.h"

#include "bands/sketch.h"
#include "core/memory.h"
#include "core/vector.h"
#include "sprite/flood.h"
#include "sprite/palette.h"
#include "sprite/picture.h"

enum {
    LIGHT = 130,       /* luminance above which a backdrop's flood passes; dark grey must stop it */
    TELLING_EDGES = 8, /* so many edges on one lattice are no accident, wherever the picture is cropped */
};

/* Where an enlarged picture's blocks lie along one axis. */
typedef struct Lattice {
    int first_edge; /* 0 if the colour never changes along this axis */
    int spacing;    /* the greatest that all edges share; 0 with fewer than two */
    int edges;
} Lattice;

/* The blocks of an enlarged picture. Those at its borders may be cut. */
typedef struct Blocks {
    int side;
    int left, top; /* where block (0, 0) starts: 0 or less */
    int width, height;
} Blocks;

static int common_divisor(int a, int b) {
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Opaque, or all zero. */
static ElPixel hardened(ElPixel pixel) {
    return pixel.a >= EL_HALF_COVERED ? (ElPixel){pixel.r, pixel.g, pixel.b, UINT8_MAX} : (ElPixel){0};
}

/* Whether line `line` differs from the one before. The strides say which way the lines run. */
static bool is_edge(const ElImage *picture, int line, int line_stride, int length, int stride) {
    for (int i = 0; i < length; i++) {
        ElPixel here = hardened(picture->pixels[line * line_stride + i * stride]);
        ElPixel before = hardened(picture->pixels[(line - 1) * line_stride + i * stride]);
        if (!el_same_pixel(here, before)) {
            return true;
        }
    }
    return false;
}

static Lattice find_lattice(const ElImage *picture, int lines, int line_stride, int length, int stride) {
    Lattice lattice = {0};
    for (int line = 1; line < lines; line++) {
        if (is_edge(picture, line, line_stride, length, stride)) {
            lattice.first_edge = lattice.edges++ ? lattice.first_edge : line;
            lattice.spacing = common_divisor(lattice.spacing, line - lattice.first_edge);
        }
    }
    return lattice;
}

static Blocks find_blocks(const ElImage *picture) {
    Lattice across = find_lattice(picture, picture->width, 1, picture->height, picture->width);
    Lattice down = find_lattice(picture, picture->height, picture->width, picture->width, 1);
    /* A plain shape fits many lattices, so it is taken as it is. */
    int side = across.edges + down.edges < TELLING_EDGES ? 1 : common_divisor(across.spacing, down.spacing);
    side = el_max(side, 1);
    int left = -((side - across.first_edge % side) % side);
    int top = -((side - down.first_edge % side) % side);
    return (Blocks){side, left, top, (picture->width - left + side - 1) / side,
                    (picture->height - top + side - 1) / side};
}

static bool sample_centres(const ElImage *picture, const Blocks *blocks, ElImage *small, ElError *error) {
    if (!el_image_create(small, blocks->width, blocks->height, error)) {
        return false;
    }
    for (int i = 0; i < small->width * small->height; i++) {
        int x = blocks->left + i % small->width * blocks->side + blocks->side / 2;
        int row = blocks->top + i / small->width * blocks->side + blocks->side / 2;
        int at = el_clamp(row, 0, picture->height - 1) * picture->width + el_clamp(x, 0, picture->width - 1);
        small->pixels[i] = hardened(picture->pixels[at]);
    }
    return true;
}

static bool has_transparency(const ElImage *image) {
    for (int i = 0; i < image->width * image->height; i++) {
        if (image->pixels[i].a == 0) {
            return true;
        }
    }
    return false;
}

static bool clear_backdrop(ElImage *image, ElError *error) {
    int width = image->width;
    int total = width * image->height;
    bool *light = el_allocate((size_t)total, sizeof *light, error);
    int *patch = el_allocate((size_t)total, sizeof *patch, error);
    bool ok = light && patch;
    for (int i = 0; ok && i < total; i++) {
        light[i] = el_luminance(image->pixels[i]) > LIGHT;
    }
    for (int i = 0; ok && i < total; i++) {
        bool on_border = i < width || i >= total - width || i % width == 0 || i % width == width - 1;
        int count = on_border ? el_flood(light, width, image->height, EL_BY_SIDES, i, patch) : 0;
        while (count > 0) {
            image->pixels[patch[--count]] = (ElPixel){0};
        }
    }
    free(light);
    free(patch);
    return ok;
}

static bool is_white(ElPixel pixel) {
    return el_luminance(pixel) >= EL_HALF_COVERED;
}

/* Whether a mask is drawn as on paper: white in every corner, with the object in black. */
static bool is_on_paper(const ElImage *mask) {
    int total = mask->width * mask->height;
    bool any_black = false;
    for (int i = 0; i < total; i++) {
        any_black |= !is_white(mask->pixels[i]);
    }
    return any_black && is_white(mask->pixels[0]) && is_white(mask->pixels[mask->width - 1]) &&
           is_white(mask->pixels[total - mask->width]) && is_white(mask->pixels[total - 1]);
}

/* The mask may be as large as the file, or as the art. */
static bool apply_mask(ElImage *image, const ElImage *picture, const Blocks *blocks, const ElImage *mask,
                       ElError *error) {
    Blocks as_it_is = {1, 0, 0, image->width, image->height};
    bool enlarged = mask->width == picture->width && mask->height == picture->height;
    if (!enlarged && (mask->width != image->width || mask->height != image->height)) {
        return EL_FAIL(error, EL_ERROR_INPUT, "is %d x %d pixels, but its mask is %d x %d", picture->width,
                       picture->height, mask->width, mask->height);
    }
    ElImage small;
    if (!sample_centres(mask, enlarged ? blocks : &as_it_is, &small, error)) {
        return false;
    }
    bool by_alpha = has_transparency(&small);
    bool on_paper = is_on_paper(&small);
    for (int i = 0; i < image->width * image->height; i++) {
        bool kept = by_alpha ? small.pixels[i].a != 0 : is_white(small.pixels[i]) != on_paper;
        image->pixels[i] = kept ? image->pixels[i] : (ElPixel){0};
    }
    el_image_free(&small);
    return true;
}

static bool trim(const ElImage *image, ElArt *art, ElError *error) {
    ElRectangle part = el_covered_part(*image, (ElRectangle){0, 0, image->width, image->height});
    if (part.width == 0) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "shows nothing but backdrop; it needs a dark outline, transparency or a mask");
    }
    if (el_max(part.width, part.height) > EL_MAX_ART_SIDE) {
        return EL_FAIL(error, EL_ERROR_INPUT, "shows an object of %d x %d pixels; the limit is %d a side",
                       part.width, part.height, EL_MAX_ART_SIDE);
    }
    if (!el_image_create(&art->image, part.width, part.height, error)) {
        return false;
    }
    el_image_paste(*image, art->image, -part.x, -part.y);
    art->left = part.x;
    art->top = part.y;
    return true;
}

bool el_art_cut(const ElImage *picture, const ElImage *mask, ElArt *art, ElError *error) {
    Blocks blocks = find_blocks(picture);
    *art = (ElArt){.enlargement = blocks.side};
    ElImage image = {0};
    bool ok = sample_centres(picture, &blocks, &image, error) &&
              (mask ? apply_mask(&image, picture, &blocks, mask, error)
                    : has_transparency(&image) || clear_backdrop(&image, error)) &&
              trim(&image, art, error);
    el_image_free(&image);
    return ok;
}

void el_art_free(ElArt *art) {
    if (art) {
        el_image_free(&art->image);
    }
}
