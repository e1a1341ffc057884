#include "calibrate/camera.h"

#include "calibrate/minimise.h"
#include "core/vector.h"

#include <gsl/gsl_statistics_double.h>

enum {
    ROUGH_PAIRS = 34, /* for the fit of a pose on its own */
    MOST_POSES = 8,   /* that share in the joint fit; more add time and no precision */
    SCAN_STEP = 10,   /* degrees between the tilts from which a search may start */
    SCAN_END = 70,    /* degrees */
    LEEWAY_STEP = 5,  /* degrees */
};

static const double USUAL_PULL = 2e-6; /* cost per square degree: settles the tilt of a round unit only */
static const float WIDEST_GAP = 3;     /* times the tolerance: an aerial that comes and goes counts no more */

/* A misfit within this many times another, plus this many texels, may differ from it by noise alone. */
static const float EQUAL_RATIO = 1.3F;
static const float EQUAL_SLACK = 0.025F;

/* A pose, and the pairs of its views that are compared. */
typedef struct Witness {
    const ElOutline *outlines;
    const ElPoseFit *pose;
    int count;
    ElViewPair pairs[EL_MOST_PAIRS];
} Witness;

typedef struct Jury {
    int count;
    const Witness *witnesses;
} Jury;

typedef struct Gaps {
    float above, below;
    float per_axis; /* their growth as the axis moves right */
} Gaps;

int el_pairs_list(const ElPoseFit *pose, int most, ElViewPair *pairs) {
    int all = pose->view_count * (pose->view_count - 1) / 2;
    int stride = (all + most - 1) / most;
    int count = 0;
    for (int i = 0, index = 0; i < pose->view_count; i++) {
        for (int j = i + 1; j < pose->view_count; j++) {
            if (index++ % stride == 0) {
                float half = el_radians(el_view_heading(pose, j) - el_view_heading(pose, i)) / 2;
                pairs[count++] = (ElViewPair){i, j, sinf(half), cosf(half)};
            }
        }
    }
    return count;
}

static void call_witness(const ElOutline *outlines, const ElPoseFit *pose, int most_pairs, Witness *witness) {
    witness->outlines = outlines;
    witness->pose = pose;
    witness->count = el_pairs_list(pose, most_pairs, witness->pairs);
}

static Gaps gaps_of(const Witness *witness, int index, float tilt_sine, double axis) {
    const ElViewPair *pair = &witness->pairs[index];
    const ElOutline *first = &witness->outlines[el_view_frame(witness->pose, pair->first)];
    const ElOutline *second = &witness->outlines[el_view_frame(witness->pose, pair->second)];
    ElVector up = el_pair_normal(pair, tilt_sine);
    float shift = 2 * up.x * (float)axis;
    return (Gaps){el_outline_reach(first, -up.x, up.y) - el_outline_reach(second, up.x, up.y) + shift,
                  el_outline_reach(second, -up.x, -up.y) - el_outline_reach(first, up.x, -up.y) + shift,
                  2 * up.x};
}

static double cost_of(const void *context, const double tilt_and_axis[2]) {
    const Jury *jury = context;
    float tilt_sine = sinf(el_radians(tilt_and_axis[0]));
    double sum = 0;
    int count = 0;
    for (const Witness *witness = jury->witnesses; witness < jury->witnesses + jury->count; witness++) {
        for (int i = 0; i < witness->count; i++, count++) {
            Gaps gaps = gaps_of(witness, i, tilt_sine, tilt_and_axis[1]);
            sum += logf(el_gap_doubt(gaps.above) * el_gap_doubt(gaps.below));
        }
    }
    double oddness = tilt_and_axis[0] - EL_USUAL_TILT;
    return sum / count + USUAL_PULL * oddness * oddness;
}

/* Outside the range lies a tilt of 0, at which a round unit's gaps vanish whatever the axis. */
static double cost_in_range(const void *context, const double tilt_and_axis[2]) {
    double tilt = el_tilt_in_range(tilt_and_axis[0]);
    return cost_of(context, (double[]){tilt, tilt_and_axis[1]}) + fabs(tilt - tilt_and_axis[0]);
}

static double least_squares_axis(const Witness *witness, double tilt) {
    float tilt_sine = sinf(el_radians(tilt));
    double pull = 0;
    double weight = 0;
    for (int i = 0; i < witness->count; i++) {
        Gaps gaps = gaps_of(witness, i, tilt_sine, 0);
        pull -= (gaps.above + gaps.below) * gaps.per_axis;
        weight += 2 * gaps.per_axis * gaps.per_axis;
    }
    return weight > 0 ? pull / weight : 0;
}

