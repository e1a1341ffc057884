/* Reading scene files. */
#include "eyelevel/files.h"
#include "support/testing.h"
#include "support/units.h"

#include <string.h>

#define BOX "'shape': 'box', 'size': [4, 4, 4]"
#define PARTS "'parts': [{" BOX "}]"

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"{}", "parts: is missing"},
        {"{'colour': 1, " PARTS "}", "colour: unknown key"},
        {"{'version': 2, 'new': 1}", "needs a newer eyelevel"},
        {"{'directions': 65, " PARTS "}", "directions: must be from 1 to 64"},
        {"{'camera': {'tlit': 3}, " PARTS "}", "camera.tlit: unknown key"},
        {"{'flaws': {'mat': true}, " PARTS "}", "flaws.mat: unknown key"},
        {"{'layers': ['depth'], " PARTS "}", "layers[0]: must be one of"},
        {"{'light': [0, 0, 0], " PARTS "}", "light: must be a direction"},
        {"{'parts': [3]}", "parts[0]: must be an object"},
        {"{'parts': [{'shape': 'cone'}]}", "parts[0].shape: must be one of"},
        {"{'parts': [{'shape': 'box'}]}", "parts[0].size: is missing"},
        {"{'parts': [{'shape': 'box', 'size': [4, 0, 4]}]}", "parts[0].size[1]: must be from"},
        {"{'parts': [{" BOX ", 'radius': 2}]}", "parts[0].radius: unknown key"},
        {"{'parts': [{" BOX ", 'material': 'gold'}]}", "none of the materials is named \"gold\""},
        {"{'parts': [{" BOX ", 'mirror': 'left'}]}", "parts[0].mirror: none of the joints"},
        {"{'parts': [{" BOX ", 'cuts': [[0, 0, 0, 1]]}]}", "parts[0].cuts[0]: must start with a direction"},
        {"{'parts': [{" BOX ", 'cuts': [[0, 0, 1, -9]]}]}", "leave nothing"},
        {"{'parts': [{'shape': 'capsule', 'from': [1, 2, 3], 'to': [1, 2, 3], 'radius': 1}]}", "must differ"},
        {"{'materials': [{'name': 'a', 'colour': 'red'}], " PARTS "}",
         "materials[0].colour: must be a colour"},
        {"{'materials': [{'name': 'a'}, {'name': 'a'}], " PARTS "}",
         "materials[1].name: \"a\" is used twice"},
        {"{'joints': [{'name': 'a', 'parent': 'a'}], " PARTS "}", "joints[0].parent: must be listed before"},
        {"{'poses': [{'turn': {'arm': [0, 0, 0]}}], " PARTS "}", "poses[0].turn.arm: none of the joints"},
        {"{'poses': [{'turn': [0, 0, 0]}], " PARTS "}", "poses[0].turn: must give joints by name"},
        {"{'poses': [{'heading': 90}], " PARTS "}", "poses[0].heading: is only for"},
        {"{'poses': [{'steps': 1000}], " PARTS "}", "17000 frames, and the limit is 8192"},
        {"{'scale': 100, 'parts': [{'shape': 'box', 'size': [30, 1, 1]}]}",
         "pixels across, and the limit is"},
        {"{'footing': 'as_placed', 'parts': [{" BOX ", 'at': [0, 0, 9000]}]}",
         "pixels across, and the limit is"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        ElError error = {0};
        assert_null(try_scene(CASES[i][0], &error));
        assert_int_equal(error.kind, EL_ERROR_INPUT);
        if (strncmp(error.message, "scene: ", 7) != 0 || !strstr(error.message, CASES[i][1])) {
            fail_msg("%s gave: %s", CASES[i][0], error.message);
        }
    }
}

static void a_windows_editor_changes_nothing(void **state) {
    (void)state;
    ElCalibration truth;
    ElSprite *sprite = synth_unit("\xEF\xBB\xBF{\r\n'camera': {'tilt': 41.5},\r\n'layers': ['normal'],\r\n"
                                  "'materials': [{'name': 'dor\xC3\xA9', 'colour': '#FFcc00'}],\r\n"
                                  "'parts': [{" BOX ", 'material': 'dor\xC3\xA9'}]}\r\n",
                                  &truth);
    assert_near(truth.tilt, 41.5, 0);
    assert_int_equal(sprite->layers, EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(EL_NORMAL));
    assert_int_equal(sprite->frame_count, 17);
    assert_near(sprite->frames[16].heading, 180, 0);
    el_sprite_free(sprite);
}

static void a_hull_and_its_turret_share_a_camera(void **state) {
    (void)state;
    ElError error = {0};
    ElScene *hull = el_scene_read(PROJECT_FOLDER "/data/tank-hull.json", &error);
    ElScene *turret = el_scene_read(PROJECT_FOLDER "/data/tank-turret.json", &error);
    ElScene *flyer = el_scene_read(PROJECT_FOLDER "/data/flyer.json", &error);
    assert_string_equal(error.message, "");
    assert_near(el_scene_calibration(hull).ground_dy, el_scene_calibration(turret).ground_dy, 0);
    assert_near(el_scene_calibration(hull).tilt, el_scene_calibration(turret).tilt, 0);
    el_scene_free(hull);
    el_scene_free(turret);
    el_scene_free(flyer);
}

static void the_sample_has_its_scenes_camera(void **state) {
    (void)state;
    ElError error = {0};
    ElScene *scene = el_scene_read(PROJECT_FOLDER "/data/trooper.json", &error);
    ElSprite *sample = el_sprite_read(PROJECT_FOLDER "/anims/trooper.anim", NULL, &error);
    assert_string_equal(error.message, "");
    ElSurveyOptions options = el_survey_defaults();
    ElSurvey survey;
    assert_true(el_survey(sample, &options, &survey, &error));
    ElCalibration truth = el_scene_calibration(scene);
    assert_int_equal(sample->layers, EL_ALL_LAYERS);
    assert_near(survey.calibration.tilt, truth.tilt, 0.3);
    assert_near(survey.calibration.axis_dx, truth.axis_dx, 0.2);
    assert_near(survey.calibration.ground_dy, truth.ground_dy, 1);
    el_survey_free(&survey);
    el_sprite_free(sample);
    el_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_windows_editor_changes_nothing),
        cmocka_unit_test(a_hull_and_its_turret_share_a_camera),
        cmocka_unit_test(the_sample_has_its_scenes_camera),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
