/* Fills the working folder with the tests' sample files, and seeds/TARGET/ with each target's first inputs.
 */
#include "../support/ripped.h"
#include "../support/samples.h"
#include "../support/scratch.h"
#include "../support/testing.h"

#include "eyelevel/eyelevel.h"

#define DATA PROJECT_FOLDER "/data/"

static void copy_file(const char *from, const char *to) {
    ElBuffer contents = load_bytes(from);
    save_bytes(to, contents.data, contents.size);
    el_buffer_free(&contents);
}

static void save_building(void) {
    ElError error = {0};
    ElArt art;
    ElBandTable table;
    copy_file(DATA "bands/sign.png", "building.png");
    assert_true(el_art_read("building.png", NULL, &art, &error));
    assert_true(el_band_table_read(DATA "bands/sign.json", &art, &table, &error));
    ElModel *model = el_model_from_bands(&art, &table, NULL, &error);
    assert_true(model && el_model_write(model, "voxels.png", &error));
    el_model_free(model);
    el_art_free(&art);
}

/* A red post that stands in a shadow, as a row length and raw pixels. */
static void save_shadowed_picture(void) {
    uint8_t bytes[1 + 8 * 8 * sizeof(ElPixel)] = {8 - 1};
    ElPixel *pixels = (ElPixel *)(bytes + 1);
    for (int i = 8; i < 7 * 8; i++) {
        pixels[i] = i % 8 == 1 ? (ElPixel){200, 0, 0, UINT8_MAX} : (ElPixel){0, 0, 0, 128};
    }
    save_bytes("shadowed", bytes, sizeof bytes);
}

int main(void) {
    static const char *const SEEDS[][2] = {
        {"anim", "hd.anim"},
        {"anim", "hd2.anim"},
        {"grp", "unit.grp"},
        {"palette", "unit.pal"},
        {"palette", "jasc.pal"},
        {"png", "grid.png"},
        {"png", "sheet.png"},
        {"png", "building.png"},
        {"picture", "shadowed"},
        {"description", "sheet.json"},
        {"description", "grid.json"},
        {"flare", "flare.txt"},
        {"aseprite", "atlas.json"},
        {"aseprite", "phaser.json"},
        {"image", "keyed.bmp"},
        {"image", "keyed.tga"},
        {"image", "keyed.jpg"},
        {"image", "dot.gif"},
        {"pattern", "names"},
        {"calibration", "calibration.json"},
        {"scene", DATA "flyer.json"},
        {"scene", DATA "tank-hull.json"},
        {"scene", DATA "trooper.json"},
        {"bands", DATA "bands/sign.json"},
        {"bands", DATA "bands/inn.json"},
        {"bands", DATA "bands/crate.json"},
        {"bands", DATA "bands/barrel.json"},
        {"voxels", "edits"},
        {"retouch", PROJECT_FOLDER "/tests/stored/retouch.json"},
    };
    save_samples();
    save_ripped_samples();
    save_text("names",
              "{animation}/{heading}/{animation}_{heading}{pose}.png\nrun/north_east/run_north_east07.png");
#define ENTRY(name) "{'filename': '" name "', 'frame': {'x': 8, 'y': 0, 'w': 8, 'h': 8}}"
    save_text("phaser.json", "{'textures': [{'image': 'grid.png', 'frames': [" ENTRY("n") ", " ENTRY(
                                 "e") "]},"
                                      " {'image': 'grid.png', 'frames': [" ENTRY("s") ", " ENTRY("w") "]}]}");
    save_building();
    save_shadowed_picture();
    save_text("edits", "1 1 1\nxyRGBA");
    save_text(
        "calibration.json",
        "{'version': 1, 'note': 'x', 'tilt': 31, 'axis_dx': 6, 'ground_dy': 20, 'levels_per_px': -0.8,"
        " 'rulings': [{'first': 0, 'last': 16, 'treatment': 'carve'}], 'found': {'tilt': 30, 'iou': 0.9}}");
    for (size_t i = 0; i < sizeof SEEDS / sizeof *SEEDS; i++) {
        char path[256];
        snprintf(path, sizeof path, "seeds/%s/%s", SEEDS[i][0], el_path_name(SEEDS[i][1]));
        copy_file(SEEDS[i][1], path);
    }
    return 0;
}
