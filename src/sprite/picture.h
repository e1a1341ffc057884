/* Cutting and resizing decoded frames. Free each resulting picture with el_picture_free. */
#ifndef EL_SPRITE_PICTURE_H
#define EL_SPRITE_PICTURE_H

#include "eyelevel/sprite.h"

typedef struct ElRectangle {
    int x, y, width, height;
} ElRectangle;

static inline size_t el_area(int width, int height) {
    return (size_t)width * (size_t)height;
}

/* Transparent outside the image. */
static inline ElPixel el_pixel_at(ElImage image, int x, int y) {
    bool inside = x >= 0 && x < image.width && y >= 0 && y < image.height;
    return inside ? image.pixels[el_area(image.width, y) + (size_t)x] : (ElPixel){0};
}

static inline int el_clear_sides(ElImage image, int x, int y) {
    return (el_pixel_at(image, x - 1, y).a == 0) + (el_pixel_at(image, x + 1, y).a == 0) +
           (el_pixel_at(image, x, y - 1).a == 0) + (el_pixel_at(image, x, y + 1).a == 0);
}

static inline bool el_is_edge(ElImage image, int x, int y) {
    return el_pixel_at(image, x, y).a > 0 && el_clear_sides(image, x, y) > 0;
}

ElLayerSet el_picture_layers(const ElPicture *picture);

/* Frees the picture, and moves its successor into its place. */
void el_picture_replace(ElPicture *picture, const ElPicture *successor);

/* Makes the texels that are half covered opaque, and clears the rest. */
void el_picture_harden(ElPicture *picture);

bool el_is_hard_edged(ElImage image);

/* The least part of `area` that holds every pixel with some alpha; all zero if there is none. */
ElRectangle el_covered_part(ElImage image, ElRectangle area);

/* Copies `from` so that its corner lands on (x, y) of `to`, as far as it fits. */
void el_image_paste(ElImage from, ElImage to, int x, int y);

static inline ElImage el_layer_image(const ElPicture *picture, ElLayer layer) {
    return (ElImage){picture->width, picture->height, picture->layers[layer]};
}

/* Replaces each pixel of the diffuse layer by what `filter` makes of the layer as it was. */
typedef ElPixel ElFilter(const void *context, ElImage image, int x, int y);
bool el_filter_picture(ElPicture *picture, ElFilter *filter, const void *context, ElError *error);

/* Cuts out an area, which may pass the picture's edges. The result lies at (0, 0). */
bool el_picture_crop(const ElPicture *picture, ElRectangle area, ElLayerSet layers, ElPicture *result,
                     ElError *error);

/* Makes each texel `scale` texels wide and tall, smoothly or as squares. The result lies at (0, 0). */
bool el_picture_enlarge(const ElPicture *picture, int scale, bool smooth, ElPicture *result, ElError *error);

/* Averages squares of four texels, the first of which has its corner at (x, y), which is not past (0, 0).
 * The result lies at (0, 0). */
bool el_picture_halve(const ElPicture *picture, int x, int y, ElPicture *result, ElError *error);

#endif
