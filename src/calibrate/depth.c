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

static const double HULL_TOUCH = 0.05;     /* share of the texels at which the hull is as far as the unit */
static const float CLIFF = 6;              /* texels, and levels, between neighbours that mean two surfaces */
static const float OUTLINE_WEIGHT = 400;   /* of the outline's tilt, in probes that move a level a degree */
static const double LEAST_AGREEMENT = 0.3; /* of the probes; unrelated levels reach about half of it */
static const double MOST_STRETCH = 1.7;    /* times the relief of the hull, which fills hollows in */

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
    float ceiling;                   /* levels from here up are left out */
    Share shares[EL_MAX_DIRECTIONS]; /* as many as there are views, whatever the number of threads */
} Round;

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

static Share sum_some(const Round *round, int first, int end) {
    const ElProbes *probes = round->probes;
    float noise = el_maxf(round->noise, -round->line.scale * EL_EDGE_SLACK);
    Share share = {0};
    for (int i = first; i < end; i++) {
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
    int parts = round->probes->hull.count;
    round->shares[index] = sum_some(round, count * index / parts, count * (index + 1) / parts);
    return true;
}

static bool sum_probes(Round *round, Share *sum, ElError *error) {
    bool ok = el_parallel_for(round->probes->hull.count, sum_share, round, error);
    *sum = (Share){0};
    for (int i = 0; i < round->probes->hull.count; i++) {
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

/* The scale that gives the unit as much relief as its hull. */
static double scale_from_hull(const ElProbes *probes) {
    return -gsl_stats_sd(probes->ray_levels, 1, probes->ray_count) /
           gsl_stats_sd(probes->ray_entries, 1, probes->ray_count);
}

/* Gauss-Newton steps, ever less forgiving of misses. */
static bool refine(Round *round, const bool open[EL_UNKNOWNS], double unknowns[EL_UNKNOWNS], ElDepthFit *fit,
                   ElError *error) {
    float outline_weight = fit->outline_tells_tilt ? OUTLINE_WEIGHT : 0;
    bool settled = false;
    round->line = line_of(unknowns);
    for (int done = 0; done < EL_MOST_STEPS && !settled && unknowns[SCALE] < 0; done++) {
        Share sum;
        if (!sum_probes(round, &sum, error)) {
            return false;
        }
        fit->agreement = sum.landed >= EL_FEWEST_SAMPLES ? (double)sum.agreeing / sum.landed : NAN;
        el_equations_add(&sum.equations, (float[EL_UNKNOWNS]){[TILT] = 1},
                         (float)(unknowns[TILT] - round->probes->camera.tilt), outline_weight);
        double steps[EL_UNKNOWNS];
        el_equations_solve(&sum.equations, open, steps);
        for (int i = 0; i < EL_UNKNOWNS; i++) {
            unknowns[i] += steps[i];
        }
        unknowns[TILT] = el_tilt_in_range(unknowns[TILT]);
        round->line = line_of(unknowns);
        aim(round->probes, unknowns[TILT], round->cameras);
        settled = round->noise == EL_LEVEL_NOISE &&
                  fabs(steps[CENTRE]) + fabs(steps[TILT]) + fabs(steps[SCALE]) * round->probes->pose->size <
                      EL_SETTLED;
        round->noise = el_maxf(CLIFF / (float)(done + 2), EL_LEVEL_NOISE);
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
        bool top = probe->level >= (float)probes->clipping.top - EL_LEVEL_NOISE;
        if ((top || probe->level < (float)probes->clipping.linear_below) && land(round, probe, &landing)) {
            landed[top]++;
            agreeing[top] += fabsf(landing.found - landing.expected) < EL_LEVEL_NOISE;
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
            land(round, &probes->items[i], &landing) &&
            landing.found < landing.expected + 2 * EL_LEVEL_NOISE) {
            landed[el_to_byte(landing.found)]++;
            short_of[el_to_byte(landing.found)] += landing.expected - landing.found > EL_LEVEL_NOISE / 2;
        }
    }
    bool plateau = has_plateau(round);
    for (int level = clipping->linear_below; level <= clipping->top; level++) {
        bool bent = landed[level] >= EL_FEWEST_SAMPLES ? 2 * short_of[level] >= landed[level] : plateau;
        if (bent) {
            return level;
        }
    }
    return plateau ? clipping->top : EL_LEVEL_COUNT;
}

/* Where there is more noise than relief, the fit slides to a scale that gives the unit far more relief than
 * its hull. */
static bool is_stretched(const ElProbes *probes, double scale) {
    return scale_from_hull(probes) / scale > MOST_STRETCH;
}

/* Moves the unknowns to where the views agree best: first below any clipping, then on all levels if none are.
 */
static bool solve(const ElProbes *probes, double unknowns[EL_UNKNOWNS], ElDepthFit *fit, ElError *error) {
    bool open[EL_UNKNOWNS] = {isnan(unknowns[SCALE]), isnan(unknowns[CENTRE]), fit->tilt_open};
    ElProjection cameras[EL_MAX_DIRECTIONS];
    Round round = {probes, cameras, .noise = CLIFF, .ceiling = (float)probes->clipping.linear_below};
    fit->agreement = NAN;
    aim(probes, unknowns[TILT], cameras);
    unknowns[SCALE] = open[SCALE] ? scale_from_hull(probes) : unknowns[SCALE];
    unknowns[CENTRE] = open[CENTRE] ? centre_from_hull(probes, unknowns[SCALE]) : unknowns[CENTRE];
    if (!refine(&round, open, unknowns, fit, error)) {
        return false;
    }
    round.noise = EL_LEVEL_NOISE;
    round.ceiling = EL_LEVEL_COUNT;
    return find_clip_level(&round) < EL_LEVEL_COUNT || refine(&round, open, unknowns, fit, error);
}

/* Takes the unknowns into the calibration, if they can be believed. */
static void conclude(const ElProbes *probes, const double unknowns[EL_UNKNOWNS], int texel_size,
                     ElDepthFit *fit) {
    ElCalibration *known = &fit->calibration;
    bool sound = !isnan(known->levels_per_px) ||
                 (el_is_depth_scale(unknowns[SCALE] / texel_size) && !is_stretched(probes, unknowns[SCALE]));
    if (sound && fit->agreement >= LEAST_AGREEMENT) {
        known->tilt = fit->tilt_open ? NAN : known->tilt;
        el_settle(&known->tilt, unknowns[TILT], EL_HUNDREDTHS);
        el_settle(&known->levels_per_px, unknowns[SCALE] / texel_size, EL_TEN_THOUSANDTHS);
        el_settle(&known->centre_level, unknowns[CENTRE], EL_HUNDREDTHS);
    }
    ElProjection cameras[EL_MAX_DIRECTIONS];
    Round round = {probes, cameras,
                   .line = {(float)(known->levels_per_px * texel_size), (float)known->centre_level}};
    aim(probes, known->tilt, cameras);
    fit->clip_level = find_clip_level(&round);
}

bool el_depth_fit(const ElSprite *sprite, const ElPoseFit *pose, ElDepthFit *fit, ElError *error) {
    fit->clip_level = EL_LEVEL_COUNT;
    fit->agreement = NAN;
    if (!(sprite->layers & EL_LAYER_BIT(EL_AO_DEPTH))) {
        return true;
    }
    ElCalibration camera = fit->calibration;
    camera.ground_dy = 0; /* so that the centre level is the origin's */
    double unknowns[EL_UNKNOWNS] = {camera.levels_per_px * sprite->texel_size, camera.centre_level,
                                    camera.tilt};
    ElProbes *probes = el_probes_spread(sprite, pose, &camera, error);
    bool enough = probes && probes->ray_count > 1;
    bool ok = probes && (!enough || solve(probes, unknowns, fit, error));
    if (ok && enough) {
        conclude(probes, unknowns, sprite->texel_size, fit);
    }
    el_probes_free(probes);
    return ok;
}
