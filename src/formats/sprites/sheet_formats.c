/* The ways to a sheet: a picture, a pattern of them, a JSON description, Aseprite's JSON and Flare's text. */
#include "formats/image.h"
#include "formats/sprites/aseprite.h"
#include "formats/sprites/flare.h"
#include "formats/sprites/format.h"
#include "formats/sprites/pattern.h"

static const ElSheetText DESCRIPTION_TEXT = {".json", .has_layers = true, .print = el_description_print};
static const ElSheetText ASEPRITE_TEXT = {".json", .has_layers = true, .always_packed = true,
                                          .print = el_aseprite_print};
static const ElSheetText FLARE_TEXT = {".txt", .always_packed = true, .print = el_flare_print};

/* Fills in a sheet that was started under the file's name. */
typedef bool Describe(const ElBuffer *file, const ElReadOptions *options, ElSheet *sheet, ElError *error);

static ElSprite *read_by(Describe *describe, const char *path, const ElBuffer *file,
                         const ElReadOptions *options, ElError *error) {
    ElSheet sheet = el_sheet_start(path);
    ElSprite *sprite =
        describe(file, options, &sheet, error) ? el_sheet_read(&sheet, options->keep_shadows, error) : NULL;
    el_sheet_free(&sheet);
    return sprite;
}

static bool add_inputs_of_text(Describe *describe, const char *path, ElPaths *paths, ElError *error) {
    ElSheet sheet = el_sheet_start(path);
    ElBuffer file;
    bool ok = el_input_read(path, EL_LARGEST_TEXT, &file, error) &&
              describe(&file, &(ElReadOptions){0}, &sheet, error) && el_sheet_files(&sheet, paths, error);
    el_buffer_free(&file);
    el_sheet_free(&sheet);
    return ok;
}

/* Zero bytes are dropped, so that text that was saved as UTF-16 is still known for what it is. */
static bool text_resembles(bool (*resembles)(const ElBuffer *text, ElError *error), const char *path,
                           ElError *error) {
    ElBuffer text;
    ElError unread = {0};
    bool read = el_file_read(path, EL_LARGEST_TEXT, &text, &unread);
    size_t kept = 0;
    for (size_t i = 0; read && i < text.size; i++) {
        text.data[kept] = text.data[i];
        kept += text.data[i] != 0 && text.data[i] < 0xFE; /* nor is its mark ever part of UTF-8 */
    }
    if (read) {
        text.data[text.size = kept] = 0;
    }
    bool alike = read && resembles(&text, &unread);
    el_buffer_free(&text);
    return el_error_forgive(&unread, error) && alike;
}

/* Aseprite also exports single pictures with such a file, so one that names no directions explains nothing.
 */
static bool describe_by_atlas(ElJson root, ElSheet *sheet, ElError *error) {
    ElSheet atlas = el_sheet_start(root.file);
    ElError unread = {0};
    if (el_aseprite_parse(root, &atlas, &unread)) {
        atlas.name = el_sheet_keep(&atlas, el_string_print(error, "%s", root.file), error);
        el_sheet_free(sheet);
        *sheet = atlas;
        return atlas.name != NULL;
    }
    el_sheet_free(&atlas);
    return el_error_forgive(&unread, error);
}

/* A picture is a grid if one is given, else what the JSON beside it says, else an evident grid or one frame.
 */
static bool describe_png(const ElBuffer *file, const ElReadOptions *options, ElSheet *sheet, ElError *error) {
    const char *path = sheet->name;
    sheet->file = file;
    sheet->common.files[EL_PLANE_DIFFUSE] = path;
    if (el_grid_is_given(&options->grid)) {
        sheet->grid = options->grid;
        return true;
    }
    const char *beside = el_sheet_keep(sheet, el_path_with_extension(path, ".json", error), error);
    ElJson root = {0};
    bool ok = beside && (el_path_kind(beside) != EL_PATH_FILE || el_json_load(beside, &root, error));
    if (ok && el_description_is_for(root, path)) {
        sheet->name = beside;
        sheet->file = NULL;
        ok = el_description_parse(root, sheet, error);
    } else if (ok && el_aseprite_is_for(root, path)) {
        ok = describe_by_atlas(root, sheet, error);
    }
    el_json_free(&root);
    return ok;
}

static bool has_png_signature(const ElBuffer *file) {
    return el_is_png(file->data, file->size);
}

static bool png_is_meant(const char *path, const ElReadOptions *options, ElError *error) {
    (void)path, (void)error;
    return options->grid.cell_width > 0;
}

static ElSprite *read_png(const char *path, ElBuffer *file, const ElReadOptions *options, ElError *error) {
    return read_by(describe_png, path, file, options, error);
}

static bool add_png_inputs(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error) {
    ElSheet sheet = el_sheet_start(path);
    bool ok = describe_png(NULL, options, &sheet, error) &&
              (sheet.name == path || el_paths_add(paths, sheet.name, error));
    sheet.name = path;
    ok = ok && el_sheet_files(&sheet, paths, error);
    el_sheet_free(&sheet);
    return ok;
}

