/* The hull gives a first line from level to distance, as it is never behind the unit. The exact line is the
 * one by which a texel, carried into another view, lands on the level that it should have there. */
#include "calibrate/depth.h"

#include "calibrate/hull.h"
#include "calibrate/levels.h"
#include "calibrate/minimise.h"
#include "calibrate/rounding.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>

enum {
    MOST_POSES = 4,
    ENOUGH_TEXELS = 150000, /* covered, over all views, after which no further pose is read */
    PROBE_COUNT = 16000,
    FEWEST_PROBES = 100,
    RAY_COUNT = 400,     /* probes that are also cast at the hull */
    SHARE_COUNT = 8,     /* parts in which a cost is summed, whatever the number of threads */
    CLIFF = 8,           /* levels between neighbouring texels that mean two surfaces */
    FEWEST_AT_LEVEL = 8, /* probes that must land on a level to say whether it is bent */
};

static const float LEAST_TURN = 30;       /* degrees between two views, for distance to move a texel */
static const float MOST_TURN = 70;        /* degrees, for them still to see the same surface */
static const double HULL_TOUCHES = 0.2;   /* share of texels at which the hull is as far as the unit */
static const float ROUGH_NOISE = 6;       /* levels of disagreement allowed while the line is far off */
static const float LEVEL_NOISE = 1.5F;    /* levels: what 8 bits and DXT leave */
static const double LEAST_AGREEING = 0.1; /* share of the probes; random levels reach about a third of it */
static const float HARMFUL_BEND = 0.75F;  /* levels that clipping must take off to matter */

typedef struct Study {
    ElHull hull;
    ElPlane levels[EL_MAX_DIRECTIONS];
    const ElSprite *sprite;
    const ElPose *pose;
} Study;

/* A texel's ray, as another view sees it. */
typedef struct Probe {
    const ElPlane *target;
    float level;
    ElVector start, step; /* column, row and distance; and their change with the texel's own distance */
} Probe;

/* A line is {texels per level, the distance at the pivot}. */
typedef struct Fit {
    Study studies[MOST_POSES];
    int study_count;
    ElClipping clipping;
    Probe probes[PROBE_COUNT];
    int probe_count;
    double ray_levels[RAY_COUNT], ray_entries[RAY_COUNT];
    int ray_count;
    float pivot; /* a level */
    float noise;
} Fit;

static bool read_levels(void *context, int view, ElError *error) {
    Study *study = context;
    return el_levels_read(study->sprite, el_view_frame(study->pose, view),
                          &study->hull.views[view].silhouette, &study->levels[view], error);
}

/* The best-fitting pose to be carved that is not yet studied. */
static const ElPose *next_pose(const ElPoses *poses, const Fit *fit) {
    const ElPose *best = NULL;
    for (const ElPose *pose = poses->items; pose < poses->items + poses->count; pose++) {
        bool open = pose->set.treatment == EL_CARVE;
        for (int i = 0; i < fit->study_count; i++) {
            open = open && fit->studies[i].pose != pose;
        }
        if (open && (!best || el_pose_unfitness(pose) < el_pose_unfitness(best))) {
            best = pose;
        }
    }
    return best;
}

static bool read_studies(const ElSprite *sprite, const ElPoses *poses, ElRig rig, Fit *fit, ElError *error) {
    ElLevelCounts counts = {0};
    float texels = 0;
    for (const ElPose *pose = next_pose(poses, fit);
         pose && fit->study_count < MOST_POSES && texels < ENOUGH_TEXELS; pose = next_pose(poses, fit)) {
        Study *study = &fit->studies[fit->study_count++];
        study->sprite = sprite;
        study->pose = pose;
        if (!el_hull_read(sprite, pose, rig, &study->hull, error) ||
            !el_parallel_for(pose->view_count, read_levels, study, error)) {
            return false;
        }
        for (int view = 0; view < pose->view_count; view++) {
            el_levels_count(&study->levels[view], &counts);
        }
        texels += pose->size * pose->size * (float)pose->view_count;
    }
    fit->clipping = el_levels_clipping(&counts);
    return true;
}

static void free_fit(Fit *fit) {
    for (int i = 0; i < fit->study_count; i++) {
        el_hull_free(&fit->studies[i].hull);
        for (int view = 0; view < EL_MAX_DIRECTIONS; view++) {
            free(fit->studies[i].levels[view].values);
        }
    }
    free(fit);
}

