/* Finding the texels under a flat triangle, by its edge functions (Pineda, 1988). */
#ifndef EL_EXPORT_RASTER_H
#define EL_EXPORT_RASTER_H

#include "core/vector.h"

typedef struct ElRaster {
    /* For the side opposite each corner: its dot product with (u, v, 1) is how far inside it a point is, in
     * texels along u and v at once. */
    ElVector sides[3];
    ElVector low, high;
} ElRaster;

/* The corners are (u, v, 1), in the order that turns from u towards v. */
static inline ElRaster el_raster(const ElVector corners[3]) {
    ElRaster raster = {.low = el_lowest(el_lowest(corners[0], corners[1]), corners[2]),
                       .high = el_highest(el_highest(corners[0], corners[1]), corners[2])};
    for (int i = 0; i < 3; i++) {
        ElVector from = corners[(i + 1) % 3];
        ElVector way = el_subtract(corners[(i + 2) % 3], from);
        way = el_scale(way, 1 / el_maxf(fabsf(way.x) + fabsf(way.y), 1e-6F));
        raster.sides[i] = (ElVector){-way.y, way.x, way.y * from.x - way.x * from.y};
    }
    return raster;
}

/* Texels, from `first` to just before `end`. */
typedef struct ElTexelRange {
    int first, end;
} ElTexelRange;

static inline ElTexelRange el_centres_between(float low, float high) {
    return (ElTexelRange){(int)floorf(low + 0.5F), (int)ceilf(high - 0.5F)};
}

/* The rows whose centres are within `reach` of the triangle. A negative one shrinks it. */
static inline ElTexelRange el_raster_rows(const ElRaster *raster, float reach) {
    return el_centres_between(raster->low.y - reach, raster->high.y + reach);
}

/* The same, for the texels of one row. */
static inline ElTexelRange el_raster_columns(const ElRaster *raster, int row, float reach) {
    float low = raster->low.x - reach;
    float high = raster->high.x + reach;
    for (const ElVector *side = raster->sides; side < raster->sides + 3; side++) {
        float at_zero = side->y * ((float)row + 0.5F) + side->z + reach;
        low = side->x > 0 ? el_maxf(low, -at_zero / side->x) : low;
        high = side->x < 0 ? el_minf(high, -at_zero / side->x) : high;
    }
    return low < high ? el_centres_between(low, high) : (ElTexelRange){0};
}

#endif
