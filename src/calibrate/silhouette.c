#include "calibrate/silhouette.h"

#include "core/memory.h"

#include <math.h>

static float first_centre(int offset, int box_side, int texel_size) {
    return ((float)offset - (float)box_side / 2) / (float)texel_size - 0.5F;
}

bool el_raster_from_alpha(const ElSprite *sprite, const ElPicture *picture, ElLayer layer, ElRaster *raster,
                          ElError *error) {
    *raster = (ElRaster){
        .width = picture->width + 2,
        .height = picture->height + 2,
        .left = first_centre(picture->left, sprite->box_width, sprite->texel_size),
        .top = first_centre(picture->top, sprite->box_height, sprite->texel_size),
    };
    raster->values = el_allocate((size_t)raster->width * raster->height, 1, error);
    if (!raster->values) {
        return false;
    }
    int width = picture->width;
    for (ptrdiff_t row = 0; row < picture->height; row++) {
        const ElPixel *restrict from = picture->layers[layer] + row * width;
        uint8_t *restrict to = raster->values + (row + 1) * raster->width + 1;
        for (int column = 0; column < width; column++) {
            to[column] = from[column].a;
        }
    }
    return true;
}

bool el_silhouette_read(const ElSprite *sprite, int frame, ElRaster *silhouette, ElError *error) {
    ElPicture picture = {0};
    bool ok = el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_DIFFUSE), &picture, error) &&
              el_raster_from_alpha(sprite, &picture, EL_DIFFUSE, silhouette, error);
    el_picture_free(&picture);
    return ok;
}

float el_silhouette_edge(const ElRaster *silhouette, ElEdge side, int line) {
    bool vertical = side == EL_TOP || side == EL_BOTTOM;
    int length = vertical ? silhouette->height : silhouette->width;
    ptrdiff_t stride = vertical ? silhouette->width : 1;
    const uint8_t *alpha = silhouette->values + (vertical ? line : (ptrdiff_t)line * silhouette->width);
    int step = side == EL_TOP || side == EL_LEFT ? 1 : -1;
    for (int at = step > 0 ? 1 : length - 2; at > 0 && at < length - 1; at += step) {
        if (alpha[at * stride] >= EL_HALF_COVERED) {
            float out = el_half_covered_at(alpha[at * stride], alpha[(at - step) * stride]);
            return (vertical ? silhouette->top : silhouette->left) + (float)at - (float)step * out;
        }
    }
    return NAN;
}

ElScatter el_scatter(const ElRaster *raster) {
    return (ElScatter){.raster = raster};
}

/* The steps are 2^32 over the plastic number and over its square, which no grid falls into step with. */
bool el_scatter_next(ElScatter *scatter) {
    const ElRaster *raster = scatter->raster;
    uint32_t across = (uint32_t)scatter->visited * 0xC13FA9A9U;
    uint32_t down = (uint32_t)scatter->visited * 0x91E10DA5U;
    scatter->column = (int)((uint64_t)across * raster->width >> 32);
    scatter->row = (int)((uint64_t)down * raster->height >> 32);
    scatter->value = raster->values[scatter->row * raster->width + scatter->column];
    return scatter->visited++ < raster->width * raster->height;
}
