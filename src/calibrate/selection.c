/* Model selection. More freedom always closes the gaps that the bundle adjustment works on, if only by
 * fitting their noise. So each model is scored mainly on what it was not fitted to: the share of the
 * silhouettes that its visual hull misses, with a penalty for each freedom. */
#include "calibrate/selection.h"

#include "calibrate/camera.h"
#include "calibrate/corrections.h"
#include "calibrate/ground.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum {
    PLAIN = EL_FREE_TILT | EL_FREE_AXIS,
    AIMINGS = 3, /* rounds in which an eye is aimed and fitted, as each moves the other */
};

static const float CLEAN_GAP = 0.85F;   /* share of the gaps that more freedom leaves in art with no flaw */
static const double MISS_NOISE = 0.004; /* share of the silhouettes: a gain of much less is worth nothing */
static const double POOR_MISS =
    0.05; /* of their area or their corners: more than thin parts and noise explain */
static const double USUAL_EYE = 5; /* frames away, from where a search for perspective starts */
/* Frames away. A near eye's picture is filled by the unit, so the box is that picture and the eye looks at
 * its centre. A far one's has been cropped, and it is taken to look at the foot of the axis. */
static const float NEAR_EYE = 2;
static const float FAR_EYE = 3;
/* Texels, times the views, by which a corner may overshoot before the hull misses it. */
static const double CORNER_ROUNDING = 8;
static const double STEEPEST_BOUND = 52; /* degrees: a steeper bound on the tilt is a rounded base's */

/* How many times better a model must score for each step of its complexity. A shared value is one step. */
static const double PENALTY = 1.2;

typedef struct Model {
    unsigned freedom;
    bool by_frame;
    int complexity;
} Model;

/* Those with at most one flaw come first, and end with the offsets. */
static const Model MODELS[] = {
    {0, false, 0},
    {EL_FREE_EYE, false, 1},
    {EL_FREE_SPACING, false, 1},
    {EL_FREE_OFFSETS, false, 3},
    {EL_FREE_EYE | EL_FREE_SPACING, false, 2},
    {EL_FREE_OFFSETS | EL_FREE_EYE, false, 4},
    {EL_FREE_OFFSETS | EL_FREE_SPACING, false, 4},
    {EL_FREE_OFFSETS | EL_FREE_HEADINGS, false, 6},
    {EL_FREE_OFFSETS | EL_FREE_HEADINGS | EL_FREE_EYE, false, 7},
    {EL_FREE_OFFSETS, true, 6},
    {EL_FREE_OFFSETS | EL_FREE_EYE, true, 7},
};

enum {
    MODEL_COUNT = sizeof MODELS / sizeof *MODELS
};

typedef struct Sample {
    ElHull hull;
    ElContour contours[EL_MAX_DIRECTIONS];
} Sample;

typedef struct Contest {
    ElBundle plain;
    int sample_count;
    Sample samples[EL_SAMPLED_POSES];
    ElSelection fits[MODEL_COUNT];
    int tried, best; /* models */
} Contest;

static bool trace_view(void *context, int view, ElError *error) {
    Sample *sample = context;
    return el_contour_trace(&sample->hull.silhouettes[view], &sample->contours[view], error);
}

static bool read_sample(void *context, int index, ElError *error) {
    Contest *contest = context;
    Sample *sample = &contest->samples[index];
    contest->plain.contours[index] = sample->contours;
    return el_hull_read(contest->plain.evidence->sprite, contest->plain.poses[index], &sample->hull, error) &&
           el_parallel_for(sample->hull.count, trace_view, sample, error);
}

static void free_contest(Contest *contest) {
    for (int i = 0; contest && i < contest->sample_count; i++) {
        for (int view = 0; view < EL_MAX_DIRECTIONS; view++) {
            el_contour_free(&contest->samples[i].contours[view]);
        }
        el_hull_free(&contest->samples[i].hull);
    }
    free(contest);
}

/* The poses that fit best may be those that hide a flaw, or all alike. So they are taken from all through the
 * ranking, in an order whose every start is spread evenly too. */
static void choose_poses(const ElPoses *poses, ElBundle *bundle) {
    static const int ORDER[EL_BUNDLE_POSES] = {0, 4, 2, 6, 1, 5, 3, 7};
    const ElPoseFit *ranked[EL_BUNDLE_POSES * EL_BUNDLE_POSES];
    int count = el_poses_rank(poses->items, poses->count, EL_BUNDLE_POSES * EL_BUNDLE_POSES, ranked);
    for (int i = 0; i < EL_BUNDLE_POSES; i++) {
        if (ORDER[i] < count) {
            bundle->poses[bundle->pose_count++] =
                ranked[ORDER[i] * el_max(count, EL_BUNDLE_POSES) / EL_BUNDLE_POSES];
        }
    }
}

