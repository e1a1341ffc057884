#include "units.h"

bool run_convert(const Arguments *arguments, json_t *result, ElError *error) {
    const char *input = arguments->inputs.items[0];
    const char *output = text_of(arguments, OPT_OUTPUT);
    ElReadOptions options = unit_options(arguments).read;
    ElFormat format = el_output_format(output, wanted_format(arguments), input, error);
    if (format == EL_FORMAT_NONE || !el_read_options_check(&options, &arguments->inputs, error)) {
        return false;
    }
    options.keep_shadows = true;
    ElPaths inputs = {0};
    ElPaths written = {0};
    ElSprite *sprite = el_sprite_read(input, &options, error);
    bool ok =
        sprite && el_sprite_inputs(input, &options, &inputs, error) &&
        write_sprite(sprite, output, format, &inputs, &written, error) &&
        add_members(result,
                    json_pack("{s:o, s:o, s:i, s:o}", "input", json_text(input), "output", json_text(output),
                              "frames", sprite->frame_count, "files", json_paths(&written)),
                    error);
    if (ok) {
        say("%s: %d frame%s in %d file%s", output, sprite->frame_count, plural(sprite->frame_count),
            written.count, plural(written.count));
    }
    el_paths_free(&written);
    el_paths_free(&inputs);
    el_sprite_free(sprite);
    return ok;
}
