/* The survey's stages, in order. Each fills in only what the user has left open. */
#include "eyelevel/survey.h"

#include "calibrate/camera.h"
#include "calibrate/depth.h"
#include "calibrate/levels.h"
#include "calibrate/rounding.h"
#include "calibrate/sets.h"
#include "calibrate/stills.h"
#include "calibrate/values.h"
#include "calibrate/verdict.h"

#include <stdlib.h>

ElSurveyOptions el_survey_defaults(void) {
    return (ElSurveyOptions){.given = {NAN, NAN, NAN, NAN, NAN, NAN}};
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
    ElRig rig = el_rig_of(evidence->sprite, calibration);
    if (!el_camera_fit(evidence->outlines, poses->items, poses->count, &rig, error)) {
        return false;
    }
    el_settle(&calibration->tilt, rig.tilt, EL_HUNDREDTHS);
    el_settle(&calibration->axis_dx, rig.axis * evidence->sprite->texel_size, EL_HUNDREDTHS);
    return true;
}

/* Judges the poses, and leaves in the survey the camera that they were judged through. */
static bool try_turning(const ElEvidence *evidence, ElPoses *poses, ElSurvey *survey, ElError *error) {
    ElCalibration natural = el_survey_defaults().given;
    ElCalibration *chosen = &survey->calibration;
    if (!any_can_be_tried(poses)) {
        return true;
    }
    if (!find_camera(evidence, poses, &natural, error)) {
        return false;
    }
    if (isnan(chosen->tilt) && isnan(chosen->axis_dx)) {
        chosen->tilt = natural.tilt;
        chosen->axis_dx = natural.axis_dx;
    }
    return find_camera(evidence, poses, chosen, error) &&
           el_poses_judge(evidence, el_rig_of(evidence->sprite, chosen),
                          el_rig_of(evidence->sprite, &natural), poses, error);
}

static bool calibrate(const ElEvidence *evidence, ElPoses *poses, ElSurvey *survey, ElError *error) {
    ElCalibration *calibration = &survey->calibration;
    *calibration = evidence->options->given;
    if (!try_turning(evidence, poses, survey, error)) {
        return false;
    }
    if (isnan(mean_iou(poses))) {
        *calibration = evidence->options->given;
        /* The poses are tried through this camera too, as they would be if a file then gave it. */
        if (!el_stills_fit(evidence, survey, error) || !try_turning(evidence, poses, survey, error)) {
            return false;
        }
    }
    calibration->iou = mean_iou(poses);
    if (isnan(calibration->iou)) {
        return true;
    }
    el_settle(&calibration->ground_dy, lowest_ground(poses) * evidence->sprite->texel_size, EL_HUNDREDTHS);
    return el_depth_fit(evidence->sprite, poses, survey, error);
}

/* A depth scale is of no use without its centre, nor a centre without its scale. */
static void drop_partial_depth(ElSurvey *survey) {
    if (!el_is_depth_scale(survey->calibration.levels_per_px) || isnan(survey->calibration.centre_level)) {
        survey->calibration.levels_per_px = NAN;
        survey->calibration.centre_level = NAN;
        survey->clip_level = EL_LEVEL_COUNT;
    }
}

bool el_survey(const ElSprite *sprite, const ElSurveyOptions *options, ElSurvey *survey, ElError *error) {
    *survey = (ElSurvey){.clip_level = EL_LEVEL_COUNT};
    ElEvidence evidence = {0};
    ElPoses poses = {0};
    bool ok = el_values_check(&options->given, error) &&
              el_evidence_gather(sprite, options, &evidence, error) &&
              el_poses_find(&evidence, &poses, error) && calibrate(&evidence, &poses, survey, error);
    if (ok) {
        drop_partial_depth(survey);
        survey->reversed = poses.reversed;
        ok = el_sets_make(&evidence, &poses, survey, error);
    }
    free(poses.items);
    el_evidence_free(&evidence);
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
