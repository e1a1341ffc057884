#include "batch.h"

int count_state(const ElBatch *batch, ElState state) {
    int count = 0;
    for (int i = 0; i < batch->count; i++) {
        count += batch->outcomes[i].state == state;
    }
    return count;
}

void name_options_of_units(const Arguments *arguments, ElBatch *batch) {
    for (int i = 0; i < batch->count; i++) {
        name_options(arguments->command, &batch->outcomes[i].error);
    }
}

/* The stages of `count` units, summed. */
static json_t *json_seconds(const ElOutcome *outcomes, int count) {
    static const char *const STAGES[EL_STAGE_COUNT] = {"read", "decode", "calibrate", "carve",
                                                       "draw", "encode", "write"};
    json_t *object = json_object();
    for (int stage = 0; stage < EL_STAGE_COUNT; stage++) {
        double seconds = 0;
        for (int i = 0; i < count; i++) {
            seconds += outcomes[i].seconds[stage];
        }
        if (json_object_set_new(object, STAGES[stage], json_figure(seconds)) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static json_t *json_optional(const char *text) {
    return text ? json_text(text) : NULL;
}

static const char *done_word(bool built) {
    return built ? "built" : "calibrated";
}

static bool add_outcome(json_t *object, const ElOutcome *outcome, bool built, ElError *error) {
    const char *states[] = {[EL_STATE_FAILED] = "failed",
                            [EL_STATE_DONE] = done_word(built),
                            [EL_STATE_SKIPPED] = "skipped",
                            [EL_STATE_KEPT] = "kept"};
    json_t *files =
        json_pack("{s:o, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*, s:s}", "input", json_text(outcome->input),
                  "output", json_optional(outcome->output), "twin_input", json_optional(outcome->twin_input),
                  "twin_output", json_optional(outcome->twin_output), "calibration_file",
                  json_optional(outcome->calibration), "plot", json_optional(outcome->plot), "parent",
                  json_optional(outcome->parent), "state", states[outcome->state]);
    if (!add_members(object, files, error)) {
        return false;
    }
    if (outcome->state == EL_STATE_FAILED) {
        return add_members(object, json_pack("{s:o}", "error", json_text(outcome->error.message)), error);
    }
    return add_members(object, json_figures(&outcome->figures), error) &&
           (!built || add_members(object, json_result(&outcome->figures), error)) &&
           (!built || add_members(object, json_pack("{s:i}", "retouched", outcome->retouched), error)) &&
           add_warnings(object, &outcome->warnings, error) &&
           add_members(object, json_pack("{s:o}", "seconds", json_seconds(outcome, 1)), error);
}

bool add_batch(json_t *result, const ElBatch *batch, bool built, ElError *error) {
    bool ok = true;
    if (batch->single) {
        ok = add_outcome(result, batch->outcomes, built, error);
    } else {
        json_t *units = json_array();
        for (int i = 0; ok && i < batch->count; i++) {
            json_t *unit = json_object();
            ok = add_outcome(unit, &batch->outcomes[i], built, error);
            units = append(units, unit);
        }
        json_t *summary = json_pack(
            "{s:i, s:i, s:i, s:i, s:o, s:o, s:o}", done_word(built), count_state(batch, EL_STATE_DONE),
            "skipped", count_state(batch, EL_STATE_SKIPPED), "kept", count_state(batch, EL_STATE_KEPT),
            "failed", count_state(batch, EL_STATE_FAILED), "units", units, "passed_over",
            json_paths(&batch->passed_over), "seconds", json_seconds(batch->outcomes, batch->count));
        ok = add_members(result, summary, error) && ok;
    }
    return ok && add_members(result, json_pack("{s:o}", "wall_seconds", json_figure(batch->seconds)), error);
}

bool conclude_batch(const ElBatch *batch, ElError *error) {
    const ElOutcome *first = batch->outcomes;
    if (batch->single) {
        return first->state != EL_STATE_FAILED || FAIL(error, first->error.kind, "%s", first->error.message);
    }
    const ElPaths *others = &batch->passed_over;
    if (others->count == 1) {
        say("Passed over, as no sprite: %s", others->items[0]);
    } else if (others->count > 1) {
        say("Passed over, as no sprites: %s and %d more (--json lists them)", others->items[0],
            others->count - 1);
    }
    for (int i = 0; i < batch->count; i++) {
        if (batch->outcomes[i].state == EL_STATE_FAILED) {
            say("Failed: %s", batch->outcomes[i].error.message);
        }
    }
    int failed = count_state(batch, EL_STATE_FAILED);
    return failed == 0 ||
           FAIL(error, EL_ERROR_INPUT, "%d of %d unit%s failed", failed, batch->count, plural(batch->count));
}
