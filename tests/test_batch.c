/* Folders of units: mirroring, skipping, refusing, and surviving a kill or a full disk. */
#include "support/shell.h"

static void save_roster(void) {
    save_walker("in/a.anim", 40);
    save_walker("in/deep er/é.anim", 30);
}

static void assert_run(const char *command, int status, int built, int skipped, int failed) {
    json_t *batch = expect_json(status, command);
    assert_int_equal(number_at(batch, "built"), built);
    assert_int_equal(number_at(batch, "skipped"), skipped);
    assert_int_equal(number_at(batch, "failed"), failed);
}

static void a_tree_is_mirrored_and_a_bad_file_stops_no_other(void **state) {
    (void)state;
    save_roster();
    save_walker("in/sheet.png", 45);
    save_text("in/bad.anim", "not one");
    save_text("in/readme.txt", "notes");
    expect(0, "ln -s .. 'in/deep er/loop'");
    json_t *batch = expect_json(1, "eyelevel build in -o out --report pages/r.html --json");
    assert_int_equal(number_at(batch, "built"), 3);
    assert_says(text_at(batch, "units.1.error"), "in/bad.anim");
    assert_string_equal(text_at(batch, "passed_over.0"), "in/readme.txt");
    assert_string_equal(text_at(batch, "passed_over.1"), "");
    assert_true(exists("out/sheet.json") && exists("out/sheet.normal.png") && !exists("out/bad.anim"));
    expect(0, "eyelevel build 'in/deep er/é.anim' -o alone.anim && cmp alone.anim 'out/deep er/é.anim'");
    Printed again = expect(1, "eyelevel build in/ -o out/ --report again.html");
    assert_says(again.err, "0 built, 3 up to date, 1 failed");
    assert_says(again.err, "Failed: in/bad.anim");
    expect(0,
           "for f in pages/r.html again.html; do grep -q bad.anim $f && grep -q é.anim $f || exit 1; done");
    assert_run("rm in/bad.anim out/sheet.normal.png; eyelevel build in -o out --json", 0, 1, 2, 0);
}

static void only_what_changed_is_built_again(void **state) {
    (void)state;
    save_roster();
    assert_run("eyelevel build in -o out --json", 0, 2, 0, 0);
    assert_run("touch in/a.anim; eyelevel build in -o out --jobs 1 --cache c --json", 0, 0, 2, 0);
    assert_near(number_at(expect_json(0, "eyelevel build in -o out --json"), "units.1.tilt"), 30, 1);
    assert_run("eyelevel build in -o out --force --json", 0, 2, 0, 0);

    assert_run("echo '{' >out/.eyelevel/a.anim.json; eyelevel build in -o out --json", 0, 1, 1, 0);
    save_walker("in/a.anim", 41);
    assert_run("eyelevel build in -o out --json", 0, 1, 1, 0);
    save_text("calib/a.json", "{\"ground_dy\": 20}");
    assert_run("eyelevel build in -o out --calib calib --json", 0, 1, 1, 0);
    save_text("calib/a.json", "{\"ground_dy\": 21}");
    assert_run("eyelevel build in -o out --calib calib --json", 0, 1, 1, 0);
    assert_run("eyelevel build in -o out --calib calib --elevation 5 --json", 0, 2, 0, 0);
}

static void calibrations_mirror_the_tree(void **state) {
    (void)state;
    save_roster();
    expect(0, "eyelevel calibrate in -o calib --ground-dy 19 --plot plots");
    assert_true(exists("calib/a.json") && exists("plots/deep er/é.plot.png"));
    json_t *batch = expect_json(0, "eyelevel build in -o out --calib calib --json");
    assert_string_equal(text_at(batch, "units.1.calibration_file"), "calib/deep er/é.json");
    assert_near(number_at(batch, "units.1.ground_dy"), 19, 0);
    /* A file at the top serves a unit further down, but never one that only shares its name. */
    batch = expect_json(0, "mv calib/deep*/* calib; mkdir in/skin; cp in/a.anim in/skin;"
                           "eyelevel build in -o out --calib calib --json");
    assert_string_equal(text_at(batch, "units.1.calibration_file"), "calib/é.json");
    assert_string_equal(text_at(batch, "units.2.input"), "in/skin/a.anim");
    assert_string_equal(text_at(batch, "units.2.calibration_file"), "");
}

