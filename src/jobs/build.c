/* Planning a build: where each unit goes, and whether that is safe. */
#include "core/file.h"
#include "core/location.h"
#include "core/parallel.h"
#include "eyelevel/calibration.h"
#include "formats/sprites/files.h"
#include "jobs/batch/batch.h"
#include "jobs/batch/target.h"
#include "jobs/build_unit.h"
#include "jobs/output/paths.h"
#include "jobs/output/record.h"
#include "jobs/unit/calibration_folder.h"
#include "jobs/unit/name.h"
#include "jobs/unit/unit.h"
#include "rebuild/plan.h"
#include "starcraft/first_person.h"

typedef struct Job {
    const ElBuildOptions *options;
    const char *output;
    bool into_folder;
    ElFormat format; /* of every output; EL_FORMAT_NONE where each follows its input */
    ElRoster roster;
    ElFamily family;
    ElBatch *batch;
    ElReport *report;
} Job;

ElBuildOptions el_build_defaults(void) {
    return (ElBuildOptions){.unit = el_unit_defaults(), .rebuild = el_rebuild_defaults()};
}

static ElFormat format_of(const Job *job, const ElOutcome *outcome) {
    if (job->format != EL_FORMAT_NONE) {
        return job->format;
    }
    return el_format_of(outcome->input) == EL_FORMAT_PATTERN ? EL_FORMAT_PATTERN
                                                             : el_format_after(outcome->input);
}

/* A mistake in a file that serves every unit is told once, before any work. */
static bool check_calibration(const char *path, ElError *error) {
    if (!path || el_path_kind(path) == EL_PATH_FOLDER || el_path_kind(path) == EL_PATH_STREAM) {
        return true;
    }
    ElCalibrationFile file = {0};
    bool ok = el_calibration_read(path, &file, error);
    el_calibration_free(&file);
    return ok;
}

static bool check_elevation(const Job *job, ElError *error) {
    return (job->batch->single && el_is_model(job->batch->outcomes[0].input, &job->options->unit)) ||
           el_elevation_check(job->options->rebuild.elevation, error);
}

static bool check_options(const Job *job, ElError *error) {
    const ElBuildOptions *options = job->options;
    bool any_twins = false;
    bool any_tilt = false;
    for (int i = 0; i < job->batch->count; i++) {
        const ElSpriteFormat *format = el_format(format_of(job, &job->batch->outcomes[i]));
        any_twins |= format->encode_twins != NULL;
        any_tilt |= format->tells_game_the_tilt;
    }
    if (options->hd2 && !any_twins) {
        return EL_FAIL_AT(error, "hd2", EL_ERROR_USAGE, "a twin is for .anim files, and no output is one");
    }
    if (options->store_tilt && !any_tilt) {
        return EL_FAIL_AT(error, "store_tilt", EL_ERROR_USAGE,
                          "a stored tilt is for .anim files, and no output is one");
    }
    if (options->unit.bands && !job->batch->single) {
        return EL_FAIL_AT(error, "bands", EL_ERROR_USAGE,
                          "a band table describes one picture, so it takes one input");
    }
    if (options->report && el_names_folder(options->report)) {
        return EL_FAIL_AT(error, "report", EL_ERROR_USAGE, "%s: a report is a file, not a folder",
                          options->report);
    }
    if (options->retouch && el_path_kind(options->retouch) != EL_PATH_FOLDER) {
        return EL_FAIL_AT(error, "retouch", EL_ERROR_USAGE, "%s: is no folder of retouches",
                          options->retouch);
    }
    return check_elevation(job, error) && check_calibration(options->unit.calibration, error);
}

/* In a folder the records guard it. Elsewhere, a wildcard after the option would name a sprite to replace. */
static bool check_twin_output(const Job *job, ElError *error) {
    const char *path = job->batch->outcomes[0].twin_output;
    if (job->into_folder || !path || el_path_kind(path) != EL_PATH_FILE) {
        return true;
    }
    ElError unread = {0};
    ElSprite *sprite = el_sprite_read(path, NULL, &unread);
    bool full_size = sprite && sprite->texel_size == 1;
    el_sprite_free(sprite);
    return el_error_forgive(&unread, error) &&
           (!full_size || EL_FAIL_AT(error, "hd2", EL_ERROR_USAGE,
                                     "%s: is an HD sprite, which a twin does not replace", path));
}

