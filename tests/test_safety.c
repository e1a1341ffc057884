/* Nobody's work is lost: what a command may replace, and what it may take for its input. */
#include "support/samples.h"
#include "support/shell.h"
#include "support/units.h"

#include "core/parallel.h"
#include "jobs/output/record.h"

#include <stdatomic.h>

static void assert_state(const char *command, const char *state) {
    assert_string_equal(text_at(expect_json(0, command), "units.0.state"), state);
}

static void a_report_a_plot_or_a_twin_replaces_only_its_own_kind(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    save_walker("c.png", 40);
    expect(0, "cp a.anim b.anim; rm c.*.png c.json; cp c.png d.png; cksum *.* >.before");
    assert_says(expect(2, "eyelevel build --report *.anim -o out/").err, "a.anim: is not an earlier report");
    assert_says(expect(2, "eyelevel calibrate --plot *.png --grid 80x96").err,
                "c.png: is not an earlier plot");
    assert_says(expect(2, "eyelevel build --hd2 *.anim -o out.anim").err, "a.anim: is an HD sprite");
    expect(0, "cksum *.* | cmp - .before; : >r.html");
    for (int run = 0; run < 2; run++) {
        expect(0, "eyelevel build a.anim -o e.anim --hd2 f.anim --report r.html && eyelevel calibrate a.anim "
                  "--plot p.png");
    }
}

static void a_retouched_output_is_kept_until_forced(void **state) {
    (void)state;
    save_walker("in/a.png", 40);
    expect(0, "eyelevel build in -o out && cp -r out first && echo mine >out/a.normal.png");
    assert_says(expect(0, "eyelevel build in -o out --report r.html").err, "out/a.png (--force replaces it)");
    assert_state("eyelevel build in -o out --elevation 5 --json", "kept");
    assert_state("rm -r out/.eyelevel; eyelevel build in -o out --json", "kept");
    expect(0, "grep -q mine out/a.normal.png && cmp out/a.png first/a.png");
    assert_state("eyelevel build in -o out --force --json", "built");
    assert_state("rm -r out/.eyelevel; eyelevel build in -o out --json", "built");
    /* A build to a named file is no retouch. */
    assert_state("eyelevel build in/a.png -o out/a.png --elevation 5; eyelevel build in -o out --json",
                 "built");
    expect(0, "diff -r -x .eyelevel out first");
}

static void a_retouched_twin_is_kept_too(void **state) {
    (void)state;
    save_walker("in/a.anim", 40);
    expect(0, "eyelevel build in -o out --hd2 half && echo mine >half/a.anim");
    assert_state("eyelevel build in -o out --hd2 half --json", "kept");
    assert_state("eyelevel build in -o out --hd2 half --elevation 5 --json", "kept");
}

/* As when another run's file lands after this one's, or this one is killed between its renames. */
static void a_record_vouches_only_for_the_bytes_that_were_written(void **state) {
    (void)state;
    ElError error = {0};
    ElFiles files = {0};
    ElBuffer ours = {0};
    ElRecord record = {.recipe = 1, .layers = EL_LAYER_BIT(EL_DIFFUSE)};
    bool foreign = false;
    el_buffer_print(&ours, "ours");
    save_text("a.anim", "theirs");
    assert_true(el_files_add(&files, "a.anim", &ours, &error) &&
                el_record_add("a.anim", &record, &files, 0, 1, &foreign, &error));
    assert_true(foreign);
    save_bytes(files.items[1].path, files.items[1].contents.data, files.items[1].contents.size);
    assert_int_equal(el_record_consult("a.anim", &record), EL_ALTERED);
    save_text("a.anim", "ours");
    assert_int_equal(el_record_consult("a.anim", &record), EL_UP_TO_DATE);
    el_files_free(&files);

    save_walker("in/b.anim", 40);
    expect(0, "eyelevel build in -o out && cp out/b.anim . && eyelevel build in -o out --elevation 5");
    assert_state("cp b.anim out; eyelevel build in -o out --elevation 5 --json", "built");
}

