/* The hull hints at the line from level to distance, as it is never behind the unit. The exact line is the
 * one by which a texel, carried into another view, lands on the level that it should have there. Every texel
 * of the surface takes part in that, so it also tells the tilt better than a narrow unit's outline can. */
#include "calibrate/depth.h"

#include "calibrate/camera.h"
#include "calibrate/minimise.h"
#include "calibrate/probes.h"
#include "calibrate/rounding.h"
#include "calibrate/values.h"
#include "core/parallel.h"

#include <gsl/gsl_statistics_double.h>

enum {
    FEWEST_MATCHES = 100,
    FEWEST_AT_LEVEL = 25, /* probes that must land on a level to say whether it is bent */
    SHARE_COUNT = 8,      /* parts in which the probes are summed, whatever the number of threads */
    MOST_ROUNDS = 30,
    MOST_STARTS = 4,
    SCAN_STEPS = 25,
    SCAN_STRIDE = 17, /* probes of which the scan takes one */
};

/* Shares of the texels at which the hull may be as far as the unit: few if that is flat, more if it is tall.
 */
static const double HULL_TOUCHES[] = {0.02, 0.2};
static const double FLATTEST_SCALE = -0.1; /* levels per texel at which the scan starts; it ends near -12 */
static const double SCAN_RATIO = 1.22;
static const float PLACE_NOISE = 0.5F; /* texels: outweighs the levels' own noise where they are fine */
static const float FIRST_NOISE = 6;    /* levels of disagreement allowed while the line is far off */
static const float NOISE_DECAY = 0.7F; /* a round */
static const float LEVEL_NOISE = 1.5F; /* levels: what 8 bits and DXT leave */
static const float CLIFF = 8;          /* levels between neighbouring texels that mean two surfaces, */
static const float STEEPEST = 4;       /* unless they come to fewer texels than this */
static const double OVERSHOOT = 1.4;   /* of each step: noise in the slopes makes the plain ones fall short */
static const double SETTLED = 0.01;    /* levels or degrees that a last step moves */
static const double OUTLINE_WEIGHT = 400; /* of the outline's tilt, in probes that move a level a degree */
static const double FAIR_LEEWAY = 5;      /* degrees of leeway that halve it */
static const double MOST_STRETCH = 2;     /* times the relief of the hull, which fills hollows in */
static const double RUNAWAY = 10; /* degrees from which a tilt that ends at the limit is not believed */
static const double FAR_MOVE = 3; /* degrees of tilt after which the hull's hint was a poor one */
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
    float ceiling; /* levels from here up are left out */
    Share shares[SHARE_COUNT];
} Round;

typedef struct Start {
    double scale, centre;
    int agreeing;
} Start;

typedef struct Scan {
    Round round;
    const double *given;
    Start starts[SCAN_STEPS];
} Scan;

static Guess guess_of(const ElProbes *probes, const double unknowns[EL_UNKNOWNS]) {
    float tilt = el_radians(unknowns[TILT]);
    return (Guess){(float)unknowns[SCALE], (float)unknowns[CENTRE], sinf(tilt), cosf(tilt),
                   (float)probes->studies[0].hull.rig.axis};
}

