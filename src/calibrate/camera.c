#include "calibrate/camera.h"

#include "calibrate/minimise.h"
#include "core/memory.h"
#include "core/vector.h"

#include <gsl/gsl_statistics_double.h>

enum {
    MOST_PAIRS = 160, /* of views in a pose: all of them for 17 directions */
    MOST_POSES = 12,  /* that share in the final fit; more add time and no precision */
    SCAN_STEP = 6,    /* degrees between the tilts from which a search may start */
    SCAN_END = 72,    /* degrees */
};

static const double USUAL_PULL = 2e-6; /* cost per square degree: settles the tilt of a round unit only */
static const float WIDEST_GAP = 3;     /* times the tolerance: an aerial that comes and goes counts no more */
static const float MISFIT_SPREAD = 3;  /* times the best pose's misfit, beyond which a pose has no say */

typedef struct Pair {
    const ElOutline *first, *second;
    float sine, cosine; /* of half the turn between them */
} Pair;

typedef struct Pairs {
    int count;
    Pair *items;
} Pairs;

/* The gaps above and below, for an axis at the box's centre, and their growth as the axis moves right. */
typedef struct Gaps {
    float above, below, per_axis;
} Gaps;

static void add_pairs(Pairs *pairs, const ElOutline *outlines, const ElPose *pose) {
    int all = pose->view_count * (pose->view_count - 1) / 2;
    int stride = (all + MOST_PAIRS - 1) / MOST_PAIRS;
    int index = 0;
    for (int i = 0; i < pose->view_count; i++) {
        for (int j = i + 1; j < pose->view_count; j++) {
            if (index++ % stride == 0) {
                float half = el_radians(el_view_heading(pose, j) - el_view_heading(pose, i)) / 2;
                pairs->items[pairs->count++] =
                    (Pair){&outlines[el_view_frame(pose, i)], &outlines[el_view_frame(pose, j)], sinf(half),
                           cosf(half)};
            }
        }
    }
}

/* The plane's normal shows as (-right, down) in the first view and as (right, down) in the second. */
static Gaps gaps_of(const Pair *pair, float tilt_sine) {
    float right = pair->sine * tilt_sine;
    float scale = 1 / sqrtf(right * right + pair->cosine * pair->cosine);
    float down = -pair->cosine * scale;
    right *= scale;
    return (Gaps){el_outline_reach(pair->first, -right, down) - el_outline_reach(pair->second, right, down),
                  el_outline_reach(pair->second, -right, -down) - el_outline_reach(pair->first, right, -down),
                  2 * right};
}

static float doubt(float gap) {
    return 1 + gap * gap * (1 / (EL_GAP_NOISE * EL_GAP_NOISE));
}

static double cost_of(const void *context, const double values[2]) {
    const Pairs *pairs = context;
    float tilt_sine = sinf(el_radians(values[0]));
    double sum = 0;
    for (int i = 0; i < pairs->count; i++) {
        Gaps gaps = gaps_of(&pairs->items[i], tilt_sine);
        float shift = gaps.per_axis * (float)values[1];
        sum += logf(doubt(gaps.above + shift) * doubt(gaps.below + shift));
    }
    return sum / pairs->count + USUAL_PULL * (values[0] - EL_USUAL_TILT) * (values[0] - EL_USUAL_TILT);
}

static double least_squares_axis(const Pairs *pairs, double tilt) {
    float tilt_sine = sinf(el_radians(tilt));
    double pull = 0;
    double weight = 0;
    for (int i = 0; i < pairs->count; i++) {
        Gaps gaps = gaps_of(&pairs->items[i], tilt_sine);
        pull -= (gaps.above + gaps.below) * gaps.per_axis;
        weight += 2 * gaps.per_axis * gaps.per_axis;
    }
    return weight > 0 ? pull / weight : 0;
}

