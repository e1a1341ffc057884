#include "batch.h"

static void print_outcome(const Arguments *arguments, const ElOutcome *outcome, bool single) {
    FILE *stream = is_standard_output(text_of(arguments, OPT_OUTPUT)) ? stderr : stdout;
    const ElFigures *figures = &outcome->figures;
    fprintf(stream, "%s: ", outcome->input);
    if (!is_only_copied(figures)) {
        print_calibration(&figures->calibration, stream);
        fputs("; ", stream);
    }
    if (outcome->parent) {
        fprintf(stream, "the turret of %s; ", el_path_name(outcome->parent));
    }
    if (figures->poses > 0) {
        fprintf(stream, "%d turning pose%s\n", figures->poses, plural(figures->poses));
    } else {
        fprintf(stream, "nothing turns: %s\n", figures->reason);
    }
    fflush(stream);
    print_job_warnings(outcome->input, &outcome->warnings);
    if (single) {
        mention_grid_options(arguments, figures);
    }
    if (single && outcome->plot) {
        say("The plot is %s", outcome->plot);
    }
}

bool run_calibrate(const Arguments *arguments, json_t *result, ElError *error) {
    const char *output = text_of(arguments, OPT_OUTPUT);
    Bar bar;
    const ElCalibrateOptions options = {unit_options(arguments), text_of(arguments, OPT_PLOT),
                                        start_bar(&bar)};
    ElBatch batch;
    bool ok = el_calibrate_all(&arguments->inputs, output, &options, &batch, error);
    end_bar(&bar);
    name_options_of_units(arguments, &batch);
    for (int i = 0; i < batch.count && !arguments->json; i++) {
        if (batch.outcomes[i].state == EL_STATE_DONE) {
            print_outcome(arguments, &batch.outcomes[i], batch.single);
        }
    }
    ok = ok && add_batch(result, &batch, false, error) && conclude_batch(&batch, error);
    el_batch_free(&batch);
    return ok;
}
