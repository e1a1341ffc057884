/* Direct alignment of depth maps: a robust Gauss-Newton fit, like ICP with projective association
 * (Rusinkiewicz and Levoy, "Efficient variants of the ICP algorithm"), of the depth scale, centre and tilt.
 *
 * A texel, carried into another view by its level, must land on the level that it should have there. The
 * search starts from the visual hull, which is never behind the unit. Every texel of the surface takes part,
 * so this also tells the tilt better than a narrow unit's outline can. */
#include "calibrate/depth.h"

#include "calibrate/least_squares.h"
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

static const double HULL_TOUCH = 0.05;     /* share of the texels at which the hull is as far as the unit */
static const double FLATTEST_SCALE = -0.1; /* levels per texel at which the scan starts; it ends near -12 */
static const double SCAN_RATIO = 1.22;
static const float PLACE_NOISE = 0.5F; /* texels: outweighs the levels' own noise where they are fine */
static const float FIRST_NOISE = 6;    /* levels of disagreement allowed while the line is far off */
static const float NOISE_DECAY = 0.7F; /* a round */
static const float LEVEL_NOISE = 1.5F; /* levels: what 8 bits and DXT leave */
static const float CLIFF = 6;          /* texels, and levels, between neighbours that mean two surfaces */
static const double OVERSHOOT = 1.4;   /* of each step: noise in the slopes makes the plain ones fall short */
static const double SETTLED = 0.01;    /* levels or degrees that a last step moves */
static const double OUTLINE_WEIGHT = 400;  /* of the outline's tilt, in probes that move a level a degree */
static const double FAIR_LEEWAY = 5;       /* degrees of leeway that halve it */
static const double MOST_STRETCH = 2;      /* times the relief of the hull, which fills hollows in */
static const double FAR_MOVE = 3;          /* degrees of tilt after which the hull's hint was a poor one */
static const double LEAST_AGREEMENT = 0.3; /* unrelated levels reach about half of it */

/* The unknowns: levels per texel, the level at distance 0, and degrees. */
enum {
    SCALE,
    CENTRE,
    TILT
};

/* Level = centre + scale * distance. */
typedef struct Line {
    float scale, centre;
} Line;

typedef struct Landing {
    float found, expected;       /* levels */
    float jacobian[EL_UNKNOWNS]; /* of their difference, with each unknown */
    float variance;              /* of their difference, where that for a surface facing both views is 1 */
} Landing;

typedef struct Share {
    ElEquations equations;
    int landed, agreeing;
} Share;