static void a_part_of_the_tree_finds_its_calibrations(void **state) {
    (void)state;
    save_walker("in/a.anim", 40);
    save_walker("in/skin/a.anim", 40);
    save_text("calib/a.json", "{'ground_dy': 19}");
    save_text("calib/skin/a.json", "{'ground_dy': 21}");
    json_t *one = expect_json(0, "eyelevel build \"$PWD\"/in/skin/a.anim -o a.anim --calib calib --json");
    assert_near(number_at(one, "ground_dy"), 21, 0);
    json_t *folder = expect_json(0, "eyelevel build ./in/skin -o out --calib calib --json");
    assert_near(number_at(folder, "units.0.ground_dy"), 21, 0);
    assert_near(number_at(expect_json(0, "eyelevel info in/a.anim --calib calib --json"), "ground_dy"), 19,
                0);
    assert_says(expect(0, "eyelevel build in/a.anim -o a.anim --axis-dx 9").err, "fits its frames poorly");
}

static void clashes_are_refused_before_any_work(void **state) {
    (void)state;
    save_roster();
    expect(0, "mkdir other linked && cp in/a.anim other/A.anim && cp in/a.anim in/deep*/ &&"
              "ln -s ../in/a.anim linked/a.anim && ln -s in alias && : >.before && find . | sort >.before");
    assert_says(expect(2, "eyelevel build in other -o out").err, "both in/a.anim and other/A.anim");
    static const char *const OUTPUTS[] = {"in", "alias", "linked", "'in/deep er'", "out --hd2 in"};
    for (size_t i = 0; i < sizeof OUTPUTS / sizeof *OUTPUTS; i++) {
        assert_says(expect(2, "eyelevel build in -o %s", OUTPUTS[i]).err, "would overwrite the input");
    }
    expect(0, "find . | sort | cmp - .before");
    assert_says(expect(1, "mkdir empty; eyelevel build empty -o out").err, "empty: holds no");
}

static void outputs_inside_the_input_are_never_taken_for_inputs(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    save_walker("sheet.png", 40);
    assert_run("eyelevel build . -o out --hd2 half --json", 0, 2, 0, 0);
    assert_run("eyelevel build . -o out --hd2 half --json", 0, 0, 2, 0);
    assert_true(exists("half/a.anim") && !exists("out/out") && !exists("out/half"));
}

static void a_killed_run_leaves_whole_files_and_the_next_one_finishes(void **state) {
    (void)state;
    save_walker("in/0.anim", 40);
    expect(0, "for n in 1 2 3 4 5; do cp in/0.anim in/$n.anim; done; eyelevel build in -o whole --jobs 3");
    /* It cannot finish first: its last act is to open a pipe that nobody reads. */
    expect(0, "mkfifo stall; eyelevel build in -o out --jobs 1 --report stall & run=$!;"
              "while [ ! -e out/1.anim ] && kill -0 $run; do sleep 0.005; done; kill -9 $run; wait $run;"
              "[ $? = 137 ]");
    expect(0, "cd out && for f in *; do cmp $f ../whole/$f || exit 1; done");
    json_t *batch = expect_json(0, "eyelevel build in -o out --cache cache --json");
    assert_string_equal(text_at(batch, "units.0.state"), "skipped");
    expect(0, "diff -r -x '.eyelevel*' out whole");
}

static void a_full_disk_spoils_nothing_and_the_next_run_finishes(void **state) {
    (void)state;
    save_roster();
    expect(
        0,
        "eyelevel build in -o whole; eyelevel build in/a.anim -o out/ --elevation 9; cp out/a.anim old.anim");
    Printed full = expect(1, "ulimit -f 8; eyelevel build in -o out");
    assert_says(full.err, "out/a.anim: cannot write it");
    assert_says(full.err, "2 of 2 units failed");
    expect(0, "cmp out/a.anim old.anim");
    assert_string_equal(expect(0, "find out -name .eyelevel -prune -o -type f -print").out, "out/a.anim\n");
    assert_run("eyelevel build in -o out --json", 0, 2, 0, 0);
    expect(0, "diff -r -x .eyelevel out whole");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_tree_is_mirrored_and_a_bad_file_stops_no_other),
        SCRATCH_TEST(only_what_changed_is_built_again),
        SCRATCH_TEST(calibrations_mirror_the_tree),
        SCRATCH_TEST(a_part_of_the_tree_finds_its_calibrations),
        SCRATCH_TEST(clashes_are_refused_before_any_work),
        SCRATCH_TEST(outputs_inside_the_input_are_never_taken_for_inputs),
        SCRATCH_TEST(a_killed_run_leaves_whole_files_and_the_next_one_finishes),
        SCRATCH_TEST(a_full_disk_spoils_nothing_and_the_next_run_finishes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