/* The views at a useful turn from this one, or else the one that comes nearest to that. */
static int list_partners(const ElHull *hull, int view, int partners[EL_MAX_DIRECTIONS]) {
    int count = 0;
    float least = INFINITY;
    for (int other = 0; other < hull->count; other++) {
        float turn = fabsf(remainderf(hull->views[other].heading - hull->views[view].heading, 360));
        float shortfall = fabsf(turn - el_clampf(turn, LEAST_TURN, MOST_TURN));
        if (other != view && shortfall <= least) {
            count = shortfall < least ? 0 : count;
            least = shortfall;
            partners[count++] = other;
        }
    }
    return count;
}

static void add_probes(const Study *study, int view, int wanted, Fit *fit) {
    const ElHull *hull = &study->hull;
    const ElPlane *levels = &study->levels[view];
    int partners[EL_MAX_DIRECTIONS];
    int partner_count = list_partners(hull, view, partners);
    ElScatter scatter = el_scatter(levels);
    for (int added = 0; added < wanted && partner_count > 0 && el_scatter_next(&scatter);) {
        if (scatter.value == 0 || scatter.value >= fit->clipping.linear_below) {
            continue;
        }
        ElVector seen = {(float)scatter.column, (float)scatter.row, 0};
        int other = partners[added++ % partner_count];
        if (fit->probe_count % (PROBE_COUNT / RAY_COUNT) == 0) {
            fit->ray_levels[fit->ray_count] = scatter.value;
            fit->ray_entries[fit->ray_count] = el_hull_entry(hull, view, seen.x, seen.y, EL_HULL_ALPHA);
            fit->ray_count += !isnan(fit->ray_entries[fit->ray_count]);
        }
        fit->probes[fit->probe_count++] =
            (Probe){&study->levels[other], scatter.value,
                    el_hull_project(hull, other, el_hull_unproject(hull, view, seen)),
                    el_project(&hull->views[other].axes, hull->views[view].axes.away)};
    }
}

static double hull_cost(const void *context, const double line[2]) {
    const Fit *fit = context;
    double sum = 0;
    for (int i = 0; i < fit->ray_count; i++) {
        double behind = line[1] + line[0] * (fit->ray_levels[i] - fit->pivot) - fit->ray_entries[i];
        sum += behind * (behind > 0 ? HULL_TOUCHES : HULL_TOUCHES - 1);
    }
    return sum;
}

/* Gives the level that a probe lands on and the one that it should find. False if it finds no surface. */
static inline bool land(const Fit *fit, const Probe *probe, const float line[2], float *found,
                        float *expected) {
    ElVector seen = el_along(probe->start, probe->step, line[1] + line[0] * (probe->level - fit->pivot));
    const ElPlane *target = probe->target;
    if (!(seen.x >= 0 && seen.y >= 0 && seen.x < (float)(target->width - 1) &&
          seen.y < (float)(target->height - 1))) {
        return false;
    }
    const uint8_t *above = target->values + (ptrdiff_t)seen.y * target->width + (ptrdiff_t)seen.x;
    const uint8_t *below = above + target->width;
    int least = el_min(el_min(above[0], above[1]), el_min(below[0], below[1]));
    int most = el_max(el_max(above[0], above[1]), el_max(below[0], below[1]));
    *found = el_plane_sample(target, seen.x, seen.y);
    *expected = fit->pivot + (seen.z - line[1]) / line[0];
    return (least > 0) & (most - least < CLIFF);
}

/* Less than 0 by the share of the probes that agree. */
static double view_cost(const void *context, const double values[2]) {
    const Fit *fit = context;
    float line[2] = {(float)values[0], (float)values[1]};
    float variance = fit->noise * fit->noise;
    int stride = fit->noise > LEVEL_NOISE ? 7 : 1;
    float agreeing = 0;
    for (int i = 0; i < fit->probe_count; i += stride) {
        float found = 0;
        float expected = 0;
        if (land(fit, &fit->probes[i], line, &found, &expected) &&
            found < (float)fit->clipping.linear_below) {
            agreeing += variance / (variance + (found - expected) * (found - expected));
        }
    }
    return -(double)agreeing * stride / fit->probe_count;
}

