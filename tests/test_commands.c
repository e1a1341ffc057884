/* Each command, run as a user would. */
#include "support/shell.h"
#include "support/units.h"

#include <string.h>

static void build_reports_its_figures_and_stage_times(void **state) {
    (void)state;
    save_walker("mon unité.anim", 40);
    json_t *built = expect_json(0, "eyelevel build 'mon unité.anim' -o 'à part/vue de face.anim' --json");
    assert_string_equal(text_at(built, "output"), "à part/vue de face.anim");
    assert_int_equal(number_at(built, "carved"), 17);
    assert_near(number_at(built, "tilt"), 40, 1);
    static const char *const STAGES[] = {"read", "decode", "calibrate", "carve", "draw", "encode", "write"};
    for (size_t i = 0; i < sizeof STAGES / sizeof *STAGES; i++) {
        assert_true(number_at(json_object_get(built, "seconds"), STAGES[i]) >= 0);
    }
    assert_string_equal(expect(0, "ls -A 'à part'").out, "vue de face.anim\n");
}

static void every_option_of_build_changes_the_result_but_threads_and_the_cache(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    expect(0, "eyelevel build a.anim -o plain.anim --jobs 1");
    static const char *const SAME[] = {"--jobs 3", "--cache new/cache", "--cache new/cache", "--elevation 0"};
    for (size_t i = 0; i < sizeof SAME / sizeof *SAME; i++) {
        expect(0, "eyelevel build a.anim -o b.anim %s && cmp b.anim plain.anim", SAME[i]);
    }
    assert_string_not_equal(expect(0, "ls new/cache").out, "");
    static const char *const OTHER[] = {"--elevation -10", "--elevation source", "--without 3,8",
                                        "--stills",        "--tilt 43",          "--ground-dy 30",
                                        "--axis-dx 1",     "--store-tilt"};
    for (size_t i = 0; i < sizeof OTHER / sizeof *OTHER; i++) {
        expect(0, "eyelevel build a.anim -o b.anim %s && ! cmp -s b.anim plain.anim", OTHER[i]);
    }
    assert_says(expect(2, "eyelevel build a.anim -o b.anim --without 17").err, "0 to 16");
}

static void bad_input_leaves_the_output_as_it_was(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    expect(0, "head -c 3000 a.anim >cut.anim; for f in b.anim b.png b.glb; do echo mine >$f; done");
    static const char *const COMMANDS[] = {"build -o b.anim", "convert -o b.png", "preview -o b.png",
                                           "export -o b.glb", "build -o new/b.anim"};
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        assert_says(expect(1, "eyelevel %s cut.anim", COMMANDS[i]).err, "cut.anim: is cut short");
    }
    assert_string_equal(expect(0, "cat b.*; ls -A").out,
                        "mine\nmine\nmine\na.anim\nb.anim\nb.glb\nb.png\ncut.anim\n");
}

static void no_command_overwrites_what_it_reads(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    save_walker("sheet.png", 40);
    expect(0, "cp \"$PROJECT\"/data/flyer.json \"$PROJECT\"/data/bands/inn.* . && ln -s a.anim link.anim &&"
              "cp inn.json table.json && eyelevel calibrate a.anim -o fit.json && cksum * >.before");
    static const char *const COMMANDS[] = {
        "build a.anim -o link.anim",
        "build a.anim -o nowhere/../a.anim",
        "build a.anim -o .",
        "build a.anim -o b.anim --hd2 a.anim",
        "build a.anim -o b.anim --report a.anim",
        "build a.anim -o fit.png --calib fit.json",
        "build sheet.json -o sheet.png",
        "build inn.png --bands table.json -o table.png",
        "calibrate sheet.png -o sheet.json",
        "calibrate sheet.json --plot sheet.png",
        "convert link.anim -o a.anim",
        "preview a.anim sheet.json -o sheet.normal.png",
        "export inn.png --bands inn.json -o inn.png",
        "synth flyer.json -o flyer.png",
    };
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        assert_says(expect(2, "eyelevel %s", COMMANDS[i]).err, "would overwrite the input");
    }
    expect(0, "cksum * | cmp - .before");
}

