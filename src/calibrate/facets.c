/* Each facet is a least-squares plane through a square of depth levels. */
#include "calibrate/facets.h"

#include "core/memory.h"
#include "sprite/dxt.h"
#include "sprite/meaning.h"

enum {
    RADIUS = 3, /* texels: enough for a slope to rise above the noise of the levels */
};

static const float LEAST_FACING = 0.2F; /* of a normal towards the camera, for it to tell a slope */

typedef struct Still {
    ElPicture picture;
    ElRaster silhouette;
    ElRaster levels; /* no values if it has no depth of its own */
    bool has_normals;
    int radius; /* of its patches */
    float top;  /* texels from the box's centre down to the frame */
} Still;

/* False where the square has a hole, a step or a crease. */
static bool fit_plane(const Still *still, int column, int row, ElFacet *facet) {
    int radius = still->radius;
    int sum = 0;
    int squares = 0;
    int across = 0;
    int down = 0;
    for (int j = -radius; j <= radius; j++) {
        const uint8_t *levels = el_raster_at(&still->levels, column, row + j);
        for (int i = -radius; i <= radius; i++) {
            if (levels[i] == 0) {
                return false;
            }
            sum += levels[i];
            squares += levels[i] * levels[i];
            across += i * levels[i];
            down += j * levels[i];
        }
    }
    double count = (2 * radius + 1) * (2 * radius + 1);
    double spread = radius * (radius + 1) / 3.0; /* the variance of i, and of j */
    ElPoint slope = {(float)(across / count / spread), (float)(down / count / spread)};
    double steepness = slope.x * slope.x + slope.y * slope.y;
    double roughness = squares / count - pow(sum / count, 2) - spread * steepness;
    facet->level = (float)(sum / count);
    facet->level_slope = slope;
    /* No level of a plane is an outlier, and steep depth is as coarse as its place is. */
    return roughness < pow(EL_LEVEL_NOISE / EL_OUTLIER, 2) + EL_GAP_NOISE * EL_GAP_NOISE * steepness;
}

static ElPoint normal_slope(const Still *still, int column, int row) {
    ElPoint sum = {0};
    for (int i = 0; i < 9; i++) {
        int at = (row + (i / 3 - 1) * (still->radius - 1)) * still->picture.width + column +
                 (i % 3 - 1) * (still->radius - 1);
        ElVector normal = el_stored_normal(still->picture.layers[EL_NORMAL][at]);
        if (normal.z < LEAST_FACING || still->picture.layers[EL_DIFFUSE][at].a < EL_OPAQUE) {
            return (ElPoint){NAN, NAN};
        }
        sum = (ElPoint){sum.x + normal.x / normal.z, sum.y - normal.y / normal.z};
    }
    return (ElPoint){sum.x / 9, sum.y / 9};
}

static void add_facets(const Still *still, int end, ElFacets *facets) {
    const ElRaster *silhouette = &still->silhouette;
    ElScatter at = el_scatter(silhouette);
    while (facets->count < end && el_scatter_next(&at)) {
        ElFacet facet = {0, {NAN, NAN}, {NAN, NAN}};
        bool inside = at.value >= EL_OPAQUE && el_min(at.column, at.row) >= still->radius &&
                      at.column < silhouette->width - still->radius &&
                      at.row < silhouette->height - still->radius;
        if (inside && (!still->levels.values || fit_plane(still, at.column, at.row, &facet))) {
            facet.normal_slope =
                still->has_normals ? normal_slope(still, at.column, at.row) : facet.normal_slope;
            facets->items[facets->count++] = facet;
        }
    }
}

/* Real art blends its depth with the backdrop's at the edge, and DXT spreads that over a block. A texel is
 * clear of both if the levels above it run on smoothly. */
static bool is_clear_of_edge(const ElRaster *levels, int column, int row) {
    const uint8_t *level = el_raster_at(levels, column, row);
    ptrdiff_t up = -levels->stride;
    for (int i = 0; i < EL_BLOCK_SIDE - 1; i++, level += up) {
        if (level[0] == 0 || !el_same_level(level[0], 2 * level[up] - level[2 * up])) {
            return false;
        }
    }
    return true;
}

