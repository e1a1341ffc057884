/* The survey's stages, in order. Each fills in only what the user has left open. */
#include "eyelevel/survey.h"

#include "calibrate/camera.h"
#include "calibrate/corrections.h"
#include "calibrate/depth.h"
#include "calibrate/grouping.h"
#include "calibrate/levels.h"
#include "calibrate/rounding.h"
#include "calibrate/sets.h"
#include "calibrate/stills.h"
#include "calibrate/values.h"
#include "calibrate/verdict.h"
#include "core/parallel.h"

#include <stdlib.h>

ElSurveyOptions el_survey_defaults(void) {
    return (ElSurveyOptions){.given = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
}

static bool any_can_be_tried(const ElPoses *poses) {
    for (int i = 0; i < poses->count; i++) {
        if (el_pose_can_be_tried(&poses->items[i])) {
            return true;
        }
    }
    return false;
}

/* Over the poses to be carved; NAN if there is none. */
static double mean_iou(const ElPoses *poses) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < poses->count; i++) {
        if (poses->items[i].set.treatment == EL_CARVE) {
            sum += poses->items[i].set.iou;
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

/* A pose that fits badly may have a hull that reaches anywhere, so only sound ones count. */
static double lowest_ground(const ElPoses *poses) {
    double lowest = NAN;
    for (int i = 0; i < poses->count; i++) {
        if (poses->items[i].grade == EL_TURNS && isfinite(poses->items[i].ground)) {
            lowest = fmax(lowest, poses->items[i].ground);
        }
    }
    return isnan(lowest) ? 0 : lowest;
}

static bool fit_depth(const ElEvidence *evidence, bool tilt_open, ElCameras *cameras, int *clip_level,
                      ElError *error) {
    const ElPoseFit *best = NULL;
    el_poses_rank(cameras->poses.items, cameras->poses.count, 1, &best);
    if (!el_pose_is_plausible(best)) {
        return true;
    }
    ElDepthFit fit = {
        .calibration = cameras->calibration, .tilt_open = tilt_open, .outline_tells_tilt = !best->motionless};
    bool ok = el_depth_fit(evidence->sprite, best, &fit, error);
    cameras->calibration = fit.calibration;
    *clip_level = fit.clip_level;
    return ok;
}

/* Calibrates on the poses, and gives `judged` their verdicts. Unless one proves to turn, the survey is left
 * as it was. Free the judged poses, after a failure too. */
static bool try_turning(const ElEvidence *evidence, const ElPoses *poses, ElPoses *judged, ElSurvey *survey,
                        ElError *error) {
    if (!any_can_be_tried(poses)) {
        return el_poses_copy(poses, judged, error);
    }
    const ElCalibration *given = &survey->calibration;
    ElCameras natural;
    ElCameras chosen;
    int clip_level = EL_LEVEL_COUNT;
    bool ok = el_cameras_find(evidence, poses, given, &natural, &chosen, error) &&
              fit_depth(evidence, isnan(given->tilt), &chosen, &clip_level, error) &&
              el_poses_judge(evidence, &natural, &chosen, error);
    chosen.calibration.iou = ok ? mean_iou(&chosen.poses) : NAN;
    if (!isnan(chosen.calibration.iou)) {
        chosen.calibration.ground_dy = given->ground_dy;
        el_settle(&chosen.calibration.ground_dy, lowest_ground(&chosen.poses), EL_HUNDREDTHS);
        survey->calibration = chosen.calibration;
        survey->clip_level = clip_level;
        survey->correction_count = chosen.correction_count;
        survey->corrections = chosen.corrections;
        chosen.corrections = NULL;
    }
    *judged = chosen.poses;
    free(chosen.corrections);
    el_cameras_free(&natural);
    return ok;
}

static bool calibrate(const ElEvidence *evidence, const ElPoses *poses, ElPoses *judged, ElSurvey *survey,
                      ElError *error) {
    survey->calibration = evidence->options->given;
    survey->calibration.iou = NAN;
    return try_turning(evidence, poses, judged, survey, error) &&
           (!isnan(survey->calibration.iou) || el_stills_fit(evidence, survey, error));
}

/* A depth scale is of no use without its centre, nor a centre without its scale. */
static void drop_partial_depth(ElSurvey *survey) {
    if (!el_is_depth_scale(survey->calibration.levels_per_px) || isnan(survey->calibration.centre_level)) {
        survey->calibration.levels_per_px = NAN;
        survey->calibration.centre_level = NAN;
        survey->clip_level = EL_LEVEL_COUNT;
    }
}

typedef struct Job {
    const ElSprite *sprite;
    const ElSurveyOptions *options;
    ElSurvey *survey;
} Job;

static bool run(void *context, int index, ElError *error) {
    (void)index;
    const Job *job = context;
    ElEvidence evidence = {0};
    ElPoses poses = {0};
    ElPoses judged = {0};
    bool ok = el_evidence_gather(job->sprite, job->options, &evidence, error) &&
              el_poses_find(&evidence, &poses, error) &&
              calibrate(&evidence, &poses, &judged, job->survey, error);
    if (ok) {
        drop_partial_depth(job->survey);
        job->survey->reversed = judged.reversed;
        ok = el_sets_make(&evidence, &judged, job->survey, error);
    }
    free(poses.items);
    free(judged.items);
    el_evidence_free(&evidence);
    return ok;
}

bool el_survey(const ElSprite *sprite, const ElSurveyOptions *options, ElSurvey *survey, ElError *error) {
    *survey = (ElSurvey){.clip_level = EL_LEVEL_COUNT};
    /* Inside an outer loop, the many short ones need not each wait for a thread that is busy elsewhere. */
    sprite = el_sprite_bare(sprite);
    bool ok = el_values_check(&options->given, error) && el_corrections_check(sprite, options, error) &&
              el_parallel_for(1, run, &(Job){sprite, options, survey}, error);
    if (!ok) {
        el_survey_free(survey);
    }
    return ok;
}

void el_survey_free(ElSurvey *survey) {
    if (survey) {
        free(survey->sets);
        free(survey->corrections);
        *survey = (ElSurvey){0};
    }
}
