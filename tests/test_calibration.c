/* The calibration file, and the plot. */
#include "support/samples.h"
#include "support/shell.h"
#include "support/units.h"

#include "eyelevel/calibration.h"
#include "eyelevel/files.h"

#include <math.h>
#include <string.h>

static ElCalibrationFile read_file(const char *path) {
    ElError error = {0};
    ElCalibrationFile file;
    el_calibration_read(path, &file, &error);
    assert_string_equal(error.message, "");
    return file;
}

/* Calibrates into unit.json, and gives what the file then holds. */
static ElCalibrationFile recalibrate(const char *scene, ElSurveyOptions options) {
    ElSprite *sprite = synth_unlabelled_unit(scene, NULL);
    ElError error = {0};
    ElSurvey survey;
    assert_true(el_calibrate(sprite, &options, "unit.json", &survey, &error));
    el_survey_free(&survey);
    el_sprite_free(sprite);
    return read_file("unit.json");
}

static void assert_same_surveys(const ElSurvey *a, const ElSurvey *b) {
    const ElCalibration *first = &a->calibration;
    const ElCalibration *second = &b->calibration;
    assert_true(first->tilt == second->tilt && first->axis_dx == second->axis_dx &&
                first->ground_dy == second->ground_dy);
    assert_true(isnan(first->levels_per_px) ? isnan(second->levels_per_px)
                                            : first->levels_per_px == second->levels_per_px &&
                                                  first->centre_level == second->centre_level);
    assert_int_equal(a->clip_level, b->clip_level);
    assert_int_equal(a->set_count, b->set_count);
    for (int i = 0; i < a->set_count; i++) {
        assert_int_equal(a->sets[i].treatment, b->sets[i].treatment);
        assert_string_equal(a->sets[i].reason, b->sets[i].reason);
    }
}

static void a_fresh_file_gives_the_survey_that_wrote_it(void **state) {
    (void)state;
    static const char *const SCENES[] = {
        "{'flaws': {'depth_clip': 133}, 'camera': {'tilt': 41.3, 'axis_dx': 1.7}, " WALKER "}",
        "{'hd2': true, 'layers': ['diffuse'], " WALKER "}",
        "{'poses': [{'still': true, 'heading': 30}], " WALKER "}",
    };
    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        ElSprite *sprite = synth_unlabelled_unit(SCENES[i], NULL);
        ElSurveyOptions options = el_survey_defaults();
        ElError error = {0};
        ElSurvey found;
        ElSurvey given;
        assert_true(el_calibrate(sprite, &options, "unit.json", &found, &error));
        ElCalibrationFile file = read_file("unit.json");
        assert_true(isnan(file.edits.tilt) && isnan(file.edits.ground_dy) && isnan(file.edits.levels_per_px));
        options = el_calibration_apply(&file, &options);
        assert_true(el_survey(sprite, &options, &given, &error));
        assert_same_surveys(&found, &given);
        el_survey_free(&found);
        el_survey_free(&given);
        el_calibration_free(&file);
        el_sprite_free(sprite);
    }
}

static void calibrating_again_keeps_edits_and_refreshes_the_rest(void **state) {
    (void)state;
    save_text(
        "unit.json",
        "\xEF\xBB\xBF{\"note\": \"tourelle \xC3\xA0 \\\"2\\\"\",\r\n\"tilt\": 20, \"ground_dy\": 12.345,\r\n"
        "\"rulings\": [{\"first\": 17, \"treatment\": \"copy\"}],\r\n"
        "\"found\": {\"tilt\": 20, \"ground_dy\": 9}}\r\n");
    ElSurveyOptions options = el_survey_defaults();
    options.given.axis_dx = 0.025;
    for (int tilt = 30; tilt <= 50; tilt += 20) {
        char scene[4096];
        snprintf(scene, sizeof scene, "{'camera': {'tilt': %d}, 'poses': [{}, {'still': true}], %s}", tilt,
                 WALKER);
        ElCalibrationFile file = recalibrate(scene, options);
        assert_true(fabs(file.values.tilt - tilt) < 1 && isnan(file.edits.tilt));
        assert_true(file.edits.ground_dy == 12.345 && file.edits.axis_dx == 0.025);
        assert_string_equal(file.note, "tourelle \xC3\xA0 \"2\"");
        assert_int_equal(file.ruling_count, 1);
        assert_true(file.rulings[0].last == 17 && file.rulings[0].treatment == EL_COPY);
        el_calibration_free(&file);
        options = el_survey_defaults();
    }
}

static void options_outrank_the_file(void **state) {
    (void)state;
    save_text("unit.json", "{\"tilt\": 20, \"axis_dx\": 3, \"ground_dy\": null}");
    ElCalibrationFile file = read_file("unit.json");
    ElSurveyOptions options = el_survey_defaults();
    options.given.tilt = 30;
    ElCalibration merged = el_calibration_apply(&file, &options).given;
    assert_true(merged.tilt == 30 && merged.axis_dx == 3 && isnan(merged.ground_dy));
    el_calibration_free(&file);
}

/* The height of a rebuilt unit's top over its ground. */
static double height_with(double ground_dy, const char *options) {
    expect(0, "eyelevel build unit.anim -o out.anim --force %s", options);
    ElSprite *sprite = read_sprite("out.anim", NULL);
    double ground = sprite->box_height / 2.0 + ground_dy;
    double height = ground - sprite->frames[0].top;
    assert_true(sprite->frames[0].top + sprite->frames[0].height <= ground + 2);
    el_sprite_free(sprite);
    return height;
}