typedef struct Round {
    const ElProbes *probes;
    ElProjection *cameras; /* by view */
    Line line;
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

static Line line_of(const double unknowns[EL_UNKNOWNS]) {
    return (Line){(float)unknowns[SCALE], (float)unknowns[CENTRE]};
}

static void aim(const ElProbes *probes, double tilt, ElProjection cameras[EL_MAX_DIRECTIONS]) {
    ElCalibration camera = probes->camera;
    camera.tilt = tilt;
    for (int view = 0; view < probes->hull.count; view++) {
        cameras[view] = el_view_camera(probes->hull.sprite, &camera, probes->pose, view);
    }
}

/* Gives the slopes across and down, and the level, in a probe's other view. False off the surface, and at a
 * step in it. */
static inline bool surface_under(const Round *round, const ElProbe *probe, float x, float y,
                                 ElVector *surface) {
    const ElRaster *levels = &round->probes->levels[probe->target];
    if (!el_raster_holds(levels, x, y)) {
        return false;
    }
    const uint8_t *above = el_raster_cell(levels, x, y);
    const uint8_t *below = above + levels->stride;
    int least = el_min(el_min(above[0], above[1]), el_min(below[0], below[1]));
    int most = el_max(el_max(above[0], above[1]), el_max(below[0], below[1]));
    *surface =
        (ElVector){(float)(above[1] + below[1] - above[0] - below[0]) / 2,
                   (float)(below[0] + below[1] - above[0] - above[1]) / 2, el_raster_sample(levels, x, y)};
    return least > 0 && (float)(most - least) < CLIFF * el_maxf(1, -round->line.scale);
}

/* Tilting a camera turns its `down` axis against `away`, and `away` along `down`. */
static inline bool land(const Round *round, const ElProbe *probe, Landing *landing) {
    const ElProjection *from = &round->cameras[probe->view];
    const ElProjection *to = &round->cameras[probe->target];
    Line line = round->line;
    float distance = (probe->level - line.centre) / line.scale;
    ElVector seen =
        el_to_image(to, el_from_image(from, (ElVector){probe->place.x, probe->place.y, distance}));
    ElVector surface;
    if (!surface_under(round, probe, seen.x, seen.y, &surface)) {
        return false;
    }
    ElVector gradient = {surface.x, surface.y, -line.scale};
    ElVector in_model = el_unproject(&to->axes, gradient);
    float by_distance = el_dot(in_model, from->axes.away);
    float by_tilt = el_dot(in_model, from->axes.down) * distance -
                    by_distance * (probe->place.y - from->row) - gradient.y * seen.z +
                    gradient.z * (seen.y - to->row);
    float by_level = by_distance / line.scale;
    *landing = (Landing){
        .found = surface.z,
        .expected = line.centre + line.scale * seen.z,
        .jacobian = {-seen.z - by_level * distance, -1 - by_level, by_tilt * el_radians(1)},
        .variance = (1 + by_level * by_level) / 2,
    };
    return true;
}

static Share sum_some(const Round *round, int first, int end, int stride) {
    const ElProbes *probes = round->probes;
    float noise = el_maxf(round->noise, -round->line.scale * PLACE_NOISE);
    Share share = {0};
    for (int i = first; i < end; i += stride) {
        Landing landing;
        if (land(round, &probes->items[i], &landing) &&
            el_maxf(landing.found, probes->items[i].level) < round->ceiling) {
            float miss = landing.found - landing.expected;
            /* Most wide misses are points that the other view cannot see. */
            float trust = 1 / (1 + miss * miss / (landing.variance * noise * noise));
            el_equations_add(&share.equations, landing.jacobian, miss, trust * trust / landing.variance);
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

/* The centre level at which that share of the rays would find the unit no farther than the hull. */
static double centre_from_hull(const ElProbes *probes, double scale) {
    double centres[EL_MOST_PROBES / EL_PROBES_A_RAY];
    for (int i = 0; i < probes->ray_count; i++) {
        centres[i] = probes->ray_levels[i] - scale * probes->ray_entries[i];
    }
    return gsl_stats_select(centres, 1, probes->ray_count,
                            (size_t)((1 - HULL_TOUCH) * (probes->ray_count - 1)));
}

/* Tries one scale, with the unit just inside its hull. */
static bool try_scale(void *context, int step, ElError *error) {
    (void)error;
    Scan *scan = context;
    Round round = scan->round;
    const double *given = scan->given;
    double scale = isnan(given[SCALE]) ? FLATTEST_SCALE * pow(SCAN_RATIO, step) : given[SCALE];
    double centre = isnan(given[CENTRE]) ? centre_from_hull(round.probes, scale) : given[CENTRE];
    round.line = (Line){(float)scale, (float)centre};
    scan->starts[step] =
        (Start){scale, centre, sum_some(&round, 0, round.probes->count, SCAN_STRIDE).agreeing};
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
static bool refine(Round *round, const bool open[EL_UNKNOWNS], double unknowns[EL_UNKNOWNS], ElDepthFit *fit,
                   ElError *error) {
    double outline_weight = OUTLINE_WEIGHT / (1 + pow(fit->leeway / FAIR_LEEWAY, 4));
    bool settled = false;
    round->line = line_of(unknowns);
    for (int done = 0; done < MOST_ROUNDS && !settled && unknowns[SCALE] < 0; done++) {
        Share sum;
        if (!sum_probes(round, &sum, error)) {
            return false;
        }
        fit->agreement = sum.landed >= FEWEST_MATCHES ? (double)sum.agreeing / sum.landed : NAN;
        el_equations_add(&sum.equations, (float[EL_UNKNOWNS]){[TILT] = 1},
                         (float)(unknowns[TILT] - round->probes->camera.tilt), (float)outline_weight);
        double steps[EL_UNKNOWNS];
        el_equations_solve(&sum.equations, open, steps);
        for (int i = 0; i < EL_UNKNOWNS; i++) {
            unknowns[i] += OVERSHOOT * steps[i];
        }
        unknowns[TILT] = el_tilt_in_range(unknowns[TILT]);
        round->line = line_of(unknowns);
        aim(round->probes, unknowns[TILT], round->cameras);
        settled = round->noise == LEVEL_NOISE && fabs(steps[CENTRE]) < SETTLED && fabs(steps[TILT]) < SETTLED;
        round->noise = el_maxf(round->noise * NOISE_DECAY, LEVEL_NOISE);
    }
    return true;
}

/* A round head piles up on the nearest levels too, but those agree from view to view better than most. */
static bool has_plateau(const Round *round) {
    const ElProbes *probes = round->probes;
    double landed[2] = {0};
    double agreeing[2] = {0};
    for (const ElProbe *probe = probes->items;
         probes->clipping.piles_up && probe < probes->items + probes->count; probe++) {
        Landing landing;
        bool top = probe->level >= (float)probes->clipping.top - LEVEL_NOISE;
        if ((top || probe->level < (float)probes->clipping.linear_below) && land(round, probe, &landing)) {
            landed[top]++;
            agreeing[top] += fabsf(landing.found - landing.expected) < LEVEL_NOISE;
        }
    }
    return agreeing[1] * landed[0] < agreeing[0] * landed[1];
}

/* Probes start from unharmed levels. Where they find less than they expect, the roll-off has begun. */
static int find_clip_level(const Round *round) {
    const ElProbes *probes = round->probes;
    const ElClipping *clipping = &probes->clipping;
    int short_of[EL_LEVEL_COUNT] = {0};
    int landed[EL_LEVEL_COUNT] = {0};
    for (int i = 0; i < probes->count; i++) {
        Landing landing;
        /* A probe that finds much more than it expects is hidden behind something. */
        if (probes->items[i].level < (float)clipping->linear_below &&
            land(round, &probes->items[i], &landing) && landing.found < landing.expected + 2 * LEVEL_NOISE) {
            landed[el_to_byte(landing.found)]++;
            short_of[el_to_byte(landing.found)] += landing.expected - landing.found > LEVEL_NOISE / 2;
        }
    }
    bool plateau = has_plateau(round);
    for (int level = clipping->linear_below; level <= clipping->top; level++) {
        bool bent = landed[level] >= FEWEST_AT_LEVEL ? 2 * short_of[level] >= landed[level] : plateau;
        if (bent) {
            return level;
        }
    }
    return plateau ? clipping->top : EL_LEVEL_COUNT;
}

/* Where there is more noise than relief, the fit slides to a scale that gives the unit far more relief than
 * its hull. */
static bool is_stretched(const ElProbes *probes, double scale) {
    double relief = gsl_stats_sd(probes->ray_levels, 1, probes->ray_count) / -scale;
    return relief > MOST_STRETCH * gsl_stats_sd(probes->ray_entries, 1, probes->ray_count);
}

/* Where levels change from view to view, turning explains them in a unit, but not in an animated building. */
static double agreement_where_moving(const Round *round) {
    const ElProbes *probes = round->probes;
    int moving = 0;
    int agreeing = 0;
    for (const ElProbe *probe = probes->items; probe < probes->items + probes->count; probe++) {
        const ElProjection *from = &round->cameras[probe->view];
        const ElProjection *to = &round->cameras[probe->target];
        ElVector unmoved;
        Landing landing;
        if (surface_under(round, probe, probe->place.x - from->column + to->column,
                          probe->place.y - from->row + to->row, &unmoved) &&
            fabsf(unmoved.z - probe->level) > 2 * LEVEL_NOISE && land(round, probe, &landing)) {
            moving++;
            agreeing += fabsf(landing.found - landing.expected) < LEVEL_NOISE;
        }
    }
    return moving >= FEWEST_MATCHES ? (double)agreeing / moving : NAN;
}

/* Moves the unknowns to where the views agree best: first below any clipping, then on all levels if none are.
 */
static bool solve(const ElProbes *probes, double unknowns[EL_UNKNOWNS], ElDepthFit *fit, ElError *error) {
    bool open[EL_UNKNOWNS] = {isnan(unknowns[SCALE]), isnan(unknowns[CENTRE]), fit->tilt_open};
    ElProjection cameras[EL_MAX_DIRECTIONS];
    Round round = {probes, cameras, .noise = FIRST_NOISE, .ceiling = (float)probes->clipping.linear_below};
    fit->agreement = NAN;
    aim(probes, unknowns[TILT], cameras);
    if (!find_start(round, unknowns, error) || !refine(&round, open, unknowns, fit, error)) {
        return false;
    }
    round.noise = LEVEL_NOISE;
    round.ceiling = EL_LEVEL_COUNT;
    return find_clip_level(&round) < EL_LEVEL_COUNT || refine(&round, open, unknowns, fit, error);
}

/* Takes the unknowns into the calibration, if they can be believed. */
static void conclude(const ElProbes *probes, const double unknowns[EL_UNKNOWNS], int texel_size,
                     ElDepthFit *fit) {
    ElCalibration *known = &fit->calibration;
    ElProjection cameras[EL_MAX_DIRECTIONS];
    Round round = {probes, cameras, .line = line_of(unknowns)};
    aim(probes, unknowns[TILT], cameras);
    fit->moving_agreement = agreement_where_moving(&round);
    bool sound = !isnan(known->levels_per_px) ||
                 (el_is_depth_scale(unknowns[SCALE] / texel_size) && !is_stretched(probes, unknowns[SCALE]));
    if (sound && fit->agreement >= LEAST_AGREEMENT) {
        known->tilt = fit->tilt_open ? NAN : known->tilt;
        el_settle(&known->tilt, unknowns[TILT], EL_HUNDREDTHS);
        el_settle(&known->levels_per_px, unknowns[SCALE] / texel_size, EL_TEN_THOUSANDTHS);
        el_settle(&known->centre_level, unknowns[CENTRE], EL_HUNDREDTHS);
    }
    round.line = line_of((double[EL_UNKNOWNS]){known->levels_per_px * texel_size, known->centre_level});
    aim(probes, known->tilt, cameras);
    fit->clip_level = find_clip_level(&round);
}

bool el_depth_fit(const ElSprite *sprite, const ElPoseFit *pose, ElDepthFit *fit, ElError *error) {
    fit->clip_level = EL_LEVEL_COUNT;
    fit->agreement = fit->moving_agreement = NAN;
    const ElCalibration *known = &fit->calibration;
    ElCalibration camera = *known;
    camera.ground_dy = 0; /* so that the centre level is the origin's */
    bool ok = true;
    bool again = sprite->layers & EL_LAYER_BIT(EL_AO_DEPTH);
    for (int starts = 1; again; starts++) {
        double unknowns[EL_UNKNOWNS] = {known->levels_per_px * sprite->texel_size, known->centre_level,
                                        camera.tilt};
        ElProbes *probes = el_probes_spread(sprite, pose, &camera, error);
        bool enough = probes && probes->count >= FEWEST_MATCHES && probes->ray_count > 0;
        ok = probes && (!enough || solve(probes, unknowns, fit, error));
        again = ok && starts < MOST_STARTS && fabs(unknowns[TILT] - camera.tilt) > FAR_MOVE;
        if (ok && enough && !again) {
            conclude(probes, unknowns, sprite->texel_size, fit);
        }
        camera.tilt = unknowns[TILT];
        el_probes_free(probes);
    }
    return ok;
}
