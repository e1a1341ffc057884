/* A libFuzzer target for each parser; $FUZZ_TARGET chooses one. It runs in a folder that seeds.c has filled.
 */
#include "eyelevel/eyelevel.h"
#include "formats/models/voxel_png.h"
#include "formats/png.h"
#include "formats/project/band_table.h"
#include "formats/project/retouch.h"
#include "formats/sprites/anim.h"
#include "formats/sprites/aseprite.h"
#include "formats/sprites/flare.h"
#include "formats/sprites/grp.h"
#include "formats/sprites/pattern.h"
#include "style/style.h"

#include <string.h>

enum {
    LARGEST_REWRITTEN = 1 << 16, /* texels; larger sprites would only slow the search */
    MOST_REWRITTEN = 64,         /* frames */
};

typedef bool Target(const uint8_t *data, size_t size, ElError *error);

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "%s\n", what);
        abort();
    }
}

static const char *saved(const char *path, const uint8_t *data, size_t size) {
    remove(path);
    ElError error = {0};
    require(el_file_write(path, data, size, &error), error.message);
    return path;
}

static bool is_small(const ElSprite *sprite) {
    size_t area = el_area(sprite->box_width, sprite->box_height) * (size_t)sprite->frame_count;
    for (const ElFrame *frame = sprite->frames; frame < sprite->frames + sprite->frame_count; frame++) {
        area += el_area(frame->width + abs(frame->left), frame->height + abs(frame->top));
    }
    return area <= LARGEST_REWRITTEN && sprite->frame_count <= MOST_REWRITTEN;
}

/* Whatever is read and can be written must read back. Takes the sprite, which may be NULL. */
static bool rewrite(ElSprite *sprite, const char *path) {
    ElError refusal = {0};
    ElPaths earlier = {0};
    el_sprite_outputs(EL_ALL_LAYERS, path, NULL, &earlier, &refusal);
    for (int i = 0; i < earlier.count; i++) {
        remove(earlier.items[i]); /* some file systems flush a file that replaces another, which is slow */
    }
    el_paths_free(&earlier);
    if (sprite && is_small(sprite) && el_sprite_write(sprite, path, NULL, &refusal)) {
        ElError error = {0};
        ElSprite *again = el_sprite_read(path, &(ElReadOptions){.palette = "unit.pal"}, &error);
        require(again != NULL, error.message);
        require(again->frame_count == sprite->frame_count, "the frame count changed");
        require(again->texel_size == sprite->texel_size, "the texel size changed");
        el_sprite_free(again);
    }
    bool was_read = sprite != NULL;
    el_sprite_free(sprite);
    return was_read;
}

static bool fuzz_anim(const uint8_t *data, size_t size, ElError *error) {
    ElBuffer file = {0};
    el_buffer_add(&file, data, size);
    bool ok = rewrite(el_anim_decode(&file, error), "out.anim");
    el_buffer_free(&file);
    return ok;
}

static bool fuzz_grp(const uint8_t *data, size_t size, ElError *error) {
    return rewrite(
        el_sprite_read(saved("in.grp", data, size), &(ElReadOptions){.palette = "unit.pal"}, error),
        "out.grp");
}

static bool fuzz_palette(const uint8_t *data, size_t size, ElError *error) {
    ElPalette palette;
    return el_palette_decode(data, size, "in.pal", &palette, error);
}

/* libpng checks sums that a fuzzer cannot keep right, so the input is a row length and raw pixels. */
static bool fuzz_picture(const uint8_t *data, size_t size, ElError *error) {
    int width = size > 0 ? 1 + data[0] % 32 : 1;
    int height = size > 0 ? (int)((size - 1) / sizeof(ElPixel)) / width : 0;
    if (height == 0) {
        return true;
    }
    remove("in.png");
    require(el_image_write(&(ElImage){width, height, (ElPixel *)(data + 1)}, "in.png", error),
            error->message);
    ElReadOptions options = {.grid = {.cell_width = data[0] / 32, .cell_height = data[0] / 32}};
    return rewrite(el_sprite_read("in.png", &options, error), "out.png");
}