/* Starts from the median of the poses' own cameras. */
static Contest *open_contest(const ElEvidence *evidence, const ElPoses *poses, ElError *error) {
    Contest *contest = el_allocate(1, sizeof *contest, error);
    if (!contest) {
        return NULL;
    }
    ElBundle *plain = &contest->plain;
    *plain = (ElBundle){.evidence = evidence, .freedom = PLAIN};
    choose_poses(poses, plain);
    double tilts[EL_BUNDLE_POSES];
    double axes[EL_BUNDLE_POSES];
    for (int i = 0; i < plain->pose_count; i++) {
        tilts[i] = el_tilt_in_range(plain->poses[i]->own_tilt);
        axes[i] = plain->poses[i]->own_axis;
    }
    plain->calibration = el_plain_camera(gsl_stats_median(tilts, 1, plain->pose_count),
                                         gsl_stats_median(axes, 1, plain->pose_count));
    contest->sample_count = el_min(plain->pose_count, EL_SAMPLED_POSES);
    if (!el_parallel_for(contest->sample_count, read_sample, contest, error)) {
        free_contest(contest);
        return NULL;
    }
    return contest;
}

static ElHull hull_of(const Contest *contest, const ElBundle *bundle, int sample) {
    ElHull hull = contest->samples[sample].hull;
    ElPoseFit pose = *bundle->poses[sample];
    el_pose_correct(bundle->corrections, bundle->correction_count, &pose);
    el_hull_aim(&hull, &bundle->calibration, &pose);
    return hull;
}

static double miss_of(const Contest *contest, const ElBundle *bundle) {
    int count = el_min(contest->sample_count, bundle->pose_count);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        ElHull hull = hull_of(contest, bundle, i);
        sum += 1 - el_hull_iou(&hull, hull.bound);
    }
    return sum / count;
}

/* Silhouettes cannot tell where an eye looks: another point, with another tilt, explains them as well by a
 * stretched and tapered unit. */
static void aim_eye(const Contest *contest, const ElBundle *fitted, int samples, ElCalibration *camera) {
    float ground = -INFINITY;
    for (int i = 0; i < el_min(samples, fitted->pose_count); i++) {
        ElHull hull = hull_of(contest, fitted, i);
        ground = fmaxf(ground, el_ground_find(&hull, &fitted->calibration));
    }
    float frames = (float)(camera->eye_distance / el_nearest_eye(fitted->evidence->sprite));
    if (isfinite(ground)) {
        camera->ground_dy = camera->aim_dy = ground * el_ramp(frames, NEAR_EYE, FAR_EYE);
    }
}

static bool adjust(const Contest *contest, ElBundle *bundle, bool aim_open, ElError *error) {
    ElCalibration *camera = &bundle->calibration;
    for (int round = 0; round < AIMINGS; round++) {
        if (aim_open && camera->eye_distance > 0) {
            aim_eye(contest, round == 0 ? &contest->plain : bundle,
                    round == AIMINGS - 1 ? contest->sample_count : 1, camera);
        }
        if (!el_bundle_adjust(bundle, error)) {
            return false;
        }
        if (!aim_open || camera->eye_distance == 0) {
            break;
        }
    }
    return true;
}

/* Lists a correction, as yet of nothing, for each heading or each frame. Poses past the room are dropped. */
static void list_corrections(ElBundle *bundle, bool by_frame) {
    for (int i = 0; i < bundle->pose_count; i++) {
        const ElPoseFit *pose = bundle->poses[i];
        if (by_frame && bundle->correction_count + pose->view_count > EL_MAX_DIRECTIONS) {
            bundle->pose_count = i;
            return;
        }
        for (int view = 0; view < pose->view_count && bundle->correction_count < EL_MAX_DIRECTIONS; view++) {
            int direction = pose->views[view];
            if (el_correction_find(bundle->corrections, bundle->correction_count, pose, direction) < 0) {
                bundle->corrections[bundle->correction_count++] =
                    (ElCorrection){.frame = by_frame ? pose->set.frames[direction] : EL_ANY_FRAME,
                                   .heading = pose->labels[direction]};
            }
        }
    }
}

