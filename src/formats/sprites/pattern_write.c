/* A file, or a sheet of poses, for each direction. Frames keep the names and the cells that they came with.
 */
#include "core/parallel.h"
#include "formats/sprites/layout.h"
#include "formats/sprites/pattern.h"
#include "formats/sprites/shots.h"

#include <string.h>

typedef struct Writer {
    const ElSprite *sprite;
    const char *pattern;
    ElShots shots;
    ElCells cells;
    ElPaths paths;                        /* of each shot's picture */
    ElBuffer (*pictures)[EL_PLANE_COUNT]; /* at each file's first shot */
} Writer;

static ElLabel label_of(const Writer *writer, const ElShot *shot) {
    const ElSpriteStore *store = writer->sprite->store;
    unsigned fields = el_pattern_fields(writer->pattern);
    bool named = store->origin.format == EL_FORMAT_PATTERN && !store->form.renumbered &&
                 writer->sprite->frames[shot->frame].pose != EL_NO_POSE;
    ElLabel label = store->frames[shot->frame].label;
    if (!named) {
        el_shot_name_heading(&writer->shots, shot, &label);
    }
    if (!named || fields != store->form.fields) {
        snprintf(label.pose, sizeof label.pose, "%d", shot->step);
        label.column = fields & EL_FIELD_BIT(EL_FIELD_POSE) ? 0 : shot->step;
        label.row = 0;
    }
    return label;
}

/* An animation's name becomes one part of a path, on any system. */
static void make_file_name(char *name) {
    for (char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("/\\:*?\"<>|", *at) || (at == name && *at == '.')) {
            *at = '_';
        }
    }
}

static bool name_files(Writer *writer, ElError *error) {
    const ElShots *shots = &writer->shots;
    for (int i = 0; i < shots->animations.count; i++) {
        make_file_name(shots->animations.items[i].name);
        for (int other = 0; other < i; other++) {
            if (strcmp(shots->animations.items[i].name, shots->animations.items[other].name) == 0) {
                return EL_FAIL(error, EL_ERROR_INPUT, "two animations would have the name \"%s\"",
                               shots->animations.items[i].name);
            }
        }
    }
    bool ok = true;
    for (const ElShot *shot = shots->items; ok && shot < shots->items + shots->count; shot++) {
        ElLabel label = label_of(writer, shot);
        const char *name = shots->animations.items[shot->animation].name;
        const char *values[EL_FIELD_COUNT] = {*name ? name : "_", label.heading, label.pose};
        ok = el_paths_take(&writer->paths, el_pattern_fill(writer->pattern, values, error), error);
    }
    return ok;
}

static bool shares_file_with_last(const Writer *writer, int shot) {
    return shot > 0 && shot < writer->shots.count &&
           strcmp(writer->paths.items[shot], writer->paths.items[shot - 1]) == 0;
}

static bool paint_file(void *context, int first, ElError *error) {
    const Writer *writer = context;
    if (shares_file_with_last(writer, first)) {
        return true;
    }
    ElSheet sheet = el_sheet_start(writer->paths.items[first]);
    bool ok = true;
    for (int i = first; ok && (i == first || shares_file_with_last(writer, i)); i++) {
        ElLabel label = label_of(writer, &writer->shots.items[i]);
        ok = el_lay_in_cell(&sheet, &writer->cells, writer->shots.items[i].frame, label.column, label.row,
                            error);
    }
    for (ElPlane plane = 0; ok && plane < EL_PLANE_COUNT; plane++) {
        ok = !(writer->sprite->layers & EL_LAYER_BIT(el_plane_layer(plane))) ||
             el_layout_paint(writer->sprite, &sheet, plane, &writer->pictures[first][plane], error);
    }
    el_sheet_free(&sheet);
    return ok;
}

static bool check_output(const char *pattern, ElError *error) {
    return el_pattern_check(pattern, error) &&
           (el_path_has_extension(pattern, ".png") ||
            EL_FAIL(error, EL_ERROR_USAGE, "%s: a pattern to write must end in .png", pattern));
}

bool el_pattern_outputs(ElLayerSet layers, const char *pattern, ElPaths *paths, ElError *error) {
    (void)layers;
    return check_output(pattern, error) && el_pattern_files(pattern, paths, error);
}

bool el_pattern_encode(const ElSprite *sprite, const char *pattern, const ElWriteOptions *options,
                       ElFiles *files, ElError *error) {
    (void)options;
    if (!check_output(pattern, error)) {
        return false;
    }
    unsigned fields = el_pattern_fields(pattern);
    Writer writer = {sprite, pattern, .cells = el_cells_for(sprite)};
    for (int axis = 0;
         (fields & EL_FIELD_BIT(EL_FIELD_POSE)) && fields != sprite->store->form.fields && axis < 2; axis++) {
        writer.cells.axes[axis] = (ElCellAxis){.size = writer.cells.axes[axis].size};
    }
    bool ok = el_shots_list(sprite, fields & EL_FIELD_BIT(EL_FIELD_ANIMATION) ? "default" : NULL,
                            &writer.shots, error);
    if (ok) {
        el_shots_sort_by_heading(&writer.shots);
        writer.pictures = el_allocate((size_t)writer.shots.count, sizeof *writer.pictures, error);
    }
    ok = writer.pictures && name_files(&writer, error) &&
         el_parallel_for(writer.shots.count, paint_file, &writer, error);
    for (int i = 0; writer.pictures && i < writer.shots.count * EL_PLANE_COUNT; i++) {
        ElBuffer *png = &writer.pictures[i / EL_PLANE_COUNT][i % EL_PLANE_COUNT];
        if (ok && png->size > 0) {
            char *path =
                el_plane_path(writer.paths.items[i / EL_PLANE_COUNT], (ElPlane)(i % EL_PLANE_COUNT), error);
            ok = path && el_files_add(files, path, png, error);
            free(path);
        }
        el_buffer_free(png);
    }
    if (!ok) {
        el_error_prefix(error, pattern);
    }
    free(writer.pictures);
    el_paths_free(&writer.paths);
    el_shots_free(&writer.shots);
    return ok;
}
