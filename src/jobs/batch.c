#include "jobs/batch.h"

#include "core/file.h"
#include "core/parallel.h"
#include "jobs/unit.h"

#include <stdatomic.h>

typedef struct Run {
    ElBatch *batch;
    ElUnitTask *task;
    void *context;
    ElProgress progress;
    _Atomic int64_t done, total; /* bytes of input */
    atomic_flag reporting;
} Run;

typedef struct UnitProgress {
    Run *run;
    int64_t done, total;
} UnitProgress;

bool el_batch_start(const ElPaths *inputs, const char *output, const ElRosterOptions *options,
                    ElRoster *roster, ElBatch *batch, ElError *error) {
    batch->single = inputs->count == 1 && el_path_kind(inputs->items[0]) != EL_PATH_FOLDER;
    if (!batch->single && output && !el_names_folder(output) &&
        (el_path_kind(output) != EL_PATH_MISSING || el_format_of(output) != EL_FORMAT_NONE)) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: a folder or several inputs need a folder as their output",
                       output);
    }
    if (!el_roster_find(inputs, options, roster, error)) {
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

bool el_batch_claim_inputs(const ElOutcome *outcome, const ElUnitOptions *options, ElClaims *claims,
                           ElError *error) {
    ElPaths files = {0};
    ElError unread = {0}; /* a damaged description is reported when its turn comes */
    el_unit_inputs(outcome->input, options, &files, &unread);
    bool ok = (unread.kind != EL_ERROR_MEMORY || EL_FAIL(error, unread.kind, "%s", unread.message)) &&
              el_claims_add(claims, outcome->input, NULL, error) &&
              el_claims_add_all(claims, &files, NULL, error) &&
              (!outcome->twin_input || el_claims_add(claims, outcome->twin_input, NULL, error));
    el_paths_free(&files);
    return ok;
}

/* A thread that finds another one reporting goes on without. */
static void report(Run *run) {
    if (run->progress.report && !atomic_flag_test_and_set(&run->reporting)) {
        int64_t total = run->total;
        int64_t done = run->done;
        run->progress.report(run->progress.context, done < total ? (double)done / (double)total : 1);
        atomic_flag_clear(&run->reporting);
    }
}

static void hear_unit(void *context, double share_done) {
    UnitProgress *unit = context;
    int64_t done = (int64_t)(share_done * (double)unit->total);
    unit->run->done += done - unit->done;
    unit->done = done;
    report(unit->run);
}

static int64_t weight_of(const ElOutcome *outcome) {
    return (int64_t)el_file_status(outcome->input).size + 1;
}

static bool run_unit(void *context, int index, ElError *error) {
    (void)error;
    Run *run = context;
    const ElOutcome *outcome = &run->batch->outcomes[index];
    UnitProgress unit = {.run = run, .total = weight_of(outcome)};
    run->task(run->context, index, (ElProgress){hear_unit, &unit});
    if (outcome->state != EL_STATE_DONE) {
        /* It took next to no time, so counting it as done would make the rest look quick. */
        run->total -= unit.total - unit.done;
        unit.total = unit.done;
    }
    hear_unit(&unit, 1);
    return true;
}

void el_batch_run(ElBatch *batch, ElUnitTask *task, void *context, ElProgress progress) {
    Run run = {batch, task, context, progress, 0, 0, ATOMIC_FLAG_INIT};
    for (int i = 0; i < batch->count; i++) {
        run.total += weight_of(&batch->outcomes[i]);
    }
    ElError never = {0};
    if (batch->count == 1) {
        run_unit(&run, 0,
                 &never); /* so that its poses are the outermost loop, whose idle threads help anywhere */
    } else {
        el_parallel_for(batch->count, run_unit, &run, &never);
    }
    run.done = run.total;
    report(&run);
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
    }
    free(batch->outcomes);
    el_paths_free(&batch->passed_over);
    *batch = (ElBatch){0};
}