static void art_that_cannot_be_redrawn_is_called_so(void **state) {
    (void)state;
    save_walker("a.png", 40);
    assert_says(expect(1, "rm a.json; eyelevel build $PROJECT/data/bands/inn.png -o b.png").err,
                "(see --grid WxH, --directions N, --bands FILE)");
    /* Half a turn, passed off as a whole one. */
    Printed printed = expect(0, "eyelevel build a.png --grid 80x96 --directions 17 -o b.png");
    assert_says(printed.err, "nothing could be redrawn");
    assert_says(printed.err, "IoU 0.");
    assert_says(printed.err, "--half-turn");
    printed = expect(0, "eyelevel calibrate a.png --grid 80x96");
    assert_says(printed.out, "a.png: nothing turns: no turntable");
}

static void calibrate_keeps_edits_and_build_obeys_them(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    json_t *found = expect_json(0, "eyelevel calibrate a.anim -o calib/ --ground-dy 25 --plot --json");
    assert_near(number_at(found, "tilt"), 40, 1);
    assert_near(number_at(found, "axis_dx"), 2, 0.5);
    assert_true(number_at(found, "levels_per_px") < 0 && number_at(found, "iou") > 0.95);
    assert_true(exists("calib/a.plot.png"));
    assert_near(number_at(expect_json(0, "eyelevel calibrate a.anim -o calib --json"), "ground_dy"), 25, 0);
    json_t *built = expect_json(0, "eyelevel build a.anim -o b.anim --calib calib --tilt 41 --json");
    assert_near(number_at(built, "ground_dy"), 25, 0);
    assert_near(number_at(built, "tilt"), 41, 0);
    assert_says(expect(0, "eyelevel info b.anim --calib calib").err, "has no calibration file for b.anim");
    save_text("typo.json", "{\"tlit\": 40}");
    assert_says(expect(1, "eyelevel build a.anim -o b.anim --calib typo.json").err, "tlit");
    assert_says(expect(1, "eyelevel calibrate a.anim -o typo.json").err, "typo.json");
    assert_string_equal(expect(0, "cat typo.json").out, "{\"tlit\": 40}");
}

static void check_scores_and_holds_to_its_limits(void **state) {
    (void)state;
    expect(0, "printf %%s \"%s\" | tr \\' '\"' >scene.json", "{'camera': {'tilt': 40}, " WALKER "}");
    json_t *made = expect_json(0, "eyelevel synth scene.json -o a.anim --truth truth.anim --json");
    assert_near(number_at(made, "tilt"), 40, 0);
    expect(0, "eyelevel synth scene.json -o level.anim --elevation 0 && cmp level.anim truth.anim");
    json_t *check =
        expect_json(0, "eyelevel check a.anim --truth truth.anim --without 4 --min-psnr 30 --json");
    assert_true(number_at(check, "overall.source.psnr") > number_at(check, "overall.left_out.psnr"));
    assert_true(number_at(check, "poses.0.truth.iou") > 0.8);
    assert_int_equal(number_at(check, "left_out_directions.0"), 4);
    Printed failed = expect(1, "eyelevel check a.anim --min-sharpness 150");
    assert_says(failed.out, "overall");
    assert_says(failed.err, "below --min-sharpness 150");
    expect(1, "eyelevel check a.anim --min-psnr 30 --limits-on left-out");
    expect(0, "eyelevel check a.anim --min-iou 0.8 --limits-on truth --truth truth.anim");
    assert_says(expect(2, "eyelevel check a.anim --min-iou 0.8 --limits-on truth").err, "needs --truth");
}

