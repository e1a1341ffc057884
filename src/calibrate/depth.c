/* The hull gives a first line from level to distance, as it is never behind the unit. The exact line is the
 * one by which a texel, carried into another view, lands on the level that it should have there. Every texel
 * of the surface takes part in that, so it also tells the tilt better than a narrow unit's outline can. */
#include "calibrate/depth.h"

#include "calibrate/camera.h"
#include "calibrate/minimise.h"
#include "calibrate/probes.h"
#include "calibrate/rounding.h"
#include "core/parallel.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>

enum {
    FEWEST_MATCHES = 100,
    FEWEST_AT_LEVEL = 8, /* probes that must land on a level to say whether it is bent */
    CLIFF = 8,           /* levels between neighbouring texels that mean two surfaces */
    SHARE_COUNT = 8,     /* parts in which the probes are summed, whatever the number of threads */
    MOST_ROUNDS = 30,
};

static const double HULL_TOUCHES = 0.2; /* share of texels at which the hull is as far as the unit */
static const float FIRST_NOISE = 8;     /* levels of disagreement allowed while the line is far off */
static const float NOISE_DECAY = 0.7F;  /* a round */
static const float LEVEL_NOISE = 1.5F;  /* levels: what 8 bits and DXT leave */
static const double OVERSHOOT = 1.4; /* of each step: noise in the slopes makes the plain ones fall short */
static const double SETTLED = 0.01;  /* levels or degrees that a last step moves */
static const double OUTLINE_WEIGHT = 400;  /* of the outline's tilt, in probes that move a level a degree */
static const double LEAST_AGREEMENT = 0.3; /* unrelated levels reach about half of it */
static const float HARMFUL_BEND = 0.75F;   /* levels that clipping must take off to matter */

/* The unknowns: levels per texel, the level at distance 0, and degrees. */
enum {
    SCALE,
    CENTRE,
    TILT
};

/* The unknowns and the axis, ready for carrying probes. */
typedef struct Guess {
    float scale, centre, sine, cosine, axis;
} Guess;

typedef struct Landing {
    float found, expected;     /* levels */
    float growth[EL_UNKNOWNS]; /* of their difference, with each unknown */
    float variance;            /* of their difference, where that for a surface facing both views is 1 */
} Landing;

typedef struct Share {
    ElEquations equations;
    int landed, agreeing;
} Share;

typedef struct Round {
    const ElProbes *probes;
    Guess guess;
    float noise;
    Share shares[SHARE_COUNT];
} Round;

typedef struct HullLine {
    const ElProbes *probes;
    double pivot; /* a level; a line is {texels per level, the distance at the pivot} */
} HullLine;

static double hull_cost(const void *context, const double line[2]) {
    const HullLine *hull = context;
    double sum = 0;
    for (int i = 0; i < hull->probes->ray_count; i++) {
        double behind =
            line[1] + line[0] * (hull->probes->ray_levels[i] - hull->pivot) - hull->probes->ray_entries[i];
        sum += behind * (behind > 0 ? HULL_TOUCHES : HULL_TOUCHES - 1);
    }
    return sum;
}

/* Finds the scale and centre where they are NAN. */
static bool start_from_hull(const ElProbes *probes, double unknowns[EL_UNKNOWNS], ElError *error) {
    double intercept = 0;
    double slope = 0;
    double unused[4];
    gsl_fit_linear(probes->ray_levels, 1, probes->ray_entries, 1, probes->ray_count, &intercept, &slope,
                   &unused[0], &unused[1], &unused[2], &unused[3]);
    bool scale_open = isnan(unknowns[SCALE]);
    bool centre_open = isnan(unknowns[CENTRE]);
    HullLine hull = {probes, centre_open ? gsl_stats_mean(probes->ray_levels, 1, probes->ray_count)
                                         : unknowns[CENTRE]};
    double line[2] = {scale_open ? slope : 1 / unknowns[SCALE],
                      centre_open ? intercept + slope * hull.pivot : 0};
    if (!(line[0] < 0)) {
        return true;
    }
    ElSearch search = {hull_cost, &hull, {scale_open ? line[0] / 8 : 0, centre_open ? 4 * line[0] : 0}, 0.05};
    bool ok = el_minimise(&search, line, error);
    unknowns[SCALE] = 1 / line[0];
    unknowns[CENTRE] = hull.pivot - line[1] / line[0];
    return ok;
}