float el_camera_misfit(const ElOutline *outlines, const ElPose *pose, ElRig rig) {
    Pair items[MOST_PAIRS];
    Pairs pairs = {0, items};
    add_pairs(&pairs, outlines, pose);
    float tilt_sine = sinf(el_radians(rig.tilt));
    float widest = WIDEST_GAP * el_pose_tolerance(pose);
    float sum = 0;
    for (int i = 0; i < pairs.count; i++) {
        Gaps gaps = gaps_of(&items[i], tilt_sine);
        float shift = gaps.per_axis * (float)rig.axis;
        sum += el_minf(fabsf(gaps.above + shift), widest) + el_minf(fabsf(gaps.below + shift), widest);
    }
    return sum / (float)(2 * pairs.count);
}

bool el_camera_fit_pose(const ElOutline *outlines, ElPose *pose, ElError *error) {
    Pair items[MOST_PAIRS];
    Pairs pairs = {0, items};
    add_pairs(&pairs, outlines, pose);
    double best[2] = {EL_USUAL_TILT, 0};
    double least = INFINITY;
    for (int tilt = SCAN_STEP; tilt <= SCAN_END; tilt += SCAN_STEP) {
        double trial[2] = {tilt, least_squares_axis(&pairs, tilt)};
        double cost = cost_of(&pairs, trial);
        if (cost < least) {
            least = cost;
            best[0] = trial[0];
            best[1] = trial[1];
        }
    }
    ElSearch search = {cost_of, &pairs, {SCAN_STEP / 2.0, 0.5}, 0.05};
    if (!el_minimise(&search, best, error)) {
        return false;
    }
    pose->rig = (ElRig){best[0], best[1]};
    pose->misfit = el_camera_misfit(outlines, pose, pose->rig);
    return true;
}

/* Picks poses that fit well, spread over the sprite. */
static int choose_witnesses(const ElPose *poses, int count, const ElPose *witnesses[MOST_POSES]) {
    float limit = INFINITY;
    for (int i = 0; i < count; i++) {
        limit = el_minf(limit, MISFIT_SPREAD * el_pose_unfitness(&poses[i]));
    }
    int fit_count = 0;
    for (int i = 0; i < count; i++) {
        fit_count += el_pose_unfitness(&poses[i]) < limit;
    }
    int chosen = 0;
    for (int i = 0, seen = 0; i < count; i++) {
        if (el_pose_unfitness(&poses[i]) < limit && seen++ * MOST_POSES >= chosen * fit_count) {
            witnesses[chosen++] = &poses[i];
        }
    }
    return chosen;
}

bool el_camera_fit(const ElOutline *outlines, const ElPose *poses, int count, ElRig *rig, ElError *error) {
    Pairs pairs = {0, el_allocate((size_t)MOST_POSES * MOST_PAIRS, sizeof(Pair), error)};
    if (!pairs.items) {
        return false;
    }
    const ElPose *witnesses[MOST_POSES];
    double tilts[MOST_POSES];
    double axes[MOST_POSES];
    int chosen = choose_witnesses(poses, count, witnesses);
    for (int i = 0; i < chosen; i++) {
        add_pairs(&pairs, outlines, witnesses[i]);
        tilts[i] = witnesses[i]->rig.tilt;
        axes[i] = witnesses[i]->rig.axis;
    }
    double values[2] = {isnan(rig->tilt) ? gsl_stats_median(tilts, 1, chosen) : rig->tilt,
                        isnan(rig->axis) ? gsl_stats_median(axes, 1, chosen) : rig->axis};
    ElSearch search = {cost_of, &pairs, {isnan(rig->tilt) ? 0.5 : 0, isnan(rig->axis) ? 0.2 : 0}, 0.02};
    bool ok = el_minimise(&search, values, error);
    *rig = (ElRig){fmin(fmax(values[0], EL_MIN_TILT), EL_MAX_TILT), values[1]};
    free(pairs.items);
    return ok;
}
