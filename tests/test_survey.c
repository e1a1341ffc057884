/* The camera, the depth scale and the ground, on units whose truth is known. */
#include "support/testing.h"
#include "support/units.h"

#include "core/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CRATE "'parts': [{'shape': 'box', 'at': [3, 6, 10], 'size': [40, 60, 20]}]"

static ElSurvey survey_with(const ElSprite *sprite, ElSurveyOptions options) {
    ElError error = {0};
    ElSurvey survey;
    el_survey(sprite, &options, &survey, &error);
    assert_string_equal(error.message, "");
    return survey;
}

typedef struct Outcome {
    ElCalibration found, truth;
    int clip_level;
} Outcome;

static Outcome outcome_with(const char *scene, ElSurveyOptions options) {
    Outcome outcome;
    ElSprite *sprite = synth_unit(scene, &outcome.truth);
    ElSurvey survey = survey_with(sprite, options);
    outcome.found = survey.calibration;
    outcome.clip_level = survey.clip_level;
    el_survey_free(&survey);
    el_sprite_free(sprite);
    return outcome;
}

static Outcome outcome_of(const char *scene) {
    return outcome_with(scene, el_survey_defaults());
}

static void assert_camera(const Outcome *outcome, double degrees, double pixels) {
    assert_near(outcome->found.tilt, outcome->truth.tilt, degrees);
    assert_near(outcome->found.axis_dx, outcome->truth.axis_dx, pixels);
}

static void assert_depth(const Outcome *outcome, double share, double levels) {
    assert_near(outcome->found.levels_per_px / outcome->truth.levels_per_px, 1, share);
    assert_near(outcome->found.centre_level, outcome->truth.centre_level, levels);
}

static void assert_ground(const Outcome *outcome, double height) {
    assert_near(outcome->found.ground_dy, outcome->truth.ground_dy,
                height * cosf(el_radians(outcome->truth.tilt)));
}

/* Changes each texel of a frame's layer. */
static void retouch(ElSprite *sprite, int frame, ElLayer layer, void (*change)(ElPixel *, int, int)) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
    for (int i = 0; i < picture.width * picture.height; i++) {
        change(&picture.layers[layer][i], i % picture.width - picture.width / 2,
               picture.height - 1 - i / picture.width);
    }
    assert_true(el_sprite_put(sprite, frame, &picture, &error));
    el_picture_free(&picture);
}

static void finds_everything_over_the_whole_range_of_tilts(void **state) {
    (void)state;
    for (int tilt = 10; tilt <= 65; tilt += 11) {
        char scene[4096];
        snprintf(scene, sizeof scene, "{'scale': 2, 'camera': {'tilt': %d, 'axis_dx': %.2f}, %s}", tilt,
                 (tilt - 40) * 0.37, WALKER);
        Outcome outcome = outcome_of(scene);
        assert_camera(&outcome, 0.3, 0.1);
        assert_depth(&outcome, 0.01, 0.4);
        assert_ground(&outcome, 1);
        assert_true(outcome.found.iou > 0.98);
        assert_int_equal(outcome.clip_level, 256);
    }
}

static void needs_no_depth_and_few_directions(void **state) {
    (void)state;
    static const int DIRECTIONS[] = {4, 5, 8, 17, 64};
    for (size_t i = 0; i < sizeof DIRECTIONS / sizeof *DIRECTIONS; i++) {
        char scene[4096];
        snprintf(scene, sizeof scene,
                 "{'scale': 2, 'directions': %d, 'layers': ['diffuse'], 'camera': {'tilt': 44, 'axis_dx': "
                 "-2.3}, %s}",
                 DIRECTIONS[i], WALKER);
        Outcome outcome = outcome_of(scene);
        assert_camera(&outcome, DIRECTIONS[i] < 17 ? 1 : 0.3, 0.15);
        assert_ground(&outcome, 1.5);
        assert_true(isnan(outcome.found.levels_per_px) && isnan(outcome.found.centre_level));
    }
}

static void speaks_in_box_pixels_for_half_size_texels(void **state) {
    (void)state;
    Outcome outcome =
        outcome_of("{'hd2': true, 'scale': 2, 'flaws': {'matte': true}, 'camera': {'tilt': 42, 'axis_dx': -3,"
                   " 'levels_per_px': -0.8, 'box': [131, 141]}, " WALKER "}");
    assert_camera(&outcome, 0.4, 0.2);
    assert_depth(&outcome, 0.02, 0.5);
    assert_ground(&outcome, 1.2);
}