/* Leaves the line's slope NAN if no line will do. */
static bool fit_line(const ElCalibration *given, int texel_size, Fit *fit, double line[2], ElError *error) {
    double intercept = 0;
    double unused[4];
    gsl_fit_linear(fit->ray_levels, 1, fit->ray_entries, 1, fit->ray_count, &intercept, &line[0], &unused[0],
                   &unused[1], &unused[2], &unused[3]);
    bool scale_free = isnan(given->levels_per_px);
    bool centre_free = isnan(given->centre_level);
    double mean = gsl_stats_mean(fit->ray_levels, 1, fit->ray_count);
    fit->pivot = (float)(centre_free ? mean : given->centre_level);
    line[1] = centre_free ? intercept + line[0] * mean : 0;
    line[0] = scale_free ? line[0] : 1 / (given->levels_per_px * texel_size);
    if (!(line[0] < 0)) {
        line[0] = NAN;
        return true;
    }
    ElSearch search = {hull_cost, fit, {scale_free ? line[0] / 8 : 0, centre_free ? 4 * line[0] : 0}, 0.05};
    fit->noise = ROUGH_NOISE;
    bool ok = el_minimise(&search, line, error);
    search.cost = view_cost;
    ok = ok && el_minimise(&search, line, error);
    fit->noise = LEVEL_NOISE;
    search.steps[0] /= 8;
    search.steps[1] /= 8;
    ok = ok && el_minimise(&search, line, error);
    if (!(line[0] < 0) || -view_cost(fit, line) < LEAST_AGREEING) {
        line[0] = NAN;
    }
    return ok;
}

/* Probes start from unharmed levels. Where they find less than they expect, the roll-off has begun. */
static int find_clip_level(const Fit *fit, const float line[2]) {
    int short_of[EL_LEVEL_COUNT] = {0};
    int landed[EL_LEVEL_COUNT] = {0};
    float sum[EL_LEVEL_COUNT] = {0};
    for (int i = 0; i < fit->probe_count; i++) {
        float found = 0;
        float expected = 0;
        /* A probe that finds much more than it expects is hidden behind something. */
        if (land(fit, &fit->probes[i], line, &found, &expected) && found < expected + 2 * LEVEL_NOISE) {
            landed[el_to_byte(found)]++;
            sum[el_to_byte(found)] += expected - found;
            short_of[el_to_byte(found)] += expected - found > HARMFUL_BEND;
        }
    }
    int level = fit->clipping.linear_below;
    while (level < fit->clipping.plateau && landed[level] >= FEWEST_AT_LEVEL &&
           2 * short_of[level] < landed[level]) {
        level++;
    }
    return level;
}

static bool fit_studies(int texel_size, Fit *fit, ElSurvey *survey, ElError *error) {
    ElCalibration *calibration = &survey->calibration;
    for (const Study *study = fit->studies; study < fit->studies + fit->study_count; study++) {
        for (int view = 0; view < study->hull.count; view++) {
            add_probes(study, view, PROBE_COUNT / fit->study_count / study->hull.count, fit);
        }
    }
    if (fit->probe_count < FEWEST_PROBES || fit->ray_count < 2) {
        return true;
    }
    if (isnan(calibration->levels_per_px) || isnan(calibration->centre_level)) {
        double line[2];
        if (!fit_line(calibration, texel_size, fit, line, error)) {
            return false;
        }
        el_settle(&calibration->levels_per_px, 1 / (line[0] * texel_size), EL_TEN_THOUSANDTHS);
        el_settle(&calibration->centre_level, fit->pivot - line[1] / line[0], EL_HUNDREDTHS);
    }
    if (!isnan(calibration->levels_per_px + calibration->centre_level)) {
        fit->pivot = (float)calibration->centre_level;
        survey->clip_level =
            find_clip_level(fit, (float[]){(float)(1 / (calibration->levels_per_px * texel_size)), 0});
    }
    return true;
}

bool el_depth_fit(const ElSprite *sprite, const ElPoses *poses, ElSurvey *survey, ElError *error) {
    if (!(sprite->layers & EL_LAYER_BIT(EL_AO_DEPTH))) {
        return true;
    }
    Fit *fit = el_allocate(1, sizeof *fit, error);
    if (!fit) {
        return false;
    }
    bool ok = read_studies(sprite, poses, el_rig_of(sprite, &survey->calibration), fit, error) &&
              fit_studies(sprite->texel_size, fit, survey, error);
    free_fit(fit);
    return ok;
}