static bool try_model(void *context, int index, ElError *error) {
    Contest *contest = context;
    index += contest->tried;
    const Model *model = &MODELS[index];
    ElSelection *fit = &contest->fits[index];
    *fit = (ElSelection){contest->plain, model->by_frame, .score = INFINITY};
    ElBundle *bundle = &fit->bundle;
    bundle->freedom |= model->freedom;
    if (model->freedom & ~EL_FREE_EYE) {
        list_corrections(bundle, model->by_frame);
    }
    if (model->freedom & EL_FREE_EYE) {
        bundle->calibration.eye_distance = USUAL_EYE * el_nearest_eye(bundle->evidence->sprite);
    }
    if (model->freedom) {
        bundle->calibration.tilt = EL_USUAL_TILT; /* the flaw may have led the plain model far astray */
        if (!adjust(contest, bundle, true, error)) {
            return false;
        }
    }
    double tilt = bundle->calibration.tilt;
    if (!model->freedom || (tilt > EL_MIN_TILT && tilt < EL_MAX_TILT)) {
        fit->miss = miss_of(contest, bundle);
        fit->score = (fit->miss + MISS_NOISE) * sqrtf(bundle->mean_gap + EL_GAP_NOISE) *
                     pow(PENALTY, model->complexity);
    }
    return true;
}

static int count_simple_models(void) {
    int count = 0;
    while ((MODELS[count].freedom & (MODELS[count].freedom - 1)) == 0) {
        count++;
    }
    return count;
}

bool el_offsets_are_worthwhile(double miss_without, double miss_with) {
    const Model *offsets = &MODELS[count_simple_models() - 1];
    return (miss_with + MISS_NOISE) * pow(PENALTY, offsets->complexity) < miss_without + MISS_NOISE;
}

/* Tries the models up to `end`, and keeps the best of all so far. */
static bool try_models(Contest *contest, int end, ElError *error) {
    bool ok = el_parallel_for(end - contest->tried, try_model, contest, error);
    for (; contest->tried < end; contest->tried++) {
        if (contest->fits[contest->tried].score < contest->fits[contest->best].score) {
            contest->best = contest->tried;
        }
    }
    return ok;
}

/* One quick fit, with every freedom that poses can share, spares clean art the contest. */
static bool seems_flawed(const Contest *contest, bool *flawed, ElError *error) {
    ElBundle loose = contest->plain;
    loose.freedom |= EL_FREE_EYE | EL_FREE_SPACING | EL_FREE_OFFSETS | EL_FREE_HEADINGS;
    memset((void *)loose.contours, 0, sizeof loose.contours);
    list_corrections(&loose, false);
    bool ok = el_bundle_adjust(&loose, error);
    *flawed = loose.mean_gap < CLEAN_GAP * contest->plain.mean_gap - EL_GAP_NOISE / 25 ||
              loose.mean_gap > el_pose_tolerance(loose.poses[0]) / 2;
    return ok;
}

/* The share of the best pose's corners that its hull misses. They go long before much of the area does.
 */
static double contour_miss(const Contest *contest) {
    ElHull hull = hull_of(contest, &contest->plain, 0);
    int missed = 0;
    int count = 0;
    for (int view = 0; view < hull.count; view++) {
        const ElContour *contour = &contest->samples[0].contours[view];
        for (int i = 0; i < contour->count; i++, count++) {
            missed += !el_hull_hits(&hull, view, contour->corners[i].place, EL_TRACE);
        }
    }
    return (double)missed / el_max(count, 1);
}

/* A round or square outline fits any tilt, and noise then drives the fit to the least. But the hull bounds
 * the tilt: from too steep a camera, the rim of a flat base would be drawn lower than the picture shows it.
 */
static void settle_open_tilt(Contest *contest) {
    ElBundle *plain = &contest->plain;
    ElCalibration *camera = &plain->calibration;
    const ElPoseFit *best = plain->poses[0];
    if (!(best->motionless || camera->tilt < 1.5 * EL_MIN_TILT) || best->misfit > el_pose_tolerance(best) ||
        !el_camera_tilt_is_open(plain->evidence, best)) {
        return;
    }
    double low = camera->tilt = EL_MIN_TILT;
    double high = EL_MAX_TILT;
    double most = contour_miss(contest) + POOR_MISS;
    while (high - low > 1) {
        camera->tilt = (low + high) / 2;
        *(contour_miss(contest) > most ? &high : &low) = camera->tilt;
    }
    double radius = plain->evidence->outlines[el_view_frame(best, 0)].size.x / 2;
    double sine = fmax(el_sin(el_radians(low)) - CORNER_ROUNDING / best->view_count / radius, 0);
    camera->tilt = low < STEEPEST_BOUND ? el_tilt_in_range(asin(sine) / el_radians(1)) : EL_USUAL_TILT;
}