static void reads_clipped_depth_from_the_levels_beneath_the_clip(void **state) {
    (void)state;
    Outcome outcome = outcome_of("{'scale': 2, 'flaws': {'matte': true, 'depth_clip': 70},"
                                 " 'camera': {'levels_per_px': -0.9, 'centre_level': 60}, " WALKER "}");
    assert_depth(&outcome, 0.015, 0.4);
    assert_in_range(outcome.clip_level, 62, 70);
}

static void soften_near_levels(ElPixel *depth, int right, int up) {
    (void)right, (void)up;
    depth->a = depth->a > 0 ? el_to_byte(88 - 4 * log1pf(expf((88 - (float)depth->a) / 4))) : 0;
}

/* Only the head is bent, and from every side alike, so no unharmed texel lands on it. */
static void a_soft_clip_shows_in_how_common_the_nearest_levels_are(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit(
        "{'scale': 2, 'camera': {'tilt': 45, 'levels_per_px': -0.9, 'centre_level': 60}, " WALKER "}", NULL);
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        retouch(sprite, frame, EL_AO_DEPTH, soften_near_levels);
    }
    ElSurvey survey = survey_with(sprite, el_survey_defaults());
    assert_in_range(survey.clip_level, 65, 86);
    assert_near(survey.calibration.levels_per_px, -0.9, 0.015);
    el_survey_free(&survey);
    el_sprite_free(sprite);
}

static void depth_of_zeros_has_no_scale(void **state) {
    (void)state;
    Outcome outcome = outcome_of("{'scale': 2, 'flaws': {'zero_depth': true}, " WALKER "}");
    assert_camera(&outcome, 0.4, 0.1);
    assert_true(isnan(outcome.found.levels_per_px) && isnan(outcome.found.centre_level));
}

static void depth_of_noise_has_no_scale(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *sprite = synth_unit("{'scale': 2, " WALKER "}", NULL);
    uint64_t seed = 1;
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        ElPicture picture;
        assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
        for (int i = 0; i < picture.width * picture.height; i++) {
            picture.layers[EL_AO_DEPTH][i].a = (uint8_t)(1 + random_below(&seed, 200));
        }
        assert_true(el_sprite_put(sprite, frame, &picture, &error));
        el_picture_free(&picture);
    }
    ElSurvey survey = survey_with(sprite, el_survey_defaults());
    assert_true(isnan(survey.calibration.levels_per_px));
    assert_near(survey.calibration.tilt, 35, 0.4);
    el_survey_free(&survey);
    el_sprite_free(sprite);
}

/* The hull of this one reaches about 20 pixels lower. */
static void the_ground_is_not_the_wedge_under_a_wide_base(void **state) {
    (void)state;
    Outcome outcome = outcome_of("{'layers': ['diffuse'], 'camera': {'tilt': 45}, " CRATE "}");
    assert_ground(&outcome, 1);
}

/* Lengthens one column of a frame, as a stray texel on the edge does. */
static void add_drip(ElSprite *sprite, int frame) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
    ElPixel *column = picture.layers[EL_DIFFUSE] + picture.width / 2;
    for (ptrdiff_t row = picture.height - 1; row >= 3; row--) {
        column[row * picture.width].a |= column[(row - 3) * picture.width].a;
    }
    assert_true(el_sprite_put(sprite, frame, &picture, &error));
    el_picture_free(&picture);
}

static void a_stray_texel_under_the_edge_does_not_set_the_ground(void **state) {
    (void)state;
    Outcome outcome;
    ElSprite *sprite = synth_unit(
        "{'layers': ['diffuse'], 'directions': 6, 'camera': {'tilt': 45}, " CRATE "}", &outcome.truth);
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        add_drip(sprite, frame);
    }
    ElSurvey survey = survey_with(sprite, el_survey_defaults());
    outcome.found = survey.calibration;
    assert_ground(&outcome, 2);
    el_survey_free(&survey);
    el_sprite_free(sprite);
}

static void the_ground_is_the_lowest_of_all_poses(void **state) {
    (void)state;
    Outcome outcome = outcome_of("{'layers': ['diffuse'], 'poses': [{'move': {'body': [0, 0, 6]}}, {}, "
                                 "{'move': {'body': [0, 0, 3]}}], " WALKER "}");
    assert_ground(&outcome, 0.6);
}

static void a_round_unit_has_its_tilt_found_from_depth(void **state) {
    (void)state;
    Outcome outcome = outcome_of(
        "{'camera': {'tilt': 48, 'axis_dx': 2}, 'parts': ["
        "{'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 30], 'radius': 22, 'taper': 0.6}]}");
    assert_true(outcome.found.iou > 0.98);
    assert_camera(&outcome, 1, 0.2);
    assert_depth(&outcome, 0.03, 1);
}

