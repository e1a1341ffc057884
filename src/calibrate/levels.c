#include "calibrate/levels.h"

#include "core/vector.h"

#include <stdlib.h>

enum {
    NORMAL_NOISE = 16, /* levels by which DXT may move a flat colour */
    PLATEAU_DEPTH = 3, /* levels over which DXT spreads a plateau */
    SHOULDER = 8,      /* levels beneath those, with which the plateau is compared */
};

static const double STRAY_SHARE = 0.002; /* of the texels, at either end, that may be noise */
static const double LEAST_VARIED = 0.05; /* share of a frame that normals must differ from its corner on */
static const double PILE_UP = 2.7;       /* times as many texels as on the shoulder make a plateau */
static const double ROLL_OFF = 0.25;     /* share of the range that the softest known clip bends */

bool el_levels_read(const ElSprite *sprite, int frame, const ElRaster *silhouette, ElRaster *levels,
                    ElError *error) {
    ElPicture picture = {0};
    bool ok = el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_AO_DEPTH), &picture, error) &&
              el_raster_from_alpha(&picture, EL_AO_DEPTH, levels, error);
    el_picture_free(&picture);
    if (!ok) {
        return false;
    }
    const uint8_t *restrict alpha = silhouette->values;
    uint8_t *restrict level = levels->values;
    int width = levels->stride;
    int end = el_raster_area(levels) - width;
    for (int i = width; i < end; i++) {
        int beside = el_min(el_min(alpha[i - 1], alpha[i + 1]), el_min(alpha[i - width], alpha[i + width]));
        level[i] = alpha[i] >= EL_OPAQUE && beside >= EL_HALF_COVERED ? level[i] : 0;
    }
    return true;
}

bool el_has_normals(const ElPicture *picture) {
    const ElPixel *normals = picture->layers[EL_NORMAL];
    int area = normals ? picture->width * picture->height : 0;
    int varied = 0;
    for (int i = 0; i < area; i++) {
        varied += abs(normals[i].r - normals[0].r) + abs(normals[i].a - normals[0].a) > NORMAL_NOISE;
    }
    return varied > LEAST_VARIED * area;
}

void el_levels_count(const ElRaster *levels, ElLevelCounts *counts) {
    for (int i = 0; i < el_raster_area(levels); i++) {
        if (levels->values[i]) {
            counts->at[levels->values[i]]++;
        }
    }
}

static int64_t count_between(const ElLevelCounts *counts, int first, int end) {
    int64_t sum = 0;
    for (int level = el_max(first, 0); level < end; level++) {
        sum += counts->at[level];
    }
    return sum;
}

static int quantile(const ElLevelCounts *counts, double share) {
    double wanted = share * (double)count_between(counts, 0, EL_LEVEL_COUNT);
    int level = 0;
    for (int64_t seen = 0; level < EL_LEVEL_COUNT - 1 && (double)seen < wanted;) {
        seen += counts->at[++level];
    }
    return level;
}

/* An unclipped unit's nearest levels are its rarest. */
ElClipping el_levels_clipping(const ElLevelCounts *counts) {
    int top = quantile(counts, 1 - STRAY_SHARE);
    int foot = el_max(top + 1 - PLATEAU_DEPTH, 0);
    int plateau = top;
    for (int level = foot; level < top; level++) {
        plateau = counts->at[level] > counts->at[plateau] ? level : plateau;
    }
    double shoulder = (double)count_between(counts, foot - SHOULDER, foot) / SHOULDER;
    return (ElClipping){plateau - (int)(ROLL_OFF * (plateau - quantile(counts, STRAY_SHARE))), plateau,
                        (double)counts->at[plateau] > PILE_UP * shoulder};
}
