/* What each rung costs: how unlike the texel its neighbours look there. */
#include "shape/stereo.h"

#include "core/simd.h"

/* Levels of a feature for a unit of normal: about as telling as a colour's range. */
static const float NORMAL_LEVELS = 100.0F;

/* Lit colour changes as the unit turns, so it counts for little. Its contrast with its surroundings changes
 * far less, and gets this many levels for a unit. */
static const float LIT_WEIGHT = 0.25F;
static const float CONTRAST_LEVELS = 250.0F;

/* Levels of brightness added below a contrast, so that noise in the dark is not taken for detail. */
static const float DARKNESS = 30.0F;

/* Texels past the outline that have features: a match may be that far off. */
static const float FEATURE_MARGIN = 1.5F;

/* The worse side's share of a cost. It is under a half, since that side may be looking at something nearer.
 */
static const float WORSE_SIDE = 0.3F;

/* Added for each rung down, so that where all look alike the hull stands. */
static const float RUNG_COST = 0.2F;

static inline uint32_t pack_bytes(float a, float b, float c, float d) {
    return (uint32_t)el_to_byte(a) | (uint32_t)el_to_byte(b) << 8 | (uint32_t)el_to_byte(c) << 16 |
           (uint32_t)el_to_byte(d) << 24;
}

/* From -1 to 1: how much brighter a texel is than a ring round it. */
static inline float contrast_at(const ElView *view, const ElTexel *texel) {
    ptrdiff_t aside = view->height;
    const ptrdiff_t ring[] = {2, aside + 1, 2 * aside, aside - 1};
    float around = 0;
    for (int i = 0; i < 4; i++) {
        around += (el_brightness(texel[ring[i]].channels) + el_brightness(texel[-ring[i]].channels)) / 8;
    }
    float own = el_brightness(texel->channels);
    return (own - around) / (own + around + DARKNESS);
}

/* The light stays put while the unit turns, so normals and evenly lit colours match better than lit ones. */
static inline uint32_t feature_of(const ElView *view, ElLayerSet layers, const ElTexel *texel) {
    const uint8_t *lit = texel->channels + EL_CHANNEL_DIFFUSE;
    const uint8_t *even = layers & EL_LAYER_BIT(EL_BRIGHT) ? texel->channels + EL_CHANNEL_BRIGHT : lit;
    if (!(layers & EL_LAYER_BIT(EL_NORMAL))) {
        float weight = layers & EL_LAYER_BIT(EL_BRIGHT) ? 1 : LIT_WEIGHT;
        return pack_bytes((float)even[0] * weight, (float)even[1] * weight, (float)even[2] * weight,
                          128 + CONTRAST_LEVELS * contrast_at(view, texel));
    }
    ElVector normal = el_scale(el_unproject(&view->axes, el_texel_normal(texel)), NORMAL_LEVELS);
    return pack_bytes(128 + normal.x, 128 + normal.y, 128 + normal.z, el_brightness(even));
}

static inline uint32_t mean_bytes(uint32_t a, uint32_t b) {
    return (a & b) + (((a ^ b) & 0xFEFEFEFEU) >> 1);
}

void EL_KERNEL(el_find_features)(const ElView *view, ElLayerSet layers, uint32_t *features) {
    ptrdiff_t height = view->height;
    for (ptrdiff_t x = 1; x < view->width; x++) {
        uint32_t *column = features + 4 * x * height;
        for (ptrdiff_t y = 1; y < height; y++) {
            bool ring_fits = x >= 2 && x < view->width - 2 && y >= 2 && y < height - 2;
            if (ring_fits && view->outline[x * height + y] < FEATURE_MARGIN) {
                column[2 * y] = feature_of(view, layers, &view->texels[x * height + y]);
            }
            column[2 * y - 1] = mean_bytes(column[2 * y - 2], column[2 * y]);
        }
        for (ptrdiff_t y = 0; y < 2 * height; y++) {
            column[y - 2 * height] = mean_bytes(column[y - 4 * height], column[y]);
        }
    }
}

/* Where a view's texels land among a neighbour's features. */
typedef struct Transfer {
    const uint32_t *features;
    ElVector column, row; /* dotted with (x, y, distance) */
    float column_offset, row_offset;
    int width, height;
} Transfer;

static Transfer transfer_between(const ElView *from, const ElView *to, const uint32_t *features) {
    ElVector column = el_scale(el_project(&from->axes, to->axes.right), 2);
    ElVector row = el_scale(el_project(&from->axes, to->axes.down), 2);
    ElVector origin = {from->column, from->row, 0};
    return (Transfer){features,
                      column,
                      row,
                      2 * to->column + 0.5F - el_dot(column, origin),
                      2 * to->row + 0.5F - el_dot(row, origin),
                      2 * to->width,
                      2 * to->height};
}

static inline Floats differences(const Transfer *transfer, ElVector texel, Floats distances,
                                 uint32_t feature) {
    Floats column =
        distances * transfer->column.z + (el_dot(texel, transfer->column) + transfer->column_offset);
    Floats row = distances * transfer->row.z + (el_dot(texel, transfer->row) + transfer->row_offset);
    Ints at = v_truncate(v_clamp(column, 0, (float)transfer->width - 1)) * transfer->height +
              v_truncate(v_clamp(row, 0, (float)transfer->height - 1));
    return v_min(v_byte_differences(v_gather_words(transfer->features, at), feature), v_all(EL_WORST_MATCH));
}

void EL_KERNEL(el_price_rungs)(const ElMatching *matching) {
    const ElView *view = matching->view;
    Transfer transfers[EL_MATCHED_VIEWS];
    for (int i = 0; i < EL_MATCHED_VIEWS; i++) {
        transfers[i] = transfer_between(view, matching->neighbours[i], matching->neighbour_features[i]);
    }
    for (ElLadder *ladder = matching->ladders; ladder < matching->ladders + matching->ladder_count;
         ladder++) {
        int x = ladder->at / view->height;
        int y = ladder->at % view->height;
        uint32_t feature = matching->features[4 * x * view->height + 2 * y];
        for (int first = 0; first < EL_RUNGS; first += EL_LANES) {
            Floats rungs = LANE_NUMBERS + (float)first;
            Floats sides[2] = {0};
            for (int i = 0; i < EL_MATCHED_VIEWS; i++) {
                sides[i / 2] += differences(&transfers[i], (ElVector){(float)x, (float)y, ladder->top},
                                            rungs * matching->rung_length, feature) /
                                2;
            }
            Floats cost = v_lerp(v_min(sides[0], sides[1]), v_max(sides[0], sides[1]), v_all(WORSE_SIDE));
            v_store(ladder->costs + first, cost + rungs * RUNG_COST);
        }
    }
}