static void given_values_are_kept_and_the_rest_fit_them(void **state) {
    (void)state;
    ElSurveyOptions options = el_survey_defaults();
    options.given.tilt = 40.125;
    options.given.centre_level = 128;
    options.given.ground_dy = -7;
    Outcome outcome = outcome_with("{'camera': {'tilt': 40, 'axis_dx': 4}, " WALKER "}", options);
    assert_true(outcome.found.tilt == 40.125 && outcome.found.centre_level == 128 &&
                outcome.found.ground_dy == -7);
    assert_camera(&outcome, 0.2, 0.1);
    assert_depth(&outcome, 0.015, 0.001);
}

static void a_poor_given_camera_is_obeyed_and_shows_in_the_iou(void **state) {
    (void)state;
    ElSurveyOptions options = el_survey_defaults();
    options.given.tilt = 55;
    options.given.axis_dx = 2;
    Outcome outcome = outcome_with("{'camera': {'tilt': 30}, " WALKER "}", options);
    assert_true(outcome.found.tilt == 55 && outcome.found.iou < 0.9);
}

static void an_impossible_given_value_is_refused(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit("{'directions': 1, " CRATE "}", NULL);
    ElSurveyOptions options = el_survey_defaults();
    options.given.levels_per_px = 0.5;
    ElSurvey survey;
    ElError error = {0};
    assert_false(el_survey(sprite, &options, &survey, &error));
    assert_non_null(strstr(error.message, "levels_per_px"));
    el_sprite_free(sprite);
}

static void a_building_is_calibrated_from_its_normals(void **state) {
    (void)state;
    Outcome outcome = outcome_of(
        "{'camera': {'tilt': 47, 'levels_per_px': -0.6}, 'poses': [{'still': true, 'heading': 35}],"
        " 'parts': [{'shape': 'box', 'at': [0, 0, 20], 'size': [70, 60, 40]}]}");
    assert_true(isnan(outcome.found.iou));
    assert_camera(&outcome, 1, 0.001);
    assert_depth(&outcome, 0.04, 3);
    assert_ground(&outcome, 4);
}

#define KEEP                                                                                                 \
    "'camera': {'tilt': 44, 'levels_per_px': -0.8}, 'poses': [{'still': true, 'heading': 30, 'steps': 2}],"  \
    " 'parts': [{'shape': 'box', 'at': [0, 0, 30], 'size': [100, 80, 60], 'taper': 0.7}]"

static void leaning_walls_tell_the_tilt_by_their_feet_and_corners(void **state) {
    (void)state;
    Outcome outcome = outcome_of("{'layers': ['ao_depth'], " KEEP "}");
    assert_camera(&outcome, 1.5, 0.001);
    assert_near(outcome.found.levels_per_px / outcome.truth.levels_per_px, 1, 0.05);
    assert_ground(&outcome, 5);
}

static void a_round_tower_tells_the_tilt_by_standing_upright(void **state) {
    (void)state;
    Outcome outcome =
        outcome_of("{'layers': ['ao_depth'], 'camera': {'tilt': 44}, 'poses': [{'still': true}],"
                   " 'parts': [{'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 70], 'radius': 40}]}");
    assert_camera(&outcome, 1, 0.001);
}

static void dig_pit(ElPixel *depth, int right, int up) {
    depth->a = abs(right) < 8 && up < 25 && depth->a > 0 ? 20 : depth->a;
}

static void a_pit_does_not_set_the_ground(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit("{" KEEP "}", NULL);
    ElSurvey sound = survey_with(sprite, el_survey_defaults());
    retouch(sprite, 0, EL_AO_DEPTH, dig_pit);
    ElSurvey pitted = survey_with(sprite, el_survey_defaults());
    assert_near(pitted.calibration.ground_dy, sound.calibration.ground_dy, 1);
    el_survey_free(&sound);
    el_survey_free(&pitted);
    el_sprite_free(sprite);
}

static void paint_backdrop_on_left(ElPixel *depth, int right, int up) {
    (void)up;
    *depth = right < -10 || depth->a == 0 ? (ElPixel){.g = 51, .a = 51} : *depth;
}

static void depth_of_another_picture_is_not_believed(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit("{" KEEP "}", NULL);
    retouch(sprite, 1, EL_AO_DEPTH, paint_backdrop_on_left);
    ElSurvey survey = survey_with(sprite, el_survey_defaults());
    assert_true(survey.sets[0].treatment == EL_LIFT && survey.sets[0].count == 2);
    assert_int_equal(survey.sets[0].depthless, 2);
    el_survey_free(&survey);
    el_sprite_free(sprite);
}

static void clipping_in_a_still_shows_against_its_normals(void **state) {
    (void)state;
    assert_int_equal(outcome_of("{" KEEP "}").clip_level, 256);
    assert_in_range(outcome_of("{'flaws': {'depth_clip': 155}, " KEEP "}").clip_level, 150, 155);
}

