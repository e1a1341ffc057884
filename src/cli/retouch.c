#include "build.h"

#include <stdlib.h>

static void tell(const Arguments *arguments, const ElRetouchStart *start) {
    print_job_warnings(arguments->inputs.items[0], &start->warnings);
    for (int i = 0; i < start->kept.count; i++) {
        say("Kept, as it has been edited: %s (delete it to start again)", start->kept.items[i]);
    }
    for (int i = 0; !arguments->json && i < start->written.count; i++) {
        puts(start->written.items[i]);
    }
    if (start->written.count > 0) {
        fflush(stdout);
        say("NNN.guessed.png marks what no direction shows. Paint on NNN.png, then build with --retouch %s",
            text_of(arguments, OPT_OUTPUT));
    }
}

bool run_retouch(const Arguments *arguments, json_t *result, ElError *error) {
    if (!given(arguments, OPT_FRAMES)) {
        return FAIL(error, EL_ERROR_USAGE, "no frames are chosen: give --frames, as in 16,33-35");
    }
    const char *frames = text_of(arguments, OPT_FRAMES);
    int count = read_ranges(frames, NULL);
    ElFrameRange *ranges = calloc((size_t)count, sizeof *ranges);
    if (!ranges) {
        return FAIL(error, EL_ERROR_MEMORY, "out of memory");
    }
    read_ranges(frames, ranges);
    const ElBuildOptions options = build_options(arguments);
    ElRetouchStart start = {0};
    bool ok = el_retouch_start(arguments->inputs.items[0], text_of(arguments, OPT_OUTPUT), ranges, count,
                               &options, &start, error);
    if (ok) {
        tell(arguments, &start);
        ok = add_members(result,
                         json_pack("{s:o, s:o}", "written", json_paths(&start.written), "kept",
                                   json_paths(&start.kept)),
                         error) &&
             add_warnings(result, &start.warnings, error);
    }
    el_retouch_start_free(&start);
    free(ranges);
    return ok;
}
