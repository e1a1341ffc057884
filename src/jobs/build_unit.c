#include "jobs/build_unit.h"

#include "core/file.h"
#include "core/parallel.h"
#include "eyelevel/export.h"
#include "formats/sprites/files.h"
#include "jobs/output/guesses.h"
#include "jobs/output/paths.h"
#include "jobs/output/record.h"
#include "jobs/redraw.h"
#include "jobs/retouch/retouches.h"
#include "jobs/unit/pair.h"
#include "jobs/unit/unit.h"
#include "rebuild/memory.h"
#include "rebuild/warnings.h"
#include "starcraft/stock.h"

typedef struct Work {
    const ElUnitBuild *build;
    const ElBuildOptions *options;
    ElOutcome *outcome;
    ElUnit unit;
    ElRetouches retouches;
    ElSprite *result;
    ElSprite *guessed; /* NULL unless a report or a record wants it */
    char *album;       /* where a folder keeps the unit's pictures for reports */
    uint64_t recipe;
    ElRebuildStats stats;
    size_t awaited_memory; /* bytes; 0 unless the unit waits */
} Work;

static bool draw_model(Work *work, ElError *error) {
    const ElRebuildOptions *rebuild = &work->options->rebuild;
    if (rebuild->source_elevation || rebuild->stills || work->options->store_tilt) {
        return EL_FAIL(error, EL_ERROR_USAGE, "is a model, which has no source camera and no stills");
    }
    ElTurntableOptions turntable = el_turntable_defaults();
    turntable.elevation = rebuild->elevation;
    turntable.directions = rebuild->directions > 0 ? rebuild->directions : turntable.directions;
    turntable.scale = rebuild->scale;
    double start = el_seconds();
    work->result = el_model_turntable(work->unit.model, &turntable, error);
    work->stats = (ElRebuildStats){.carved = turntable.directions, .draw_seconds = el_seconds() - start};
    work->outcome->figures.poses = 1;
    return work->result != NULL;
}

/* Among many units, those that do not turn simply keep their frames. */
static bool check_directions(const Work *work, ElError *error) {
    const ElUnit *unit = &work->unit;
    bool any_pose = false;
    for (int i = 0; i < unit->survey.set_count; i++) {
        any_pose |= el_set_is_pose(unit->sprite, &unit->survey.sets[i]);
    }
    return any_pose || !work->build->alone || work->options->rebuild.directions == 0 ||
           EL_FAIL_AT(error, "out_directions", EL_ERROR_USAGE,
                      "has no pose that turns, so no new directions can be drawn");
}

static bool redraw_sprite(Work *work, ElError *error) {
    const ElUnit *unit = &work->unit;
    ElOutcome *outcome = work->outcome;
    if (outcome->twin_output && work->options->rebuild.scale % unit->sprite->texel_size != 0) {
        return EL_FAIL_AT(error, "hd2 scale", EL_ERROR_USAGE,
                          "is HD2 already: a twin needs an HD input, or a scale of 2");
    }
    outcome->figures = el_unit_figures(unit);
    outcome->warnings = unit->warnings;
    ElRedrawing redrawing;
    if (!check_directions(work, error) || !el_redrawing_plan(unit, work->options, &redrawing, error)) {
        return false;
    }
    redrawing.options.storage = el_format_storage(work->options->format);
    redrawing.request.guessed = work->build->report || work->build->in_folder ? &work->guessed : NULL;
    work->result = el_redraw(unit, &redrawing, &work->stats, error);
    return work->result && el_retouches_lay(&work->retouches, work->result, &redrawing.vantage,
                                            &outcome->retouched, &outcome->warnings, error);
}

static bool survey(Work *work, ElError *error) {
    const ElUnitOptions *options = &work->options->unit;
    const ElPairing pairing = {work->outcome->input, options, work->build->kin, &options->survey, false};
    return el_pair_survey(&pairing, &work->unit, error);
}

/* A unit holds its first pose beside the one in hand. One from a pipe could not be read again. */
static bool must_wait(Work *work) {
    if (work->build->may_wait && work->unit.sprite && el_path_kind(work->outcome->input) == EL_PATH_FILE) {
        size_t needed = 2 * el_pose_memory(work->unit.sprite);
        work->awaited_memory = needed > work->options->rebuild.memory ? needed : 0;
    }
    return work->awaited_memory > 0;
}