float el_camera_misfit(const ElOutline *outlines, const ElPoseFit *pose, ElRig rig) {
    Witness witness;
    call_witness(outlines, pose, EL_MOST_PAIRS, &witness);
    float tilt_sine = sinf(el_radians(rig.tilt));
    float widest = WIDEST_GAP * el_pose_tolerance(pose);
    float sum = 0;
    for (int i = 0; i < witness.count; i++) {
        Gaps gaps = gaps_of(&witness, i, tilt_sine, rig.axis);
        sum += el_minf(fabsf(gaps.above), widest) + el_minf(fabsf(gaps.below), widest);
    }
    return sum / (float)(2 * witness.count);
}

bool el_camera_fit_pose(const ElOutline *outlines, bool either_way, ElPoseFit *pose, ElError *error) {
    Witness witness;
    call_witness(outlines, pose, ROUGH_PAIRS, &witness);
    Jury jury = {1, &witness};
    double best[2] = {EL_USUAL_TILT, 0};
    double least = INFINITY;
    for (int tilt = either_way ? -SCAN_END : SCAN_STEP; tilt <= SCAN_END; tilt += SCAN_STEP) {
        double trial[2] = {tilt, least_squares_axis(&witness, tilt)};
        double cost = cost_of(&jury, trial);
        if (cost < least) {
            least = cost;
            best[0] = trial[0];
            best[1] = trial[1];
        }
    }
    if (!el_minimise(&(ElSearch){cost_of, &jury, {SCAN_STEP / 2.0, 0.5}, 0.1}, best, error)) {
        return false;
    }
    pose->rig = (ElRig){best[0], best[1]};
    pose->misfit = el_camera_misfit(outlines, pose, pose->rig);
    pose->motionless = el_pose_is_motionless(outlines, pose);
    return true;
}

static float most_equal_to(float misfit) {
    return EQUAL_RATIO * misfit + EQUAL_SLACK;
}

bool el_camera_wants_own_rig(const ElOutline *outlines, const ElPoseFit *pose, ElRig rig) {
    return pose->misfit <= el_pose_tolerance(pose) &&
           el_camera_misfit(outlines, pose, rig) > most_equal_to(pose->misfit) &&
           el_camera_misfit(outlines, pose, (ElRig){EL_USUAL_TILT, rig.axis}) > pose->misfit + EL_GAP_NOISE;
}

static double last_fitting_tilt(const ElOutline *outlines, const ElPoseFit *pose, ElRig rig, double step) {
    float most = most_equal_to(el_camera_misfit(outlines, pose, rig));
    for (;;) {
        ElRig next = {el_tilt_in_range(rig.tilt + step), rig.axis};
        if (next.tilt == rig.tilt || el_camera_misfit(outlines, pose, next) > most) {
            return rig.tilt;
        }
        rig = next;
    }
}

double el_camera_leeway(const ElOutline *outlines, const ElPoseFit *poses, int count, ElRig rig) {
    const ElPoseFit *pose = poses;
    el_poses_rank(poses, count, 1, &pose);
    return last_fitting_tilt(outlines, pose, rig, LEEWAY_STEP) -
           last_fitting_tilt(outlines, pose, rig, -LEEWAY_STEP);
}

bool el_camera_fit(const ElOutline *outlines, const ElPoseFit *poses, int count, ElRig *rig, ElError *error) {
    const ElPoseFit *best[MOST_POSES];
    Witness witnesses[MOST_POSES];
    double tilts[MOST_POSES];
    double axes[MOST_POSES];
    Jury jury = {el_poses_rank(poses, count, MOST_POSES, best), witnesses};
    for (int i = 0; i < jury.count; i++) {
        call_witness(outlines, best[i], EL_MOST_PAIRS, &witnesses[i]);
        tilts[i] = el_tilt_in_range(best[i]->rig.tilt);
        axes[i] = best[i]->rig.axis;
    }
    double values[2] = {isnan(rig->tilt) ? gsl_stats_median(tilts, 1, jury.count) : rig->tilt,
                        isnan(rig->axis) ? gsl_stats_median(axes, 1, jury.count) : rig->axis};
    ElSearch search = {cost_in_range, &jury, {isnan(rig->tilt) ? 1 : 0, isnan(rig->axis) ? 0.4 : 0}, 0.05};
    bool ok = el_minimise(&search, values, error);
    bool tilt_open = isnan(rig->tilt);
    *rig = (ElRig){el_tilt_in_range(values[0]), values[1]};
    /* Noise in the gaps shrinks with the tilt, so outlines that say nothing of it end up at the least. */
    if (tilt_open && rig->tilt < EL_MIN_TILT + LEEWAY_STEP &&
        last_fitting_tilt(outlines, best[0], *rig, LEEWAY_STEP) >= EL_USUAL_TILT) {
        rig->tilt = EL_USUAL_TILT;
    }
    return ok;
}