static char *twin_output(const Job *job, const ElEntry *entry, const ElOutcome *outcome, ElError *error) {
    const char *hd2 = job->options->hd2;
    if (entry->twin_name && !hd2 && job->options->target == EL_TARGET_NONE) {
        return el_output_path(job->output, entry->twin_name, EL_FORMAT_ANIM, error);
    }
    if (!hd2 || !el_format(format_of(job, outcome))->encode_twins) {
        return NULL;
    }
    if (job->into_folder && el_format_of(hd2) == EL_FORMAT_NONE) {
        return el_output_path(hd2, entry->name, EL_FORMAT_ANIM, error);
    }
    if (el_names_folder(hd2)) {
        return el_output_path(hd2, el_path_name(outcome->output), EL_FORMAT_ANIM, error);
    }
    if (!job->batch->single || el_format_of(hd2) != EL_FORMAT_ANIM) {
        el_error_point_at(error, "hd2");
        el_error_set(error, EL_ERROR_USAGE, "%s: twins go to a folder%s", hd2,
                     job->batch->single ? " or an .anim file" : ", as the output is one");
        return NULL;
    }
    return el_string_print(error, "%s", hd2);
}

static char *output_of(const Job *job, const ElEntry *entry, const ElOutcome *outcome, ElError *error) {
    if (!job->into_folder) {
        return el_string_print(error, "%s", job->output);
    }
    ElFormat format = format_of(job, outcome);
    if (job->options->target == EL_TARGET_NONE) {
        const char *name = format == EL_FORMAT_PATTERN ? el_path_tail(entry->path) : entry->name;
        return el_output_path(job->output, name, format, error);
    }
    char *name = el_first_person_name(entry->name, error);
    char *path = name ? el_path_join(job->output, name, error) : NULL;
    free(name);
    return path;
}

/* A folder of calibrations mirrors the inputs' tree. A file at its top also serves, if just one unit has that
 * name. */
static bool place_unit(const Job *job, const ElEntry *entry, ElOutcome *outcome, ElError *error) {
    outcome->output = output_of(job, entry, outcome, error);
    outcome->twin_output = outcome->output ? twin_output(job, entry, outcome, error) : NULL;
    const char *shortest = entry->name_shared ? entry->name : NULL;
    return error->kind == EL_ERROR_NONE &&
           el_calibration_find(&job->options->unit, entry->path, shortest, &outcome->calibration, error);
}

static ElBuildOptions options_for(const Job *job, const ElOutcome *outcome) {
    ElBuildOptions options = *job->options;
    options.format = format_of(job, outcome);
    options.unit.calibration = outcome->calibration;
    options.store_tilt &= el_format(options.format)->tells_game_the_tilt;
    return options;
}

static bool add_record(const Job *job, const char *output, ElPaths *outputs, ElError *error) {
    return !job->into_folder || el_paths_take(outputs, el_record_path(output, error), error);
}

/* `path` may be NULL. */
static bool check_off_retouches(const Job *job, const char *path, ElError *error) {
    const char *retouch = job->options->retouch;
    bool inside = false;
    return !retouch || !path || el_path_kind(path) == EL_PATH_STREAM ||
           (el_path_is_inside(path, retouch, &inside, error) &&
            (!inside ||
             EL_FAIL_AT(error, "retouch", EL_ERROR_USAGE,
                        "%s: is inside %s, and a build never writes among the retouches", path, retouch)));
}

/* The layers are not known before the input is read, so a sheet claims a file for every one. */
static bool claim_unit(const Job *job, int index, ElClaims *claims, ElError *error) {
    const ElOutcome *outcome = &job->batch->outcomes[index];
    const ElBuildOptions options = options_for(job, outcome);
    const ElWriteOptions write = {.format = options.format};
    ElPaths relatives = {0};
    ElPaths outputs = {0};
    bool ok = check_off_retouches(job, outcome->output, error) &&
              check_off_retouches(job, outcome->twin_output, error) &&
              el_batch_claim_inputs(outcome, &options.unit, claims, error) &&
              el_kin_inputs(&job->family.kin[index], &options.unit.read, &relatives, error) &&
              el_claims_add_all(claims, &relatives, NULL, error) &&
              el_sprite_outputs(EL_ALL_LAYERS, outcome->output, &write, &outputs, error) &&
              add_record(job, outcome->output, &outputs, error) &&
              (!outcome->twin_output || (el_paths_add(&outputs, outcome->twin_output, error) &&
                                         add_record(job, outcome->twin_output, &outputs, error))) &&
              el_claims_add_all(claims, &outputs, outcome->input, error);
    el_paths_free(&relatives);
    el_paths_free(&outputs);
    return ok;
}

static bool place_units(Job *job, ElError *error) {
    ElBatch *batch = job->batch;
    bool ok = true;
    for (int i = 0; ok && i < batch->count; i++) {
        ok = place_unit(job, &job->roster.entries[i], &batch->outcomes[i], error);
    }
    return ok && el_family_find(batch->outcomes, batch->count, &job->options->unit, &job->family, error) &&
           el_batch_name_parents(batch, &job->family, error);
}

