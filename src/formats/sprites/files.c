/* Choosing the format for a file, and naming the file in its errors. */
#include "formats/png.h"
#include "formats/sprites/anim.h"
#include "formats/sprites/grp.h"
#include "formats/sprites/sheet.h"
#include "style/style.h"

/* Bytes: all seven layers at the largest atlas size. */
static const size_t LARGEST_SPRITE_FILE = 1536 * EL_MIB;

const char *el_layer_name(ElLayer layer) {
    static const char *const NAMES[EL_LAYER_COUNT] = {"diffuse", "bright",   "teamcolor", "emissive",
                                                      "normal",  "specular", "ao_depth"};
    return NAMES[layer];
}

ElFormat el_format_of(const char *path) {
    static const char *const EXTENSIONS[] = {[EL_FORMAT_ANIM] = ".anim",
                                             [EL_FORMAT_GRP] = ".grp",
                                             [EL_FORMAT_PNG] = ".png",
                                             [EL_FORMAT_SHEET] = ".json",
                                             [EL_FORMAT_FLARE] = ".txt"};
    for (ElFormat format = EL_FORMAT_ANIM; format <= EL_FORMAT_FLARE; format++) {
        if (el_path_has_extension(path, EXTENSIONS[format])) {
            return format;
        }
    }
    return EL_FORMAT_NONE;
}

ElStorage el_format_storage(ElFormat format) {
    return format == EL_FORMAT_ANIM ? EL_STORE_BLOCKS : EL_STORE_EXACT;
}

static bool read_input(const char *path, size_t limit, ElBuffer *file, ElError *error) {
    if (!el_file_read(path, limit, file, error)) {
        return false;
    }
    if (el_starts_with(file->data, file->size, "version https://git-lfs")) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "%s: is a Git LFS pointer, not the file itself; run \"git lfs pull\"", path);
    }
    return file->size > 0 || EL_FAIL(error, EL_ERROR_INPUT, "%s: is empty", path);
}

static bool is_text(ElFormat format) {
    return format == EL_FORMAT_SHEET || format == EL_FORMAT_FLARE;
}

static bool parse_text(ElFormat format, const ElBuffer *file, ElSheet *sheet, ElError *error) {
    if (format == EL_FORMAT_FLARE) {
        return el_flare_parse(file->data, file->size, sheet, error);
    }
    ElJson root;
    bool ok = el_json_parse(file->data, file->size, sheet->name, &root, error) &&
              el_description_parse(root, sheet, error);
    el_json_free(&root);
    return ok;
}

static bool names_grid(const ElGrid *grid) {
    return grid->cell_width != 0 || grid->cell_height != 0 || grid->directions != 0 || grid->half_turn ||
           grid->by_rows || grid->first != 0 || grid->turn != EL_TURN_UNKNOWN;
}

/* A PNG is a grid if one is given, else what the description beside it says, else one frame. */
static bool describe_png(const ElGrid *grid, ElSheet *sheet, ElError *error) {
    const char *path = sheet->name;
    sheet->common.files[EL_PLANE_DIFFUSE] = path;
    if (names_grid(grid)) {
        sheet->grid = *grid;
        return true;
    }
    const char *beside = el_sheet_keep(sheet, el_path_with_extension(path, ".json", error), error);
    ElJson root = {0};
    bool ok = beside && (el_path_kind(beside) != EL_PATH_FILE || el_json_load(beside, &root, error));
    if (ok && el_description_is_for(root, path)) {
        sheet->name = beside;
        sheet->file = NULL;
        ok = el_description_parse(root, sheet, error);
    } else if (ok) {
        ok = el_sheet_add(sheet, error) != NULL;
    }
    el_json_free(&root);
    return ok;
}

static ElSprite *read_sheet(ElFormat format, const char *path, const ElBuffer *file,
                            const ElReadOptions *options, ElError *error) {
    ElSheet sheet = el_sheet_start(path);
    sheet.file = is_text(format) ? NULL : file;
    bool ok = is_text(format) ? parse_text(format, file, &sheet, error)
                              : describe_png(&options->grid, &sheet, error);
    ElSprite *sprite = ok ? el_sheet_read(&sheet, options->keep_shadows, error) : NULL;
    el_sheet_free(&sheet);
    return sprite;
}

static bool read_palette(const char *path, ElPalette *palette, ElError *error) {
    ElBuffer file;
    bool ok = read_input(path, EL_LARGEST_TEXT, &file, error) &&
              el_palette_decode(file.data, file.size, path, palette, error);
    el_buffer_free(&file);
    return ok;
}

static ElSprite *read_grp(const char *path, const ElBuffer *file, const char *palette_path, ElError *error) {
    if (el_path_has_extension(path, ".dds.grp")) {
        el_error_set(error, EL_ERROR_INPUT,
                     "is a .dds.grp, a list of textures that has nothing to do with classic .grp sprites");
        return NULL;
    }
    if (!el_grp_check(file->data, file->size, error)) {
        return NULL;
    }
    if (!palette_path) {
        el_error_set(error, EL_ERROR_INPUT,
                     "a .grp holds no colours; pass its palette with --palette FILE, such as the game's "
                     "Units.pal or a tileset's .wpe");
        return NULL;
    }
    ElPalette palette;
    return read_palette(palette_path, &palette, error)
               ? el_grp_decode(file->data, file->size, &palette, error)
               : NULL;
}