/* A column whose depth starts far above its edge ends in a thin part, and says nothing. */
static void add_rim(const Still *still, int most, ElFacets *facets) {
    const ElRaster *levels = &still->levels;
    for (int column = 0; column < levels->width; column += (levels->width + most - 1) / most) {
        float edge = el_silhouette_edge(&still->silhouette, EL_BOTTOM, column);
        for (int row = isnan(edge) ? -1 : (int)edge - 2;
             row >= EL_BLOCK_SIDE && edge - (float)row < 2 * EL_BLOCK_SIDE; row--) {
            if (is_clear_of_edge(levels, column, row)) {
                float level = *el_raster_at(levels, column, row);
                float above = *el_raster_at(levels, column, row - EL_BLOCK_SIDE);
                float centre = el_texel_centre(column, row).y;
                facets->rim[facets->rim_count++] =
                    (ElRimPoint){still->top + centre, level, edge - centre, (level - above) / EL_BLOCK_SIDE};
                break;
            }
        }
    }
}

/* The camera sees only the front, but the far left and the far right are about half way back. */
static void find_middle(const Still *still, ElFacets *facets) {
    const ElRaster *levels = &still->levels;
    for (int side = 0; side < 2; side++) {
        double rows = 0;
        double sum = 0;
        int count = 0;
        for (int i = 0; i < levels->width && count < levels->height; i++) {
            for (int row = 0; row < levels->height; row++) {
                int level = *el_raster_at(levels, side == 0 ? i : levels->width - 1 - i, row);
                rows += level > 0 ? still->top + el_texel_centre(0, row).y : 0;
                sum += level;
                count += level > 0;
            }
        }
        facets->middle_row += rows / el_max(2 * count, 1);
        facets->middle_level += sum / el_max(2 * count, 1);
    }
}

static bool read_still(const ElEvidence *evidence, int frame, Still *still, ElError *error) {
    const ElSprite *sprite = evidence->sprite;
    ElLayerSet layers = EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(EL_NORMAL) | EL_LAYER_BIT(EL_AO_DEPTH);
    if (!el_sprite_get(sprite, frame, layers, &still->picture, error) ||
        !el_raster_from_alpha(&still->picture, EL_DIFFUSE, &still->silhouette, error)) {
        return false;
    }
    ElRelief relief = el_relief_of(&still->picture);
    still->has_normals = relief.normals;
    still->top = ((float)still->picture.top - (float)sprite->box_height / 2) / (float)sprite->texel_size;
    return !relief.depth ||
           el_levels_from_picture(&still->picture, &still->silhouette, &still->levels, error);
}

/* Samples the first frame before `end` that has any relief, into one of `share` equal parts of the room. */
static bool sample_one(const ElEvidence *evidence, int frame, int end, int share, ElFacets *facets,
                       ElError *error) {
    bool ok = true;
    for (bool found = false; ok && !found && frame < end; frame++) {
        Still still = {0};
        ok = evidence->outlines[frame].opaque == 0 || read_still(evidence, frame, &still, error);
        found = ok && (still.levels.values || still.has_normals);
        /* A small frame has room for few whole patches, so smaller ones make up the number. */
        int full = facets->count + EL_MOST_FACETS / share;
        for (still.radius = RADIUS; found && still.radius > 1; still.radius--) {
            add_facets(&still, full, facets);
        }
        if (found && still.levels.values) {
            add_rim(&still, EL_MOST_RIM_POINTS / share, facets);
            el_levels_count(&still.levels, &facets->level_counts);
            if (facets->middle_level == 0) {
                find_middle(&still, facets);
            }
        }
        el_picture_free(&still.picture);
        free(still.silhouette.values);
        free(still.levels.values);
    }
    return ok;
}

ElFacets *el_facets_gather(const ElEvidence *evidence, ElError *error) {
    const ElSprite *sprite = evidence->sprite;
    ElFacets *facets = el_allocate(1, sizeof *facets, error);
    bool has_relief = sprite->layers & (EL_LAYER_BIT(EL_NORMAL) | EL_LAYER_BIT(EL_AO_DEPTH));
    int parts = has_relief ? el_min(sprite->frame_count, EL_SAMPLED_POSES) : 0;
    for (int part = 0; facets && part < parts; part++) {
        if (!sample_one(evidence, part * sprite->frame_count / parts,
                        (part + 1) * sprite->frame_count / parts, parts, facets, error)) {
            free(facets);
            return NULL;
        }
    }
    return facets;
}