static bool fuzz_png(const uint8_t *data, size_t size, ElError *error) {
    return rewrite(el_sprite_read(saved("in.png", data, size), NULL, error), "out.anim");
}

/* BMP, GIF and JPEG are told by their content, and anything else is tried as a TGA. */
static bool fuzz_image(const uint8_t *data, size_t size, ElError *error) {
    return rewrite(el_sprite_read(saved("in.tga", data, size), NULL, error), "out.png");
}

/* Whatever is read as one of the engines' forms, and can be written as it, must read back. */
static void rewrite_as(ElFormat format, const ElSprite *sprite, const char *path) {
    remove("own.png");
    remove(path);
    ElError error = {0};
    if (is_small(sprite) && el_sprite_write(sprite, path, &(ElWriteOptions){.format = format}, &error)) {
        ElSprite *again = el_sprite_read(path, NULL, &error);
        require(again != NULL, error.message);
        el_sprite_free(again);
    }
}

/* Whatever file the text names, only the sample picture is opened. */
static bool cut_sample(bool parsed, ElSheet *sheet, ElError *error) {
    for (int i = 0; i <= sheet->count; i++) {
        ElCut *cut = i < sheet->count ? &sheet->cuts[i] : &sheet->common;
        for (ElPlane plane = 0; plane < EL_PLANE_COUNT; plane++) {
            cut->files[plane] = cut->files[plane] ? "grid.png" : NULL;
        }
    }
    const char *output = sheet->count % 2 ? "out.anim" : "out.png";
    bool ok = parsed;
    if (parsed && sheet->count <= MOST_REWRITTEN) {
        ElSprite *art = el_sheet_read(sheet, false, error);
        if (art && sheet->format != EL_FORMAT_NONE) {
            rewrite_as(sheet->format, art, sheet->format == EL_FORMAT_FLARE ? "own.txt" : "own.json");
        }
        ok = art && rewrite(el_style_separate(art, false, error), output);
    }
    el_sheet_free(sheet);
    return ok;
}

static bool fuzz_description(const uint8_t *data, size_t size, ElError *error) {
    ElSheet sheet = el_sheet_start("in.json");
    ElJson root;
    bool parsed =
        el_json_parse(data, size, sheet.name, &root, error) && el_description_parse(root, &sheet, error);
    el_json_free(&root);
    return cut_sample(parsed, &sheet, error);
}

static bool fuzz_flare(const uint8_t *data, size_t size, ElError *error) {
    ElSheet sheet = el_sheet_start("in.txt");
    sheet.format = EL_FORMAT_FLARE;
    return cut_sample(el_flare_parse(data, size, &sheet, error), &sheet, error);
}

static bool fuzz_aseprite(const uint8_t *data, size_t size, ElError *error) {
    ElSheet sheet = el_sheet_start("in.json");
    ElJson root;
    bool parsed =
        el_json_parse(data, size, sheet.name, &root, error) && el_aseprite_parse(root, &sheet, error);
    el_json_free(&root);
    return cut_sample(parsed, &sheet, error);
}

/* The input is a pattern and a path, a line each. What fits must be what its values fill in. */
static bool fuzz_pattern(const uint8_t *data, size_t size, ElError *error) {
    ElReader text = {.data = data, .size = size};
    char pattern[EL_LONGEST_LINE] = "";
    char path[EL_LONGEST_LINE] = "";
    ElSpan spans[EL_FIELD_COUNT];
    el_text_line(&text, pattern);
    el_text_line(&text, path);
    if (!el_pattern_match(pattern, path, spans)) {
        return true;
    }
    char values[EL_FIELD_COUNT][EL_LONGEST_LINE];
    for (ElField field = 0; field < EL_FIELD_COUNT; field++) {
        snprintf(values[field], EL_LONGEST_LINE, "%.*s", (int)spans[field].length,
                 spans[field].text ? spans[field].text : "");
    }
    char *filled = el_pattern_fill(pattern, (const char *[]){values[0], values[1], values[2]}, error);
    require(filled && strcmp(filled, path) == 0, "the pattern and its values give another path");
    free(filled);
    return true;
}

