/* A frame's coverage. Throughout the survey, places are in texels from the box's centre. */
#ifndef EL_CALIBRATE_SILHOUETTE_H
#define EL_CALIBRATE_SILHOUETTE_H

#include "eyelevel/survey.h"

enum {
    EL_TRACE = 30,         /* the alpha of a part far thinner than a texel, above the noise of DXT */
    EL_HALF_COVERED = 128, /* the alpha at which a texel counts as the unit */
    EL_OPAQUE = 250,       /* the alpha from which a texel is solid, allowing for DXT */
};

/* One byte a texel, with a border of zeros all round. */
typedef struct ElRaster {
    int width, height; /* border included */
    float left, top;   /* the place of the first texel's centre */
    uint8_t *values;
} ElRaster;

/* A walk over a raster that covers it evenly, wherever it is stopped. */
typedef struct ElScatter {
    const ElRaster *raster;
    int visited;
    int column, row;
    uint8_t value;
} ElScatter;

/* Copies out the alpha of one of a frame's layers. Free the raster's values. */
bool el_raster_from_alpha(const ElSprite *sprite, const ElPicture *picture, ElLayer layer, ElRaster *raster,
                          ElError *error);

/* Decodes a frame's coverage. Free the raster's values. */
bool el_silhouette_read(const ElSprite *sprite, int frame, ElRaster *silhouette, ElError *error);

/* Comes in from one side along a column or row, and gives the place, across that side, at which the coverage
 * reaches a half. NAN if it never does. */
float el_silhouette_edge(const ElRaster *silhouette, ElEdge side, int line);

ElScatter el_scatter(const ElRaster *raster);

/* Moves to the next texel. False after as many as the raster has. */
bool el_scatter_next(ElScatter *scatter);

/* The share of the way from a covered texel to an uncovered one at which the edge lies. */
static inline float el_half_covered_at(int inside, int outside) {
    return ((float)inside - UINT8_MAX / 2.0F) / (float)(inside - outside);
}

/* The bilinear value at a column and row of texel centres, which must lie short of the last ones. */
static inline float el_raster_sample(const ElRaster *raster, float column, float row) {
    int i = (int)column;
    int j = (int)row;
    const uint8_t *above = raster->values + (ptrdiff_t)j * raster->width + i;
    const uint8_t *below = above + raster->width;
    float across = column - (float)i;
    float upper = (float)above[0] + across * (float)(above[1] - above[0]);
    float lower = (float)below[0] + across * (float)(below[1] - below[0]);
    return upper + (row - (float)j) * (lower - upper);
}

#endif