static Guess guess_of(const ElProbes *probes, const double unknowns[EL_UNKNOWNS]) {
    float tilt = el_radians(unknowns[TILT]);
    return (Guess){(float)unknowns[SCALE], (float)unknowns[CENTRE], sinf(tilt), cosf(tilt),
                   (float)probes->studies[0].hull.rig.axis};
}

/* Gives the slopes across and down, and the level. False off the surface, and at a step in it. */
static inline bool surface_at(const ElRaster *levels, float column, float row, ElVector *surface) {
    if (!(column >= 0 && row >= 0 && column < (float)(levels->width - 1) &&
          row < (float)(levels->height - 1))) {
        return false;
    }
    const uint8_t *above = levels->values + (ptrdiff_t)row * levels->width + (ptrdiff_t)column;
    const uint8_t *below = above + levels->width;
    int least = el_min(el_min(above[0], above[1]), el_min(below[0], below[1]));
    int most = el_max(el_max(above[0], above[1]), el_max(below[0], below[1]));
    *surface = (ElVector){(float)(above[1] + below[1] - above[0] - below[0]) / 2,
                          (float)(below[0] + below[1] - above[0] - above[1]) / 2,
                          el_raster_sample(levels, column, row)};
    return least > 0 && most - least < CLIFF;
}

/* The formulas of eyelevel/base.h, backwards for the probe's view and forwards for its target. */
static inline bool land(const Guess *guess, const ElProbe *probe, Landing *landing) {
    float st = guess->sine;
    float ct = guess->cosine;
    float distance = (probe->level - guess->centre) / guess->scale;
    float y = distance * ct - probe->down * st;
    float z = -distance * st - probe->down * ct;
    float turned_y = y * probe->cosine - probe->right * probe->sine;
    ElVector seen = {probe->right * probe->cosine + y * probe->sine, -turned_y * st - z * ct,
                     turned_y * ct - z * st};
    ElVector surface;
    if (!surface_at(probe->target, seen.x + guess->axis - probe->target->left, seen.y - probe->target->top,
                    &surface)) {
        return false;
    }
    ElVector gradient = {surface.x, surface.y, -guess->scale};
    ElVector by_distance = {probe->sine * ct, st * ct * (1 - probe->cosine),
                            probe->cosine * ct * ct + st * st};
    ElVector by_tilt = {z * probe->sine, y * ct - z * probe->cosine * st - seen.z,
                        y * st + z * probe->cosine * ct + seen.y};
    float by_level = el_dot(gradient, by_distance) / guess->scale;
    *landing = (Landing){
        .found = surface.z,
        .expected = guess->centre + guess->scale * seen.z,
        .growth = {-seen.z - by_level * distance, -1 - by_level, el_dot(gradient, by_tilt) * el_radians(1)},
        .variance = (1 + by_level * by_level) / 2,
    };
    return true;
}

static bool sum_share(void *context, int index, ElError *error) {
    (void)error;
    Round *round = context;
    const ElProbes *probes = round->probes;
    Share share = {0};
    for (int i = probes->count * index / SHARE_COUNT; i < probes->count * (index + 1) / SHARE_COUNT; i++) {
        Landing landing;
        if (land(&round->guess, &probes->items[i], &landing) &&
            landing.found < (float)probes->clipping.linear_below) {
            float miss = landing.found - landing.expected;
            /* Most wide misses are points that the other view cannot see. */
            float trust = 1 / (1 + miss * miss / (landing.variance * round->noise * round->noise));
            el_equations_add(&share.equations, landing.growth, miss, trust * trust / landing.variance);
            share.landed++;
            share.agreeing += fabsf(miss) < LEVEL_NOISE;
        }
    }
    round->shares[index] = share;
    return true;
}

static bool sum_probes(const ElProbes *probes, const double unknowns[EL_UNKNOWNS], float noise, Share *sum,
                       ElError *error) {
    Round round = {.probes = probes, .guess = guess_of(probes, unknowns), .noise = noise};
    bool ok = el_parallel_for(SHARE_COUNT, sum_share, &round, error);
    *sum = (Share){0};
    for (int i = 0; i < SHARE_COUNT; i++) {
        el_equations_merge(&sum->equations, &round.shares[i].equations);
        sum->landed += round.shares[i].landed;
        sum->agreeing += round.shares[i].agreeing;
    }
    return ok;
}

