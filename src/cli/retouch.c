#include "build.h"

#include <stdlib.h>
#include <string.h>

/* Steps over a frame's number and the spaces around it. */
static bool read_frame(const char **text, int *frame) {
    *text += strspn(*text, " ");
    size_t digits = strspn(*text, "0123456789");
    bool ok = digits > 0 && digits < sizeof "65535";
    *frame = ok ? (int)strtol(*text, NULL, 10) : 0;
    *text += digits + strspn(*text + digits, " ");
    return ok;
}

/* `ranges` has room for one at every character. Returns how many there are, or 0 for a mistake. */
static int read_ranges(const char *text, ElFrameRange *ranges) {
    for (ElFrameRange *range = ranges; read_frame(&text, &range->first); range++, text++) {
        range->last = range->first;
        bool spans = *text == '-';
        text += spans;
        if (spans && !(read_frame(&text, &range->last) && range->last >= range->first)) {
            return 0;
        }
        if (*text != ',') {
            return *text ? 0 : (int)(range - ranges) + 1;
        }
    }
    return 0;
}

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
    const char *frames = text_of(arguments, OPT_FRAMES);
    if (!frames) {
        return FAIL(error, EL_ERROR_USAGE, "no frames are chosen: give --frames, as in 16,33-35");
    }
    ElFrameRange *ranges = calloc(strlen(frames) + 1, sizeof *ranges);
    if (!ranges) {
        return FAIL(error, EL_ERROR_MEMORY, "out of memory");
    }
    int count = read_ranges(frames, ranges);
    const ElBuildOptions options = build_options(arguments);
    ElRetouchStart start = {0};
    bool ok = (count > 0 || FAIL(error, EL_ERROR_USAGE,
                                 "--frames takes frames' numbers, as in 16,33-35, not \"%s\"", frames)) &&
              el_retouch_start(arguments->inputs.items[0], text_of(arguments, OPT_OUTPUT), ranges, count,
                               &options, &start, error);
    if (ok) {
        tell(arguments, &start);
        ok = add_members(result,
                         json_pack("{s:o, s:o, s:o}", "written", json_paths(&start.written), "kept",
                                   json_paths(&start.kept), "warnings",
                                   with_warnings(json_array(), &start.warnings)),
                         error);
    }
    el_retouch_start_free(&start);
    free(ranges);
    return ok;
}
