#include "calibrate/levels.h"

#include "core/vector.h"

#include <stdlib.h>

enum {
    COLOUR_NOISE = 16, /* levels by which DXT may move a flat colour */
};

static const double STRAY_SHARE = 0.002; /* of the texels, at either end, that may be noise */
static const double TELLING_SHARE =
    0.2; /* of the covered texels: enough to show that depth is present, or foreign */
static const double PILE_UP = 1.6;   /* times the mean count of a level that may be a plateau */
static const double ROLL_OFF = 0.25; /* share of the range that the softest known clip bends */

bool el_levels_from_picture(const ElPicture *picture, const ElRaster *silhouette, ElRaster *levels,
                            ElError *error) {
    if (!el_raster_from_alpha(picture, EL_AO_DEPTH, levels, error)) {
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

bool el_levels_read(const ElSprite *sprite, int frame, const ElRaster *silhouette, ElRaster *levels,
                    ElError *error) {
    ElPicture picture = {0};
    bool ok = el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_AO_DEPTH), &picture, error) &&
              el_levels_from_picture(&picture, silhouette, levels, error);
    el_picture_free(&picture);
    return ok;
}

/* The commonest texel of the depth layer outside the silhouette. Frames are padded with zeros, which are the
 * backdrop only if no other level is common. */
static ElPixel find_backdrop(const ElPicture *picture) {
    int counts[EL_LEVEL_COUNT] = {0};
    int64_t openness[EL_LEVEL_COUNT] = {0};
    int commonest = 1;
    for (int i = 0; i < picture->width * picture->height; i++) {
        ElPixel texel = picture->layers[EL_AO_DEPTH][i];
        if (picture->layers[EL_DIFFUSE][i].a == 0) {
            openness[texel.a] += texel.g;
            commonest = ++counts[texel.a] > counts[commonest] && texel.a > 0 ? texel.a : commonest;
        }
    }
    return counts[commonest] > counts[0] / 10
               ? (ElPixel){.g = (uint8_t)(openness[commonest] / counts[commonest]), .a = (uint8_t)commonest}
               : (ElPixel){0};
}

static bool has_normals(const ElPicture *picture) {
    const ElPixel *normals = picture->layers[EL_NORMAL];
    int area = normals ? picture->width * picture->height : 0;
    int varied = 0;
    for (int i = 0; i < area; i++) {
        varied += abs(normals[i].r - normals[0].r) + abs(normals[i].a - normals[0].a) > COLOUR_NOISE;
    }
    return varied > EL_FEWEST_SAMPLES;
}

/* Another picture's depth shows its backdrop inside this one's silhouette, or a surface outside it. */
ElRelief el_relief_of(const ElPicture *picture) {
    const ElPixel *depth = picture->layers[EL_AO_DEPTH];
    ElPixel backdrop = depth ? find_backdrop(picture) : (ElPixel){0};
    int covered = 0;
    int known = 0;
    int hollow = 0;
    int stray = 0;
    for (int i = 0; depth && i < picture->width * picture->height; i++) {
        int alpha = picture->layers[EL_DIFFUSE][i].a;
        bool blank = el_same_level(depth[i].a, backdrop.a) && abs(depth[i].g - backdrop.g) <= COLOUR_NOISE;
        covered += alpha >= EL_HALF_COVERED;
        known += alpha >= EL_HALF_COVERED && depth[i].a > 0;
        hollow += alpha >= EL_OPAQUE && depth[i].a > 0 && blank;
        stray += alpha == 0 && depth[i].a > 0 && abs(depth[i].a - backdrop.a) > COLOUR_NOISE;
    }
    bool foreign = hollow + stray > TELLING_SHARE * covered;
    return (ElRelief){!foreign && known > TELLING_SHARE * covered, !foreign && has_normals(picture)};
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
    int plateau = top;
    for (int level = top - 1; level > 0 && el_same_level(level, top + 1); level--) {
        plateau = counts->at[level] > counts->at[plateau] ? level : plateau;
    }
    int farthest = quantile(counts, STRAY_SHARE);
    double mean = (double)count_between(counts, farthest, top + 1) / (top + 1 - farthest);
    return (ElClipping){plateau - (int)(ROLL_OFF * (plateau - farthest)), plateau,
                        (double)counts->at[plateau] > PILE_UP * mean};
}
