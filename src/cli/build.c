#include "build.h"
#include "retype.h"

#include <math.h>
#include <string.h>

ElBuildOptions build_options(const Arguments *arguments) {
    ElBuildOptions options = given(arguments, OPT_TARGET) ? el_first_person_defaults() : el_build_defaults();
    options.unit = unit_options(arguments);
    options.format = given(arguments, OPT_FORMAT) ? wanted_format(arguments) : options.format;
    options.hd2 = text_of(arguments, OPT_HD2);
    options.report = text_of(arguments, OPT_REPORT);
    options.retouch = text_of(arguments, OPT_RETOUCH);
    options.store_tilt |= given(arguments, OPT_STORE_TILT);
    options.force = given(arguments, OPT_FORCE);
    ElRebuildOptions *rebuild = &options.rebuild;
    rebuild->elevation = number_or(arguments, OPT_ELEVATION, rebuild->elevation);
    rebuild->source_elevation =
        given(arguments, OPT_ELEVATION) && arguments->values[OPT_ELEVATION].word != NO_WORD;
    rebuild->stills = given(arguments, OPT_STILLS);
    /* A building has no directions of its own, so there --directions can only mean the output's. */
    double directions = options.unit.bands ? number_or(arguments, OPT_DIRECTIONS, 0) : 0;
    rebuild->directions = (int)number_or(arguments, OPT_OUT_DIRECTIONS, directions);
    rebuild->scale = (int)number_or(arguments, OPT_SCALE, rebuild->scale);
    rebuild->model.without = options.unit.survey.without;
    rebuild->model.cache_folder = text_of(arguments, OPT_CACHE);
    return options;
}

static void tell_of_unit(const Arguments *arguments, const ElOutcome *outcome, double seconds) {
    const ElFigures *figures = &outcome->figures;
    if (outcome->state == EL_STATE_SKIPPED) {
        say("%s is up to date (--force redoes it)", outcome->output);
        return;
    }
    fprintf(stderr, "%s: %d frame%s in %.2f s", outcome->output, figures->frames, plural(figures->frames),
            seconds);
    if (!isnan(figures->calibration.tilt)) {
        fprintf(stderr, " (%d carved, %d lifted, %d copied)", figures->carved, figures->lifted,
                figures->copied);
    }
    if (!isnan(figures->calibration.tilt) && !is_only_copied(figures)) {
        fputs("; ", stderr);
        print_fit(figures, stderr);
    }
    fputc('\n', stderr);
    if (is_only_copied(figures)) {
        say("%s: nothing could be redrawn, so every frame was copied: %s", outcome->input, figures->reason);
    }
    if (outcome->parent) {
        say("It is the turret of %s", outcome->parent);
    }
    mention_grid_options(arguments, figures);
    if (el_format_of(outcome->input) == EL_FORMAT_GRP && el_format_of(outcome->output) == EL_FORMAT_ANIM &&
        !given(arguments, OPT_SCALE) && !given(arguments, OPT_TARGET)) {
        say("%s is pixel for pixel; --scale 4 gives classic art its size in Remastered", outcome->output);
    }
}

static void tell_of_batch(const ElBatch *batch, const char *output) {
    int carved = 0;
    int lifted = 0;
    int copied = 0;
    int twins = 0;
    for (const ElOutcome *outcome = batch->outcomes; outcome < batch->outcomes + batch->count; outcome++) {
        if (outcome->state != EL_STATE_DONE) {
            continue;
        }
        carved += outcome->figures.carved;
        lifted += outcome->figures.lifted;
        copied += outcome->figures.copied;
        twins += outcome->twin_output != NULL;
    }
    int built = count_state(batch, EL_STATE_DONE);
    char kept[32] = "";
    if (count_state(batch, EL_STATE_KEPT) > 0) {
        snprintf(kept, sizeof kept, "%d kept, ", count_state(batch, EL_STATE_KEPT));
    }
    say("%s: %d built, %d up to date, %s%d failed, in %.1f s", output, built,
        count_state(batch, EL_STATE_SKIPPED), kept, count_state(batch, EL_STATE_FAILED), batch->seconds);
    if (built > 0) {
        say("Frames: %d carved, %d lifted, %d copied%s", carved, lifted, copied,
            carved + lifted == 0 ? "; nothing could be redrawn" : "");
    }
    if (twins > 0) {
        say("HD2 twins derived from their HD units: %d", twins);
    }
}

