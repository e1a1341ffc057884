/* Laying a sprite out as PNG pictures with their description. */
#include "core/parallel.h"
#include "formats/png.h"
#include "formats/sprites/sheet.h"

#include <math.h>
#include <string.h>

enum {
    GAP = 2 /* pixels between frames that are not in cells, so that filtering never reaches a neighbour */
};

/* A sheet's files are its planes, and then their description. */
enum {
    DESCRIPTION = EL_PLANE_COUNT,
    FILE_COUNT,
};

typedef struct Writer {
    const ElSprite *sprite;
    ElSheet sheet;
    int64_t width, height;
    char *paths[FILE_COUNT]; /* NULL for a file that is not written */
    ElBuffer contents[FILE_COUNT];
} Writer;

static bool name_files(ElLayerSet layers, const char *path, char **paths, ElError *error) {
    bool names_description = el_path_has_extension(path, ".json");
    paths[EL_PLANE_DIFFUSE] =
        names_description ? el_path_with_extension(path, ".png", error) : el_string_print(error, "%s", path);
    if (!paths[EL_PLANE_DIFFUSE] || el_path_kind(path) == EL_PATH_STREAM) {
        return paths[EL_PLANE_DIFFUSE] != NULL;
    }
    paths[DESCRIPTION] =
        names_description ? el_string_print(error, "%s", path) : el_path_with_extension(path, ".json", error);
    bool ok = paths[DESCRIPTION] != NULL;
    for (ElPlane plane = EL_PLANE_DIFFUSE + 1; ok && plane < EL_PLANE_COUNT; plane++) {
        if (layers & EL_LAYER_BIT(el_plane_layer(plane))) {
            char ending[32];
            snprintf(ending, sizeof ending, ".%s.png", EL_PLANE_NAMES[plane]);
            paths[plane] = el_path_with_extension(path, ending, error);
            ok = paths[plane] != NULL;
        }
    }
    return ok;
}

bool el_sheet_outputs(ElLayerSet layers, const char *path, ElPaths *paths, ElError *error) {
    char *names[FILE_COUNT] = {0};
    bool ok = name_files(layers, path, names, error);
    for (int i = 0; i < FILE_COUNT; i++) {
        ok = ok && (!names[i] || strcmp(names[i], path) == 0 || el_paths_add(paths, names[i], error));
        free(names[i]);
    }
    return ok;
}

static bool is_listed(const Writer *writer, ElJson earlier, int file) {
    if (!el_description_is_for(earlier, writer->paths[EL_PLANE_DIFFUSE])) {
        return false;
    }
    const char *name =
        file == DESCRIPTION ? NULL : json_string_value(el_json_key(earlier, EL_PLANE_NAMES[file]).value);
    return file == DESCRIPTION || (name && strcmp(name, el_path_name(writer->paths[file])) == 0);
}

/* The user named one file. Each other one is replaced only if an earlier description of the sheet lists it.
 */
