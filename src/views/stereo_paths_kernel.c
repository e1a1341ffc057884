/* Semi-global aggregation: the cheapest way to each hypothesis, along the column and the row from both ends.
 */
#include "views/stereo.h"

#include "core/simd.h"

/* In the units of a matching cost: for each texel by which a step departs from the expected slope, and for a
 * jump to any hypothesis, as from one part to another. */
static const float BEND_COST = 7.0F;
static const int16_t JUMP_COST = 60;

/* A match has full confidence when its aggregated cost is this far below that of any rival. */
static const float CLEAR_LEAD = 120.0F;

enum {
    WALL = EL_HYPOTHESES + 4, /* costs to either side of a path's own, so that it can be read at any shift */
    PATH_ROOM = EL_HYPOTHESES + WALL,
    BEND_REACH = 2, /* hypotheses that a step may bend by; a rival is farther off than this */
};

/* Takes a path one texel on. `axis` is 0 down a column and 1 across a row; `sign` is which way. */
static inline void extend_path(const ElCostVolume *volume, ElCosts *costs, int axis, int sign,
                               int16_t *path) {
    int behind = costs->at - sign * (axis ? volume->reference.view->height : 1);
    const ElCosts *before = volume->costs_at[behind];
    float slope = before ? (before->slopes[axis] + costs->slopes[axis]) / 2 : costs->slopes[axis];
    float start = before ? before->nearest : volume->map->distances[behind];
    float shift = el_clampf((costs->nearest - (float)sign * slope - start) / volume->spacing, -EL_HYPOTHESES,
                            EL_HYPOTHESES);
    if (!before) {
        /* A path starts here: from a measured distance, if one is there. */
        s_store(path, s_all(JUMP_COST));
        s_store(path + EL_SHORTS, s_all(JUMP_COST));
        path[0] = volume->map->facets[behind].measured ? 0 : JUMP_COST;
    }
    int whole = (int)(shift + WALL) - WALL;
    Shorts ways[2] = {s_all(JUMP_COST), s_all(JUMP_COST)};
    for (int step = whole + 1 - BEND_REACH; step <= whole + BEND_REACH; step++) {
        int16_t bend = (int16_t)(BEND_COST * volume->spacing * fabsf((float)step - shift));
        ways[0] = s_min(ways[0], s_load(path + step) + bend);
        ways[1] = s_min(ways[1], s_load(path + EL_SHORTS + step) + bend);
    }
    ways[0] += s_load(costs->matching);
    ways[1] += s_load(costs->matching + EL_SHORTS);
    Shorts least = s_least(s_min(ways[0], ways[1]));
    for (int first = 0; first < EL_HYPOTHESES; first += EL_SHORTS) {
        Shorts way = ways[first / EL_SHORTS] - least;
        s_store(path + first, way);
        s_store(costs->aggregated + first, s_load(costs->aggregated + first) + way);
    }
}

/* The hypothesis with the least of these costs. */
static inline int cheapest(Shorts near, Shorts far, int *cost) {
    const Shorts numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int tagged = s_least(s_min(near * EL_HYPOTHESES + numbers, far * EL_HYPOTHESES + numbers + EL_SHORTS))[0];
    *cost = tagged / EL_HYPOTHESES;
    return tagged % EL_HYPOTHESES;
}

static void choose_hypothesis(const ElCostVolume *volume, ElCosts *costs) {
    int16_t *totals = costs->aggregated;
    Shorts dearest = s_all(INT16_MAX / EL_HYPOTHESES);
    int cost = 0;
    int best = cheapest(s_min(s_load(totals), dearest), s_min(s_load(totals + EL_SHORTS), dearest), &cost);
    float between = 0;
    if (best > 0 && best < EL_HYPOTHESES - 1) {
        int curve = totals[best - 1] + totals[best + 1] - 2 * cost;
        between = (float)(totals[best - 1] - totals[best + 1]) / (float)el_max(2 * curve, 1);
    }
    for (int i = el_max(best - BEND_REACH, 0); i <= el_min(best + BEND_REACH, EL_HYPOTHESES - 1); i++) {
        totals[i] = INT16_MAX;
    }
    int rival = 0;
    cheapest(s_min(s_load(totals), dearest), s_min(s_load(totals + EL_SHORTS), dearest), &rival);
    float likeness = el_ramp(costs->matching[best], EL_WORST_MATCH, 0);
    volume->map->distances[costs->at] = costs->nearest + ((float)best + between) * volume->spacing;
    volume->map->facets[costs->at].matched =
        el_to_byte(255 * likeness * el_ramp((float)(rival - cost), 0, CLEAR_LEAD));
}

bool EL_KERNEL(el_aggregate_costs)(const ElCostVolume *volume, ElError *error) {
    _Static_assert(EL_HYPOTHESES == 2 * EL_SHORTS, "a texel's costs are two vectors");
    int height = volume->reference.view->height;
    int room = (height + 1) * PATH_ROOM + WALL; /* a path for each row, and one for the column */
    int16_t *paths = el_reallocate(NULL, room, sizeof *paths, error);
    if (!paths) {
        return false;
    }
    for (int i = 0; i < room; i++) {
        paths[i] = JUMP_COST;
    }
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int i = 0; i < volume->count; i++) {
            ElCosts *costs = &volume->costs[sign > 0 ? i : volume->count - 1 - i];
            extend_path(volume, costs, 0, sign, paths + WALL);
            extend_path(volume, costs, 1, sign, paths + (costs->at % height + 1) * PATH_ROOM + WALL);
        }
    }
    for (int i = 0; i < volume->count; i++) {
        choose_hypothesis(volume, &volume->costs[i]);
    }
    free(paths);
    return true;
}