static void a_still_with_no_flat_faces_gets_the_usual_tilt(void **state) {
    (void)state;
    Outcome outcome = outcome_of("{'camera': {'tilt': 50}, 'poses': [{'still': true}],"
                                 " 'parts': [{'shape': 'ellipsoid', 'size': [70, 60, 50]}]}");
    assert_near(outcome.found.tilt, 35, 2);
    assert_near(outcome.found.levels_per_px / outcome.truth.levels_per_px, 1, 0.04);
}

static void a_still_without_normals_gets_a_rough_depth_scale(void **state) {
    (void)state;
    Outcome outcome =
        outcome_of("{'layers': ['ao_depth'], 'camera': {'levels_per_px': -2}, 'poses': [{'still': true}],"
                   " 'parts': [{'shape': 'ellipsoid', 'size': [70, 60, 60]}]}");
    assert_near(outcome.found.levels_per_px / outcome.truth.levels_per_px, 1, 0.3);
}

/* The matte, far from these levels, leaves more noise in their blocks than a unit so small has relief. */
static void noise_does_not_stretch_a_small_unit(void **state) {
    (void)state;
    ElSprite *sprite = synth_compressed_unit(
        "{'camera': {'tilt': 37, 'levels_per_px': -0.7}, 'flaws': {'matte': true}, 'scale': 0.35, 'parts': ["
        " {'shape': 'ellipsoid', 'at': [0, 0, 30], 'size': [60, 60, 60]},"
        " {'shape': 'ellipsoid', 'at': [0, 0, 60], 'size': [34, 34, 28]},"
        " {'shape': 'ellipsoid', 'at': [0, 15, 66], 'size': [8, 8, 8]}]}",
        NULL);
    ElSurvey survey = survey_with(sprite, el_survey_defaults());
    assert_int_equal(survey.sets[0].treatment, EL_CARVE);
    assert_true(isnan(survey.calibration.levels_per_px) || survey.calibration.levels_per_px < -0.5);
    el_survey_free(&survey);
    el_sprite_free(sprite);
}

static void the_thread_count_changes_nothing(void **state) {
    (void)state;
    ElSprite *sprite = synth_unlabelled_unit("{" WALKER ", " STRIDE "}", NULL);
    el_set_thread_count(1);
    ElSurvey one = survey_with(sprite, el_survey_defaults());
    el_set_thread_count(3);
    ElSurvey three = survey_with(sprite, el_survey_defaults());
    assert_memory_equal(&one.calibration, &three.calibration, sizeof one.calibration);
    el_survey_free(&one);
    el_survey_free(&three);
    el_sprite_free(sprite);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_everything_over_the_whole_range_of_tilts),
        cmocka_unit_test(needs_no_depth_and_few_directions),
        cmocka_unit_test(speaks_in_box_pixels_for_half_size_texels),
        cmocka_unit_test(reads_clipped_depth_from_the_levels_beneath_the_clip),
        cmocka_unit_test(a_soft_clip_shows_in_how_common_the_nearest_levels_are),
        cmocka_unit_test(depth_of_zeros_has_no_scale),
        cmocka_unit_test(depth_of_noise_has_no_scale),
        cmocka_unit_test(the_ground_is_not_the_wedge_under_a_wide_base),
        cmocka_unit_test(a_stray_texel_under_the_edge_does_not_set_the_ground),
        cmocka_unit_test(the_ground_is_the_lowest_of_all_poses),
        cmocka_unit_test(a_round_unit_has_its_tilt_found_from_depth),
        cmocka_unit_test(given_values_are_kept_and_the_rest_fit_them),
        cmocka_unit_test(a_poor_given_camera_is_obeyed_and_shows_in_the_iou),
        cmocka_unit_test(an_impossible_given_value_is_refused),
        cmocka_unit_test(a_building_is_calibrated_from_its_normals),
        cmocka_unit_test(leaning_walls_tell_the_tilt_by_their_feet_and_corners),
        cmocka_unit_test(a_round_tower_tells_the_tilt_by_standing_upright),
        cmocka_unit_test(a_pit_does_not_set_the_ground),
        cmocka_unit_test(depth_of_another_picture_is_not_believed),
        cmocka_unit_test(clipping_in_a_still_shows_against_its_normals),
        cmocka_unit_test(a_still_with_no_flat_faces_gets_the_usual_tilt),
        cmocka_unit_test(a_still_without_normals_gets_a_rough_depth_scale),
        cmocka_unit_test(noise_does_not_stretch_a_small_unit),
        cmocka_unit_test(the_thread_count_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