static bool fuzz_calibration(const uint8_t *data, size_t size, ElError *error) {
    ElCalibrationFile file;
    bool ok = el_calibration_read(saved("calibration.json", data, size), &file, error);
    el_calibration_free(&file);
    return ok;
}

static bool fuzz_retouch(const uint8_t *data, size_t size, ElError *error) {
    ElRetouchNotes notes = {0};
    bool ok = el_retouch_notes_read(saved("retouch.json", data, size), &notes, error);
    el_retouch_notes_free(&notes);
    return ok;
}

static bool fuzz_scene(const uint8_t *data, size_t size, ElError *error) {
    ElScene *scene = el_scene_parse((const char *)data, size, error);
    bool ok = scene != NULL;
    el_scene_free(scene);
    return ok;
}

static bool fuzz_bands(const uint8_t *data, size_t size, ElError *error) {
    ElArt art;
    ElJson root;
    ElBandTable table;
    require(el_art_read("building.png", NULL, &art, error), error->message);
    bool ok = el_json_parse(data, size, "in.json", &root, error) &&
              el_band_table_parse(root, art.image.height, &table, error);
    ElModel *model = ok ? el_model_from_bands(&art, &table, NULL, error) : NULL;
    ok = model != NULL;
    el_model_free(model);
    el_json_free(&root);
    el_art_free(&art);
    return ok;
}

/* As with pictures, the input is a line of block counts, then pixels to put into the sample. */
static bool fuzz_voxels(const uint8_t *data, size_t size, ElError *error) {
    ElImage image;
    ElPngExtras extras = {.text_key = "voxel-blocks"};
    ElReader edits = {.data = data, .size = size};
    char counts[EL_LONGEST_LINE] = "";
    require(el_image_read("voxels.png", &image, error), error->message);
    el_text_line(&edits, counts);
    snprintf(extras.text, sizeof extras.text, "%.200s", counts);
    for (const uint8_t *edit = el_read_bytes(&edits, 6); edit; edit = el_read_bytes(&edits, 6)) {
        memcpy(&image.pixels[el_load_u16(edit) % el_area(image.width, image.height)], edit + 2,
               sizeof(ElPixel));
    }
    ElBuffer png = {0};
    require(el_png_encode(&image, &extras, &png, error), error->message);
    el_voxel_png_recognise(png.data, png.size);
    ElVoxels *voxels = el_voxel_png_decode(png.data, png.size, error);
    bool ok = voxels != NULL;
    el_voxels_free(voxels);
    el_buffer_free(&png);
    el_image_free(&image);
    return ok;
}

static Target *chosen_target(void) {
    static const struct {
        const char *name;
        Target *target;
    } TARGETS[] = {{"anim", fuzz_anim},         {"grp", fuzz_grp},
                   {"palette", fuzz_palette},   {"png", fuzz_png},
                   {"picture", fuzz_picture},   {"description", fuzz_description},
                   {"flare", fuzz_flare},       {"calibration", fuzz_calibration},
                   {"scene", fuzz_scene},       {"bands", fuzz_bands},
                   {"voxels", fuzz_voxels},     {"image", fuzz_image},
                   {"aseprite", fuzz_aseprite}, {"pattern", fuzz_pattern},
                   {"retouch", fuzz_retouch}};
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < sizeof TARGETS / sizeof *TARGETS; i++) {
        if (strcmp(name, TARGETS[i].name) == 0) {
            return TARGETS[i].target;
        }
    }
    fprintf(stderr, "FUZZ_TARGET names no target\n");
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ElError error = {0};
    el_set_thread_count(1);
    bool ok = chosen_target()(data, size, &error);
    require(ok == (error.kind == EL_ERROR_NONE), "the result and the error disagree");
    return 0;
}
