#include "units.h"

bool run_convert(const Arguments *arguments, json_t *result, ElError *error) {
    const char *input = arguments->inputs.items[0];
    const ElReadOptions options = unit_options(arguments).read;
    ElConversion done;
    bool ok =
        el_convert(input, text_of(arguments, OPT_OUTPUT), &options, wanted_format(arguments), &done, error);
    if (ok) {
        const char *named = text_of(arguments, OPT_OUTPUT);
        const char *output = el_format_of(named) == EL_FORMAT_PATTERN ? named : done.written.items[0];
        mention_cells(input, done.cells);
        say("%s: %d frame%s in %d file%s", output, done.frames, plural(done.frames), done.written.count,
            plural(done.written.count));
        ok = add_members(result,
                         json_pack("{s:o, s:o, s:i, s:o}", "input", json_text(input), "output",
                                   json_text(output), "frames", done.frames, "files",
                                   json_paths(&done.written)),
                         error);
    }
    el_paths_free(&done.written);
    return ok;
}
