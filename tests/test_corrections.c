/* The frames' corrections in calibration files: what is stored comes back, and a user's are obeyed. */
#include "support/misplaced.h"
#include "support/samples.h"
#include "support/shell.h"
#include "support/testing.h"
#include "support/units.h"

#include "calibrate/frame_camera.h"
#include "eyelevel/calibration.h"

static ElSurvey survey_with_file(const ElSprite *sprite, const char *path) {
    ElSurveyOptions options = el_survey_defaults();
    ElError error = {0};
    ElCalibrationFile file;
    ElSurvey survey;
    assert_true(el_calibration_read(path, &file, &error));
    options = el_calibration_apply(&file, &options);
    el_survey(sprite, &options, &survey, &error);
    assert_string_equal(error.message, "");
    el_calibration_free(&file);
    return survey;
}

static void an_unedited_file_gives_the_very_same_cameras(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        ElSprite *sprite = i == 0   ? jittered_walker()
                           : i == 1 ? in_perspective(320, 50)
                                    : in_perspective(150, 0);
        ElSurveyOptions options = el_survey_defaults();
        ElSurvey found;
        assert_true(el_calibrate(sprite, &options, "unit.json", &found, &(ElError){0}));
        ElSurvey given = survey_with_file(sprite, "unit.json");
        assert_true(found.calibration.iou == given.calibration.iou);
        for (int d = 0; d < DIRECTIONS; d++) {
            ElProjection first = el_frame_camera(sprite, &found.calibration, &found.sets[0], d);
            ElProjection second = el_frame_camera(sprite, &given.calibration, &given.sets[0], d);
            assert_memory_equal(&first, &second, sizeof first);
        }
        el_survey_free(&found);
        release(sprite, &given);
    }
}

static void a_users_corrections_are_obeyed_and_kept(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit("{" SHEET WALKER ", " STRIDE "}", NULL);
    save_text("unit.json",
              "{\"corrections\": [{\"heading\": -90, \"turn\": 1.5}, {\"frame\": 14, \"dx\": 0.25}]}");
    ElSurveyOptions options = el_survey_defaults();
    ElSurvey survey;
    assert_true(el_calibrate(sprite, &options, "unit.json", &survey, &(ElError){0}));
    el_survey_free(&survey);
    survey = survey_with_file(sprite, "unit.json");
    assert_true(survey.sets[0].headings[6] == 271.5F && survey.sets[0].dx[6] == 0);
    assert_true(survey.sets[1].headings[6] == 270 && survey.sets[1].dx[6] == 0.25F);
    el_survey_free(&survey);
    ElError error = {0};
    save_text("unit.json", "{\"corrections\": [{\"frame\": 16}]}");
    assert_false(el_calibrate(sprite, &options, "unit.json", &survey, &error));
    assert_says(error.message, "the frames are 0 to 15");
    el_sprite_free(sprite);
}

static void a_file_of_version_1_leaves_the_corrections_to_be_found(void **state) {
    (void)state;
    save_text("unit.json",
              "{\"version\": 1, \"note\": \"\", \"tilt\": 40.0, \"axis_dx\": 0.0, \"ground_dy\": 25.5,"
              " \"levels_per_px\": null, \"centre_level\": null, \"rulings\": [],"
              " \"found\": {\"tilt\": 40.0, \"axis_dx\": 0.0, \"ground_dy\": 25.5, \"iou\": 0.91}}");
    ElSprite *sprite = jittered_walker();
    ElSurvey survey = survey_with_file(sprite, "unit.json");
    assert_sound(&survey, 40);
    assert_true(survey.calibration.tilt == 40 && survey.calibration.ground_dy == 25.5);
    release(sprite, &survey);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(an_unedited_file_gives_the_very_same_cameras),
        SCRATCH_TEST(a_users_corrections_are_obeyed_and_kept),
        SCRATCH_TEST(a_file_of_version_1_leaves_the_corrections_to_be_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