/* Gives the slopes across and down, and the level. False off the surface, and at a step in it. */
static inline bool surface_under(const Guess *guess, const ElRaster *levels, float right, float down,
                                 ElVector *surface) {
    float column = right + guess->axis - levels->left;
    float row = down - levels->top;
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
    return least > 0 && (float)(most - least) < el_maxf(CLIFF, -STEEPEST * guess->scale);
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
    if (!surface_under(guess, probe->target, seen.x, seen.y, &surface)) {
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

static Share sum_some(const Round *round, int first, int end, int stride) {
    const ElProbes *probes = round->probes;
    float noise = el_maxf(round->noise, -round->guess.scale * PLACE_NOISE);
    Share share = {0};
    for (int i = first; i < end; i += stride) {
        Landing landing;
        if (land(&round->guess, &probes->items[i], &landing) &&
            el_maxf(landing.found, probes->items[i].level) < round->ceiling) {
            float miss = landing.found - landing.expected;
            /* Most wide misses are points that the other view cannot see. */
            float trust = 1 / (1 + miss * miss / (landing.variance * noise * noise));
            el_equations_add(&share.equations, landing.growth, miss, trust * trust / landing.variance);
            share.landed++;
            share.agreeing += fabsf(miss) < noise;
        }
    }
    return share;
}

static bool sum_share(void *context, int index, ElError *error) {
    (void)error;
    Round *round = context;
    int count = round->probes->count;
    round->shares[index] = sum_some(round, count * index / SHARE_COUNT, count * (index + 1) / SHARE_COUNT, 1);
    return true;
}

static bool sum_probes(Round *round, Share *sum, ElError *error) {
    bool ok = el_parallel_for(SHARE_COUNT, sum_share, round, error);
    *sum = (Share){0};
    for (int i = 0; i < SHARE_COUNT; i++) {
        el_equations_merge(&sum->equations, &round->shares[i].equations);
        sum->landed += round->shares[i].landed;
        sum->agreeing += round->shares[i].agreeing;
    }
    return ok;
}

/* The centre level at which a share of the rays would find the unit no farther than the hull. */
static double centre_from_hull(const ElProbes *probes, double scale, double share) {
    double centres[EL_MOST_PROBES / EL_PROBES_A_RAY];
    for (int i = 0; i < probes->ray_count; i++) {
        centres[i] = probes->ray_levels[i] - scale * probes->ray_entries[i];
    }
    return gsl_stats_select(centres, 1, probes->ray_count, (size_t)((1 - share) * (probes->ray_count - 1)));
}

/* Tries one scale, with the unit just inside its hull. */
static bool try_scale(void *context, int step, ElError *error) {
    (void)error;
    Scan *scan = context;
    Round round = scan->round;
    const double *given = scan->given;
    double scale = isnan(given[SCALE]) ? FLATTEST_SCALE * pow(SCAN_RATIO, step) : given[SCALE];
    for (size_t i = 0; i < sizeof HULL_TOUCHES / sizeof *HULL_TOUCHES; i++) {
        double centre =
            isnan(given[CENTRE]) ? centre_from_hull(round.probes, scale, HULL_TOUCHES[i]) : given[CENTRE];
        round.guess = guess_of(round.probes, (double[]){scale, centre, given[TILT]});
        int agreeing = sum_some(&round, 0, round.probes->count, SCAN_STRIDE).agreeing;
        if (agreeing > scan->starts[step].agreeing) {
            scan->starts[step] = (Start){scale, centre, agreeing};
        }
    }
    return true;
}

/* Gives the scale and centre that are NAN the values on which most probes roughly agree, if any do. */
static bool find_start(Round round, double unknowns[EL_UNKNOWNS], ElError *error) {
    Scan scan = {.round = round, .given = unknowns};
    bool ok = el_parallel_for(isnan(unknowns[SCALE]) ? SCAN_STEPS : 1, try_scale, &scan, error);
    Start best = {unknowns[SCALE], unknowns[CENTRE], 0};
    for (int step = 0; step < SCAN_STEPS; step++) {
        best = scan.starts[step].agreeing > best.agreeing ? scan.starts[step] : best;
    }
    unknowns[SCALE] = best.scale;
    unknowns[CENTRE] = best.centre;
    return ok;
}

/* Gauss-Newton steps, ever less forgiving of misses. */
static bool refine(Round round, const bool open[EL_UNKNOWNS], double unknowns[EL_UNKNOWNS], ElDepthFit *fit,
                   ElError *error) {
    const ElStudy *best = &round.probes->studies[0];
    double outline_weight = OUTLINE_WEIGHT / (1 + pow(fit->leeway / FAIR_LEEWAY, 4));
    bool settled = false;
    for (int done = 0; done < MOST_ROUNDS && !settled && unknowns[SCALE] < 0; done++) {
        Share sum;
        round.guess = guess_of(round.probes, unknowns);
        if (!sum_probes(&round, &sum, error)) {
            return false;
        }
        fit->agreement = sum.landed >= FEWEST_MATCHES ? (double)sum.agreeing / sum.landed : 0;
        el_equations_add(&sum.equations, (float[EL_UNKNOWNS]){[TILT] = 1},
                         (float)(unknowns[TILT] - best->hull.rig.tilt), (float)outline_weight);
        double steps[EL_UNKNOWNS];
        el_equations_solve(&sum.equations, open, steps);
        for (int i = 0; i < EL_UNKNOWNS; i++) {
            unknowns[i] += OVERSHOOT * steps[i];
        }
        unknowns[TILT] = el_tilt_in_range(unknowns[TILT]);
        settled = round.noise == LEVEL_NOISE && fabs(steps[CENTRE]) < SETTLED && fabs(steps[TILT]) < SETTLED;
        round.noise = el_maxf(round.noise * NOISE_DECAY, LEVEL_NOISE);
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
        if (probes->items[i].level < (float)probes->clipping.linear_below &&
            land(&guess, &probes->items[i], &landing) && landing.found < landing.expected + 2 * LEVEL_NOISE) {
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

/* Where there is more noise than relief, the fit slides to a scale that gives the unit far more relief than
 * its hull. */
static bool is_stretched(const ElProbes *probes, double scale) {
    double relief = gsl_stats_sd(probes->ray_levels, 1, probes->ray_count) / -scale;
    return relief > MOST_STRETCH * gsl_stats_sd(probes->ray_entries, 1, probes->ray_count);
}

/* Where levels change from view to view, turning explains them in a unit, but not in an animated building. */
static double agreement_where_moving(const ElProbes *probes, Guess guess) {
    int moving = 0;
    int agreeing = 0;
    for (const ElProbe *probe = probes->items; probe < probes->items + probes->count; probe++) {
        ElVector unmoved;
        Landing landing;
        if (surface_under(&guess, probe->target, probe->right, probe->down, &unmoved) &&
            fabsf(unmoved.z - probe->level) > 2 * LEVEL_NOISE && land(&guess, probe, &landing)) {
            moving++;
            agreeing += fabsf(landing.found - landing.expected) < LEVEL_NOISE;
        }
    }
    return moving >= FEWEST_MATCHES ? (double)agreeing / moving : NAN;
}

/* Moves the unknowns to where the views agree best. */
static bool solve(const ElProbes *probes, double unknowns[EL_UNKNOWNS], ElDepthFit *fit, ElError *error) {
    bool open[EL_UNKNOWNS] = {isnan(unknowns[SCALE]), isnan(unknowns[CENTRE]), fit->tilt_open};
    Round wary = {.probes = probes, .noise = FIRST_NOISE, .ceiling = (float)probes->clipping.linear_below};
    Round whole = {.probes = probes, .noise = LEVEL_NOISE, .ceiling = EL_LEVEL_COUNT};
    fit->agreement = 0;
    return find_start(wary, unknowns, error) && refine(wary, open, unknowns, fit, error) &&
           (find_clip_level(probes, guess_of(probes, unknowns)) < EL_LEVEL_COUNT ||
            refine(whole, open, unknowns, fit, error));
}

/* Takes the unknowns into the calibration, if they can be believed. */
static void conclude(const ElProbes *probes, const double unknowns[EL_UNKNOWNS], int texel_size,
                     ElDepthFit *fit) {
    ElCalibration *known = &fit->calibration;
    fit->moving_agreement = agreement_where_moving(probes, guess_of(probes, unknowns));
    bool sound = !isnan(known->levels_per_px) ||
                 (el_is_depth_scale(unknowns[SCALE] / texel_size) && !is_stretched(probes, unknowns[SCALE]));
    if (sound && fit->agreement >= LEAST_AGREEMENT) {
        known->tilt = fit->tilt_open ? NAN : known->tilt;
        el_settle(&known->tilt, unknowns[TILT], EL_HUNDREDTHS);
        el_settle(&known->levels_per_px, unknowns[SCALE] / texel_size, EL_TEN_THOUSANDTHS);
        el_settle(&known->centre_level, unknowns[CENTRE], EL_HUNDREDTHS);
    }
    double settled[EL_UNKNOWNS] = {known->levels_per_px * texel_size, known->centre_level, known->tilt};
    fit->clip_level = find_clip_level(probes, guess_of(probes, settled));
}

bool el_depth_fit(const ElSprite *sprite, const ElPoseFit *poses, int count, ElDepthFit *fit,
                  ElError *error) {
    fit->clip_level = EL_LEVEL_COUNT;
    fit->agreement = fit->moving_agreement = NAN;
    const ElCalibration *known = &fit->calibration;
    ElRig rig = el_rig_of(sprite, known);
    bool ok = true;
    bool again = sprite->layers & EL_LAYER_BIT(EL_AO_DEPTH);
    for (int starts = 1; again; starts++) {
        double unknowns[EL_UNKNOWNS] = {known->levels_per_px * sprite->texel_size, known->centre_level,
                                        rig.tilt};
        ElProbes *probes = el_probes_spread(sprite, poses, count, rig, error);
        bool enough = probes && probes->count >= FEWEST_MATCHES && probes->ray_count > 0;
        ok = probes && (!enough || solve(probes, unknowns, fit, error));
        /* From straight above, anything agrees with itself: noise alone drives the tilt there. */
        bool ran_away =
            fit->tilt_open && unknowns[TILT] == EL_MAX_TILT && known->tilt < EL_MAX_TILT - RUNAWAY;
        again = ok && (ran_away || (starts < MOST_STARTS && fabs(unknowns[TILT] - rig.tilt) > FAR_MOVE));
        if (ok && enough && !again) {
            conclude(probes, unknowns, sprite->texel_size, fit);
        }
        fit->tilt_open = fit->tilt_open && !ran_away;
        rig.tilt = ran_away ? known->tilt : unknowns[TILT];
        el_probes_free(probes);
    }
    return ok;
}
