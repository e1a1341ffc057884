#include "preview/look.h"

#include "sprite/meaning.h"

#include <stdlib.h>

static uint8_t tinted(uint8_t level, uint8_t team, uint8_t mask) {
    return el_to_byte((float)level * el_lerp(1, (float)team / 255, (float)mask / 255));
}

static ElPixel normal_map_colour(ElPixel stored, bool mirrored) {
    uint8_t towards = el_to_byte(127.5F * (el_stored_normal(stored).z + 1));
    return (ElPixel){mirrored ? 255 - stored.r : stored.r, stored.a, towards, 0};
}

/* Nearer is brighter. A unit spans few levels, so blue contours show the slope between them. */
static ElPixel depth_colour(uint8_t level) {
    enum {
        CONTOUR_LEVELS = 16
    };
    int contour = abs(level % CONTOUR_LEVELS - CONTOUR_LEVELS / 2) * 255 / CONTOUR_LEVELS;
    return (ElPixel){el_to_byte(sqrtf(255 * (float)level)), level, (uint8_t)(level > 0 ? contour : 0), 0};
}

static ElPixel colour_at(const ElPicture *picture, size_t at, bool mirrored,
                         const ElPreviewOptions *options) {
    ElPixel stored = picture->layers[options->layer][at];
    uint8_t mask = picture->layers[EL_TEAMCOLOR] ? picture->layers[EL_TEAMCOLOR][at].r : 0;
    switch (options->layer) {
    case EL_DIFFUSE:
    case EL_BRIGHT:
        return (ElPixel){tinted(stored.r, options->team.r, mask), tinted(stored.g, options->team.g, mask),
                         tinted(stored.b, options->team.b, mask), 0};
    case EL_NORMAL:
        return normal_map_colour(stored, mirrored);
    case EL_AO_DEPTH:
        return depth_colour(stored.a);
    default:
        return stored;
    }
}

bool el_look(const ElSprite *sprite, int frame, bool mirrored, const ElPreviewOptions *options,
             ElImage *image, ElError *error) {
    ElLayerSet layers = EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(EL_TEAMCOLOR) | EL_LAYER_BIT(options->layer);
    ElPicture picture = {0};
    bool ok = el_sprite_get(sprite, frame, layers, &picture, error) &&
              el_image_create(image, picture.width, picture.height, error);
    for (int y = 0; ok && y < picture.height; y++) {
        ElPixel *row = image->pixels + (size_t)y * picture.width;
        for (int x = 0; x < picture.width; x++) {
            size_t at = (size_t)y * picture.width + (mirrored ? picture.width - 1 - x : x);
            row[x] = colour_at(&picture, at, mirrored, options);
            row[x].a = picture.layers[EL_DIFFUSE][at].a;
        }
    }
    el_picture_free(&picture);
    return ok;
}

static ElPixel over(ElPixel top, ElPixel under) {
    if (top.a == 0 || top.a == 255) {
        return top.a ? top : under;
    }
    float alpha = el_lerp(under.a, 255, (float)top.a / 255);
    float share = (float)top.a / alpha;
    return (ElPixel){el_to_byte(el_lerp(under.r, top.r, share)), el_to_byte(el_lerp(under.g, top.g, share)),
                     el_to_byte(el_lerp(under.b, top.b, share)), el_to_byte(alpha)};
}

void el_lay_over(const ElImage *image, int zoom, ElImage *under, int left, int top) {
    for (int y = 0; y < image->height * zoom; y++) {
        const ElPixel *source = image->pixels + (size_t)(y / zoom) * image->width;
        ElPixel *target = under->pixels + (size_t)(top + y) * under->width + left;
        for (int x = 0; x < image->width * zoom; x++) {
            target[x] = over(source[x / zoom], target[x]);
        }
    }
}
