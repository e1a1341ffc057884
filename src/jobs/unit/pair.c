/* The hull gives the camera, since it stands on the ground. One that does not turn says little about the
 * tilt, and takes its turret's. Either half comes to the same camera, built alone or with the other. */
#include "jobs/unit/pair.h"

#include "core/file.h"
#include "core/parallel.h"
#include "jobs/unit/calibration_file.h"
#include "jobs/unit/unit.h"
#include "rebuild/warnings.h"
#include "starcraft/stock.h"

#include <math.h>

/* Of IoU, that a turret may lose through its hull's camera. The classic Goliath's loses 0.005, and a tilt
 * that is six degrees off costs it 0.03. Past this, the two were not rendered together. */
static const double MOST_LOSS = 0.025;

/* How far down a low hull's picture the foot of its axis is: its middle, and half of its own height. */
static const double FOOT_ROW = 0.6;

/* Free it with close_half. */
typedef struct Half {
    const char *path;
    ElUnitOptions options;
    ElUnit *unit; /* the caller's, or `own` */
    ElUnit own;
    ElCalibrationFile file;
    ElSurveyOptions chosen; /* by the user, in the options or by editing the file */
    ElSurveyOptions stored; /* that, and the rest of the file */
} Half;

/* With a NULL `unit` it is a relative, which is read here. */
static bool open_half(Half *half, ElRelative files, const ElPairing *pairing, ElUnit *unit, ElError *error) {
    const ElUnitOptions *options = pairing->options;
    *half = (Half){.path = files.path, .options = *options, .unit = unit ? unit : &half->own};
    half->options.calibration = NULL;
    half->chosen = half->stored =
        unit ? options->survey
             : (ElSurveyOptions){pairing->shared->given, .without = pairing->shared->without};
    if (files.calibration) {
        if (!el_calibration_read(files.calibration, &half->file, error)) {
            return false;
        }
        half->chosen = el_calibration_apply_edits(&half->file, &half->chosen);
        half->stored = el_calibration_apply(&half->file, &half->stored);
    }
    half->own.sprite = unit ? NULL : el_unit_read_sprite(files.path, &options->read, error);
    return half->unit->sprite != NULL;
}

static void close_half(Half *half) {
    el_unit_free(&half->own);
    el_calibration_free(&half->file);
}

static bool survey_half(Half *half, ElSurveyOptions options, ElError *error) {
    el_survey_free(&half->unit->survey);
    half->options.survey = options;
    return el_unit_survey(half->path, &half->options, half->unit, error);
}

static bool turns(const ElSurvey *survey) {
    return el_survey_figures(survey).poses > 0;
}

static bool is_redrawn(const ElSurvey *survey) {
    ElFigures figures = el_survey_figures(survey);
    return figures.carved + figures.lifted > 0;
}

/* Art that neither turns nor has depth could be an effect, but a hull is a solid that lies on the ground. */
static void lay_on_ground(const ElSprite *sprite, ElRuling *ruling, ElSurveyOptions *options) {
    *ruling = (ElRuling){0, sprite->frame_count - 1, EL_LIFT};
    options->rulings = ruling;
    options->ruling_count = 1;
    const ElFrame *frame = sprite->frames;
    while (frame->height == 0 && frame < sprite->frames + ruling->last) {
        frame++;
    }
    if (isnan(options->given.ground_dy)) {
        options->given.ground_dy =
            round(frame->top + FOOT_ROW * frame->height * sprite->texel_size) - sprite->box_height / 2.0;
    }
}

static bool survey_hull(Half *hull, const ElPairing *pairing, ElError *error) {
    ElRelative lender = pairing->kin->lender;
    if (!survey_half(hull, pairing->afresh ? hull->chosen : hull->stored, error)) {
        return false;
    }
    bool flat = !is_redrawn(&hull->unit->survey) && hull->chosen.ruling_count == 0;
    if (!lender.path || turns(&hull->unit->survey) || (!flat && !isnan(hull->chosen.given.tilt))) {
        return true;
    }
    Half turret;
    bool ok = open_half(&turret, lender, pairing, NULL, error) && survey_half(&turret, turret.chosen, error);
    if (ok && turns(&turret.own.survey)) {
        ElSurveyOptions lent = hull->chosen;
        lent.given.tilt = isnan(lent.given.tilt) ? turret.own.survey.calibration.tilt : lent.given.tilt;
        ElRuling ruling;
        if (flat) {
            lay_on_ground(hull->unit->sprite, &ruling, &lent);
        }
        ok = survey_half(hull, lent, error);
    }
    close_half(&turret);
    return ok;
}