static bool redraw(Work *work, ElError *error) {
    ElOutcome *outcome = work->outcome;
    if (!el_unit_read(outcome->input, &work->options->unit, &work->unit, error) || must_wait(work) ||
        !survey(work, error)) {
        return false;
    }
    if (work->unit.model ? !draw_model(work, error) : !redraw_sprite(work, error)) {
        el_error_prefix(error, outcome->input);
        return false;
    }
    outcome->figures.cells = work->unit.sprite ? el_sprite_origin(work->unit.sprite).cells : (ElCells){0};
    outcome->figures.frames = work->result->frame_count;
    outcome->figures.carved = work->stats.carved;
    outcome->figures.lifted = work->stats.lifted;
    outcome->figures.copied = work->stats.copied;
    outcome->figures.fit = work->stats.fit;
    outcome->figures.top_down = work->stats.top_down;
    if (work->options->rebuild.stills && work->stats.lifted == 0) {
        snprintf(outcome->figures.reason, sizeof outcome->figures.reason, "stills need depth to lift by");
    }
    outcome->seconds[EL_STAGE_READ] = work->unit.read_seconds;
    outcome->seconds[EL_STAGE_DECODE] = work->stats.decode_seconds;
    outcome->seconds[EL_STAGE_CALIBRATE] = work->unit.survey_seconds;
    outcome->seconds[EL_STAGE_CARVE] = work->stats.carve_seconds;
    outcome->seconds[EL_STAGE_DRAW] = work->stats.draw_seconds;
    outcome->seconds[EL_STAGE_ENCODE] = work->stats.encode_seconds;
    return true;
}

static bool encode_result(const Work *work, ElFiles *files, ElError *error) {
    const ElOutcome *outcome = work->outcome;
    const ElWriteOptions options = {
        .format = work->options->format,
        .stored_tilt = work->options->store_tilt ? outcome->figures.calibration.tilt : 0,
    };
    return outcome->twin_output ? el_format(options.format)
                                      ->encode_twins(work->result, outcome->output, outcome->twin_output,
                                                     &options, files, error)
                                : el_sprite_encode(work->result, outcome->output, &options, files, error);
}

/* An output that is named as a file starts no record, but keeps one true. A twin is the last file. */
static bool add_records(const Work *work, uint64_t recipe, ElFiles *files, bool *foreign, ElError *error) {
    const char *output = work->outcome->output;
    const char *twin = work->outcome->twin_output;
    bool in_folder = work->build->in_folder;
    const ElRecord record = {recipe,
                             work->result->layers,
                             work->outcome->figures,
                             work->stats.texels,
                             work->outcome->retouched,
                             work->outcome->warnings};
    int own = files->count - (twin != NULL);
    return (!(in_folder || el_record_exists(output)) ||
            el_record_add(output, &record, files, 0, own, foreign, error)) &&
           (!twin || !(in_folder || el_record_exists(twin)) ||
            el_record_add(twin, &record, files, own, 1, foreign, error));
}

static ElState write_result(const Work *work, uint64_t recipe, ElError *error) {
    double start = el_seconds();
    ElFiles files = {0};
    bool foreign = false;
    bool ok = encode_result(work, &files, error) && add_records(work, recipe, &files, &foreign, error) &&
              (!work->build->in_folder || work->stats.texels.unseen == 0 ||
               el_guesses_add(work->outcome->output, recipe, work->guessed, &files, error));
    bool kept = foreign && work->build->in_folder && !work->options->force;
    for (int i = 0; ok && !kept && i < files.count; i++) {
        ok = el_folder_create_for(files.items[i].path, error);
    }
    ok = ok && (kept || el_files_write(&files, error));
    el_files_free(&files);
    work->outcome->seconds[EL_STAGE_WRITE] = el_seconds() - start;
    return !ok ? EL_STATE_FAILED : kept ? EL_STATE_KEPT : EL_STATE_DONE;
}

/* A report shows skipped units too, so their files are read back for it. */
static bool recall(Work *work, const ElRecord *record, bool with_pictures, ElError *error) {
    const ElFigures *figures = &record->figures;
    work->outcome->figures = *figures;
    work->outcome->retouched = record->retouched;
    work->outcome->warnings = record->warnings;
    work->stats = (ElRebuildStats){.carved = figures->carved,
                                   .lifted = figures->lifted,
                                   .copied = figures->copied,
                                   .texels = record->texels,
                                   .fit = figures->fit,
                                   .top_down = figures->top_down};
    if (!with_pictures || (work->album && el_report_album_is_current(work->album, record->recipe))) {
        return true;
    }
    const ElReadOptions read = {.palette = work->options->unit.read.palette, .keep_shadows = true};
    work->result = el_sprite_read(work->outcome->output, &read, error);
    return work->result &&
           el_guesses_read(work->outcome->output, record->recipe, work->result, &work->guessed, error) &&
           el_unit_read(work->outcome->input, &work->options->unit, &work->unit, error) &&
           survey(work, error);
}

