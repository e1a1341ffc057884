#include "jobs/batch/target.h"

#include "core/file.h"
#include "starcraft/first_person.h"
#include "starcraft/stock.h"

#include <string.h>

typedef enum Fineness {
    HD,
    HD2,
    CLASSIC,
} Fineness;

typedef struct Source {
    ElEntry *entry;
    const char *output;
    Fineness fineness;
} Source;

ElBuildOptions el_first_person_defaults(void) {
    ElBuildOptions options = el_build_defaults();
    options.target = EL_TARGET_FIRST_PERSON;
    options.format = EL_FORMAT_ANIM;
    options.store_tilt = true;
    options.rebuild.elevation = EL_FIRST_PERSON_ELEVATION;
    return options;
}

bool el_target_check(const ElBuildOptions *options, ElError *error) {
    const ElRebuildOptions *rebuild = &options->rebuild;
    const struct {
        bool broken;
        const char *options, *need;
    } rules[] = {
        {options->format != EL_FORMAT_ANIM, "format", "reads only .anim files"},
        {options->hd2 != NULL, "hd2", "would misread an HD2 file"},
        {rebuild->scale != 1, "scale", "reads every file as HD, so the target chooses each unit's scale"},
        {rebuild->directions != 0, "out_directions", "ignores a file that has not the original's frames"},
        {rebuild->source_elevation || rebuild->elevation != EL_FIRST_PERSON_ELEVATION, "elevation",
         "places turrets as seen from 5 degrees"},
        {!options->store_tilt, "store_tilt", "places turrets by the stored tilt"},
        {options->unit.bands != NULL, "bands", "takes only the game's own units"},
    };
    for (size_t i = 0; options->target == EL_TARGET_FIRST_PERSON && i < sizeof rules / sizeof *rules; i++) {
        if (rules[i].broken) {
            return EL_FAIL_AT(error, rules[i].options, EL_ERROR_USAGE, "the first-person mod %s",
                              rules[i].need);
        }
    }
    return true;
}

static Fineness fineness_of(const char *path) {
    return el_format_of(path) == EL_FORMAT_GRP ? CLASSIC : el_is_under_hd2(path) ? HD2 : HD;
}

static int by_output(const void *first, const void *second) {
    const Source *a = first;
    const Source *b = second;
    int order = strcmp(a->output, b->output);
    return order != 0 ? order : (int)a->fineness - (int)b->fineness;
}

/* Rivals that are equally fine both stay, and are then refused for landing on one name. */
bool el_roster_keep_finest(ElRoster *roster, ElError *error) {
    ElPaths outputs = {0};
    Source *sources = el_allocate((size_t)roster->count, sizeof *sources, error);
    bool ok = sources != NULL;
    for (int i = 0; ok && i < roster->count; i++) {
        ElEntry *entry = &roster->entries[i];
        ok = el_paths_take(&outputs, el_first_person_name(entry->name, error), error);
        sources[i] = (Source){entry, ok ? outputs.items[i] : NULL, fineness_of(entry->path)};
    }
    if (ok) {
        qsort(sources, (size_t)roster->count, sizeof *sources, by_output);
        const Source *finest = sources;
        for (const Source *source = sources; source < sources + roster->count; source++) {
            finest = strcmp(source->output, finest->output) == 0 ? finest : source;
            source->entry->path = source->fineness == finest->fineness ? source->entry->path : NULL;
        }
        el_roster_close_gaps(roster);
    }
    el_paths_free(&outputs);
    free(sources);
    return ok;
}
