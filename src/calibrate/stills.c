/* Single-view calibration from what buildings have in common: walls that meet the ground along one plane,
 * that stand upright, and that cross at right angles. The last two are the "Manhattan world" of Coughlan and
 * Yuille.
 *
 * The ground plane, found by a Hough transform of the silhouette's lower rim, gives the depth scale over the
 * tangent of the tilt. The normals give the scale alone, but are often smoothed across a low-polygon model's
 * edges. Every tilt is rated with the scale from each of the two, and the best rating wins. */
#include "calibrate/stills.h"

#include "calibrate/facets.h"
#include "calibrate/pose.h"
#include "calibrate/rounding.h"
#include "calibrate/values.h"

#include <gsl/gsl_sort_float.h>
#include <gsl/gsl_statistics_float.h>
#include <stdlib.h>

enum {
    AZIMUTH_BINS = 180,
};

static const double FLATTENED = 0.5;    /* share of the scale below which a facet is clipped */
static const float RIM_NOISE = 1.5F;    /* texels by which the foot of a wall strays from the ground */
static const float ANGLE_NOISE = 1.2F;  /* degrees of tilt that a facet's slope is good to */
static const float SCALE_NOISE = 0.08F; /* share by which DXT moves the scale that one facet tells */
static const double TILT_SPREAD = 4;    /* degrees from the usual one: the width of a long-tailed prior */

/* What each cue adds to a rating, as a logarithm of the odds, if the whole sprite bears it out. Upright walls
 * count least, as many lean. */
static const double SCALE_WEIGHT = 10; /* the normals and the ground alike */
static const double SQUARE_WEIGHT = 25;
static const double UPRIGHT_WEIGHT = 3;

/* The scale is in levels per texel of distance, without its sign. */
typedef struct Hypothesis {
    double tilt, scale, rating;
} Hypothesis;

typedef struct Cues {
    const ElFacets *facets;
    float ceiling;      /* levels from here up may be clipped */
    double rough_scale; /* their median, or a guess; NAN without depth */
    int ratio_count;
    float ratios[EL_MOST_FACETS]; /* the scale that each facet's normals tell */
} Cues;

/* The scale that a facet tells; NAN if it tells none. */
static float ratio_of(const ElFacet *facet, bool by_normals) {
    ElPoint level = facet->level_slope;
    ElPoint run = facet->normal_slope;
    float steepness = run.x * run.x + run.y * run.y;
    if (!by_normals) {
        return el_hypot(level.x, level.y); /* the median slope on a ball is 1 */
    }
    return steepness > 0 ? -(level.x * run.x + level.y * run.y) / steepness : NAN;
}

/* Lists the ratios under the ceiling, and returns their median; NAN if there are too few. */
static double find_ratios(Cues *cues, bool by_normals) {
    const ElFacets *facets = cues->facets;
    cues->ratio_count = 0;
    for (const ElFacet *facet = facets->items; facet < facets->items + facets->count; facet++) {
        float ratio = ratio_of(facet, by_normals);
        if (facet->level < cues->ceiling && ratio > 0) {
            cues->ratios[cues->ratio_count++] = ratio;
        }
    }
    return cues->ratio_count >= EL_FEWEST_SAMPLES ? gsl_stats_float_median(cues->ratios, 1, cues->ratio_count)
                                                  : NAN;
}

/* Clipped depth is flat where the normals slope. This is the level above which that best holds. */
static int find_flattening(const ElFacets *facets, double scale) {
    int votes[EL_LEVEL_COUNT] = {0};
    for (const ElFacet *facet = facets->items; facet < facets->items + facets->count; facet++) {
        float run = el_hypot(facet->normal_slope.x, facet->normal_slope.y);
        if (run > 0) {
            bool flat =
                el_hypot(facet->level_slope.x, facet->level_slope.y) < FLATTENED * scale * el_minf(run, 1);
            votes[(int)facet->level] += flat ? 1 : -1;
        }
    }
    int ceiling = EL_LEVEL_COUNT;
    for (int level = EL_LEVEL_COUNT - 1, sum = 0, most = EL_FEWEST_SAMPLES; level > 0; level--) {
        sum += votes[level];
        ceiling = sum > most ? level : ceiling;
        most = el_max(most, sum);
    }
    return ceiling;
}

/* Sets the ceiling, the ratios and the rough scale. */
static void compare_slopes(Cues *cues) {
    ElClipping clipping = el_levels_clipping(&cues->facets->level_counts);
    cues->ceiling = (float)clipping.linear_below;
    double far_scale = find_ratios(cues, true);
    cues->ceiling = (float)(!isnan(far_scale)   ? find_flattening(cues->facets, far_scale)
                            : clipping.piles_up ? clipping.linear_below
                                                : EL_LEVEL_COUNT);
    cues->rough_scale = find_ratios(cues, true);
    if (isnan(cues->rough_scale)) {
        cues->rough_scale = find_ratios(cues, false);
        cues->ratio_count = 0;
    }
}

