#include "shape/stereo.h"

#include "core/simd.h"

static const float WORST_MATCH = 105.0F;
static const float BOTH_SIDES = 0.3F;
static const float RUNG_COST = 0.2F;
static const float RUNG_FLAT = 0.6F;
static const float LIT_BASE = 60.0F;
static const float LIT_GAIN = 0.5F;
static const float BEND_COST = 8.0F;
static const float JUMP_COST = 60.0F;
static const float BEND_FLAT = 1.0F;
static const float FOLLOW = 1.0F;
static const float MATCH_TRUST = 1.2F;
static const float GOOD_MATCH = 0.7F;
static const float LUMA_GAIN = 1.0F;
static const float NORMAL_GAIN = 100.0F;
static const float COLOUR_GAIN = 1.0F;
static const float LADDER_START = -1.0F;

enum {
    HALVES = EL_RUNGS / EL_LANES
};

static uint32_t pack_bytes(float a, float b, float c, float d) {
    return (uint32_t)el_to_byte(a) | (uint32_t)el_to_byte(b) << 8 | (uint32_t)el_to_byte(c) << 16 |
           (uint32_t)el_to_byte(d) << 24;
}

/* The light stays put while the unit turns, so normals and evenly lit colours match better than lit ones. */
static uint32_t feature_of(const ElView *view, ElLayerSet layers, int at) {
    const ElTexel *texel = &view->texels[at];
    const uint8_t *colour =
        texel->channels + (layers & EL_LAYER_BIT(EL_BRIGHT) ? EL_CHANNEL_BRIGHT : EL_CHANNEL_DIFFUSE);
    if (!(layers & EL_LAYER_BIT(EL_NORMAL))) {
        return pack_bytes(colour[0] * COLOUR_GAIN, colour[1] * COLOUR_GAIN, colour[2] * COLOUR_GAIN,
                          LIT_BASE +
                              LIT_GAIN * (texel->channels[0] + texel->channels[1] + texel->channels[2]) / 3);
    }
    ElVector normal = el_scale(el_unproject(&view->axes, el_texel_normal(texel)), NORMAL_GAIN);
    return pack_bytes(128 + normal.x, 128 + normal.y, 128 + normal.z,
                      (float)(colour[0] + colour[1] + colour[2]) / 3 * LUMA_GAIN);
}

static inline uint32_t mean_bytes(uint32_t a, uint32_t b) {
    return (a & b) + (((a ^ b) & 0xFEFEFEFEU) >> 1);
}

void EL_KERNEL(el_find_features)(const ElView *view, ElLayerSet layers, uint32_t *features) {
    int height = 2 * view->height;
    for (int x = 0; x < view->width; x++) {
        uint32_t *column = features + (ptrdiff_t)2 * x * height;
        for (int y = 1; y < view->height; y++) {
            if (view->outline[x * view->height + y] < 1.5F) {
                column[2 * y] = feature_of(view, layers, x * view->height + y);
            }
            column[2 * y - 1] = mean_bytes(column[2 * y - 2], column[2 * y]);
        }
        for (int y = 0; x > 0 && y < height; y++) {
            column[y - height] = mean_bytes(column[y - 2 * height], column[y]);
        }
    }
}

static inline float first_rung(const ElView *view, int at) {
    return view->front[at] + LADDER_START;
}

/* Where a view's texels land among a neighbour's features. */
typedef struct Transfer {
    const uint32_t *features;
    ElVector column, row; /* dotted with (x, y, distance) */
    float column_offset, row_offset;
    int width, height;
} Transfer;

static Transfer transfer_to(const ElMatching *matching, int index) {
    const ElView *from = matching->view;
    const ElView *to = &matching->views->view[index];
    ElVector column = el_scale(el_project(&from->axes, to->axes.right), 2);
    ElVector row = el_scale(el_project(&from->axes, to->axes.down), 2);
    ElVector origin = {from->column, from->row, 0};
    return (Transfer){matching->features[index],
                      column,
                      row,
                      2 * to->column + 0.5F - el_dot(column, origin),
                      2 * to->row + 0.5F - el_dot(row, origin),
                      2 * to->width,
                      2 * to->height};
}

static inline Floats differences(const Transfer *transfer, float x, float y, Floats distances,
                                 uint32_t feature) {
    Floats column = distances * transfer->column.z +
                    (x * transfer->column.x + y * transfer->column.y + transfer->column_offset);
    Floats row =
        distances * transfer->row.z + (x * transfer->row.x + y * transfer->row.y + transfer->row_offset);
    Ints at = v_truncate(v_clamp(column, 0, (float)transfer->width - 1)) * transfer->height +
              v_truncate(v_clamp(row, 0, (float)transfer->height - 1));
    return v_min(v_byte_differences(v_gather_words(transfer->features, at), feature), v_all(WORST_MATCH));
}