static void outputs_are_not_built_again(void **state) {
    (void)state;
    save_walker("g/a.anim", 40);
    expect(0,
           "eyelevel build g -o g/out && eyelevel build g -o g/out15 --elevation 15 && [ ! -e g/out15/out ]");
    assert_state("eyelevel build g/out15 -o again --json", "built");
    assert_says(expect(1, "eyelevel build g/out -o again").err, "g/out/a.anim: is at eye level already");
    save_unit("flat.anim", "{'layers': ['diffuse'], 'parts': [{'shape': 'box', 'size': [14, 40, 9]}]}");
    assert_says(expect(1, "eyelevel build flat.anim -o s.anim && eyelevel build s.anim -o t.anim").err,
                "is at eye level already");
    /* Stills show no camera, so their file says it, through a conversion too. */
    expect(0, "eyelevel build g/a.anim --stills -o s.anim && eyelevel convert s.anim -o s.png");
    assert_says(expect(1, "eyelevel build s.png -o t.png").err, "is at eye level already");
    expect(0, "eyelevel build s.png -o t.png --tilt 30");
}

static void eye_level_is_told_from_the_pixels_too(void **state) {
    (void)state;
    ElSprite *level = synth_true_view("{" WALKER "}", 0);
    write_sprite(level, "level.anim");
    el_sprite_free(level);
    assert_says(expect(1, "eyelevel build level.anim -o b.anim").err, "is at eye level already");
    save_walker("low.anim", 11);
    expect(0, "eyelevel build low.anim -o b.anim");
}

static void a_calibration_stays_with_its_art(void **state) {
    (void)state;
    save_walker("anim/u.anim", 40);
    save_walker("anim/Skin/u.anim", 30);
    expect(0, "eyelevel calibrate anim/u.anim -o calib/ --ground-dy 19 && cp calib/u.json before");
    json_t *skin = expect_json(0, "eyelevel build anim/Skin/u.anim -o s.anim --calib calib --json");
    assert_near(number_at(skin, "tilt"), 30, 1);
    assert_says(expect(1, "eyelevel calibrate anim/Skin/u.anim -o calib/").err,
                "other art, calib/../anim/u.anim");
    expect(0, "cmp before calib/u.json && mkdir moved && cp anim/u.anim moved");
    save_walker("anim/u.anim", 41);
    save_walker("HD2/anim/u.anim", 42);
    static const char *const SAME[] = {"moved", "anim", "HD2/anim"};
    for (size_t i = 0; i < sizeof SAME / sizeof *SAME; i++) {
        assert_says(expect(0, "eyelevel info %s/u.anim --calib calib --json", SAME[i]).out,
                    "\"ground_dy\": 19.0");
    }
}

static void a_damaged_description_fails_with_its_cause(void **state) {
    (void)state;
    save_text("in/comma.json", "{'image': 'x.png', 'frames': [{},]}");
    save_text("in/include.txt", "INCLUDE animations/gone.txt\nimage=x.png\n");
    save_text("in/other.json", "{'name': 'no sprite',}");
    save_text("in/stats.txt", "INCLUDE enemies/gone.txt\nspeed=3\n");
    json_t *batch = expect_json(1, "eyelevel build in -o out --json");
    assert_says(text_at(batch, "units.0.error"), "comma.json: line 1: not valid JSON");
    assert_says(text_at(batch, "units.1.error"), "include.txt: line 1: the file to include");
    assert_int_equal(number_at(batch, "failed"), 2);
}

static void a_stored_tilt_survives_conversions(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    expect(0, "eyelevel build a.anim -o b.anim --tilt 41 --store-tilt && eyelevel convert b.anim -o b.png && "
              "eyelevel convert b.png -o c.anim");
    ElSprite *back = read_sprite("c.anim", NULL);
    assert_near(el_sprite_origin(back).stored_tilt, 41, 0);
    el_sprite_free(back);
}