/* Gauss-Newton steps, ever less forgiving of misses. */
static bool refine(const ElProbes *probes, const bool open[EL_UNKNOWNS], double unknowns[EL_UNKNOWNS],
                   double *agreement, ElError *error) {
    double outline_tilt = unknowns[TILT];
    double outline_weight = probes->studies[0].pose->motionless ? SETTLED : OUTLINE_WEIGHT;
    float noise = FIRST_NOISE;
    bool settled = false;
    for (int round = 0; round < MOST_ROUNDS && !settled && unknowns[SCALE] < 0; round++) {
        Share sum;
        if (!sum_probes(probes, unknowns, noise, &sum, error)) {
            return false;
        }
        *agreement = sum.landed >= FEWEST_MATCHES ? (double)sum.agreeing / sum.landed : 0;
        el_equations_add(&sum.equations, (float[EL_UNKNOWNS]){[TILT] = 1},
                         (float)(unknowns[TILT] - outline_tilt), (float)outline_weight);
        double steps[EL_UNKNOWNS];
        el_equations_solve(&sum.equations, open, steps);
        for (int i = 0; i < EL_UNKNOWNS; i++) {
            unknowns[i] += OVERSHOOT * steps[i];
        }
        unknowns[TILT] = el_tilt_in_range(unknowns[TILT]);
        settled = noise == LEVEL_NOISE && fabs(steps[CENTRE]) < SETTLED && fabs(steps[TILT]) < SETTLED;
        noise = el_maxf(noise * NOISE_DECAY, LEVEL_NOISE);
    }
    return true;
}

/* Probes start from unharmed levels. Where they find less than they expect, the roll-off has begun. */
static int find_clip_level(const ElProbes *probes, Guess guess) {
    int short_of[EL_LEVEL_COUNT] = {0};
    int landed[EL_LEVEL_COUNT] = {0};
    for (int i = 0; i < probes->count; i++) {
        Landing landing;
        /* A probe that finds much more than it expects is hidden behind something. */
        if (land(&guess, &probes->items[i], &landing) && landing.found < landing.expected + 2 * LEVEL_NOISE) {
            landed[el_to_byte(landing.found)]++;
            short_of[el_to_byte(landing.found)] += landing.expected - landing.found > HARMFUL_BEND;
        }
    }
    const ElClipping *clipping = &probes->clipping;
    for (int level = clipping->linear_below; level <= clipping->top; level++) {
        bool bent =
            landed[level] >= FEWEST_AT_LEVEL ? 2 * short_of[level] >= landed[level] : clipping->piles_up;
        if (bent) {
            return level;
        }
    }
    return clipping->piles_up ? clipping->top : EL_LEVEL_COUNT;
}

static bool fit_probes(const ElProbes *probes, int texel_size, ElDepthFit *fit, ElError *error) {
    ElCalibration *known = &fit->calibration;
    double unknowns[EL_UNKNOWNS] = {known->levels_per_px * texel_size, known->centre_level, known->tilt};
    bool open[EL_UNKNOWNS] = {isnan(unknowns[SCALE]), isnan(unknowns[CENTRE]), fit->tilt_open};
    fit->agreement = 0;
    if (!start_from_hull(probes, unknowns, error) ||
        !refine(probes, open, unknowns, &fit->agreement, error)) {
        return false;
    }
    if (fit->agreement >= LEAST_AGREEMENT) {
        known->tilt = fit->tilt_open ? NAN : known->tilt;
        el_settle(&known->tilt, unknowns[TILT], EL_HUNDREDTHS);
        el_settle(&known->levels_per_px, unknowns[SCALE] / texel_size, EL_TEN_THOUSANDTHS);
        el_settle(&known->centre_level, unknowns[CENTRE], EL_HUNDREDTHS);
    }
    double settled[EL_UNKNOWNS] = {known->levels_per_px * texel_size, known->centre_level, known->tilt};
    fit->clip_level = find_clip_level(probes, guess_of(probes, settled));
    return true;
}

bool el_depth_fit(const ElSprite *sprite, const ElPose *poses, int count, ElDepthFit *fit, ElError *error) {
    fit->clip_level = EL_LEVEL_COUNT;
    fit->agreement = NAN;
    if (!(sprite->layers & EL_LAYER_BIT(EL_AO_DEPTH))) {
        return true;
    }
    ElProbes *probes = el_probes_spread(sprite, poses, count, el_rig_of(sprite, &fit->calibration), error);
    bool ok =
        probes && (probes->count < FEWEST_MATCHES || fit_probes(probes, sprite->texel_size, fit, error));
    el_probes_free(probes);
    return ok;
}
