/* Changing a sprite's format, with no carving. */
#include "core/file.h"
#include "formats/sprites/files.h"
#include "jobs/batch/roster.h"
#include "jobs/output/paths.h"

/* A folder gets the other kind: pictures of a game's file, and an .anim of pictures. */
static char *name_output(const char *output, const ElEntry *entry, ElFormat format, ElError *error) {
    if (!el_names_folder(output)) {
        return el_string_print(error, "%s", output);
    }
    ElFormat other = el_format_by_name(entry->path)->converted_to;
    return el_output_path(output, el_path_name(entry->name), format != EL_FORMAT_NONE ? format : other,
                          error);
}

static bool convert_file(const char *input, const char *output, const ElReadOptions *options, ElFormat wanted,
                         ElConversion *conversion, ElError *error) {
    ElFormat format = el_output_format(output, wanted, input, error);
    ElSprite *sprite = format != EL_FORMAT_NONE ? el_sprite_read(input, options, error) : NULL;
    ElPaths inputs = {0};
    bool ok = sprite && el_sprite_inputs(input, options, &inputs, error) &&
              el_output_write(sprite, output, format, &inputs, &conversion->written, error);
    conversion->frames = ok ? sprite->frame_count : 0;
    conversion->cells = ok ? el_sprite_origin(sprite).cells : (ElCells){0};
    el_paths_free(&inputs);
    el_sprite_free(sprite);
    return ok;
}

bool el_convert(const char *input, const char *output, const ElReadOptions *options, ElFormat format,
                ElConversion *conversion, ElError *error) {
    *conversion = (ElConversion){0};
    ElRosterOptions finding = {.pair_twins = false};
    finding.read = options ? *options : finding.read;
    ElPaths named = {0};
    ElRoster roster = {0};
    bool ok =
        el_paths_add(&named, input, error) && el_roster_find(&named, &finding, &roster, error) &&
        (roster.count == 1 || EL_FAIL(error, EL_ERROR_USAGE, "%s: holds %d sprites; name the one to convert",
                                      input, roster.count));
    char *path = ok ? name_output(output, roster.entries, format, error) : NULL;
    finding.read.keep_shadows = true;
    ok = path && convert_file(roster.entries[0].path, path, &finding.read, format, conversion, error);
    free(path);
    el_roster_free(&roster);
    el_paths_free(&named);
    return ok;
}
