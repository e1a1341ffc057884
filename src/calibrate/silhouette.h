/* A frame's coverage. Throughout the survey, places are in texels from the frame's corner, as in
 * core/projection.h. */
#ifndef EL_CALIBRATE_SILHOUETTE_H
#define EL_CALIBRATE_SILHOUETTE_H

#include "eyelevel/survey.h"

enum {
    EL_TRACE = 30,         /* the alpha of a part far thinner than a texel, above the noise of DXT */
    EL_HALF_COVERED = 128, /* the alpha at which a texel counts as the unit */
    EL_OPAQUE = 250,       /* the alpha from which a texel is solid, allowing for DXT */
};

typedef struct ElPoint {
    float x, y;
} ElPoint;

/* One byte for each texel of a frame, inside a border of zeros that is one texel wide. */
typedef struct ElRaster {
    int width, height; /* without the border */
    int stride;
    uint8_t *values;
} ElRaster;

/* A low-discrepancy walk over a raster: it covers it evenly, wherever it is stopped. */
typedef struct ElScatter {
    const ElRaster *raster;
    int visited;
    int column, row;
    uint8_t value;
} ElScatter;

/* Copies out the alpha of one of a frame's layers. Free the raster's values. */
bool el_raster_from_alpha(const ElPicture *picture, ElLayer layer, ElRaster *raster, ElError *error);

/* Decodes a frame's coverage. Free the raster's values. */
bool el_silhouette_read(const ElSprite *sprite, int frame, ElRaster *silhouette, ElError *error);

/* Comes in from one side along a column or row, and gives the place, across that side, at which the coverage
 * reaches a half. NAN if it never does. */
float el_silhouette_edge(const ElRaster *silhouette, ElEdge side, int line);

ElScatter el_scatter(const ElRaster *raster);

/* Moves to the next texel. False after as many as the raster has. */
bool el_scatter_next(ElScatter *scatter);

static inline ElPoint el_texel_centre(int column, int row) {
    return (ElPoint){(float)column + 0.5F, (float)row + 0.5F};
}

/* The share of the way from a covered texel to an uncovered one at which the edge lies. */
static inline float el_half_covered_at(int inside, int outside) {
    return ((float)inside - UINT8_MAX / 2.0F) / (float)(inside - outside);
}

/* With the border. */
static inline int el_raster_area(const ElRaster *raster) {
    return raster->stride * (raster->height + 2);
}

/* The column and row may be those of the border. */
static inline uint8_t *el_raster_at(const ElRaster *raster, int column, int row) {
    return raster->values + (ptrdiff_t)(row + 1) * raster->stride + column + 1;
}

/* Whether a place has texel centres all round it. */
static inline bool el_raster_holds(const ElRaster *raster, float x, float y) {
    return x >= -0.5F && y >= -0.5F && x < (float)raster->width + 0.49F && y < (float)raster->height + 0.49F;
}

/* The upper left of the four texels round such a place. */
static inline const uint8_t *el_raster_cell(const ElRaster *raster, float x, float y) {
    return raster->values + (ptrdiff_t)(y + 0.5F) * raster->stride + (ptrdiff_t)(x + 0.5F);
}

/* The bilinear value at such a place. */
static inline float el_raster_sample(const ElRaster *raster, float x, float y) {
    const uint8_t *above = el_raster_cell(raster, x, y);
    const uint8_t *below = above + raster->stride;
    float across = x + 0.5F - (float)(ptrdiff_t)(x + 0.5F);
    float down = y + 0.5F - (float)(ptrdiff_t)(y + 0.5F);
    float upper = (float)above[0] + across * (float)(above[1] - above[0]);
    float lower = (float)below[0] + across * (float)(below[1] - below[0]);
    return upper + down * (lower - upper);
}

#endif
