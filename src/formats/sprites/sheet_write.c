/* Writing a sprite as PNG pictures, with a text that says where its frames are. */
#include "core/parallel.h"
#include "formats/sprites/aseprite.h"
#include "formats/sprites/layout.h"

#include <string.h>

/* A sheet's files are its planes, and then their text. */
enum {
    TEXT = EL_PLANE_COUNT,
    FILE_COUNT,
};

typedef struct Writer {
    const ElSprite *sprite;
    ElSheet sheet;
    char *paths[FILE_COUNT]; /* NULL for a file that is not written */
    ElBuffer contents[FILE_COUNT];
} Writer;

static bool name_files(const ElSheetText *kind, ElLayerSet layers, const char *path, char **paths,
                       ElError *error) {
    bool names_text = el_path_has_extension(path, kind->extension);
    paths[EL_PLANE_DIFFUSE] =
        names_text ? el_path_with_extension(path, ".png", error) : el_string_print(error, "%s", path);
    if (!paths[EL_PLANE_DIFFUSE] || el_path_kind(path) == EL_PATH_STREAM) {
        return paths[EL_PLANE_DIFFUSE] != NULL;
    }
    paths[TEXT] = names_text ? el_string_print(error, "%s", path)
                             : el_path_with_extension(path, kind->extension, error);
    bool ok = paths[TEXT] != NULL;
    for (ElPlane plane = EL_PLANE_DIFFUSE + 1; ok && kind->has_layers && plane < EL_PLANE_COUNT; plane++) {
        if (layers & EL_LAYER_BIT(el_plane_layer(plane))) {
            paths[plane] = el_plane_path(path, plane, error);
            ok = paths[plane] != NULL;
        }
    }
    return ok;
}

bool el_sheet_outputs(const ElSheetText *kind, ElLayerSet layers, const char *path, ElPaths *paths,
                      ElError *error) {
    char *names[FILE_COUNT] = {0};
    bool ok = name_files(kind, layers, path, names, error);
    for (int i = 0; i < FILE_COUNT; i++) {
        ok = ok && (!names[i] || strcmp(names[i], path) == 0 || el_paths_add(paths, names[i], error));
        free(names[i]);
    }
    return ok;
}

static bool is_listed(const ElPaths *listed, const char *path) {
    bool found = false;
    for (int i = 0; !found && i < listed->count; i++) {
        found = strcmp(listed->items[i], path) == 0 || el_same_file(listed->items[i], path);
    }
    return found;
}

/* Whether the text is one that is written here, and not another program's. */
static bool is_own_text(const char *path, ElError *unread) {
    ElJson root = {0};
    bool foreign = el_path_has_extension(path, ".json") && el_json_load(path, &root, unread) &&
                   el_is_aseprite(root) &&
                   !el_json_present(el_json_key(el_json_key(root, "meta"), "eyelevel"));
    el_json_free(&root);
    return !foreign;
}

/* The user named one file. Each other one is replaced only if an earlier text of the sheet lists it. */
static bool check_companions(const Writer *writer, const char *path, ElError *error) {
    const char *text = writer->paths[TEXT];
    if (!text) {
        return true;
    }
    ElPaths listed = {0};
    ElError unread = {0};
    bool earlier = el_sprite_inputs(text, NULL, &listed, &unread) &&
                   is_listed(&listed, writer->paths[EL_PLANE_DIFFUSE]) &&
                   (strcmp(text, path) == 0 || is_own_text(text, &unread));
    bool ok = el_error_forgive(&unread, error);
    for (int i = TEXT; ok && i >= 0; i--) {
        const char *file = writer->paths[i];
        ok = !file || strcmp(file, path) == 0 || el_path_kind(file) == EL_PATH_MISSING ||
             (earlier && is_listed(&listed, file)) ||
             EL_FAIL(error, EL_ERROR_FILE,
                     "%s: this sheet would also replace %s, which is not part of it; choose another name",
                     path, file);
    }
    el_paths_free(&listed);
    return ok;
}

/* JSON holds only UTF-8, so the description could not name such a sheet's pictures. */
static bool check_name(const char *path, ElError *error) {
    char *clean = el_utf8_copy(el_path_name(path), error);
    bool ok =
        clean && (strcmp(clean, el_path_name(path)) == 0 ||
                  EL_FAIL(error, EL_ERROR_FILE, "%s: a sheet's name must be UTF-8; choose another", path));
    free(clean);
    return ok;
}

static bool describe(Writer *writer, const ElSheetText *kind, ElError *error) {
    const ElSprite *sprite = writer->sprite;
    const ElSpriteStore *store = sprite->store;
    ElSheet *sheet = &writer->sheet;
    sheet->box[0] = sprite->box_width;
    sheet->box[1] = sprite->box_height;
    sheet->texel_size = sprite->texel_size;
    sheet->turn_unknown = sprite->turn_unknown;
    sheet->shadow = store->shadow;
    sheet->unstyled = store->unstyled;
    sheet->eye_level = store->origin.eye_level;
    for (int axis = 0; axis < 2; axis++) {
        sheet->ground[axis] = store->ground[axis] / sprite->texel_size;
    }
    for (ElPlane plane = 0; plane < EL_PLANE_COUNT; plane++) {
        sheet->common.files[plane] = writer->paths[plane];
    }
    bool ok =
        kind->always_packed ? el_lay_out_packed(sprite, sheet, error) : el_lay_out(sprite, sheet, error);
    for (ElCut *cut = sheet->cuts; ok && cut < sheet->cuts + sheet->count; cut++) {
        const ElFrame *frame = &sprite->frames[cut->frame];
        cut->pose = frame->pose;
        cut->heading = frame->heading;
        cut->flags = frame->flags;
        cut->copied = store->frames[cut->frame].copied;
    }
    return ok && kind->print(sheet, sprite, &writer->contents[TEXT], error) &&
           el_buffer_check(&writer->contents[TEXT], error);
}

static bool encode_plane(void *context, int plane, ElError *error) {
    Writer *writer = context;
    return !writer->paths[plane] ||
           el_layout_paint(writer->sprite, &writer->sheet, (ElPlane)plane, &writer->contents[plane], error);
}

bool el_sheet_encode(const ElSheetText *kind, const ElSprite *sprite, const char *path,
                     const ElWriteOptions *options, ElFiles *files, ElError *error) {
    Writer writer = {.sprite = sprite, .sheet = el_sheet_start(path)};
    writer.sheet.stored_tilt = options->stored_tilt;
    bool ok = check_name(path, error) && name_files(kind, sprite->layers, path, writer.paths, error) &&
              check_companions(&writer, path, error);
    if (ok &&
        !(describe(&writer, kind, error) && el_parallel_for(EL_PLANE_COUNT, encode_plane, &writer, error))) {
        el_error_prefix(error, path);
        ok = false;
    }
    for (int i = 0; i < FILE_COUNT; i++) {
        ok = ok && (!writer.paths[i] || el_files_add(files, writer.paths[i], &writer.contents[i], error));
        el_buffer_free(&writer.contents[i]);
        free(writer.paths[i]);
    }
    el_sheet_free(&writer.sheet);
    return ok;
}