static void remark_on_unit(const Arguments *arguments, const ElOutcome *outcome) {
    if (outcome->state == EL_STATE_KEPT) {
        say("Kept, as it%s has changed or no build here wrote it: %s (--force replaces it)",
            outcome->twin_output ? " or its twin" : "", outcome->output);
        return;
    }
    const ElFigures *figures = &outcome->figures;
    if (given(arguments, OPT_OUT_DIRECTIONS) && figures->poses == 0 && figures->lifted > 0) {
        say("%s: nothing in it turns, so --out-directions shows no new side of it", outcome->input);
    }
    print_warnings(outcome->input, figures);
    print_job_warnings(outcome->input, &outcome->warnings);
}

static void tell_of_calibrations(const Arguments *arguments, const ElBatch *batch) {
    int count = 0;
    const char *used = NULL;
    for (int i = 0; i < batch->count; i++) {
        count += batch->outcomes[i].calibration != NULL;
        used = used ? used : batch->outcomes[i].calibration;
    }
    mention_missing_calibration(arguments, used);
    if (batch->single && used && el_path_kind(text_of(arguments, OPT_CALIB)) == EL_PATH_FOLDER) {
        say("The calibration is %s", used);
    }
    if (count > 0 && count < batch->count) {
        say("%s has calibration files for %d of the %d units", text_of(arguments, OPT_CALIB), count,
            batch->count);
    }
}

static void tell_of_retouches(const char *folder, const ElBatch *batch) {
    int frames = 0;
    int units = 0;
    for (int i = 0; i < batch->count; i++) {
        frames += batch->outcomes[i].retouched;
        units += batch->outcomes[i].retouched > 0;
    }
    say("Retouches from %s: %d frame%s of %d unit%s", folder, frames, plural(frames), units, plural(units));
}

static bool has_game_name(const char *path) {
    const char *name = el_path_name(path);
    size_t start = strlen("main_");
    return strncmp(name, "main_", start) == 0 && strspn(name + start, "0123456789") == 3 &&
           strcmp(name + start + 3, ".anim") == 0;
}

static void tell_of_names(const ElBatch *batch) {
    const char *first = NULL;
    int count = 0;
    for (const ElOutcome *outcome = batch->outcomes; outcome < batch->outcomes + batch->count; outcome++) {
        if (outcome->state != EL_STATE_FAILED && !is_standard_output(outcome->output) &&
            !has_game_name(outcome->output)) {
            first = first ? first : outcome->output;
            count++;
        }
    }
    if (count > 0) {
        say("The mod reads a unit only under the name main_NNN.anim, so rename %s%s", first,
            count > 1 ? " and the others like it" : "");
    }
}

bool run_build(const Arguments *arguments, json_t *result, ElError *error) {
    if (given(arguments, OPT_BANDS) && given(arguments, OPT_OUT_DIRECTIONS) &&
        !refuse_options(arguments, BIT(OPT_DIRECTIONS), "and --out-directions are one option with --bands",
                        error)) {
        return false;
    }
    const char *output = text_of(arguments, OPT_OUTPUT);
    ElBuildOptions options = build_options(arguments);
    Bar bar;
    options.rebuild.progress = start_bar(&bar);
    ElReportCommand command;
    options.command = &command;
    ElBatch batch = {0};
    bool ok = retype(arguments, &command, error) &&
              el_build_all(&arguments->inputs, output, &options, &batch, error);
    free_retyped(&command);
    end_bar(&bar);
    name_options_of_units(arguments, &batch);
    if (batch.count > 0) {
        tell_of_calibrations(arguments, &batch);
        if (!batch.single) {
            tell_of_batch(&batch, output);
        } else if (batch.outcomes->state != EL_STATE_FAILED && batch.outcomes->state != EL_STATE_KEPT) {
            tell_of_unit(arguments, batch.outcomes, batch.seconds);
        }
        if (options.retouch) {
            tell_of_retouches(options.retouch, &batch);
        }
        if (options.target == EL_TARGET_FIRST_PERSON) {
            tell_of_names(&batch);
        }
        for (int i = 0; i < batch.count; i++) {
            remark_on_unit(arguments, &batch.outcomes[i]);
        }
        ok = add_batch(result, &batch, true, error) && conclude_batch(&batch, error) && ok;
    }
    el_batch_free(&batch);
    return ok;
}
