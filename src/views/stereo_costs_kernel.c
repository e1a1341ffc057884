/* The plane sweep: a hypothesis costs the absolute differences between the texel's descriptor and those that
 * the neighbouring views have at that point. */
#include "views/stereo.h"

#include "views/sampling.h"

/* Levels of a descriptor for a unit of normal: about as telling as a colour's range. */
static const float NORMAL_LEVELS = 100.0F;

/* Lit colour changes as the unit turns, so it counts for little. Its contrast with its surroundings changes
 * far less, and gets this many levels for a unit. */
static const float LIT_WEIGHT = 0.25F;
static const float CONTRAST_LEVELS = 250.0F;

/* Levels of brightness added below a contrast, so that noise in the dark is not taken for detail. */
static const float DARKNESS = 30.0F;

/* The worse side's share of a cost. It is under a half, since that side may be looking at something nearer.
 */
static const float WORSE_SIDE = 0.3F;

/* Added for each texel behind the hull, so that where all look alike the hull stands; and the same between
 * views at a right angle, whose tiles and planks match by chance far more often. */
static const float DEPTH_COST = 0.15F;
static const float SQUARE_DEPTH_COST = 0.35F;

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
static inline uint32_t descriptor_of(const ElView *view, ElLayerSet layers, const ElTexel *texel) {
    const uint8_t *lit = texel->channels + EL_CHANNEL_DIFFUSE;
    const uint8_t *even = layers & EL_LAYER_BIT(EL_BRIGHT) ? texel->channels + EL_CHANNEL_BRIGHT : lit;
    if (!(layers & EL_LAYER_BIT(EL_NORMAL))) {
        float weight = layers & EL_LAYER_BIT(EL_BRIGHT) ? 1 : LIT_WEIGHT;
        return pack_bytes((float)even[0] * weight, (float)even[1] * weight, (float)even[2] * weight,
                          128 + CONTRAST_LEVELS * contrast_at(view, texel));
    }
    ElVector normal = el_scale(el_unproject(&view->camera.axes, el_texel_normal(texel)), NORMAL_LEVELS);
    return pack_bytes(128 + normal.x, 128 + normal.y, 128 + normal.z, el_brightness(even));
}

static inline uint32_t mean_bytes(uint32_t a, uint32_t b) {
    return (a & b) + (((a ^ b) & 0xFEFEFEFEU) >> 1);
}

void EL_KERNEL(el_describe_view)(const ElDescribedView *described, ElLayerSet layers) {
    const ElView *view = described->view;
    int height = view->height;
    for (int x = 2; x < view->width - 2; x++) {
        uint32_t *column = described->descriptors + 4 * x * height;
        for (int y = 2; y < height - 2; y++) {
            if (el_outline_at(view, x * height + y) < 1.5F) {
                column[2 * y] = descriptor_of(view, layers, &view->texels[x * height + y]);
            }
            column[2 * y - 1] = mean_bytes(column[2 * y - 2], column[2 * y]);
        }
        for (int y = 0; y < 2 * height; y++) {
            column[y - 2 * height] = mean_bytes(column[y - 4 * height], column[y]);
        }
    }
}

static inline Floats differences(const ElDescribedView *other, Vectors points, uint32_t descriptor) {
    const ElView *view = other->view;
    Vectors places = v_to_image(&view->camera, points);
    Ints at = v_truncate(v_clamp(2 * places.x - 0.5F, 0, (float)(2 * view->width - 1))) * 2 * view->height +
              v_truncate(v_clamp(2 * places.y - 0.5F, 0, (float)(2 * view->height - 1)));
    return v_min(v_byte_differences(v_gather_words(other->descriptors, at), descriptor),
                 v_all(EL_WORST_MATCH));
}

static inline Floats matching_costs(const ElCostVolume *volume, Vectors places, uint32_t descriptor) {
    Vectors points = v_from_image(&volume->reference.view->camera, places);
    Floats sides[2] = {0};
    for (int i = 0; i < EL_MATCHED_VIEWS; i++) {
        sides[i / 2] += differences(&volume->neighbours[i], points, descriptor) / 2;
    }
    return v_lerp(v_min(sides[0], sides[1]), v_max(sides[0], sides[1]), v_all(WORSE_SIDE));
}

void EL_KERNEL(el_sweep_planes)(const ElCostVolume *volume) {
    int height = volume->reference.view->height;
    float apart = 1 - el_maxf(el_dot(volume->reference.view->camera.axes.right,
                                     volume->neighbours[0].view->camera.axes.right),
                              0);
    float depth_cost = el_lerp(DEPTH_COST, SQUARE_DEPTH_COST, apart * apart);
    for (ElCosts *costs = volume->costs; costs < volume->costs + volume->count; costs++) {
        int x = costs->at / height;
        int y = costs->at % height;
        uint32_t descriptor = volume->reference.descriptors[4 * x * height + 2 * y];
        for (int first = 0; first < EL_HYPOTHESES; first += EL_LANES) {
            Floats behind = (LANE_NUMBERS + (float)first) * volume->spacing;
            Vectors places = {v_all((float)x + 0.5F), v_all((float)y + 0.5F), behind + costs->nearest};
            Ints possible = places.z <= costs->farthest;
            Floats cost = v_any(possible) ? matching_costs(volume, places, descriptor) : v_all(0);
            v_store_shorts(
                costs->matching + first,
                v_truncate(v_select(possible, cost, v_all(EL_WORST_MATCH)) + behind * depth_cost + 0.5F));
        }
    }
}