static bool claim_files(const Job *job, ElError *error) {
    ElClaims claims = {0};
    bool ok = el_claims_add_all(&claims, &job->roster.paths, NULL, error); /* those that a target drops too */
    for (int i = 0; ok && i < job->batch->count; i++) {
        ok = claim_unit(job, i, &claims, error);
    }
    const char *report = job->options->report;
    ok = ok && check_off_retouches(job, report, error) &&
         check_off_retouches(job, job->options->rebuild.model.cache_folder, error) &&
         (!report || el_claims_add(&claims, report, "the report", error)) &&
         el_claims_settle(&claims, error) && (!report || el_report_check_path(report, error)) &&
         check_twin_output(job, error);
    el_claims_free(&claims);
    return ok;
}

static bool plan(Job *job, const ElPaths *inputs, ElError *error) {
    const ElBuildOptions *options = job->options;
    const ElRosterOptions roster = {
        .read = options->unit.read,
        .pair_twins = options->format == EL_FORMAT_NONE || el_format(options->format)->encode_twins,
        .scaled = options->rebuild.scale != 1,
        .finest_only = options->target == EL_TARGET_FIRST_PERSON,
        .retouches = options->retouch,
    };
    if (!el_target_check(options, error) ||
        !el_batch_start(inputs, job->output, &roster, &job->roster, job->batch, error)) {
        return false;
    }
    job->into_folder = !job->batch->single || el_names_folder(job->output);
    job->format = job->into_folder ? options->format
                                   : el_output_format(job->output, options->format, inputs->items[0], error);
    return error->kind == EL_ERROR_NONE && check_options(job, error) && place_units(job, error) &&
           claim_files(job, error);
}

static bool make_folders(const Job *job, ElError *error) {
    const char *cache = job->options->rebuild.model.cache_folder;
    const char *report = job->options->report;
    return (job->batch->single || el_folder_create(job->output, error)) &&
           (!cache || el_folder_create(cache, error)) && (!report || el_folder_create_for(report, error));
}

static size_t build_unit(void *context, const ElTurnToRun *turn) {
    const Job *job = context;
    ElOutcome *outcome = &job->batch->outcomes[turn->index];
    const ElKin *kin = &job->family.kin[turn->index];
    ElUnitBuild build = {options_for(job, outcome),
                         job->into_folder,
                         job->batch->single,
                         turn->may_wait,
                         job->report,
                         job->roster.entries[turn->index].name,
                         kin,
                         kin->hull_index >= 0 ? job->roster.entries[kin->hull_index].name : NULL};
    build.options.rebuild.progress = turn->progress;
    build.options.rebuild.memory = turn->memory;
    return el_build_unit(&build, outcome);
}

bool el_build_all(const ElPaths *inputs, const char *output, const ElBuildOptions *options, ElBatch *batch,
                  ElError *error) {
    *batch = (ElBatch){0};
    double start = el_seconds();
    Job job = {.options = options, .output = output, .batch = batch};
    bool ok = plan(&job, inputs, error) && make_folders(&job, error);
    if (ok && options->report) {
        job.report = el_report_create(error);
        ok = job.report != NULL;
    }
    if (job.report) {
        el_report_set_command(job.report, options->command);
    }
    if (ok) {
        el_batch_run(batch, build_unit, &job, options->rebuild.memory, options->rebuild.progress);
        ok = !job.report || el_report_write(job.report, options->report, error);
    } else {
        el_batch_free(batch);
    }
    el_report_free(job.report);
    el_family_free(&job.family);
    el_roster_free(&job.roster);
    batch->seconds = el_seconds() - start;
    return ok;
}

bool el_build(const char *input, const char *output, const ElBuildOptions *options, ElFigures *figures,
              ElError *error) {
    if (el_path_kind(input) == EL_PATH_FOLDER) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: is a folder, not a file", input);
    }
    const ElBuildOptions defaults = el_build_defaults();
    ElPaths inputs = {0};
    ElBatch batch = {0};
    bool ok = el_paths_add(&inputs, input, error) &&
              el_build_all(&inputs, output, options ? options : &defaults, &batch, error);
    if (ok && batch.outcomes[0].state == EL_STATE_FAILED) {
        ok = el_error_pass_on(&batch.outcomes[0].error, error);
    }
    if (ok && batch.outcomes[0].state == EL_STATE_KEPT) {
        ok = EL_FAIL_AT(error, "force", EL_ERROR_FILE, "%s: is not as a build left it, so it was kept",
                        batch.outcomes[0].output);
    }
    if (ok && figures) {
        *figures = batch.outcomes[0].figures;
    }
    el_batch_free(&batch);
    el_paths_free(&inputs);
    return ok;
}
