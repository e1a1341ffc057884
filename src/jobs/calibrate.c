/* Calibrating many units, into a file and a plot each. */
#include "core/file.h"
#include "core/parallel.h"
#include "eyelevel/calibration.h"
#include "formats/png.h"
#include "jobs/batch/batch.h"
#include "jobs/unit/calibration_file.h"
#include "jobs/unit/calibration_folder.h"
#include "jobs/unit/pair.h"
#include "jobs/unit/unit.h"
#include "rebuild/memory.h"

#include <string.h>

static const char PLOT_ENDING[] = ".plot.png";
static const char PLOT_KEY[] = "eyelevel-plot"; /* of the text chunk that tells a plot from other pictures */

typedef struct Job {
    const ElCalibrateOptions *options;
    ElBatch *batch;
    ElFamily family;
} Job;

static char *plot_path(const char *plot, bool single, const ElEntry *entry, const char *output,
                       ElError *error) {
    if (!*plot && output) {
        return el_path_with_extension(output, PLOT_ENDING, error);
    }
    bool picture = el_format_of(plot) == EL_FORMAT_PNG;
    if (single && picture) {
        return el_string_print(error, "%s", plot);
    }
    if (*plot && !el_names_folder(plot) && (single || picture)) {
        el_error_point_at(error, "plot");
        el_error_set(error, EL_ERROR_USAGE, "%s: plots go to a folder%s", plot,
                     single ? " or a .png" : " when there are several units");
        return NULL;
    }
    char *name = el_path_with_extension(entry->name, PLOT_ENDING, error);
    char *path = name ? el_path_join(*plot ? plot : ".", name, error) : NULL;
    free(name);
    return path;
}

static bool place_unit(const Job *job, const ElEntry *entry, const char *output, ElOutcome *outcome,
                       ElError *error) {
    bool single = job->batch->single;
    ElFormat format = output ? el_format_of(output) : EL_FORMAT_NONE;
    if (format != EL_FORMAT_NONE && format != EL_FORMAT_SHEET && !el_names_folder(output)) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: a calibration file's name must end in .json", output);
    }
    if (output) {
        outcome->output = single && !el_names_folder(output)
                              ? el_string_print(error, "%s", output)
                              : el_calibration_path(output, entry->name, error);
    }
    if (job->options->plot) {
        outcome->plot = plot_path(job->options->plot, single, entry, outcome->output, error);
    }
    return error->kind == EL_ERROR_NONE;
}

static bool check_plot_path(const char *path, ElError *error) {
    if (!path || el_path_kind(path) != EL_PATH_FILE || el_file_status(path).size == 0) {
        return true;
    }
    ElImage image;
    ElPngExtras extras = {.text_key = PLOT_KEY};
    ElError unread = {0};
    el_png_read(path, &image, &extras, &unread);
    el_image_free(&image);
    return el_error_forgive(&unread, error) &&
           (extras.text[0] || EL_FAIL_AT(error, "plot", EL_ERROR_USAGE,
                                         "%s: is not an earlier plot, so a plot does not replace it", path));
}

static bool place_units(const Job *job, const ElRoster *roster, const char *output, ElError *error) {
    ElClaims claims = {0};
    bool ok = true;
    for (int i = 0; ok && i < roster->count; i++) {
        ElOutcome *outcome = &job->batch->outcomes[i];
        ok = place_unit(job, &roster->entries[i], output, outcome, error) &&
             el_batch_claim_inputs(outcome, &job->options->unit, &claims, error) &&
             (!outcome->output || el_claims_add(&claims, outcome->output, outcome->input, error)) &&
             (!outcome->plot || el_claims_add(&claims, outcome->plot, outcome->input, error));
    }
    ok = ok && el_claims_settle(&claims, error);
    el_claims_free(&claims);
    for (int i = 0; ok && i < roster->count; i++) {
        ok = check_plot_path(job->batch->outcomes[i].plot, error);
    }
    return ok;
}

/* A relative's calibration file is the one that this job would write. */
static bool find_family(Job *job, const char *output, ElError *error) {
    ElUnitOptions options = job->options->unit;
    options.calibration = output && el_path_kind(output) != EL_PATH_STREAM ? output : NULL;
    ElBatch *batch = job->batch;
    for (ElOutcome *outcome = batch->outcomes; outcome < batch->outcomes + batch->count; outcome++) {
        bool stored = outcome->output && el_path_kind(outcome->output) == EL_PATH_FILE;
        outcome->calibration = stored ? outcome->output : NULL;
    }
    bool ok = el_family_find(batch->outcomes, batch->count, &options, &job->family, error);
    for (int i = 0; i < batch->count; i++) {
        batch->outcomes[i].calibration = NULL;
    }
    return ok && el_batch_name_parents(batch, &job->family, error);
}

