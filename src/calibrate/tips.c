/* A narrow unit's head and feet lie close to the axis, where tilt hardly moves them. But the planes of
 * camera.h also touch its hands, shoulders and heels, in both views at once. With the camera nearly known,
 * those touches can be paired by nearness. */
#include "calibrate/tips.h"

#include "calibrate/camera.h"
#include "calibrate/contour.h"
#include "calibrate/minimise.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/vector.h"

enum {
    MOST_POSES = 4,
    MOST_TIPS = 24,    /* of a silhouette, in one direction */
    MOST_MATCHES = 32, /* of a pair of views */
    TIP_REACH = 5,     /* edge points to either side that a tip must stand out beyond */
    ROUNDS = 12,
};

static const float WIDEST_GAP = 1; /* texels between tips that may be one */
static const float DAMPING = 1;    /* keeps the camera still where no tip speaks; a usual unit weighs 50 */

enum {
    TILT,
    AXIS
};

typedef struct Match {
    float gap;
    float growth[EL_UNKNOWNS];
} Match;

typedef struct Matches {
    int count;
    Match items[MOST_MATCHES];
} Matches;

typedef struct Matching {
    const ElSprite *sprite;
    const ElPoseFit *pose;
    ElRig rig;
    ElContour contours[EL_MAX_DIRECTIONS];
    ElViewPair pairs[EL_MOST_PAIRS];
    Matches *matches; /* by pair */
} Matching;

typedef struct Tips {
    int count;
    ElEdgePoint items[MOST_TIPS];
} Tips;

static float reach_of(ElEdgePoint point, ElEdgePoint direction) {
    return point.right * direction.right + point.down * direction.down;
}

/* Whether a point is the farthest of its neighbours, on a bulge and not in a notch. */
static bool is_tip(const ElEdgePoint *loop, int length, int index, ElEdgePoint direction) {
    float reach = reach_of(loop[index], direction);
    ElEdgePoint before = loop[index];
    ElEdgePoint after = loop[index];
    for (int i = 1; i <= TIP_REACH; i++) {
        before = loop[(index + length - i) % length];
        after = loop[(index + i) % length];
        if (reach_of(before, direction) >= reach || reach_of(after, direction) > reach) {
            return false;
        }
    }
    return (after.down - before.down) * direction.right > (after.right - before.right) * direction.down;
}

/* Finds the tips in a direction, and in the opposite one. */
static void find_tips(const ElContour *contour, ElEdgePoint direction, Tips tips[2]) {
    tips[0].count = tips[1].count = 0;
    for (int loop = 0, start = 0; loop < contour->loop_count; start = contour->loop_ends[loop++]) {
        const ElEdgePoint *points = contour->points + start;
        int length = contour->loop_ends[loop] - start;
        float reach = reach_of(points[0], direction);
        float rise = reach - reach_of(points[length - 1], direction);
        for (int i = 0; i < length; i++) {
            float next = reach_of(points[i + 1 < length ? i + 1 : 0], direction);
            if (rise * (next - reach) <= 0) {
                Tips *side = &tips[rise < 0];
                ElEdgePoint outward = rise < 0 ? (ElEdgePoint){-direction.right, -direction.down} : direction;
                if (side->count < MOST_TIPS && is_tip(points, length, i, outward)) {
                    side->items[side->count++] = points[i];
                }
            }
            rise = next - reach;
            reach = next;
        }
    }
}

static bool match_pair(void *context, int index, ElError *error) {
    (void)error;
    const Matching *matching = context;
    const ElViewPair *pair = &matching->pairs[index];
    float tilt = el_radians(matching->rig.tilt);
    ElVector normal = el_pair_normal(pair, sinf(tilt));
    float right_per_degree = normal.x / tanf(tilt) * el_radians(1);
    Tips first[2];
    Tips second[2];
    find_tips(&matching->contours[pair->first], (ElEdgePoint){-normal.x, normal.y}, first);
    find_tips(&matching->contours[pair->second], (ElEdgePoint){normal.x, normal.y}, second);
    Matches *matches = &matching->matches[index];
    for (int side = 0; side < 2; side++) {
        for (const ElEdgePoint *a = first[side].items; a < first[side].items + first[side].count; a++) {
            for (const ElEdgePoint *b = second[side].items; b < second[side].items + second[side].count;
                 b++) {
                float lever = a->right + b->right - 2 * (float)matching->rig.axis;
                float gap = (a->down - b->down) * normal.y - lever * normal.x;
                if (fabsf(gap) < WIDEST_GAP && matches->count < MOST_MATCHES) {
                    matches->items[matches->count++] =
                        (Match){gap, {[TILT] = -lever * right_per_degree, [AXIS] = 2 * normal.x}};
                }
            }
        }
    }
    return true;
}

static bool trace_view(void *context, int view, ElError *error) {
    Matching *matching = context;
    ElRaster silhouette = {0};
    bool ok = el_silhouette_read(matching->sprite, el_view_frame(matching->pose, view), &silhouette, error) &&
              el_contour_trace(&silhouette, &matching->contours[view], error);
    free(silhouette.values);
    return ok;
}

static bool match_pose(const ElSprite *sprite, const ElPoseFit *pose, ElRig rig, Matches *matches,
                       ElError *error) {
    Matching matching = {.sprite = sprite, .pose = pose, .rig = rig, .matches = matches};
    int pair_count = el_pairs_list(pose, EL_MOST_PAIRS, matching.pairs);
    bool ok = el_parallel_for(pose->view_count, trace_view, &matching, error) &&
              el_parallel_for(pair_count, match_pair, &matching, error);
    for (int view = 0; view < pose->view_count; view++) {
        el_contour_free(&matching.contours[view]);
    }
    return ok;
}

/* Least squares in which wide gaps, being mostly false pairs, lose their weight. */
static void solve(const Matches *matches, int count, const bool open[EL_UNKNOWNS],
                  double change[EL_UNKNOWNS]) {
    for (int round = 0; round < ROUNDS; round++) {
        ElEquations equations = {.matrix = {[TILT][TILT] = DAMPING, [AXIS][AXIS] = DAMPING}};
        for (const Matches *pair = matches; pair < matches + count; pair++) {
            for (const Match *match = pair->items; match < pair->items + pair->count; match++) {
                float gap = match->gap +
                            (float)(change[TILT] * match->growth[TILT] + change[AXIS] * match->growth[AXIS]);
                float doubt = el_gap_doubt(gap);
                el_equations_add(&equations, match->growth, match->gap, 1 / (doubt * doubt));
            }
        }
        el_equations_solve(&equations, open, change);
    }
}

bool el_tips_refine(const ElSprite *sprite, const ElPoseFit *poses, int count, ElRig given, ElRig *rig,
                    ElError *error) {
    bool open[EL_UNKNOWNS] = {[TILT] = isnan(given.tilt), [AXIS] = isnan(given.axis)};
    const ElPoseFit *best[MOST_POSES];
    int best_count = el_poses_rank(poses, count, MOST_POSES, best);
    Matches *matches = el_allocate((size_t)best_count * EL_MOST_PAIRS, sizeof *matches, error);
    bool ok = matches != NULL;
    for (int i = 0; ok && i < best_count; i++) {
        ok = match_pose(sprite, best[i], *rig, matches + i * EL_MOST_PAIRS, error);
    }
    if (ok) {
        double change[EL_UNKNOWNS] = {0};
        solve(matches, best_count * EL_MOST_PAIRS, open, change);
        *rig = (ElRig){el_tilt_in_range(rig->tilt + change[TILT]), rig->axis + change[AXIS]};
    }
    free(matches);
    return ok;
}
