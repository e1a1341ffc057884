#include "jobs/unit/calibration_file.h"

#include "calibrate/values.h"
#include "core/memory.h"
#include "eyelevel/system.h"
#include "formats/project/calibration.h"

#include <math.h>

static ElCalibration either(ElCalibration preferred, const ElCalibration *otherwise) {
    for (const ElValueKind *kind = EL_VALUE_KINDS; kind < EL_VALUE_KINDS + EL_VALUE_COUNT; kind++) {
        if (isnan(el_value_get(&preferred, kind))) {
            el_value_set(&preferred, kind, el_value_get(otherwise, kind));
        }
    }
    return preferred;
}

ElSurveyOptions el_calibration_apply(const ElCalibrationFile *file, const ElSurveyOptions *options) {
    ElSurveyOptions merged = *options;
    merged.given = either(options->given, &file->values);
    if (options->ruling_count == 0) {
        merged.rulings = file->rulings;
        merged.ruling_count = file->ruling_count;
    }
    if (!options->corrections) {
        merged.corrections = file->corrections;
        merged.correction_count = file->correction_count;
    }
    return merged;
}

ElSurveyOptions el_calibration_apply_edits(const ElCalibrationFile *file, const ElSurveyOptions *options) {
    ElCalibrationFile edits = *file;
    edits.values = file->edits;
    if (!file->corrections_edited) {
        edits.corrections = NULL;
        edits.correction_count = 0;
    }
    return el_calibration_apply(&edits, options);
}

/* Adds the rulings that the file does not yet hold. */
static bool add_rulings(const ElSurveyOptions *options, ElCalibrationFile *file, ElError *error) {
    ElRuling *all =
        el_reallocate(file->rulings, (size_t)file->ruling_count + options->ruling_count, sizeof *all, error);
    if (!all) {
        return false;
    }
    file->rulings = all;
    for (int i = 0; i < options->ruling_count; i++) {
        ElRuling ruling = options->rulings[i];
        bool held = false;
        for (int k = 0; k < file->ruling_count; k++) {
            held |= all[k].first == ruling.first && all[k].last == ruling.last &&
                    all[k].treatment == ruling.treatment;
        }
        if (!held) {
            all[file->ruling_count++] = ruling;
        }
    }
    return true;
}

static bool set_corrections(const ElCorrection *corrections, int count, ElCalibrationFile *file,
                            ElError *error) {
    free(file->corrections);
    file->corrections = el_allocate(count, sizeof *corrections, error);
    file->correction_count = count;
    for (int i = 0; file->corrections && i < count; i++) {
        file->corrections[i] = corrections[i];
    }
    return file->corrections != NULL;
}

bool el_calibration_open(const char *path, const ElSurveyOptions *options, ElCalibrationFile *file,
                         ElSurveyOptions *edited, ElError *error) {
    *file = (ElCalibrationFile){.edits = el_survey_defaults().given, .mount = {NAN, NAN, NAN}};
    bool ok = (el_path_kind(path) != EL_PATH_FILE || el_calibration_read(path, file, error)) &&
              add_rulings(options, file, error);
    if (ok && options->corrections) {
        file->corrections_edited = true;
        ok = set_corrections(options->corrections, options->correction_count, file, error);
    }
    file->edits = either(options->given, &file->edits);
    ElSurveyOptions rest = el_survey_defaults();
    rest.without = options->without;
    *edited = el_calibration_apply_edits(file, &rest);
    return ok;
}

bool el_calibration_save(ElCalibrationFile *file, const ElSurvey *survey, const char *path, ElError *error) {
    file->values = either(survey->calibration, &file->edits);
    return (file->corrections_edited ||
            set_corrections(survey->corrections, survey->correction_count, file, error)) &&
           el_calibration_write(file, path, error);
}

bool el_calibrate(const ElSprite *sprite, const ElSurveyOptions *options, const char *path, ElSurvey *survey,
                  ElError *error) {
    *survey = (ElSurvey){0};
    ElCalibrationFile file;
    ElSurveyOptions edited;
    bool ok = el_calibration_open(path, options, &file, &edited, error) &&
              el_survey(sprite, &edited, survey, error) && el_calibration_save(&file, survey, path, error);
    el_calibration_free(&file);
    if (!ok) {
        el_survey_free(survey);
    }
    return ok;
}