static void conclude(const ElSelection *fit, ElSelection *selection) {
    *selection = *fit;
    memset((void *)selection->bundle.contours, 0, sizeof selection->bundle.contours);
}

static bool hold_contest(const ElEvidence *evidence, const ElPoses *poses, ElSelection *selection,
                         ElError *error) {
    Contest *contest = open_contest(evidence, poses, error);
    bool flawed = false;
    bool ok = contest && el_bundle_adjust(&contest->plain, error) &&
              (!el_pose_may_be_corrected(contest->plain.poses[0]) || seems_flawed(contest, &flawed, error));
    if (ok) {
        settle_open_tilt(contest);
        contest->fits[0].bundle = contest->plain;
        ok = !flawed || try_models(contest, count_simple_models(), error);
    }
    /* A run of frames that no simple model helps is more likely no pose than one with many flaws. */
    if (ok &&
        (contest->best > 0 || (contest->fits[0].miss > POOR_MISS && contest->plain.poses[0]->declared))) {
        ok = try_models(contest, MODEL_COUNT, error);
    }
    if (ok) {
        conclude(&contest->fits[contest->best], selection);
    }
    free_contest(contest);
    return ok;
}

/* Each pose votes by the sign of its own tilt, with more weight the better it fits. */
static bool turn_backwards(const ElPoses *poses) {
    double forwards = 0;
    for (const ElPoseFit *pose = poses->items; pose < poses->items + poses->count; pose++) {
        if (!pose->motionless && pose->misfit <= el_pose_tolerance(pose) &&
            fabs(pose->own_tilt) >= EL_MIN_TILT / 2) {
            forwards += copysign(1 / (pose->misfit + EL_GAP_NOISE), pose->own_tilt);
        }
    }
    return forwards < 0;
}

bool el_select_model(const ElEvidence *evidence, ElPoses *poses, ElSelection *selection, ElError *error) {
    bool either_way = evidence->sprite->turn_unknown && poses->items[0].declared;
    if (either_way && turn_backwards(poses)) {
        el_poses_reverse(poses);
    }
    if (!hold_contest(evidence, poses, selection, error)) {
        return false;
    }
    if (!either_way || selection->miss < POOR_MISS) {
        return true;
    }
    /* Frames that are out of place can mislead the vote. */
    ElSelection other;
    el_poses_reverse(poses);
    if (!hold_contest(evidence, poses, &other, error)) {
        return false;
    }
    if (other.score > 0 && other.score * PENALTY < selection->score) {
        *selection = other;
    } else {
        el_poses_reverse(poses);
    }
    return true;
}

bool el_refit_model(const ElPoses *poses, const ElCalibration *given, ElSelection *selection,
                    ElError *error) {
    ElBundle bundle = selection->bundle;
    ElCalibration *camera = &bundle.calibration;
    if (bundle.evidence->options->corrections) {
        bundle.freedom &= PLAIN | EL_FREE_EYE;
        bundle.correction_count = 0;
    }
    double *values[] = {&camera->tilt, &camera->axis_dx, &camera->eye_distance};
    const double held[] = {given->tilt, given->axis_dx, given->eye_distance};
    static const unsigned FREEDOMS[] = {EL_FREE_TILT, EL_FREE_AXIS, EL_FREE_EYE};
    for (int i = 0; i < 3; i++) {
        *values[i] = isnan(held[i]) ? *values[i] : held[i];
        bundle.freedom &= isnan(held[i]) ? ~0U : ~FREEDOMS[i];
    }
    camera->ground_dy = camera->aim_dy = isnan(given->aim_dy) ? camera->aim_dy : given->aim_dy;
    selection->bundle = bundle;
    if (bundle.freedom == 0 && !(camera->eye_distance > 0 && isnan(given->aim_dy))) {
        return true;
    }
    Contest *contest = open_contest(bundle.evidence, poses, error);
    if (!contest) {
        return false;
    }
    bundle.pose_count = el_min(bundle.pose_count, contest->plain.pose_count);
    for (int i = 0; i < bundle.pose_count; i++) {
        bundle.poses[i] = contest->plain.poses[i];
        bundle.contours[i] = contest->plain.contours[i];
    }
    bool ok = adjust(contest, &bundle, isnan(given->aim_dy), error);
    conclude(&(ElSelection){.bundle = bundle, .by_frame = selection->by_frame}, selection);
    free_contest(contest);
    return ok;
}