static bool open_file(const ElOutcome *outcome, ElUnitOptions *options, ElCalibrationFile *file,
                      ElError *error) {
    ElArtTag art = {0};
    bool ok = el_folder_create_for(outcome->output, error) &&
              el_art_tag_for(outcome->output, outcome->input, &options->read, &art, error) &&
              el_calibration_open(outcome->output, &options->survey, file, &options->survey, error);
    if (art.file) {
        free(file->art.file);
        file->art = art;
    }
    if (!ok) {
        el_error_prefix(error, outcome->input);
    }
    return ok;
}

static bool survey_unit(const ElUnitOptions *given, const ElKin *kin, ElOutcome *outcome, ElUnit *unit,
                        ElError *error) {
    ElUnitOptions options = *given;
    ElCalibrationFile file = {0};
    bool ok = el_unit_read(outcome->input, given, unit, error) &&
              (unit->sprite ||
               EL_FAIL(error, EL_ERROR_INPUT, "%s: is a model, which has no camera", outcome->input)) &&
              (!outcome->output || open_file(outcome, &options, &file, error)) &&
              el_pair_survey(&(ElPairing){outcome->input, &options, kin, &given->survey, true}, unit, error);
    if (ok) {
        outcome->figures = el_unit_figures(unit);
        outcome->warnings = unit->warnings;
        ElSurvey stood = unit->survey;
        stood.calibration = outcome->figures.calibration;
        ok = !outcome->output || el_calibration_save(&file, &stood, outcome->output, error);
    }
    el_calibration_free(&file);
    return ok;
}

/* Most of a roster never turns, and having no plot is no fault of those units. */
static bool plot_unit(const ElUnit *unit, bool single, ElOutcome *outcome, ElError *error) {
    ElImage plot = {0};
    ElError undrawn = {0};
    if (!el_survey_plot(unit->sprite, &unit->survey, &plot, &undrawn)) {
        free(outcome->plot);
        outcome->plot = NULL;
        return (!single && undrawn.kind != EL_ERROR_MEMORY) ||
               EL_FAIL(error, undrawn.kind, "%s: %s", outcome->input, undrawn.message);
    }
    bool ok = el_folder_create_for(outcome->plot, error) &&
              el_png_write(&plot, &(ElPngExtras){.text_key = PLOT_KEY, .text = "1"}, outcome->plot, error);
    el_image_free(&plot);
    return ok;
}

static size_t calibrate_unit(void *context, const ElTurnToRun *turn) {
    const Job *job = context;
    ElOutcome *outcome = &job->batch->outcomes[turn->index];
    ElUnit unit = {0};
    double start = el_seconds();
    bool ok =
        survey_unit(&job->options->unit, &job->family.kin[turn->index], outcome, &unit, &outcome->error);
    outcome->seconds[EL_STAGE_CALIBRATE] = el_seconds() - start;
    ok = ok && (!outcome->plot || plot_unit(&unit, job->batch->single, outcome, &outcome->error));
    outcome->state = ok ? EL_STATE_DONE : EL_STATE_FAILED;
    el_unit_free(&unit);
    return 0;
}

bool el_calibrate_all(const ElPaths *inputs, const char *output, const ElCalibrateOptions *options,
                      ElBatch *batch, ElError *error) {
    *batch = (ElBatch){0};
    double start = el_seconds();
    Job job = {.options = options, .batch = batch};
    const ElRosterOptions finding = {.read = options->unit.read, .pair_twins = true};
    ElRoster roster = {0};
    bool ok = el_batch_start(inputs, output, &finding, &roster, batch, error) &&
              place_units(&job, &roster, output, error) && find_family(&job, output, error);
    el_roster_free(&roster);
    if (ok) {
        el_batch_run(batch, calibrate_unit, &job, EL_WORKING_MEMORY, options->progress);
    } else {
        el_batch_free(batch);
    }
    el_family_free(&job.family);
    batch->seconds = el_seconds() - start;
    return ok;
}