static void a_given_ground_cuts_a_building_off_or_lifts_it(void **state) {
    (void)state;
    ElSprite *sprite = synth_unlabelled_unit(
        "{'camera': {'tilt': 35, 'ground_dy': 20}, 'poses': [{'still': true, 'heading': 35}],"
        " 'parts': [{'shape': 'box', 'at': [0, 0, 20], 'size': [70, 60, 40]}]}",
        NULL);
    write_sprite(sprite, "unit.anim");
    el_sprite_free(sprite);
    expect(0, "eyelevel calibrate unit.anim -o unit.json");
    double height = height_with(20, "--ground-dy 20");
    double rise = 12.2; /* 10 / cos(tilt) */
    assert_near(height, 40, 3);
    assert_near(height_with(10, "--ground-dy 10"), height - rise, 1.5);
    assert_near(height_with(30, "--ground-dy 30 --calib unit.json"), height + rise, 1.5);
    save_text("unit.json", "{\"ground_dy\": 10}");
    assert_near(height_with(10, "--calib unit.json"), height - rise, 1.5);
}

static void mistakes_name_the_file_and_the_key_and_are_not_overwritten(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"{\"tlit\": 30}", "tlit"},
        {"{\"tilt\": 80}", "tilt"},
        {"{\"tilt\": \"30\"}", "tilt"},
        {"{\"levels_per_px\": 0.8}", "levels_per_px"},
        {"{\"version\": 3}", "version"},
        {"{\"found\": {\"axis\": 1}}", "axis"},
        {"{\"rulings\": [{\"first\": 5, \"last\": 4, \"treatment\": \"lift\"}]}", "rulings[0].last"},
        {"{\"rulings\": [{\"first\": 5, \"treatment\": \"melt\"}]}", "rulings[0].treatment"},
        {"{\"rulings\": [{\"treatment\": \"lift\"}]}", "first"},
        {"{\"corrections\": [{\"dx\": 1}]}", "either a frame or a heading"},
        {"{\"corrections\": [{\"frame\": 0, \"turn\": 200}]}", "corrections[0].turn"},
        {"{\"tilt\": 30,", "line 1"},
    };
    ElSprite *sprite = synth_unit("{'directions': 1, " WALKER "}", NULL);
    ElSurveyOptions options = el_survey_defaults();
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        save_text("unit.json", CASES[i][0]);
        ElError error = {0};
        ElSurvey survey;
        assert_false(el_calibrate(sprite, &options, "unit.json", &survey, &error));
        assert_says(error.message, "unit.json");
        assert_says(error.message, CASES[i][1]);
        assert_string_equal(expect(0, "cat unit.json").out, CASES[i][0]);
    }
    el_sprite_free(sprite);
}

static void the_sample_file_suits_the_sample_unit(void **state) {
    (void)state;
    ElError error = {0};
    ElScene *scene = el_scene_read(PROJECT_FOLDER "/data/trooper.json", &error);
    assert_non_null(scene);
    ElCalibration truth = el_scene_calibration(scene);
    ElCalibrationFile file = read_file(PROJECT_FOLDER "/calib/trooper.json");
    assert_true(fabs(file.values.tilt - truth.tilt) < 0.3 && fabs(file.values.axis_dx - truth.axis_dx) < 0.2);
    assert_true(fabs(file.values.ground_dy - truth.ground_dy) < 0.5);
    assert_true(fabs(file.values.centre_level - truth.centre_level) < 0.5);
    el_calibration_free(&file);
    el_scene_free(scene);
}

/* The pixels that the plot shows as missed by the hull, or -1 if there is no plot. */
static int missed_in_plot(const char *scene, double axis_dx) {
    ElSprite *sprite = synth_unit(scene, NULL);
    ElSurveyOptions options = el_survey_defaults();
    options.given.axis_dx = axis_dx;
    ElError error = {0};
    ElSurvey survey;
    ElImage plot;
    assert_true(el_survey(sprite, &options, &survey, &error));
    int missed = el_survey_plot(sprite, &survey, &plot, &error) ? 0 : -1;
    for (int i = 0; i < plot.width * plot.height; i++) {
        missed += plot.pixels[i].r == 255 && plot.pixels[i].g < 128;
    }
    el_image_free(&plot);
    el_survey_free(&survey);
    el_sprite_free(sprite);
    return missed;
}

static void the_plot_shows_what_the_hull_misses(void **state) {
    (void)state;
    assert_in_range(missed_in_plot("{'directions': 5, " WALKER "}", 0), 1, 500);
    assert_in_range(missed_in_plot("{'directions': 5, " WALKER "}", 3), 3000, 30000);
    assert_int_equal(missed_in_plot("{'directions': 1, " WALKER "}", 0), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_fresh_file_gives_the_survey_that_wrote_it),
        SCRATCH_TEST(calibrating_again_keeps_edits_and_refreshes_the_rest),
        SCRATCH_TEST(options_outrank_the_file),
        SCRATCH_TEST(a_given_ground_cuts_a_building_off_or_lifts_it),
        SCRATCH_TEST(mistakes_name_the_file_and_the_key_and_are_not_overwritten),
        SCRATCH_TEST(the_sample_file_suits_the_sample_unit),
        SCRATCH_TEST(the_plot_shows_what_the_hull_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
