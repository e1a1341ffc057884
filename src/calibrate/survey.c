/* The survey's stages, in order. Each fills in only what the user has left open. */
#include "eyelevel/survey.h"

#include "calibrate/camera.h"
#include "calibrate/depth.h"
#include "calibrate/levels.h"
#include "calibrate/rounding.h"
#include "calibrate/sets.h"
#include "calibrate/stills.h"
#include "calibrate/tips.h"
#include "calibrate/values.h"
#include "calibrate/verdict.h"
#include "core/parallel.h"

#include <stdlib.h>

ElSurveyOptions el_survey_defaults(void) {
    return (ElSurveyOptions){.given = {NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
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

static double lowest_ground(const ElPoses *poses) {
    double lowest = NAN;
    for (int i = 0; i < poses->count; i++) {
        if (poses->items[i].set.treatment == EL_CARVE && isfinite(poses->items[i].ground)) {
            lowest = fmax(lowest, poses->items[i].ground);
        }
    }
    return isnan(lowest) ? 0 : lowest;
}

static bool find_camera(const ElEvidence *evidence, const ElPoses *poses, ElCalibration *calibration,
                        ElError *error) {
    ElRig given = el_rig_of(evidence->sprite, calibration);
    ElRig rig = given;
    if (!isnan(given.tilt) && !isnan(given.axis)) {
        return true;
    }
    if (!el_camera_fit(evidence->outlines, poses->items, poses->count, &rig, error) ||
        !el_tips_refine(evidence->sprite, poses->items, poses->count, given, &rig, error)) {
        return false;
    }
    el_settle(&calibration->tilt, rig.tilt, EL_HUNDREDTHS);
    el_settle(&calibration->axis_dx, rig.axis * evidence->sprite->texel_size, EL_HUNDREDTHS);
    return true;
}

/* Calibrates on the poses and judges them. Unless one proves to turn, the survey is left as it was. */
static bool try_turning(const ElEvidence *evidence, ElPoses *poses, ElSurvey *survey, ElError *error) {
    if (!any_can_be_tried(poses)) {
        return true;
    }
    const ElSprite *sprite = evidence->sprite;
    ElCalibration natural = el_survey_defaults().given;
    ElDepthFit fit = {.calibration = survey->calibration, .tilt_open = isnan(survey->calibration.tilt)};
    ElCalibration *chosen = &fit.calibration;
    if (!find_camera(evidence, poses, &natural, error)) {
        return false;
    }
    if (isnan(chosen->tilt) && isnan(chosen->axis_dx)) {
        chosen->tilt = natural.tilt;
        chosen->axis_dx = natural.axis_dx;
    }
    if (!find_camera(evidence, poses, chosen, error)) {
        return false;
    }
    fit.leeway = el_camera_leeway(evidence->outlines, poses->items, poses->count, el_rig_of(sprite, chosen));
    if (!el_depth_fit(sprite, poses->items, poses->count, &fit, error) ||
        !el_poses_judge(evidence, el_rig_of(sprite, chosen), el_rig_of(sprite, &natural), poses, error)) {
        return false;
    }
    chosen->iou = mean_iou(poses);
    if (!isnan(chosen->iou)) {
        el_settle(&chosen->ground_dy, lowest_ground(poses) * sprite->texel_size, EL_HUNDREDTHS);
        survey->calibration = *chosen;
        survey->clip_level = fit.clip_level;
    }
    return true;
}

static bool calibrate(const ElEvidence *evidence, ElPoses *poses, ElSurvey *survey, ElError *error) {
    survey->calibration = evidence->options->given;
    survey->calibration.iou = NAN;
    if (!try_turning(evidence, poses, survey, error)) {
        return false;
    }
    /* Poses get a second try through the stills' camera, as they would if a file then gave that. */
    return !isnan(survey->calibration.iou) ||
           (el_stills_fit(evidence, survey, error) && try_turning(evidence, poses, survey, error));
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
    bool ok = el_evidence_gather(job->sprite, job->options, &evidence, error) &&
              el_poses_find(&evidence, &poses, error) && calibrate(&evidence, &poses, job->survey, error);
    if (ok) {
        drop_partial_depth(job->survey);
        job->survey->reversed = poses.reversed;
        ok = el_sets_make(&evidence, &poses, job->survey, error);
    }
    free(poses.items);
    el_evidence_free(&evidence);
    return ok;
}

bool el_survey(const ElSprite *sprite, const ElSurveyOptions *options, ElSurvey *survey, ElError *error) {
    *survey = (ElSurvey){.clip_level = EL_LEVEL_COUNT};
    /* Inside an outer loop, the many short ones need not each wait for a thread that is busy elsewhere. */
    bool ok = el_values_check(&options->given, error) &&
              el_parallel_for(1, run, &(Job){el_sprite_bare(sprite), options, survey}, error);
    if (!ok) {
        el_survey_free(survey);
    }
    return ok;
}

void el_survey_free(ElSurvey *survey) {
    if (survey) {
        free(survey->sets);
        *survey = (ElSurvey){0};
    }
}
