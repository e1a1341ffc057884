#include "calibrate/stills.h"

#include "calibrate/levels.h"
#include "calibrate/pose.h"
#include "calibrate/rounding.h"
#include "calibrate/values.h"
#include "core/memory.h"
#include "sprite/meaning.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum {
    MOST_FRAMES = 8,
    SPOTS_A_FRAME = 6000,
    MOST_SPOTS = MOST_FRAMES * SPOTS_A_FRAME,
    FEWEST_SPOTS = 50,
    SPAN = 6, /* texels over which a slope is measured: enough to rise above the noise of the levels */
    TILT_BINS = 90,
    PEAK_REACH = 2, /* degrees that DXT moves a flat face's normal */
};

static const float LEAST_FACING = 0.35F;      /* of a normal towards the camera, for it to tell a tilt, */
static const float LEAST_SLOPE_FACING = 0.2F; /* and a slope */
static const float LEAST_SLOPE = 0.2F;        /* flatter ones are all noise */
static const float USUAL_SLOPE = 0.6F;        /* down a column, without normals: the median on a ball */
static const double LEVEL_NOISE = 2;          /* levels that DXT may put between neighbours */
static const double FLATTENED = 0.6;     /* share of the far slopes below which the near ones are clipped */
static const float ROOF_LEAN = 0.08F;    /* sideways part of a normal that may still be a level roof's */
static const double LEAST_PEAK = 0.08;   /* share of the texels that must vote for one tilt, */
static const double PROMINENCE = 2.5;    /* and how many times more than for the tilts to either side */
static const double STRAY_SHARE = 0.003; /* of the texels, at either end of a range, that may be noise */

/* A texel well inside the silhouette. */
typedef struct Spot {
    float row;
    int level;
    int far_level; /* SPAN texels on, along a row or column */
    float run;     /* the distance gained over that span; NAN if it is not known */
} Spot;

typedef struct Findings {
    Spot spots[MOST_SPOTS];
    int spot_count;
    int first_frame_spots;
    double scratch[MOST_SPOTS];
    ElLevelCounts level_counts;
    double tilt_votes[TILT_BINS];
    int voters;
} Findings;

static ElVector normal_at(const ElPicture *picture, int column, int row) {
    return el_stored_normal(picture->layers[EL_NORMAL][row * picture->width + column]);
}

/* Each normal names the tilt at which it would be an upright wall's or a level roof's. */
static void vote_on_tilt(ElVector normal, Findings *findings) {
    findings->voters++;
    bool wall = normal.y < 0;
    if (normal.z >= LEAST_FACING && (wall || fabsf(normal.x) < ROOF_LEAN)) {
        float tilt = (wall ? atan2f(-normal.y, normal.z) : atan2f(normal.z, normal.y)) / el_radians(1);
        findings->tilt_votes[el_min((int)lroundf(tilt), TILT_BINS - 1)]++;
    }
}

/* The level at the end of a span, or 0 if that leaves the surface or crosses a step, which normals miss. */
static int level_after_span(const ElRaster *levels, const ElScatter *at, bool across) {
    const uint8_t *first = el_raster_at(levels, at->column, at->row);
    const uint8_t *level = first;
    int stride = across ? 1 : levels->stride;
    int jump = 0;
    for (int i = 0; i<SPAN && * level> 0; i++, level += stride) {
        jump = el_max(jump, abs(level[stride] - *level));
    }
    return jump <= abs(*level - *first) / (SPAN - 1.0) + LEVEL_NOISE ? *level : 0;
}

static float run_by_normals(const ElPicture *normals, const ElScatter *at, bool across) {
    float run = 0;
    for (int i = 0; i <= SPAN; i++) {
        ElVector normal = normal_at(normals, at->column + (across ? i : 0), at->row + (across ? 0 : i));
        if (normal.z < LEAST_SLOPE_FACING) {
            return NAN;
        }
        run += (across ? normal.x : -normal.y) / normal.z * (i == 0 || i == SPAN ? 0.5F : 1);
    }
    return run;
}

