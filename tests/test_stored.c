/* Files of version 1, as release 0.1.0 wrote or shipped them, open whole. They are never made anew. */
#include "support/samples.h"
#include "support/shell.h"

#include "eyelevel/eyelevel.h"

#define STORED PROJECT_FOLDER "/tests/stored/"

static void a_calibration(void **state) {
    (void)state;
    ElError error = {0};
    ElCalibrationFile file;
    assert_true(el_calibration_read(STORED "calibration.json", &file, &error));
    assert_string_equal(file.note, "kept");
    assert_near(file.edits.tilt, 33, 0);
    assert_near(file.values.ground_dy, 8.83, 0);
    assert_int_equal(file.ruling_count, 1);
    assert_memory_equal(file.rulings, (&(ElRuling){0, 3, EL_LIFT}), sizeof(ElRuling));
    el_calibration_free(&file);
}

static void a_sheet_description(void **state) {
    (void)state;
    ElSprite *sprite = read_sprite(STORED "sheet.json", NULL);
    assert_int_equal(sprite->layers, EL_ALL_LAYERS);
    assert_true(sprite->frame_count == 4 && sprite->box_width == 24 && sprite->box_height == 32);
    assert_near(sprite->frames[3].heading, 270, 0);
    el_sprite_free(sprite);
}

static void a_scene(void **state) {
    (void)state;
    json_t *made = expect_json(0, "eyelevel synth \"$PROJECT\"/tests/stored/scene.json -o a.anim --json");
    assert_int_equal(number_at(made, "frames"), 51);
    assert_near(number_at(made, "tilt"), 46, 0);
    assert_near(number_at(made, "ground_dy"), 16, 0);
}

/* The voxel PNG was made from the band table. */
static void a_band_table_and_a_voxel_png(void **state) {
    (void)state;
    expect(0,
           "cp \"$PROJECT\"/tests/stored/* . && eyelevel export building.png --bands bands.json -o a.vox &&"
           "eyelevel export voxels.png -o b.vox && cmp a.vox b.vox");
    assert_int_equal(
        number_at(expect_json(0, "eyelevel info building.png --bands bands.json --json"), "voxels"), 540);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_calibration),
        cmocka_unit_test(a_sheet_description),
        SCRATCH_TEST(a_scene),
        SCRATCH_TEST(a_band_table_and_a_voxel_png),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