/* A turret is carved down to its own underside, which cuts away the wedge that would cover its hull. */
static ElSurveyOptions through(ElSurveyOptions options, const ElSurvey *hull) {
    ElCalibration *given = &options.given;
    given->tilt = hull->calibration.tilt;
    if (turns(hull) && isnan(given->eye_distance)) {
        given->eye_distance = hull->calibration.eye_distance;
    }
    if (given->eye_distance > 0 && isnan(given->aim_dy)) {
        given->aim_dy = hull->calibration.aim_dy;
    }
    return options;
}

static bool survey_turret(Half *turret, const Half *hull, ElError *error) {
    const ElSurvey *leader = &hull->unit->survey;
    ElSurvey *survey = &turret->unit->survey;
    double tilt = turret->chosen.given.tilt;
    if (!survey_half(turret, turret->chosen, error)) {
        return false;
    }
    if (!isnan(tilt) && tilt != leader->calibration.tilt) {
        return true;
    }
    ElSurvey alone = *survey;
    *survey = (ElSurvey){0};
    bool ok = survey_half(turret, through(turret->chosen, leader), error);
    if (ok && isnan(hull->chosen.given.tilt) && turns(&alone) &&
        !(survey->calibration.iou >= alone.calibration.iou - MOST_LOSS)) {
        el_warn(&turret->unit->warnings, EL_WARNING_TURRET,
                "it fits a tilt of %.1f, and not its hull's %.1f, so it keeps its own camera; "
                "if they do share one, give the hull its tilt",
                alone.calibration.tilt, leader->calibration.tilt);
        el_survey_free(survey);
        *survey = alone;
        return true;
    }
    el_survey_free(&alone);
    return ok;
}

static ElFooting footing_of(const ElSurvey *survey, bool is_turret) {
    return (ElFooting){survey->calibration, is_redrawn(survey), is_turret};
}

static bool mount_turret(Half *turret, const ElPairing *pairing, ElError *error) {
    ElFooting *footing = &turret->unit->footing;
    const ElKin *kin = pairing->kin;
    if (kin->chained) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s: its parent %s has a parent too; name the hull itself",
                       turret->path, kin->hull.path);
    }
    Half hull;
    bool ok = open_half(&hull, kin->hull, pairing, NULL, error) && survey_hull(&hull, pairing, error);
    if (!ok) {
        el_error_prefix(error, "its hull");
        el_error_prefix(error, turret->path);
    }
    ok = ok && survey_turret(turret, &hull, error);
    if (ok) {
        *footing = footing_of(&hull.own.survey, true);
    }
    if (ok && !isnan(turret->chosen.given.ground_dy)) {
        footing->camera.tilt = turret->unit->survey.calibration.tilt;
        footing->camera.ground_dy = turret->chosen.given.ground_dy;
    }
    close_half(&hull);
    return ok;
}

bool el_pair_survey(const ElPairing *pairing, ElUnit *unit, ElError *error) {
    const char *path = pairing->path;
    const ElUnitOptions *options = pairing->options;
    const ElKin *kin = pairing->kin;
    if (!unit->sprite || (!kin->is_turret && !kin->lender.path)) {
        bool ok = el_unit_survey(path, options, unit, error);
        unit->footing = footing_of(&unit->survey, false);
        return ok;
    }
    double start = el_seconds();
    Half self;
    bool ok = open_half(&self, (ElRelative){path, options->calibration}, pairing, unit, error);
    if (ok && kin->hull.path) {
        ok = mount_turret(&self, pairing, error);
    } else if (ok) {
        ok = survey_hull(&self, pairing, error);
        unit->footing = footing_of(&unit->survey, kin->is_turret);
    }
    if (ok && kin->is_turret && !kin->hull.path && isnan(self.chosen.given.ground_dy)) {
        const ElStockImage *hull = el_stock_parent(el_stock_image_at(path));
        el_warn(&unit->warnings, EL_WARNING_TURRET,
                "it is a turret, and may sit too high or low, as its hull (%s, image %d) is not beside it; "
                "put the hull's file there, or give this the hull's ground",
                hull->name, hull->number);
    }
    close_half(&self);
    unit->survey_seconds = el_seconds() - start;
    return ok;
}