static void options_that_cannot_be_met_are_refused(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    expect(0, "eyelevel build a.anim -o game/anim/u.anim --hd2 game/HD2/anim/u.anim --elevation source");
    assert_says(expect(2, "eyelevel build game -o out --scale 2").err, "would enlarge the HD inputs");
    assert_says(expect(2, "rm -r game/anim; eyelevel build game -o out --scale 2").err, "under HD2/");
    expect(0, "eyelevel build game/HD2/anim -o out/anim --scale 2 --hd2 out/HD2/anim");
    save_unit("still.anim", "{'directions': 1, " WALKER "}");
    assert_says(expect(2, "eyelevel build still.anim -o b.anim --out-directions 8").err,
                "has no pose that turns");
}

static void a_pose_keeps_its_number_when_another_is_not_carved(void **state) {
    (void)state;
    save_unit("a.png", "{'camera': {'tilt': 40}, " WALKER ", " STRIDE "}");
    save_text("c.json", "{'rulings': [{'first': 0, 'last': 16, 'treatment': 'copy'}]}");
    assert_int_equal(number_at(expect_json(0, "eyelevel info a.png --calib c.json --json"), "sets.1.pose"),
                     1);
    expect(0, "eyelevel export a.png --calib c.json --pose 1 -o 1.vox && eyelevel export a.png --calib "
              "c.json --frame 20 -o 20.vox && cmp 1.vox 20.vox");
    assert_says(expect(1, "eyelevel export a.png --calib c.json --pose 0 -o 0.vox").err,
                "pose 0 is not carved");
}

static void any_name_and_any_thread_count_serve(void **state) {
    (void)state;
    save_unit("in/caf\xe9.anim", "{'directions': 1, " WALKER "}");
    expect(0, "OMP_NUM_THREADS=100000 eyelevel build in -o out --report r.html && iconv -f UTF-8 -t UTF-8 "
              "r.html >copy");
    assert_state("eyelevel build in -o out --json", "skipped");
}

typedef struct Crowd {
    atomic_int inside, too_many;
} Crowd;

static bool stay_a_while(void *context, int index, ElError *error) {
    (void)index, (void)error;
    Crowd *crowd = context;
    crowd->too_many += ++crowd->inside > 2;
    el_file_status(".");
    crowd->inside--;
    return true;
}

static void little_memory_means_fewer_at_once_and_the_same_bytes(void **state) {
    (void)state;
    ElError error = {0};
    Crowd crowd = {0};
    el_set_thread_count(8);
    assert_true(el_parallel_for_at_most(2, 100000, stay_a_while, &crowd, &error));
    assert_int_equal(crowd.too_many, 0);

    save_walker("in/a.anim", 40);
    save_walker("in/b.anim", 30);
    ElBuildOptions options = el_build_defaults();
    options.rebuild.memory = 1;
    ElBatch batch;
    assert_true(el_build_all(&(ElPaths){1, (char *[]){"in"}}, "tight", &options, &batch, &error));
    el_batch_free(&batch);
    expect(0, "eyelevel build in -o roomy && diff -r -x .eyelevel tight roomy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_report_a_plot_or_a_twin_replaces_only_its_own_kind),
        SCRATCH_TEST(a_retouched_output_is_kept_until_forced),
        SCRATCH_TEST(a_retouched_twin_is_kept_too),
        SCRATCH_TEST(a_record_vouches_only_for_the_bytes_that_were_written),
        SCRATCH_TEST(outputs_are_not_built_again),
        SCRATCH_TEST(eye_level_is_told_from_the_pixels_too),
        SCRATCH_TEST(a_calibration_stays_with_its_art),
        SCRATCH_TEST(a_damaged_description_fails_with_its_cause),
        SCRATCH_TEST(a_stored_tilt_survives_conversions),
        SCRATCH_TEST(options_that_cannot_be_met_are_refused),
        SCRATCH_TEST(a_pose_keeps_its_number_when_another_is_not_carved),
        SCRATCH_TEST(any_name_and_any_thread_count_serve),
        SCRATCH_TEST(little_memory_means_fewer_at_once_and_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
