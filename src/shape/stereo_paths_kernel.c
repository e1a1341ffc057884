/* Semi-global matching: the cheapest way to each rung, along the column and the row from both ends. */
#include "shape/stereo.h"

#include "core/simd.h"

/* In the units of a rung's cost: for each rung by which a step departs from the expected slope, and for a
 * jump to any rung, as from one part to another. */
static const float BEND_COST = 8.0F;
static const float JUMP_COST = 60.0F;

/* A match is fully trusted up to this share of the worst cost, and not at all at the worst. */
static const float GOOD_MATCH = 0.7F;

/* Texels per texel: the slope taken where a neighbour has no depth, which is most likely at an edge. */
static const float EDGE_SLOPE = 2.0F;

enum {
    HALVES = EL_RUNGS / EL_LANES,
    WALL = (EL_PATH_ROOM - EL_RUNGS) / 2,
};

/* Takes a path one texel on, to `ladder`. `axis` is 0 down a column and 1 across a row; `sign` is which way.
 */
static inline void extend_path(const ElMatching *matching, ElLadder *ladder, int axis, int sign,
                               float *path) {
    const ElView *view = matching->view;
    int behind = ladder->at - sign * (axis ? view->height : 1);
    const ElLadder *before = matching->ladder_at[behind];
    float slope = before ? (before->slopes[axis] + ladder->slopes[axis]) / 2 : ladder->slopes[axis];
    float shift = (ladder->top - (float)sign * slope - (before ? before->top : view->depth[behind])) /
                  matching->rung_length;
    shift = el_clampf(shift, 2 - WALL, WALL - 3);
    int whole = (int)(shift + WALL) - WALL;
    Floats ways[HALVES];
    for (int half = 0; half < HALVES; half++) {
        int first = half * EL_LANES;
        Floats way = v_all(JUMP_COST);
        for (int step = whole - 1; before && step <= whole + 2; step++) {
            way = v_min(way, v_load(path + first + step) + BEND_COST * fabsf((float)step - shift));
        }
        if (!before && view->trust[behind] > 0) {
            way = v_min(way, v_abs(LANE_NUMBERS + ((float)first + shift)) * BEND_COST);
        }
        ways[half] = way + v_load(ladder->costs + first);
    }
    Floats least = v_least(v_min(ways[0], ways[1]));
    for (int first = 0; first < EL_RUNGS; first += EL_LANES) {
        Floats way = ways[first / EL_LANES] - least;
        v_store(path + first, way);
        v_store(ladder->totals + first, v_load(ladder->totals + first) + way);
    }
}

static void choose_rung(const ElMatching *matching, const ElLadder *ladder) {
    const float *totals = ladder->totals;
    Floats upper = v_load(totals);
    Floats lower = v_load(totals + EL_LANES);
    Floats least = v_least(v_min(upper, lower));
    int best = __builtin_ctz(v_lane_bits(upper <= least) | v_lane_bits(lower <= least) << EL_LANES |
                             1U << (EL_RUNGS - 1));
    float between = 0;
    if (best > 0 && best < EL_RUNGS - 1) {
        float curve = totals[best - 1] + totals[best + 1] - 2 * totals[best];
        between = (totals[best - 1] - totals[best + 1]) / (2 * curve + 1e-6F);
    }
    matching->view->depth[ladder->at] = ladder->top + ((float)best + between) * matching->rung_length;
    matching->view->trust[ladder->at] =
        matching->trust * el_ramp(ladder->costs[best] / EL_WORST_MATCH, 1, GOOD_MATCH);
}

static float slope_at(const ElView *view, int at, int stride) {
    bool known = view->trust[at - stride] > 0 && view->trust[at + stride] > 0;
    return known ? (view->depth[at + stride] - view->depth[at - stride]) / 2 : EDGE_SLOPE;
}

void EL_KERNEL(el_choose_rungs)(const ElMatching *matching, float *paths) {
    _Static_assert(HALVES == 2, "a ladder is two vectors");
    ElView *view = matching->view;
    int count = matching->ladder_count;
    for (int i = 0; i < (view->height + 1) * EL_PATH_ROOM; i++) {
        paths[i] = JUMP_COST;
    }
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int i = 0; i < count; i++) {
            ElLadder *ladder = &matching->ladders[sign > 0 ? i : count - 1 - i];
            extend_path(matching, ladder, 0, sign, paths + WALL);
            extend_path(matching, ladder, 1, sign,
                        paths + (ptrdiff_t)(ladder->at % view->height + 1) * EL_PATH_ROOM + WALL);
        }
    }
    for (int i = 0; i < count; i++) {
        choose_rung(matching, &matching->ladders[i]);
    }
    for (int i = 0; i < count; i++) {
        int at = matching->ladders[i].at;
        view->trust[at] /= el_length((ElVector){slope_at(view, at, 1), slope_at(view, at, view->height), 1});
    }
}