static Spot spot_at(const ElRaster *levels, const ElPicture *normals, bool has_normals, const ElScatter *at) {
    bool across = has_normals && at->visited % 2;
    Spot spot = {.row = (float)at->row + 0.5F,
                 .level = *el_raster_at(levels, at->column, at->row),
                 .far_level = level_after_span(levels, at, across),
                 .run = NAN};
    if (spot.far_level > 0 && has_normals) {
        spot.run = run_by_normals(normals, at, across);
    } else if (spot.far_level > 0 && !normals->layers[EL_NORMAL]) {
        spot.run = copysignf(USUAL_SLOPE * SPAN, (float)(spot.level - spot.far_level));
    }
    return spot;
}

static void sample_frame(const ElRaster *silhouette, const ElRaster *levels, const ElPicture *normals,
                         Findings *findings) {
    bool has_normals = el_has_normals(normals);
    ElScatter at = el_scatter(silhouette);
    for (int taken = 0; taken < SPOTS_A_FRAME && el_scatter_next(&at);) {
        if (at.value < EL_OPAQUE) {
            continue;
        }
        taken++;
        if (has_normals) {
            vote_on_tilt(normal_at(normals, at.column, at.row), findings);
        }
        int level = levels->values ? *el_raster_at(levels, at.column, at.row) : 0;
        if (level > 0) {
            findings->spots[findings->spot_count++] = spot_at(levels, normals, has_normals, &at);
            findings->level_counts.at[level]++;
        }
    }
    if (findings->first_frame_spots < FEWEST_SPOTS) {
        findings->first_frame_spots = findings->spot_count;
    }
}

static bool read_frame(const ElSprite *sprite, int frame, Findings *findings, ElError *error) {
    ElRaster silhouette = {0};
    ElRaster levels = {0};
    ElPicture normals = {0};
    bool ok = el_silhouette_read(sprite, frame, &silhouette, error) &&
              (!(sprite->layers & EL_LAYER_BIT(EL_AO_DEPTH)) ||
               el_levels_read(sprite, frame, &silhouette, &levels, error)) &&
              el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_NORMAL), &normals, error);
    if (ok) {
        int first = findings->spot_count;
        sample_frame(&silhouette, &levels, &normals, findings);
        for (int i = first; i < findings->spot_count; i++) {
            findings->spots[i].row +=
                ((float)normals.top - (float)sprite->box_height / 2) / (float)sprite->texel_size;
        }
    }
    free(silhouette.values);
    free(levels.values);
    el_picture_free(&normals);
    return ok;
}

static bool read_frames(const ElEvidence *evidence, Findings *findings, ElError *error) {
    int solid_count = 0;
    for (int frame = 0; frame < evidence->sprite->frame_count; frame++) {
        solid_count += evidence->outlines[frame].opaque > 0;
    }
    for (int frame = 0, seen = 0, taken = 0; frame < evidence->sprite->frame_count; frame++) {
        if (evidence->outlines[frame].opaque > 0 && seen++ * MOST_FRAMES >= taken * solid_count) {
            taken++;
            if (!read_frame(evidence->sprite, frame, findings, error)) {
                return false;
            }
        }
    }
    return true;
}

static double votes_near(const Findings *findings, int tilt) {
    double sum = 0;
    for (int bin = tilt - PEAK_REACH; bin <= tilt + PEAK_REACH; bin++) {
        sum += findings->tilt_votes[bin];
    }
    return sum;
}

static double elect_tilt(const Findings *findings) {
    int peak = (int)EL_MIN_TILT;
    for (int tilt = peak; tilt <= (int)EL_MAX_TILT; tilt++) {
        peak = votes_near(findings, tilt) > votes_near(findings, peak) ? tilt : peak;
    }
    double votes = votes_near(findings, peak);
    int aside = 2 * PEAK_REACH + 1;
    double rivals = (votes_near(findings, peak - aside) + votes_near(findings, peak + aside)) / 2;
    if (votes <= LEAST_PEAK * findings->voters || votes < PROMINENCE * rivals) {
        return EL_USUAL_TILT;
    }
    double sum = 0;
    for (int bin = peak - PEAK_REACH; bin <= peak + PEAK_REACH; bin++) {
        sum += bin * findings->tilt_votes[bin];
    }
    return el_tilt_in_range(sum / votes);
}

