#include "calibrate/silhouette.h"

#include "core/memory.h"

#include <math.h>

bool el_raster_from_alpha(const ElPicture *picture, ElLayer layer, ElRaster *raster, ElError *error) {
    int width = picture->width;
    *raster = (ElRaster){.width = width, .height = picture->height, .stride = width + 2};
    raster->values = el_allocate(el_raster_area(raster), 1, error);
    if (!raster->values) {
        return false;
    }
    for (int row = 0; row < picture->height; row++) {
        const ElPixel *restrict from = picture->layers[layer] + (ptrdiff_t)row * width;
        uint8_t *restrict to = el_raster_at(raster, 0, row);
        for (int column = 0; column < width; column++) {
            to[column] = from[column].a;
        }
    }
    return true;
}

bool el_silhouette_read(const ElSprite *sprite, int frame, ElRaster *silhouette, ElError *error) {
    ElPicture picture = {0};
    bool ok = el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_DIFFUSE), &picture, error) &&
              el_raster_from_alpha(&picture, EL_DIFFUSE, silhouette, error);
    el_picture_free(&picture);
    return ok;
}

float el_silhouette_edge(const ElRaster *silhouette, ElEdge side, int line) {
    bool vertical = side == EL_TOP || side == EL_BOTTOM;
    int length = vertical ? silhouette->height : silhouette->width;
    ptrdiff_t stride = vertical ? silhouette->stride : 1;
    const uint8_t *alpha = vertical ? el_raster_at(silhouette, line, 0) : el_raster_at(silhouette, 0, line);
    int step = side == EL_TOP || side == EL_LEFT ? 1 : -1;
    for (int at = step > 0 ? 0 : length - 1; at >= 0 && at < length; at += step) {
        if (alpha[at * stride] >= EL_HALF_COVERED) {
            float out = el_half_covered_at(alpha[at * stride], alpha[(at - step) * stride]);
            return (float)at + 0.5F - (float)step * out;
        }
    }
    return NAN;
}

ElScatter el_scatter(const ElRaster *raster) {
    return (ElScatter){.raster = raster};
}

/* The R2 sequence: its steps are 2^32 over the plastic number, and over that number's square. */
bool el_scatter_next(ElScatter *scatter) {
    const ElRaster *raster = scatter->raster;
    uint32_t across = (uint32_t)scatter->visited * 0xC13FA9A9U;
    uint32_t down = (uint32_t)scatter->visited * 0x91E10DA5U;
    scatter->column = (int)((uint64_t)across * raster->width >> 32);
    scatter->row = (int)((uint64_t)down * raster->height >> 32);
    scatter->value = *el_raster_at(raster, scatter->column, scatter->row);
    return scatter->visited++ < raster->width * raster->height;
}