/* Close to a Gaussian of that width, and cheaper. */
static float bell(float distance, float width) {
    float near = el_maxf(1 - distance * distance / (6 * width * width), 0);
    return near * near * near;
}

/* The share of the rim that lies on the best ground plane of a slope, in levels per row. Points under a plane
 * count against it, but a few bad texels cannot drag it down. `*row` is where that plane has level 0. */
static double ground_support(const Cues *cues, double slope, double *row) {
    const ElFacets *facets = cues->facets;
    float rows[EL_MOST_RIM_POINTS];
    int count = 0;
    for (const ElRimPoint *point = facets->rim; point < facets->rim + facets->rim_count; point++) {
        if (point->level < cues->ceiling) {
            /* Over its margin, a level surface comes no lower, and a wall by more than the rows. */
            float reach = el_clampf(1 - point->slope / (float)slope, 0,
                                    1 / el_pow(el_cos(el_radians(EL_USUAL_TILT)), 2));
            rows[count++] = point->row + reach * point->margin - point->level / (float)slope;
        }
    }
    gsl_sort_float(rows, 1, count);
    float best = -INFINITY;
    *row = NAN;
    for (int i = count - 1; i >= count * 3 / 4; i -= 1 + count / 100) {
        float support = 0;
        for (int k = count - 1; k >= 0 && rows[k] > rows[i] - EL_OUTLIER * RIM_NOISE; k--) {
            support += rows[k] > rows[i] + EL_OUTLIER * RIM_NOISE ? -1 : bell(rows[k] - rows[i], RIM_NOISE);
        }
        *row = support > best ? rows[i] : *row;
        best = el_maxf(best, support);
    }
    return count >= EL_FEWEST_SAMPLES ? best / (float)count : 0;
}

/* Tries the slopes that go with a rough scale at any tilt, coarsely and then finely. */
static double find_ground_slope(const Cues *cues, double scale) {
    double best = EL_USUAL_TILT;
    double most = -INFINITY;
    double from = EL_MIN_TILT;
    double row = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i <= (pass == 0 ? EL_MAX_TILT - EL_MIN_TILT : 10); i++) {
            double tilt = from + (pass == 0 ? i : (i - 5) / 5.0);
            double support = ground_support(cues, scale / el_tan(el_radians(tilt)), &row);
            best = support > most ? tilt : best;
            most = fmax(most, support);
        }
        from = best;
    }
    return scale / el_tan(el_radians(best));
}

/* The greatest share of the facets that face two ways at a right angle, as their geometric mean. */
static double squareness(const float azimuths[AZIMUTH_BINS]) {
    float most = 0;
    for (int bin = 0; bin < AZIMUTH_BINS; bin++) {
        float shares[2] = {0};
        for (int i = -2; i <= 2; i++) {
            shares[0] += azimuths[(bin + i + AZIMUTH_BINS) % AZIMUTH_BINS] * (1 - (float)abs(i) / 3);
            shares[1] += azimuths[(bin + i + AZIMUTH_BINS / 4) % AZIMUTH_BINS] * (1 - (float)abs(i) / 3);
        }
        most = el_maxf(most, shares[0] * shares[1]);
    }
    return sqrtf(most);
}

/* Rates how upright, level and square the facets then are. Depth is used where there is any. */
static double rate_facets(const Cues *cues, double tilt, double scale) {
    const ElFacets *facets = cues->facets;
    ElAxes axes = el_axes(0, tilt);
    float azimuths[AZIMUTH_BINS] = {0};
    float upright = 0;
    int count = 0;
    for (const ElFacet *facet = facets->items; facet < facets->items + facets->count; facet++) {
        bool by_depth = facet->level > 0 && facet->level < cues->ceiling && scale > 0;
        ElPoint run =
            by_depth ? (ElPoint){-facet->level_slope.x / (float)scale, -facet->level_slope.y / (float)scale}
                     : facet->normal_slope;
        if (isnan(run.x)) {
            continue;
        }
        count++;
        ElVector normal = el_unproject(&axes, (ElVector){run.x, run.y, -1});
        float outward = sqrtf(normal.x * normal.x + normal.y * normal.y);
        float lean = el_minf(fabsf(normal.z), outward) / sqrtf(1 + run.y * run.y);
        upright += bell(lean, el_radians(ANGLE_NOISE));
        if (outward > fabsf(normal.z) / 2) {
            float bin = (el_atan2(normal.x, -normal.y) / (2 * (float)EL_PI) + 1) * AZIMUTH_BINS;
            azimuths[(int)bin % AZIMUTH_BINS] += 1 - (bin - floorf(bin));
            azimuths[((int)bin + 1) % AZIMUTH_BINS] += bin - floorf(bin);
        }
    }
    return count >= EL_FEWEST_SAMPLES
               ? (UPRIGHT_WEIGHT * upright + SQUARE_WEIGHT * squareness(azimuths)) / count
               : 0;
}