/* Where depth slopes against the normals, the span crosses a step. */
static bool shows_slope(const Spot *spot, int from, int below) {
    return fabsf(spot->run) >= LEAST_SLOPE * SPAN &&
           (float)(spot->far_level - spot->level) * spot->run <= 0 &&
           el_min(spot->level, spot->far_level) >= from && el_max(spot->level, spot->far_level) < below;
}

/* Levels per texel of distance, in a range of levels; NAN if too few show it. */
static double scale_from_slopes(Findings *findings, int from, int below) {
    size_t count = 0;
    for (const Spot *spot = findings->spots; spot < findings->spots + findings->spot_count; spot++) {
        if (shows_slope(spot, from, below)) {
            findings->scratch[count++] = (float)(spot->far_level - spot->level) / spot->run;
        }
    }
    return count >= FEWEST_SPOTS ? gsl_stats_median(findings->scratch, 1, count) : NAN;
}

static void fit_depth(Findings *findings, int texel_size, ElSurvey *survey) {
    ElClipping clipping = el_levels_clipping(&findings->level_counts);
    double far_scale = scale_from_slopes(findings, 0, clipping.linear_below);
    double near_scale = scale_from_slopes(findings, clipping.linear_below, EL_LEVEL_COUNT);
    bool clips = clipping.piles_up || near_scale > FLATTENED * far_scale;
    survey->clip_level = clips ? clipping.linear_below : EL_LEVEL_COUNT;
    double scale = (isnan(far_scale) ? near_scale : far_scale) / texel_size;
    el_settle(&survey->calibration.levels_per_px, el_is_depth_scale(scale) ? scale : NAN, EL_TEN_THOUSANDTHS);
}

/* Where, along a direction in (row, level), a share of the first `count` spots lies before. */
static double spot_quantile(Findings *findings, int count, double per_row, double per_level, double share) {
    for (int i = 0; i < count; i++) {
        findings->scratch[i] = per_row * findings->spots[i].row + per_level * findings->spots[i].level;
    }
    return gsl_stats_select(findings->scratch, 1, count, (size_t)(share * count));
}

/* Depth alone leaves the model free to slide along the view. It is slid until the axis runs through the
 * middle of its first frame or, if a ground is given, until it stands on that. */
static void stand_on_ground(Findings *findings, int texel_size, ElCalibration *calibration) {
    double sine = sinf(el_radians(calibration->tilt));
    double cosine = cosf(el_radians(calibration->tilt));
    double row = texel_size;
    double level = 1 / calibration->levels_per_px;
    double front =
        spot_quantile(findings, findings->first_frame_spots, -row * sine, level * cosine, STRAY_SHARE);
    double back =
        spot_quantile(findings, findings->first_frame_spots, -row * sine, level * cosine, 1 - STRAY_SHARE);
    /* The edge, where depth is not believed, reaches about a texel lower. */
    double drop =
        spot_quantile(findings, findings->spot_count, row * cosine, level * sine, 1 - STRAY_SHARE) + row;
    double slide = isnan(calibration->ground_dy) ? (front + back) / 2 / cosine
                                                 : (drop - calibration->ground_dy / cosine) / sine;
    el_settle(&calibration->centre_level, slide / level, EL_HUNDREDTHS);
    el_settle(&calibration->ground_dy, (drop - calibration->centre_level * level * sine) * cosine,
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
    Findings *findings = el_allocate(1, sizeof *findings, error);
    bool ok = findings && read_frames(evidence, findings, error);
    if (ok) {
        el_settle(&calibration->tilt, elect_tilt(findings), EL_HUNDREDTHS);
        el_settle(&calibration->axis_dx, 0, EL_HUNDREDTHS);
        el_settle(&calibration->eye_distance, 0, 1);
        fit_depth(findings, texel_size, survey);
        if (findings->spot_count > 0 && !isnan(calibration->levels_per_px)) {
            stand_on_ground(findings, texel_size, calibration);
        }
        el_settle(&calibration->ground_dy, lowest_edge(evidence), EL_HUNDREDTHS);
    }
    free(findings);
    return ok;
}
