#include "jobs/batch/batch.h"

#include "core/file.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/vector.h"
#include "formats/input.h"
#include "jobs/batch/target.h"
#include "jobs/unit/unit.h"

typedef struct Run {
    ElBatch *batch;
    ElUnitTask *task;
    void *context;
    size_t share; /* of the memory, for each unit */
    bool may_wait;
    _Atomic size_t most_awaited;
    ElTally kibibytes; /* of input */
} Run;

typedef struct UnitProgress {
    ElTally *kibibytes;
    int done, total;
} UnitProgress;

bool el_batch_start(const ElPaths *inputs, const char *output, const ElRosterOptions *options,
                    ElRoster *roster, ElBatch *batch, ElError *error) {
    batch->single = inputs->count == 1 && el_path_kind(inputs->items[0]) != EL_PATH_FOLDER;
    if (!batch->single && output && !el_names_folder(output) &&
        (el_path_kind(output) != EL_PATH_MISSING || el_format_of(output) != EL_FORMAT_NONE)) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: a folder or several inputs need a folder as their output",
                       output);
    }
    if (!el_roster_find(inputs, options, roster, error) ||
        (options->finest_only && !el_roster_keep_finest(roster, error))) {
        return false;
    }
    batch->passed_over = roster->passed_over;
    roster->passed_over = (ElPaths){0};
    batch->outcomes = el_allocate((size_t)roster->count, sizeof *batch->outcomes, error);
    if (!batch->outcomes) {
        return false;
    }
    batch->count = roster->count;
    for (int i = 0; i < batch->count; i++) {
        const ElEntry *entry = &roster->entries[i];
        ElOutcome *outcome = &batch->outcomes[i];
        outcome->figures = el_no_figures();
        outcome->input = el_string_print(error, "%s", entry->path);
        outcome->twin_input = entry->twin_path ? el_string_print(error, "%s", entry->twin_path) : NULL;
    }
    return error->kind == EL_ERROR_NONE;
}

bool el_batch_name_parents(ElBatch *batch, const ElFamily *family, ElError *error) {
    for (int i = 0; i < batch->count; i++) {
        const char *hull = family->kin[i].hull.path;
        batch->outcomes[i].parent = hull ? el_string_print(error, "%s", hull) : NULL;
    }
    return error->kind == EL_ERROR_NONE;
}

bool el_batch_claim_inputs(const ElOutcome *outcome, const ElUnitOptions *options, ElClaims *claims,
                           ElError *error) {
    ElPaths files = {0};
    ElError unread = {0}; /* a damaged description is reported when its turn comes */
    el_unit_own_inputs(outcome->input, options, &files, &unread);
    bool ok = el_error_forgive(&unread, error) && el_claims_add(claims, outcome->input, NULL, error) &&
              el_claims_add_all(claims, &files, NULL, error) &&
              (!outcome->twin_input || el_claims_add(claims, outcome->twin_input, NULL, error));
    el_paths_free(&files);
    return ok;
}

static void hear_unit(void *context, double share_done) {
    UnitProgress *unit = context;
    int done = (int)(share_done * unit->total);
    el_tally_add(unit->kibibytes, done - unit->done);
    unit->done = done;
}

static int weight_of(const ElOutcome *outcome) {
    uint64_t size = el_file_status(outcome->input).size;
    return (int)((size < EL_LARGEST_SPRITE_FILE ? size : 0) >> 10) + 1;
}

static bool is_waiting(const ElOutcome *outcome) {
    return outcome->state == EL_STATE_FAILED && outcome->error.kind == EL_ERROR_NONE;
}

static bool run_unit(void *context, int index, ElError *error) {
    (void)error;
    Run *run = context;
    const ElOutcome *outcome = &run->batch->outcomes[index];
    if (!is_waiting(outcome)) {
        return true;
    }
    UnitProgress unit = {&run->kibibytes, 0, weight_of(outcome)};
    size_t awaited =
        run->task(run->context, &(ElTurnToRun){index, run->share, run->may_wait, {hear_unit, &unit}});
    for (size_t most = run->most_awaited;
         awaited > most && !atomic_compare_exchange_weak(&run->most_awaited, &most, awaited);) {
    }
    if (awaited == 0 && outcome->state != EL_STATE_DONE) {
        /* It took next to no time, so counting it as done would make the rest look quick. */
        run->kibibytes.total -= unit.total - unit.done;
        unit.total = unit.done;
    }
    hear_unit(&unit, awaited == 0);
    return true;
}

static void run_waiting_units(Run *run, int width, size_t memory) {
    ElError never = {0};
    run->share = memory / (size_t)width;
    if (width > 1) {
        el_parallel_for_at_most(width, run->batch->count, run_unit, run, &never);
    }
    /* One at a time, a unit's poses are the outermost loop, whose idle threads help anywhere. */
    for (int i = 0; width == 1 && i < run->batch->count; i++) {
        run_unit(run, i, &never);
    }
}

void el_batch_run(ElBatch *batch, ElUnitTask *task, void *context, size_t memory, ElProgress progress) {
    int width = el_min(batch->count, el_thread_count());
    Run run = {batch, task, context, .may_wait = width > 1, .kibibytes.progress = progress};
    for (int i = 0; i < batch->count; i++) {
        run.kibibytes.total += weight_of(&batch->outcomes[i]);
    }
    run_waiting_units(&run, width, memory);
    if (run.most_awaited > 0) {
        run.may_wait = false;
        run_waiting_units(&run, el_max((int)(memory / run.most_awaited), 1), memory);
    }
    el_tally_add(&run.kibibytes, run.kibibytes.total - run.kibibytes.done);
}

void el_batch_free(ElBatch *batch) {
    if (!batch) {
        return;
    }
    for (int i = 0; i < batch->count; i++) {
        ElOutcome *outcome = &batch->outcomes[i];
        free(outcome->input);
        free(outcome->output);
        free(outcome->twin_input);
        free(outcome->twin_output);
        free(outcome->calibration);
        free(outcome->plot);
        free(outcome->parent);
    }
    free(batch->outcomes);
    el_paths_free(&batch->passed_over);
    *batch = (ElBatch){0};
}
