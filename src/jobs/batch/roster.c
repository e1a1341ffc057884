#include "jobs/batch/roster.h"

#include "core/file.h"
#include "formats/sprites/files.h"
#include "jobs/output/record.h"
#include "jobs/unit/name.h"

#include <string.h>

typedef struct Folder {
    const char *path;
    const struct Folder *parent;
} Folder;

typedef struct Search {
    const ElRosterOptions *options;
    ElRoster *roster;
    size_t root_length; /* of the named folder's path, with its separator */
    ElPaths described;  /* the descriptions met so far, and the pictures that they name */
    bool with_outputs;
} Search;

static bool add_unit(ElRoster *roster, const char *path, size_t name_start, ElError *error) {
    ElEntry *entries = el_reallocate(roster->entries, (size_t)roster->count + 1, sizeof *entries, error);
    roster->entries = entries ? entries : roster->entries;
    if (!entries || !el_paths_add(&roster->paths, path, error)) {
        return false;
    }
    const char *copy = roster->paths.items[roster->paths.count - 1];
    entries[roster->count++] = (ElEntry){.path = copy, .name = copy + name_start};
    return true;
}

static bool is_described(const Search *search, const char *path) {
    for (int i = search->described.count - 1; i >= 0; i--) {
        const char *other = search->described.items[i];
        if (strcmp(el_path_name(other), el_path_name(path)) == 0 && el_same_file(other, path)) {
            return true;
        }
    }
    return false;
}

static bool has_grid(const Search *search) {
    return search->options->read.grid.cell_width > 0;
}

static bool is_left_out(const Search *search, const char *output) {
    return !search->with_outputs && el_record_exists(output);
}

/* Folders hold other text too. One that cannot be read is a damaged description, and so a unit that will
 * fail, if it looks like one or is named like a picture that nothing else explains. */
static bool consider_description(Search *search, const char *path, ElError *error) {
    char *picture = el_path_with_extension(path, ".png", error);
    if (!picture) {
        return false;
    }
    ElError unread = {0};
    ElPaths files = {0};
    bool sound = el_sprite_inputs(path, NULL, &files, &unread);
    bool damaged = !sound && (el_format_by_name(path)->is_meant(path, &search->options->read, error) ||
                              (!has_grid(search) && el_path_kind(picture) == EL_PATH_FILE));
    bool ok = el_error_forgive(&unread, error) && error->kind == EL_ERROR_NONE &&
              (!damaged || el_paths_add(&search->described, picture, error));
    for (int i = 0; ok && sound && i < files.count; i++) {
        ok = el_paths_add(&search->described, files.items[i], error);
    }
    if (ok && !is_left_out(search, el_format_of(path) == EL_FORMAT_FLARE ? path : picture)) {
        ok = sound || damaged ? add_unit(search->roster, path, search->root_length, error)
                              : el_paths_add(&search->roster->passed_over, path, error);
    }
    el_paths_free(&files);
    free(picture);
    return ok;
}

static bool consider_file(Search *search, const char *path, ElError *error) {
    const ElReadOptions *read = &search->options->read;
    if (is_left_out(search, path) || is_described(search, path) ||
        (read->palette && el_same_file(path, read->palette))) {
        return true;
    }
    const ElSpriteFormat *format = el_format_by_name(path);
    bool unit = format->read && el_path_kind(path) != EL_PATH_STREAM &&
                (!format->is_meant || format->is_meant(path, read, error));
    return unit ? add_unit(search->roster, path, search->root_length, error)
                : el_paths_add(&search->roster->passed_over, path, error);
}

static bool is_description(const char *path) {
    return el_format_by_name(path)->is_description && el_path_kind(path) == EL_PATH_FILE;
}

static bool search_folder(Search *search, const Folder *parent, const char *path, ElError *error) {
    Folder folder = {path, parent};
    if (parent && search->options->retouches && el_same_file(path, search->options->retouches)) {
        return true;
    }
    for (const Folder *above = parent; above; above = above->parent) {
        if (el_same_file(above->path, path)) {
            return true; /* a link that leads back up */
        }
    }
    ElPaths items = {0};
    bool ok = el_folder_list(path, &items, error);
    /* Descriptions go first, so that their pictures are not taken for units of their own. */
    for (int i = 0; ok && i < items.count; i++) {
        ok = !is_description(items.items[i]) || consider_description(search, items.items[i], error);
    }
    for (int i = 0; ok && i < items.count; i++) {
        const char *item = items.items[i];
        if (el_path_kind(item) == EL_PATH_FOLDER) {
            ok = search_folder(search, &folder, item, error);
        } else if (!is_description(item)) {
            ok = consider_file(search, item, error);
        }
    }
    el_paths_free(&items);
    return ok;
}

static int by_path(const void *first, const void *second) {
    return strcmp(((const ElEntry *)first)->path, ((const ElEntry *)second)->path);
}

static bool search_tree(const char *path, const ElRosterOptions *options, bool with_outputs, ElRoster *roster,
                        ElError *error) {
    size_t length = strlen(path);
    Search search = {options, roster, length + !el_is_separator(path[length - 1]), {0}, with_outputs};
    bool ok = search_folder(&search, NULL, path, error);
    el_paths_free(&search.described);
    return ok;
}

static bool add_folder(const char *path, const ElRosterOptions *options, ElRoster *roster, ElError *error) {
    int first = roster->count;
    int passed_over = roster->passed_over.count;
    bool ok = search_tree(path, options, false, roster, error);
    if (ok && roster->count == first) {
        while (roster->passed_over.count > passed_over) {
            free(roster->passed_over.items[--roster->passed_over.count]);
        }
        ok = search_tree(path, options, true, roster, error);
    }
    if (ok && roster->count > first) {
        qsort(roster->entries + first, (size_t)(roster->count - first), sizeof *roster->entries, by_path);
    }
    return ok;
}

static bool add_named(const char *path, ElRoster *roster, ElError *error) {
    if (!add_unit(roster, path, 0, error) ||
        !el_paths_take(&roster->names, el_unit_name(path, error), error)) {
        return false;
    }
    roster->entries[roster->count - 1].name = roster->names.items[roster->names.count - 1];
    return true;
}

bool el_roster_find(const ElPaths *inputs, const ElRosterOptions *options, ElRoster *roster, ElError *error) {
    if (inputs->count == 0) {
        return EL_FAIL(error, EL_ERROR_USAGE, "no input is given");
    }
    for (int i = 0; i < inputs->count; i++) {
        const char *path = inputs->items[i];
        if (el_path_kind(path) == EL_PATH_FOLDER ? !add_folder(path, options, roster, error)
                                                 : !add_named(path, roster, error)) {
            return false;
        }
    }
    if (roster->count == 0) {
        return EL_FAIL_AT(error, "grid", EL_ERROR_INPUT,
                          "%s: holds no .anim, .grp or sheet description, and plain .png sheets need a grid",
                          inputs->items[0]);
    }
    return el_read_options_check(&options->read, &roster->paths, error) &&
           el_roster_match_names(roster, options, error);
}

void el_roster_close_gaps(ElRoster *roster) {
    int kept = 0;
    for (int i = 0; i < roster->count; i++) {
        if (roster->entries[i].path) {
            roster->entries[kept++] = roster->entries[i];
        }
    }
    roster->count = kept;
}

void el_roster_free(ElRoster *roster) {
    free(roster->entries);
    el_paths_free(&roster->paths);
    el_paths_free(&roster->names);
    el_paths_free(&roster->passed_over);
    *roster = (ElRoster){0};
}