static void info_and_export_count_poses_alike(void **state) {
    (void)state;
    save_unit("a.anim", "{'camera': {'tilt': 40}, " WALKER ", " STRIDE "}");
    assert_says(expect(0, "eyelevel info a.anim").out, "17-33          17     1  carve");
    json_t *info = expect_json(0, "eyelevel info a.anim --json");
    assert_string_equal(text_at(info, "layers.6"), "ao_depth");
    assert_near(number_at(info, "sets.1.headings.8"), 90, 0);
    expect(0, "eyelevel export a.anim -o poses --format vox && eyelevel export a.anim --pose 1 -o 1.vox");
    assert_string_equal(expect(0, "ls poses").out, "a-pose-000.vox\na-pose-001.vox\n");
    expect(0, "cmp 1.vox poses/a-pose-001.vox && ! cmp -s 1.vox poses/a-pose-000.vox");
    expect(0, "eyelevel export a.anim --frame 20 -o 20.vox && cmp 1.vox 20.vox");
    assert_says(expect(2, "eyelevel export a.anim --pose 2 -o 2.glb").err, "it has 0 to 1");
}

static void a_converted_sheet_reads_as_a_grid(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    expect(0, "eyelevel convert a.anim -o layers/a.png && eyelevel convert layers/a.png -o back.anim");
    assert_int_equal(number_at(expect_json(0, "eyelevel info back.anim --json"), "carved"), 17);
    save_walker("grid.png", 40);
    json_t *built =
        expect_json(0, "rm grid.json; eyelevel build grid.png --grid 80x96 --directions 17 --half-turn"
                       " --first n --out-directions 9 -o out.png --json");
    assert_near(number_at(built, "tilt"), 40, 1.5);
    assert_int_equal(number_at(built, "frames"), 9);
    expect(0, "eyelevel preview grid.png out.png --grid 80x96 -o turn.webp --motion turn");
    assert_says(expect(0, "head -c 12 turn.webp | tail -c 4").out, "WEBP");
}

static void a_building_goes_through_every_command(void **state) {
    (void)state;
    expect(0, "cp \"$PROJECT\"/data/bands/inn.* . && mv inn.json table.json");
    Printed mask = expect(0, "eyelevel info inn.png");
    assert_says(mask.out, "\n  0 .");
    assert_null(strstr(mask.out, "roof"));
    assert_says(expect(0, "eyelevel info inn.png --bands table.json").out, "roof: ");
    json_t *built = expect_json(
        0, "eyelevel build inn.png --bands table.json --elevation 75 --directions 4 -o out.png --json");
    assert_int_equal(number_at(built, "frames"), 4);
    expect(
        0,
        "eyelevel export inn.png --bands table.json -o voxels.png && eyelevel preview voxels.png -o a.png");
    assert_string_equal(text_at(expect_json(0, "eyelevel info voxels.png --json"), "format"), "voxels");
    assert_says(expect(2, "eyelevel preview out.png -o a.png --elevation 5").err, "is for models");
}

static void convert_goes_into_a_folder_and_back_out_of_it(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    assert_string_equal(text_at(expect_json(0, "eyelevel convert a.anim -o layers --json"), "output"),
                        "layers/a.png");
    expect(0, "eyelevel convert layers -o back/ && eyelevel convert layers/a.json -o b.anim && cmp b.anim "
              "back/a.anim");
    assert_says(expect(2, "cp a.anim layers; eyelevel convert layers -o c.anim").err, "holds 2 sprites");
}

static void a_preview_can_go_without_labels(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    expect(0, "eyelevel preview a.anim -o with.png && eyelevel preview a.anim -o without.png --no-labels &&"
              "[ $(wc -c <without.png) -lt $(wc -c <with.png) ]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(build_reports_its_figures_and_stage_times),
        SCRATCH_TEST(every_option_of_build_changes_the_result_but_threads_and_the_cache),
        SCRATCH_TEST(bad_input_leaves_the_output_as_it_was),
        SCRATCH_TEST(no_command_overwrites_what_it_reads),
        SCRATCH_TEST(art_that_cannot_be_redrawn_is_called_so),
        SCRATCH_TEST(calibrate_keeps_edits_and_build_obeys_them),
        SCRATCH_TEST(check_scores_and_holds_to_its_limits),
        SCRATCH_TEST(info_and_export_count_poses_alike),
        SCRATCH_TEST(a_converted_sheet_reads_as_a_grid),
        SCRATCH_TEST(a_building_goes_through_every_command),
        SCRATCH_TEST(convert_goes_into_a_folder_and_back_out_of_it),
        SCRATCH_TEST(a_preview_can_go_without_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