static bool check_companions(const Writer *writer, const char *path, ElError *error) {
    if (!writer->paths[DESCRIPTION]) {
        return true;
    }
    ElJson earlier;
    ElError unread = {0};
    bool ok = el_json_load(writer->paths[DESCRIPTION], &earlier, &unread) || el_error_forgive(&unread, error);
    for (int i = DESCRIPTION; ok && i >= 0; i--) {
        const char *file = writer->paths[i];
        ok = !file || strcmp(file, path) == 0 || el_path_kind(file) == EL_PATH_MISSING ||
             is_listed(writer, earlier, i) ||
             EL_FAIL(error, EL_ERROR_FILE,
                     "%s: this sheet would also replace %s, which is not part of it; choose another name",
                     path, file);
    }
    el_json_free(&earlier);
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

/* The frame after the line that starts at `first`. A line holds one pose, or a run of frames with none. */
static int line_end(const ElSprite *sprite, int first) {
    const ElGridLayout *grid = &sprite->store->grid;
    int pose = sprite->frames[first].pose;
    int longest = pose == EL_NO_POSE && sprite->run_length > 0 ? sprite->run_length : EL_MAX_DIRECTIONS;
    if (grid->line_length > 0 && (grid->wraps || pose == EL_NO_POSE)) {
        longest = grid->line_length;
    }
    int end = first + 1;
    while (end < sprite->frame_count && end - first < longest && sprite->frames[end].pose == pose) {
        end++;
    }
    return end;
}

static void place(Writer *writer, int frame, int64_t x, int64_t y, int width, int height) {
    writer->sheet.cuts[frame].area = (ElRectangle){(int)x, (int)y, width, height};
    writer->width = x + width > writer->width ? x + width : writer->width;
    writer->height = y + height > writer->height ? y + height : writer->height;
}

static void place_in_cell(Writer *writer, int frame, int64_t line, int64_t along) {
    const int *box = writer->sheet.box;
    bool by_rows = writer->sprite->store->grid.by_rows;
    place(writer, frame, (by_rows ? line : along) * box[0], (by_rows ? along : line) * box[1], box[0],
          box[1]);
    writer->sheet.cuts[frame].pivot[0] = box[0] / 2.0;
    writer->sheet.cuts[frame].pivot[1] = box[1] / 2.0;
}

/* Cells grow on both sides to hold every frame, so their centre is still the unit's position. */
static void lay_out_grid(Writer *writer) {
    const ElSprite *sprite = writer->sprite;
    const ElGridLayout *grid = &sprite->store->grid;
    int across = 0;
    int down = 0;
    el_sprite_overhang(sprite, &across, &down);
    writer->sheet.box[0] += 2 * across;
    writer->sheet.box[1] += 2 * down;
    if (grid->line_length > 0 && !grid->renumbered) {
        place_in_cell(writer, 0, grid->line_count - 1,
                      grid->line_length - 1); /* keeps blank cells at the end */
        for (int i = 0; i < sprite->frame_count; i++) {
            int cell = sprite->store->frames[i].cell;
            place_in_cell(writer, i, cell / grid->line_length, cell % grid->line_length);
        }
        return;
    }
    for (int first = 0, line = 0; first < sprite->frame_count; line++) {
        int end = line_end(sprite, first);
        for (int i = first; i < end; i++) {
            place_in_cell(writer, i, line, i - first);
        }
        first = end;
    }
}

/* Frames keep their own sizes, and within a line their heights above the ground. */
static void lay_out_line(Writer *writer, int first, int end) {
    const ElSprite *sprite = writer->sprite;
    int highest = INT32_MAX;
    for (const ElFrame *frame = sprite->frames + first; frame < sprite->frames + end; frame++) {
        highest = frame->width > 0 && frame->top < highest ? frame->top : highest;
    }
    int64_t x = GAP;
    int64_t y = writer->height + GAP;
    for (int i = first; i < end; i++) {
        const ElFrame *frame = &sprite->frames[i];
        if (frame->width > 0) {
            place(writer, i, x, y + (frame->top - highest) / sprite->texel_size, frame->width, frame->height);
            x += frame->width + GAP;
        }
        writer->sheet.cuts[i].pivot[0] = (sprite->box_width / 2.0 - frame->left) / sprite->texel_size;
        writer->sheet.cuts[i].pivot[1] = (sprite->box_height / 2.0 - frame->top) / sprite->texel_size;
    }
}

static bool suits_grid(const ElSprite *sprite) {
    return sprite->texel_size == 1 && (sprite->store->grid.line_length > 0 || !sprite->store->packed);
}

static bool lay_out(Writer *writer, ElError *error) {
    const ElSprite *sprite = writer->sprite;
    ElSheet *sheet = &writer->sheet;
    sheet->box[0] = sprite->box_width;
    sheet->box[1] = sprite->box_height;
    sheet->texel_size = sprite->texel_size;
    sheet->turn_unknown = sprite->turn_unknown;
    sheet->shadow = sprite->store->shadow;
    sheet->unstyled = sprite->store->unstyled;
    sheet->eye_level = sprite->store->origin.eye_level;
    for (ElPlane plane = 0; plane < EL_PLANE_COUNT; plane++) {
        sheet->common.files[plane] = writer->paths[plane];
    }
    for (const ElFrame *frame = sprite->frames; frame < sprite->frames + sprite->frame_count; frame++) {
        ElCut *cut = el_sheet_add(sheet, error);
        if (!cut) {
            return false;
        }
        cut->pose = frame->pose;
        cut->heading = frame->heading;
        cut->flags = frame->flags;
    }
    if (suits_grid(sprite)) {
        lay_out_grid(writer);
    } else {
        for (int first = 0; first < sprite->frame_count; first = line_end(sprite, first)) {
            lay_out_line(writer, first, line_end(sprite, first));
        }
        writer->width += GAP;
        writer->height += GAP;
    }
    return el_png_check_size((double)writer->width, (double)writer->height, error);
}

static bool draw_frame(const Writer *writer, int index, ElPlane plane, ElImage image, ElError *error) {
    const ElSprite *sprite = writer->sprite;
    const ElCut *cut = &writer->sheet.cuts[index];
    ElLayer layer = el_plane_layer(plane);
    ElPicture picture;
    if (!el_sprite_get(sprite, index, EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(layer), &picture, error)) {
        return false;
    }
    for (size_t i = 0; i < el_area(picture.width, picture.height); i++) {
        ElPixel *texel = &picture.layers[layer][i];
        *texel = picture.layers[EL_DIFFUSE][i].a > 0 ? el_plane_show(plane, *texel) : (ElPixel){0};
    }
    double x = cut->area.x + cut->pivot[0] + (picture.left - sprite->box_width / 2.0) / sprite->texel_size;
    double y = cut->area.y + cut->pivot[1] + (picture.top - sprite->box_height / 2.0) / sprite->texel_size;
    el_image_paste(el_layer_image(&picture, layer), image, (int)lround(x), (int)lround(y));
    el_picture_free(&picture);
    return true;
}

/* A game that knows no alpha still finds its backdrop colour. */
static void underlay(ElImage image, ElPixel key) {
    for (size_t i = 0; i < el_area(image.width, image.height); i++) {
        image.pixels[i] = image.pixels[i].a > 0 ? image.pixels[i] : (ElPixel){key.r, key.g, key.b, 0};
    }
}

static bool encode_plane(void *context, int index, ElError *error) {
    Writer *writer = context;
    ElPlane plane = (ElPlane)index;
    const ElSpriteStore *store = writer->sprite->store;
    if (!writer->paths[plane]) {
        return true;
    }
    ElImage image;
    bool ok = el_image_create(&image, (int)writer->width, (int)writer->height, error);
    for (int i = 0; ok && i < writer->sprite->frame_count; i++) {
        ok = draw_frame(writer, i, plane, image, error);
    }
    if (ok && plane == EL_PLANE_DIFFUSE && store->key.a > 0 && !store->indexed) {
        underlay(image, store->key);
    }
    ElPngExtras extras = {.palette =
                              plane == EL_PLANE_DIFFUSE && store->indexed ? store->palette : (ElPalette){0}};
    ok = ok && el_png_encode(&image, &extras, &writer->contents[plane], error);
    el_image_free(&image);
    return ok;
}

bool el_sheet_encode(const ElSprite *sprite, const char *path, const ElWriteOptions *options, ElFiles *files,
                     ElError *error) {
    Writer writer = {.sprite = sprite, .sheet = el_sheet_start(path)};
    writer.sheet.stored_tilt = options->stored_tilt;
    bool ok = check_name(path, error) && name_files(sprite->layers, path, writer.paths, error) &&
              check_companions(&writer, path, error);
    if (ok && !(lay_out(&writer, error) && el_parallel_for(EL_PLANE_COUNT, encode_plane, &writer, error))) {
        el_error_prefix(error, path);
        ok = false;
    }
    if (ok) {
        el_description_print(&writer.sheet, &sprite->store->animations, &writer.contents[DESCRIPTION]);
        ok = el_buffer_check(&writer.contents[DESCRIPTION], error);
    }
    for (int i = 0; i < FILE_COUNT; i++) {
        ok = ok && (!writer.paths[i] || el_files_add(files, writer.paths[i], &writer.contents[i], error));
        el_buffer_free(&writer.contents[i]);
        free(writer.paths[i]);
    }
    el_sheet_free(&writer.sheet);
    return ok;
}