/* A signature outranks the extension, so that a renamed file or a pipe is read too. */
static ElFormat format_of_input(const char *path, const ElBuffer *file) {
    if (el_starts_with(file->data, file->size, "ANIM")) {
        return EL_FORMAT_ANIM;
    }
    return el_is_png(file->data, file->size) ? EL_FORMAT_PNG : el_format_of(path);
}

static ElSprite *decode(ElFormat format, const char *path, ElBuffer *file, const ElReadOptions *options,
                        ElError *error) {
    ElSprite *sprite = NULL;
    if (format == EL_FORMAT_NONE) {
        el_error_set(error, EL_ERROR_INPUT,
                     "is not a kind of sprite that can be read: .anim, .grp, .png, a .json sheet description "
                     "or a Flare .txt");
    } else if (format == EL_FORMAT_ANIM) {
        sprite = el_anim_decode(file, error);
    } else if (format == EL_FORMAT_GRP) {
        sprite = read_grp(path, file, options->palette, error);
    } else {
        return read_sheet(format, path, file, options, error);
    }
    if (!sprite) {
        el_error_prefix(error, path);
    }
    return sprite;
}

ElSprite *el_sprite_read(const char *path, const ElReadOptions *options, ElError *error) {
    ElReadOptions given = options ? *options : (ElReadOptions){0};
    ElBuffer file;
    ElSprite *sprite = NULL;
    if (read_input(path, is_text(el_format_of(path)) ? EL_LARGEST_TEXT : LARGEST_SPRITE_FILE, &file, error)) {
        ElFormat format = format_of_input(path, &file);
        sprite = decode(format, path, &file, &given, error);
        if (sprite) {
            sprite->store->origin.format = format;
        }
    }
    el_buffer_free(&file);
    /* An .anim's compression has blurred whatever style its art had, and the game keeps shadows apart. */
    if (sprite && sprite->store->origin.format != EL_FORMAT_ANIM) {
        sprite = el_style_separate(sprite, given.keep_shadows, error);
        if (!sprite) {
            el_error_prefix(error, path);
        }
    }
    return sprite;
}

bool el_sprite_inputs(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error) {
    ElReadOptions given = options ? *options : (ElReadOptions){0};
    ElFormat format = el_format_of(path);
    ElSheet sheet = el_sheet_start(path);
    ElBuffer file = {0};
    bool ok = el_paths_add(paths, path, error);
    if (format == EL_FORMAT_GRP && given.palette) {
        ok = ok && el_paths_add(paths, given.palette, error);
    } else if (format == EL_FORMAT_PNG) {
        ok = ok && describe_png(&given.grid, &sheet, error) &&
             (sheet.name == path || el_paths_add(paths, sheet.name, error));
    } else if (is_text(format)) {
        ok = ok && read_input(path, EL_LARGEST_TEXT, &file, error);
        ok = ok && parse_text(format, &file, &sheet, error);
    }
    sheet.name = path;
    ok = ok && el_sheet_files(&sheet, paths, error);
    el_buffer_free(&file);
    el_sheet_free(&sheet);
    return ok;
}

static ElFormat format_of_output(const char *path, const ElWriteOptions *options, ElError *error) {
    ElFormat format = options && options->format != EL_FORMAT_NONE ? options->format : el_format_of(path);
    if (format == EL_FORMAT_NONE || format == EL_FORMAT_FLARE) {
        el_error_set(error, EL_ERROR_USAGE,
                     "%s: a sprite's name must end in .anim, .png, .json or .grp, which sets its format",
                     path);
        return EL_FORMAT_NONE;
    }
    return format == EL_FORMAT_SHEET ? EL_FORMAT_PNG : format;
}

bool el_sprite_outputs(ElLayerSet layers, const char *path, const ElWriteOptions *options, ElPaths *paths,
                       ElError *error) {
    ElFormat format = format_of_output(path, options, error);
    if (format == EL_FORMAT_PNG) {
        return el_sheet_outputs(layers, path, paths, error);
    }
    return format != EL_FORMAT_NONE && el_paths_add(paths, path, error);
}

/* Saves the file if it was `encoded`, and frees it. */
static bool finish(bool encoded, ElBuffer *file, const char *path, ElError *error) {
    if (!encoded) {
        el_error_prefix(error, path);
    }
    bool ok = encoded && el_buffer_save(file, path, error);
    el_buffer_free(file);
    return ok;
}

static bool write_anim(const ElSprite *sprite, ElAnimKind kind, const char *path,
                       const ElWriteOptions *options, ElError *error) {
    ElBuffer file = {0};
    return finish(el_anim_encode(sprite, kind, options ? options->stored_tilt : 0, &file, error), &file, path,
                  error);
}

bool el_sprite_write(const ElSprite *sprite, const char *path, const ElWriteOptions *options,
                     ElError *error) {
    ElBuffer file = {0};
    switch (format_of_output(path, options, error)) {
    case EL_FORMAT_ANIM:
        return write_anim(sprite, EL_ANIM_ALONE, path, options, error);
    case EL_FORMAT_GRP:
        return finish(el_grp_encode(sprite, &file, error), &file, path, error);
    case EL_FORMAT_PNG:
        return el_sheet_write(sprite, path, error);
    default:
        return false;
    }
}

bool el_sprite_write_twins(const ElSprite *sprite, const char *hd_path, const char *hd2_path,
                           const ElWriteOptions *options, ElError *error) {
    return (!hd_path || write_anim(sprite, EL_ANIM_HD_TWIN, hd_path, options, error)) &&
           (!hd2_path || write_anim(sprite, EL_ANIM_HD2_TWIN, hd2_path, options, error));
}
