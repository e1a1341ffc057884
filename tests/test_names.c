/* What a pattern's outputs, calibration and retouches are called. */
#include "jobs/unit/name.h"
#include "support/shell.h"

#include <stdlib.h>

#define WALK " 'walk/{heading}/{pose}.png' "

static void save_walk(void) {
    save_unit("made.png", "{'directions': 8, 'layers': ['diffuse'], "
                          "'parts': [{'shape': 'box', 'size': [14, 30, 20]}]}");
    expect(0, "eyelevel convert made.png -o" WALK);
}

static void a_pattern_is_named_by_what_its_fields_leave(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"art/walk/{heading}/{pose}.png", "art/walk.png"},
        {"walk_{heading}.bmp", "walk.png"},
        {"a/{heading}-run{pose}.png", "a/run.png"},
        {"../{heading}.png", "unit.png"},
        {"a/{b}.anim", "a/{b}.anim"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char *path = el_unit_path(CASES[i][0], &(ElError){0});
        assert_string_equal(path, CASES[i][1]);
        free(path);
    }
}

static void a_folder_takes_a_pattern_under_its_own_names(void **state) {
    (void)state;
    save_walk();
    expect(0, "eyelevel build" WALK "-o out/ --report r.html && eyelevel build" WALK
              "-o 'named/{heading}/{pose}.png' && "
              "diff -r -x .eyelevel out named");
    expect(0, "rm out/n/0.png && eyelevel build" WALK "-o out/ && cmp out/n/0.png named/n/0.png");
    assert_says(expect(0, "cp walk/n/0.png out/n/ && eyelevel build" WALK "-o out/").err, "Kept");
    expect(0, "cmp walk/n/0.png out/n/0.png");
    assert_says(expect(2, "eyelevel build" WALK "-o walk/").err, "overwrite the input");
}

static void other_results_take_the_patterns_plain_name(void **state) {
    (void)state;
    save_walk();
    expect(0, "eyelevel build" WALK "-o a/ --format png && eyelevel convert" WALK "-o a/ && "
              "eyelevel export" WALK "-o a/ --format vox && eyelevel calibrate" WALK "-o calib/ --tilt 36 && "
              "eyelevel retouch" WALK "--frames 1 -o retouch/");
    expect(0, "ls a/walk.png a/walk.anim a/walk-pose-000.vox calib/walk.json retouch/walk/001.png");
    assert_near(number_at(expect_json(0, "eyelevel info" WALK "--calib calib --json"), "tilt"), 36, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_is_named_by_what_its_fields_leave),
        SCRATCH_TEST(a_folder_takes_a_pattern_under_its_own_names),
        SCRATCH_TEST(other_results_take_the_patterns_plain_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