static void consider(const Cues *cues, double tilt, double scale, double slope, Hypothesis *best) {
    scale = isnan(slope) ? scale : slope * el_tan(el_radians(tilt));
    double row = 0;
    double rating = rate_facets(cues, tilt, scale) - log1p(pow((tilt - EL_USUAL_TILT) / TILT_SPREAD, 2));
    if (scale > 0 && cues->rough_scale > 0) {
        float agreeing = 0;
        for (int i = 0; i < cues->ratio_count; i++) {
            agreeing += bell(cues->ratios[i] / (float)scale - 1, SCALE_NOISE);
        }
        /* Smoothed normals can move even their median, by as much as an outlier. */
        rating -= log1p(pow(log(scale / cues->rough_scale) / (EL_OUTLIER * SCALE_NOISE), 2));
        rating += SCALE_WEIGHT * (agreeing / (float)el_max(cues->ratio_count, 1) +
                                  ground_support(cues, scale / el_tan(el_radians(tilt)), &row));
    }
    *best = rating > best->rating ? (Hypothesis){tilt, scale, rating} : *best;
}

/* Tries each whole tilt and then quarters round the best, unless one is given. The scale is `scale` if
 * `slope` is NAN, and else follows the tilt so as to keep that slope of the ground. */
static Hypothesis scan_tilts(const Cues *cues, double given, double scale, double slope) {
    Hypothesis best = {.rating = -INFINITY};
    if (!isnan(given)) {
        consider(cues, given, scale, slope, &best);
        return best;
    }
    for (int tilt = (int)EL_MIN_TILT; tilt <= (int)EL_MAX_TILT; tilt++) {
        consider(cues, tilt, scale, slope, &best);
    }
    double whole = best.tilt;
    for (int quarter = -3; quarter <= 3; quarter++) {
        consider(cues, el_tilt_in_range(whole + quarter / 4.0), scale, slope, &best);
    }
    return best;
}

static void fit_camera(Cues *cues, int texel_size, ElCalibration *calibration) {
    compare_slopes(cues);
    double scale = cues->rough_scale;
    bool scale_open = isnan(calibration->levels_per_px);
    Hypothesis best = scan_tilts(cues, calibration->tilt,
                                 scale_open ? scale : -calibration->levels_per_px * texel_size, NAN);
    if (scale_open && scale > 0) {
        Hypothesis grounded = scan_tilts(cues, calibration->tilt, NAN, find_ground_slope(cues, scale));
        best = grounded.rating > best.rating ? grounded : best;
    }
    el_settle(&calibration->tilt, best.tilt, EL_HUNDREDTHS);
    scale = -best.scale / texel_size;
    el_settle(&calibration->levels_per_px, el_is_depth_scale(scale) ? scale : NAN, EL_TEN_THOUSANDTHS);
}

/* Depth alone leaves the model free to slide along the view. It is slid until the axis runs through the
 * middle of its first frame. A given ground does not slide it, and so cuts it off or lifts it. */
static void stand_on_ground(Cues *cues, int texel_size, ElCalibration *calibration) {
    double tangent = el_tan(el_radians(calibration->tilt));
    double scale = -calibration->levels_per_px * texel_size;
    double row = NAN;
    ground_support(cues, scale / tangent, &row);
    if (isnan(row)) {
        cues->ceiling = EL_LEVEL_COUNT;
        ground_support(cues, scale / tangent, &row);
    }
    /* Row r of the axis has the level centre - scale * tangent * r; the ground has it at row + level / slope.
     */
    double secant_squared = 1 + tangent * tangent;
    double centre = cues->facets->middle_level + scale * tangent * cues->facets->middle_row;
    el_settle(&calibration->centre_level, centre, EL_HUNDREDTHS);
    el_settle(&calibration->ground_dy,
              (row + calibration->centre_level * tangent / scale) / secant_squared * texel_size,
              EL_HUNDREDTHS);
}

static double lowest_edge(const ElEvidence *evidence) {
    double lowest = NAN;
    for (int frame = 0; frame < evidence->sprite->frame_count; frame++) {
        if (evidence->outlines[frame].covered > 0) {
            lowest =
                fmax(lowest, el_outline_reach(evidence->sprite, evidence->outlines, frame, (ElPoint){0, 1}));
        }
    }
    return isnan(lowest) ? 0 : lowest * evidence->sprite->texel_size;
}

bool el_stills_fit(const ElEvidence *evidence, ElSurvey *survey, ElError *error) {
    ElCalibration *calibration = &survey->calibration;
    int texel_size = evidence->sprite->texel_size;
    ElFacets *facets = el_facets_gather(evidence, error);
    if (!facets) {
        return false;
    }
    Cues cues = {.facets = facets};
    fit_camera(&cues, texel_size, calibration);
    survey->clip_level = (int)cues.ceiling;
    if (facets->middle_level > 0 && !isnan(calibration->levels_per_px)) {
        stand_on_ground(&cues, texel_size, calibration);
    }
    el_settle(&calibration->axis_dx, 0, 1);
    el_settle(&calibration->eye_distance, 0, 1);
    el_settle(&calibration->aim_dy, 0, 1);
    el_settle(&calibration->ground_dy, lowest_edge(evidence), EL_HUNDREDTHS);
    free(facets);
    return true;
}
