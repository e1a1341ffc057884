#include "jobs/build_unit.h"

#include "core/file.h"
#include "core/parallel.h"
#include "eyelevel/export.h"
#include "jobs/record.h"
#include "jobs/unit.h"

#include <math.h>

typedef struct Work {
    const ElBuildOptions *options;
    ElOutcome *outcome;
    ElUnit unit;
    ElSprite *result;
    ElRebuildStats stats;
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

static bool redraw_sprite(Work *work, ElError *error) {
    ElRebuildOptions rebuild = work->options->rebuild;
    rebuild.storage = el_format_storage(work->options->format);
    if (work->outcome->twin_output && rebuild.scale % work->unit.sprite->texel_size != 0) {
        return EL_FAIL(error, EL_ERROR_USAGE, "is HD2 already: --hd2 needs an HD input, or --scale 2");
    }
    work->outcome->figures = el_survey_figures(&work->unit.survey);
    work->result = el_rebuild(work->unit.sprite, &work->unit.survey, &rebuild, &work->stats, error);
    return work->result != NULL;
}

static bool redraw(Work *work, ElError *error) {
    ElOutcome *outcome = work->outcome;
    if (!el_unit_open(outcome->input, &work->options->unit, &work->unit, error)) {
        return false;
    }
    if (work->unit.model ? !draw_model(work, error) : !redraw_sprite(work, error)) {
        el_error_prefix(error, outcome->input);
        return false;
    }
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

static bool make_room(const char *output, bool stamped, ElError *error) {
    return el_folder_create_for(output, error) && (!stamped || el_stamp_reserve(output, error));
}

static bool write_result(const Work *work, bool stamped, ElError *error) {
    ElOutcome *outcome = work->outcome;
    const ElWriteOptions options = {
        .format = work->options->format,
        .stored_tilt = work->options->store_tilt ? outcome->figures.calibration.tilt : 0,
    };
    double start = el_seconds();
    bool ok = make_room(outcome->output, stamped, error);
    if (outcome->twin_output) {
        ok = ok && make_room(outcome->twin_output, stamped, error) &&
             el_sprite_write_twins(work->result, outcome->output, outcome->twin_output, &options, error);
    } else {
        ok = ok && el_sprite_write(work->result, outcome->output, &options, error);
    }
    outcome->seconds[EL_STAGE_WRITE] = el_seconds() - start;
    return ok;
}

/* A report shows skipped units too, so their files are read back for it. */
static bool recall(Work *work, const ElStamp *stamp, bool with_pictures, ElError *error) {
    const ElFigures *figures = &stamp->figures;
    work->outcome->figures = *figures;
    work->stats = (ElRebuildStats){.carved = figures->carved,
                                   .lifted = figures->lifted,
                                   .copied = figures->copied,
                                   .texels = stamp->texels,
                                   .fit = figures->fit,
                                   .top_down = figures->top_down};
    if (!with_pictures) {
        return true;
    }
    const ElReadOptions read = {.palette = work->options->unit.read.palette, .keep_shadows = true};
    work->result = el_sprite_read(work->outcome->output, &read, error);
    return work->result && el_unit_open(work->outcome->input, &work->options->unit, &work->unit, error);
}

static ElState bring_up_to_date(const ElUnitBuild *build, Work *work, ElError *error) {
    ElOutcome *outcome = work->outcome;
    ElStamp stamp = {0};
    if (build->stamped && !el_stamp_recipe(outcome, work->options, &stamp.recipe, error)) {
        return EL_STATE_FAILED;
    }
    if (build->stamped && !work->options->force && el_stamp_holds(outcome, &stamp)) {
        return recall(work, &stamp, build->report != NULL, error) ? EL_STATE_SKIPPED : EL_STATE_FAILED;
    }
    if (!redraw(work, error) || !write_result(work, build->stamped, error)) {
        return EL_STATE_FAILED;
    }
    stamp = (ElStamp){stamp.recipe, work->result->layers, outcome->figures, work->stats.texels};
    return !build->stamped || el_stamp_write(outcome, &stamp, error) ? EL_STATE_DONE : EL_STATE_FAILED;
}

static bool add_to_report(const ElUnitBuild *build, const Work *work, ElError *error) {
    static const ElReportState STATES[] = {
        [EL_STATE_FAILED] = EL_REPORT_FAILED,
        [EL_STATE_DONE] = EL_REPORT_BUILT,
        [EL_STATE_SKIPPED] = EL_REPORT_SKIPPED,
    };
    ElReportUnit unit = {.name = build->name, .state = STATES[work->outcome->state]};
    if (work->outcome->state == EL_STATE_FAILED) {
        unit.message = work->outcome->error.message;
    } else {
        unit.before = work->unit.sprite;
        unit.survey = work->unit.sprite ? &work->unit.survey : NULL;
        unit.after = work->result;
        unit.stats = &work->stats;
    }
    return el_report_add(build->report, &unit, error);
}

void el_build_unit(const ElUnitBuild *build, ElOutcome *outcome) {
    Work work = {.options = &build->options, .outcome = outcome};
    outcome->state = bring_up_to_date(build, &work, &outcome->error);
    ElError unshown = {0};
    if (build->report && !add_to_report(build, &work, &unshown)) {
        el_error_set(&outcome->error, unshown.kind, "%s: cannot be shown in the report: %s", outcome->input,
                     unshown.message);
        outcome->state = EL_STATE_FAILED;
    }
    el_sprite_free(work.result);
    el_unit_free(&work.unit);
}