static ElStanding consult_records(const ElOutcome *outcome, ElRecord *record) {
    ElRecord twins = *record;
    ElStanding own = el_record_consult(outcome->output, record);
    ElStanding twin =
        outcome->twin_output && own != EL_STALE ? el_record_consult(outcome->twin_output, &twins) : own;
    return twin > own ? twin : own;
}

static ElState bring_up_to_date(Work *work, ElError *error) {
    const ElUnitBuild *build = work->build;
    ElRecord record = {.recipe = EL_NO_RECIPE, .figures = el_no_figures()};
    const ElBuildOptions *options = work->options;
    if ((options->retouch && !el_retouches_read(options->retouch, work->outcome->input, &options->unit.read,
                                                &work->retouches, error)) ||
        (build->in_folder &&
         !el_recipe(work->outcome, options, build->kin, work->retouches.hash, &record.recipe, error))) {
        return EL_STATE_FAILED;
    }
    work->recipe = record.recipe;
    if (build->in_folder && build->report) {
        work->album = el_sidecar_path(work->outcome->output, ".js", error);
        if (!work->album) {
            return EL_STATE_FAILED;
        }
    }
    ElStanding standing = options->force ? EL_STALE : consult_records(work->outcome, &record);
    if (standing == EL_STALE) {
        return redraw(work, error) ? write_result(work, record.recipe, error) : EL_STATE_FAILED;
    }
    if (!recall(work, &record, build->report && standing == EL_UP_TO_DATE, error)) {
        return EL_STATE_FAILED;
    }
    return standing == EL_UP_TO_DATE ? EL_STATE_SKIPPED : EL_STATE_KEPT;
}

/* `*warnings` is room for the unit to point to. An effect is copied whole, and rightly, so it gets none for
 * that. */
static void describe_result(const Work *work, ElReportUnit *unit, ElWarnings *warnings) {
    const ElBuildOptions *options = work->options;
    const ElFigures *figures = &work->outcome->figures;
    unit->before = work->unit.sprite;
    unit->after = work->result;
    unit->stats = &work->stats;
    unit->guessed = work->guessed;
    unit->elevation =
        options->rebuild.source_elevation ? figures->calibration.tilt : options->rebuild.elevation;
    unit->for_mod = options->format == EL_FORMAT_ANIM;
    unit->tilt_stored = options->store_tilt;
    unit->album = work->album;
    unit->stamp = work->recipe;
    unit->parent = work->build->parent_name;
    unit->mount = work->build->kin->mount;
    *warnings = el_warnings(&figures->fit, figures->carved + figures->lifted > 0 ? figures->top_down : 0, "");
    el_warnings_add(warnings, &work->outcome->warnings);
    unit->warnings = warnings;
}

static bool add_to_report(const ElUnitBuild *build, const Work *work, ElError *error) {
    static const ElReportState STATES[] = {
        [EL_STATE_FAILED] = EL_REPORT_FAILED,
        [EL_STATE_DONE] = EL_REPORT_BUILT,
        [EL_STATE_SKIPPED] = EL_REPORT_SKIPPED,
        [EL_STATE_KEPT] = EL_REPORT_SKIPPED,
    };
    const ElStockImage *stock = el_stock_image_at(build->name);
    ElReportUnit unit = {.name = build->name,
                         .state = STATES[work->outcome->state],
                         .title = stock ? stock->name : NULL,
                         .input = work->outcome->input,
                         .calibration = work->outcome->calibration};
    ElWarnings warnings;
    ElSurvey stood = work->unit.survey;
    stood.calibration = el_unit_figures(&work->unit).calibration;
    if (work->outcome->state == EL_STATE_FAILED) {
        unit.message = work->outcome->error.message;
    } else if (work->outcome->state == EL_STATE_KEPT) {
        unit.message = "Its output is not as a build left it, so it was kept.";
    } else {
        describe_result(work, &unit, &warnings);
        unit.survey = work->unit.sprite ? &stood : NULL;
    }
    return el_report_add(build->report, &unit, error);
}

size_t el_build_unit(const ElUnitBuild *build, ElOutcome *outcome) {
    Work work = {.build = build, .options = &build->options, .outcome = outcome};
    outcome->state = bring_up_to_date(&work, &outcome->error);
    ElError unshown = {0};
    if (build->report && work.awaited_memory == 0 && !add_to_report(build, &work, &unshown)) {
        el_error_set(&outcome->error, unshown.kind, "%s: cannot be shown in the report: %s", outcome->input,
                     unshown.message);
        outcome->state = EL_STATE_FAILED;
    }
    el_sprite_free(work.result);
    el_sprite_free(work.guessed);
    free(work.album);
    el_retouches_free(&work.retouches);
    el_unit_free(&work.unit);
    return work.awaited_memory;
}