const ElSpriteFormat EL_PNG_FORMAT = {
    .extension = ".png",
    .largest = EL_LARGEST_SPRITE_FILE,
    .has_signature = has_png_signature,
    .is_meant = png_is_meant,
    .read = read_png,
    .add_inputs = add_png_inputs,
    .is_picture = true,
    .text = &DESCRIPTION_TEXT,
    .rebuilt_as = EL_FORMAT_PNG,
    .converted_to = EL_FORMAT_ANIM,
    .may_have_style = true,
    .takes_grid = true,
    .takes_keep_shadows = true,
};

static bool has_picture_signature(const ElBuffer *file) {
    return el_has_image_signature(file->data, file->size);
}

const ElSpriteFormat EL_PICTURE_FORMAT = {
    .extension = ".bmp",
    .other_extensions = {".gif", ".jpeg", ".jpg", ".tga"},
    .largest = EL_LARGEST_PNG,
    .has_signature = has_picture_signature,
    .is_meant = png_is_meant,
    .read = read_png,
    .add_inputs = add_png_inputs,
    .rebuilt_as = EL_FORMAT_PNG,
    .converted_to = EL_FORMAT_ANIM,
    .is_picture = true,
    .may_have_style = true,
    .takes_grid = true,
    .takes_keep_shadows = true,
};

static bool describe_pattern(const ElBuffer *file, const ElReadOptions *options, ElSheet *sheet,
                             ElError *error) {
    (void)file;
    return el_pattern_describe(&options->grid, sheet, error);
}

static ElSprite *read_pattern(const char *path, ElBuffer *file, const ElReadOptions *options,
                              ElError *error) {
    (void)file;
    return read_by(describe_pattern, path, NULL, options, error);
}

static bool add_pattern_inputs(const char *path, const ElReadOptions *options, ElPaths *paths,
                               ElError *error) {
    (void)options;
    return el_pattern_files(path, paths, error);
}

const ElSpriteFormat EL_PATTERN_FORMAT = {
    .extension = ".png",
    .read = read_pattern,
    .add_inputs = add_pattern_inputs,
    .encode = el_pattern_encode,
    .add_outputs = el_pattern_outputs,
    .rebuilt_as = EL_FORMAT_PNG,
    .converted_to = EL_FORMAT_ANIM,
    .is_pattern = true,
    .may_have_style = true,
    .takes_grid = true,
    .takes_keep_shadows = true,
};

static bool describe_json(const ElBuffer *file, const ElReadOptions *options, ElSheet *sheet,
                          ElError *error) {
    ElJson root;
    bool ok = el_json_parse(file->data, file->size, sheet->name, &root, error);
    if (ok && el_is_aseprite(root)) {
        sheet->grid = options->grid;
        ok = el_aseprite_parse(root, sheet, error);
    } else if (ok) {
        ok = el_description_parse(root, sheet, error);
    }
    el_json_free(&root);
    return ok;
}

static bool json_is_meant(const char *path, const ElReadOptions *options, ElError *error) {
    (void)options;
    return text_resembles(el_description_resembles, path, error);
}

static ElSprite *read_json(const char *path, ElBuffer *file, const ElReadOptions *options, ElError *error) {
    return read_by(describe_json, path, file, options, error);
}

static bool add_json_inputs(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error) {
    (void)options;
    return add_inputs_of_text(describe_json, path, paths, error);
}

const ElSpriteFormat EL_DESCRIPTION_FORMAT = {
    .extension = ".json",
    .largest = EL_LARGEST_TEXT,
    .is_meant = json_is_meant,
    .read = read_json,
    .add_inputs = add_json_inputs,
    .text = &DESCRIPTION_TEXT,
    .rebuilt_as = EL_FORMAT_PNG,
    .converted_to = EL_FORMAT_ANIM,
    .is_description = true,
    .may_have_style = true,
    .takes_keep_shadows = true,
};

const ElSpriteFormat EL_ASEPRITE_FORMAT = {
    .extension = ".json",
    .text = &ASEPRITE_TEXT,
    .rebuilt_as = EL_FORMAT_ASEPRITE,
    .converted_to = EL_FORMAT_ANIM,
    .is_description = true,
    .may_have_style = true,
    .takes_grid = true,
    .takes_keep_shadows = true,
};

static bool describe_flare(const ElBuffer *file, const ElReadOptions *options, ElSheet *sheet,
                           ElError *error) {
    (void)options;
    return el_flare_parse(file->data, file->size, sheet, error);
}

static bool flare_is_meant(const char *path, const ElReadOptions *options, ElError *error) {
    (void)options;
    return text_resembles(el_flare_resembles, path, error);
}

static ElSprite *read_flare(const char *path, ElBuffer *file, const ElReadOptions *options, ElError *error) {
    return read_by(describe_flare, path, file, options, error);
}

static bool add_flare_inputs(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error) {
    (void)options;
    return add_inputs_of_text(describe_flare, path, paths, error);
}

const ElSpriteFormat EL_FLARE_FORMAT = {
    .extension = ".txt",
    .largest = EL_LARGEST_TEXT,
    .is_meant = flare_is_meant,
    .read = read_flare,
    .add_inputs = add_flare_inputs,
    .text = &FLARE_TEXT,
    .rebuilt_as = EL_FORMAT_PNG,
    .converted_to = EL_FORMAT_ANIM,
    .is_description = true,
    .may_have_style = true,
    .takes_keep_shadows = true,
};