static void price_rungs(const ElMatching *matching) {
    const ElView *view = matching->view;
    const uint32_t *own = matching->features[view - matching->views->view];
    Transfer transfers[EL_MATCHED_VIEWS];
    for (int i = 0; i < EL_MATCHED_VIEWS; i++) {
        transfers[i] = transfer_to(matching, matching->neighbours[i]);
    }
    for (int x = 0, at = 0; x < view->width; x++) {
        for (int y = 0; y < view->height; y++, at++) {
            for (int first = 0; matching->ladder[at] && first < EL_RUNGS; first += EL_LANES) {
                Floats rungs = LANE_NUMBERS + (float)first;
                Floats distances = rungs * matching->rung_length + first_rung(view, at);
                Floats sides[2] = {0};
                for (int i = 0; i < EL_MATCHED_VIEWS; i++) {
                    sides[i / 2] += differences(&transfers[i], (float)x, (float)y, distances,
                                                own[4 * x * view->height + 2 * y]);
                }
                /* One side may be looking at something in the way. */
                Floats cost =
                    v_lerp(v_min(sides[0], sides[1]), v_max(sides[0], sides[1]), v_all(BOTH_SIDES)) / 2;
                v_store(matching->costs[matching->ladder[at]].cost + first, cost + rungs * RUNG_COST);
            }
        }
    }
}

/* How much farther the surface should be at `at` than at the texel `stride` before it. */
static inline float expected_step(const ElMatching *matching, int at, int stride) {
    const ElView *view = matching->view;
    if (!(matching->views->layers & EL_LAYER_BIT(EL_NORMAL))) {
        return FOLLOW * el_clampf(view->front[at] - view->front[at - stride], -2, 2);
    }
    ElVector normal = el_add(el_texel_normal(&view->texels[at]), el_texel_normal(&view->texels[at - stride]));
    float along = abs(stride) == 1 ? normal.y : normal.x;
    return (stride > 0 ? along : -along) / el_maxf(-normal.z, 0.4F);
}

/* Carries the cheapest way to each rung along a line of texels. `path` has walls on both sides. */
static void follow_line(const ElMatching *matching, int start, int stride, int length) {
    const ElView *view = matching->view;
    float bend = BEND_COST * (matching->views->layers & EL_LAYER_BIT(EL_NORMAL) ? 1 : BEND_FLAT);
    float walled[5 * EL_RUNGS];
    float *path = walled + 2 * EL_RUNGS;
    for (int i = 0; i < 5 * EL_RUNGS; i += EL_LANES) {
        v_store(walled + i, v_all(JUMP_COST));
    }
    for (int at = start + stride, i = 1; i < length; i++, at += stride) {
        if (!matching->ladder[at]) {
            continue;
        }
        bool continued = matching->ladder[at - stride];
        bool anchored = !continued && view->trust[at - stride] > 0;
        float before = continued ? first_rung(view, at - stride) : view->depth[at - stride];
        float shift =
            (first_rung(view, at) - expected_step(matching, at, stride) - before) / matching->rung_length;
        shift = el_clampf(shift, -EL_RUNGS - 2, EL_RUNGS + 2);
        int whole = (int)floorf(shift);
        Floats ways[HALVES];
        Floats least = v_all(EL_FAR);
        for (int half = 0; half < HALVES; half++) {
            int first = half * EL_LANES;
            Floats way = v_all(JUMP_COST);
            for (int step = whole - 1; continued && step <= whole + 2; step++) {
                way = v_min(way, v_load(path + first + step) + bend * fabsf((float)step - shift));
            }
            if (anchored) {
                way = v_min(way, v_abs(LANE_NUMBERS + ((float)first + shift)) * bend);
            }
            ways[half] = way + v_load(matching->costs[matching->ladder[at]].cost + first);
            least = v_min(least, ways[half]);
        }
        least = v_least(least);
        for (int half = 0; half < HALVES; half++) {
            float *total = matching->totals[matching->ladder[at]].cost + half * EL_LANES;
            v_store(path + half * EL_LANES, ways[half] - least);
            v_store(total, v_load(total) + (ways[half] - least));
        }
    }
}

static void choose_rung(const ElMatching *matching, int at) {
    ElView *view = matching->view;
    const float *total = matching->totals[matching->ladder[at]].cost;
    int best = 0;
    for (int rung = 1; rung < EL_RUNGS; rung++) {
        best = total[rung] < total[best] ? rung : best;
    }
    float between = 0;
    if (best > 0 && best < EL_RUNGS - 1) {
        float curve = total[best - 1] + total[best + 1] - 2 * total[best];
        between = (total[best - 1] - total[best + 1]) / (2 * curve + 1e-6F);
    }
    view->depth[at] = first_rung(view, at) + ((float)best + between) * matching->rung_length;
    view->trust[at] =
        MATCH_TRUST * el_ramp(matching->costs[matching->ladder[at]].cost[best] / WORST_MATCH, 1, GOOD_MATCH);
}

void EL_KERNEL(el_match_view)(const ElMatching *matching) {
    ElView *view = matching->view;
    int height = view->height;
    price_rungs(matching);
    for (int x = 0; x < view->width; x++) {
        follow_line(matching, x * height, 1, height);
        follow_line(matching, x * height + height - 1, -1, height);
    }
    for (int y = 0; y < height; y++) {
        follow_line(matching, y, height, view->width);
        follow_line(matching, (view->width - 1) * height + y, -height, view->width);
    }
    for (int at = 0; at < view->width * height; at++) {
        if (matching->ladder[at]) {
            choose_rung(matching, at);
        }
    }
    for (int at = 0; at < view->width * height; at++) {
        if (matching->ladder[at]) {
            const float *depth = view->depth + at;
            const float *trust = view->trust + at;
            float across = trust[-height] > 0 && trust[height] > 0 ? (depth[height] - depth[-height]) / 2 : 2;
            float down = trust[-1] > 0 && trust[1] > 0 ? (depth[1] - depth[-1]) / 2 : 2;
            view->trust[at] /= sqrtf(1 + across * across + down * down);
        }
    }
}
