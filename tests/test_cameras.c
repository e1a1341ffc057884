/* Art with the flaws that it ships with: each frame must get its true camera, and clean art no correction. */
#include "support/misplaced.h"
#include "support/samples.h"
#include "support/testing.h"
#include "support/units.h"

#include "calibrate/frame_camera.h"
#include "eyelevel/rebuild.h"
#include "rebuild/flip.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ElSurvey survey_of(const ElSprite *sprite) {
    ElSurveyOptions options = el_survey_defaults();
    ElError error = {0};
    ElSurvey survey;
    el_survey(sprite, &options, &survey, &error);
    assert_string_equal(error.message, "");
    return survey;
}

static ElSprite *rebuilt(const ElSprite *sprite, const ElSurvey *survey) {
    ElRebuildOptions options = el_rebuild_defaults();
    ElError error = {0};
    ElSprite *output = el_rebuild(sprite, survey, &options, NULL, &error);
    assert_string_equal(error.message, "");
    return output;
}

static void clean_art_gets_no_correction(void **state) {
    (void)state;
    for (int hard = 0; hard < 2; hard++) {
        ElSprite *sprite = synth_unit("{" SHEET WALKER ", " STRIDE "}", NULL);
        sprite->hard_edged = hard;
        for (int frame = 0; frame < sprite->frame_count; frame++) {
            move_frame(sprite, frame, 0, 0);
        }
        ElSurvey survey = survey_of(sprite);
        assert_sound(&survey, 40);
        assert_int_equal(survey.correction_count, 0);
        assert_true(survey.calibration.eye_distance == 0 && survey.sets[1].mirrors == 0);
        assert_true(survey.sets[1].headings[3] == 135 && survey.sets[1].dx[3] == 0);
        release(sprite, &survey);
    }
}

/* The origin is free to move, but opposite directions' sideways offsets cancel its share. */
static void each_direction_has_its_offset_found(void **state) {
    (void)state;
    ElSprite *sprite = jittered_walker();
    ElSurvey survey = survey_of(sprite);
    assert_sound(&survey, 40);
    assert_int_equal(survey.correction_count, DIRECTIONS);
    const ElSet *set = &survey.sets[1];
    for (int d = 0; d < DIRECTIONS / 2; d++) {
        assert_near(2 * survey.calibration.axis_dx + set->dx[d] + set->dx[d + 4],
                    JITTER[d][0] + JITTER[d + 4][0], 0.25);
    }
    release(sprite, &survey);
}

static void assert_headings_are_found(const float headings[DIRECTIONS], double degrees) {
    char scene[4096] = "{" SHEET WALKER ", 'poses': [";
    for (int d = 0; d < DIRECTIONS; d++) {
        snprintf(scene + strlen(scene), sizeof scene - strlen(scene), "{'still': true, 'heading': %g}%s",
                 headings[d], d < DIRECTIONS - 1 ? ", " : "]}");
    }
    ElSprite *sprite = synth_unit(scene, NULL);
    for (int d = 0; d < DIRECTIONS; d++) {
        sprite->frames[d].pose = 0;
        sprite->frames[d].heading = 45 * (float)d;
    }
    ElSurvey survey = survey_of(sprite);
    assert_sound(&survey, 40);
    ElSprite *output = rebuilt(sprite, &survey);
    for (int d = 0; d < DIRECTIONS; d++) {
        assert_near(survey.sets[0].headings[d], headings[d], degrees);
        assert_near(output->frames[d].width, sprite->frames[d].width, 2);
        assert_true(output->frames[d].heading == sprite->frames[d].heading);
    }
    el_sprite_free(output);
    release(sprite, &survey);
}

static void headings_that_are_even_on_screen_are_found(void **state) {
    (void)state;
    assert_headings_are_found((float[]){0, 32.7F, 90, 147.3F, 180, 212.7F, 270, 327.3F}, 1);
}

static void headings_that_are_off_at_random_are_found(void **state) {
    (void)state;
    assert_headings_are_found((float[]){0, 54, 82, 135, 188, 216, 277, 308}, 2.5);
}

/* The output is orthographic, so it must match the true view whatever the eye was. */
static void assert_eye_is_found(float distance, float aim_dy) {
    ElSprite *sprite = in_perspective(distance, aim_dy);
    ElSurvey survey = survey_of(sprite);
    assert_near(survey.calibration.tilt, 40, 2);
    assert_near(survey.calibration.eye_distance, distance, distance / 5);
    assert_near(survey.calibration.aim_dy, aim_dy, 2);
    assert_near(survey.calibration.ground_dy, 50, 2);
    assert_true(survey.sets[0].iou > 0.98 && survey.correction_count == 0);
    ElSprite *output = rebuilt(sprite, &survey);
    assert_near(output->frames[0].height, 88, 4);
    el_sprite_free(output);
    release(sprite, &survey);
}

static void a_far_eye_looks_at_the_foot_of_the_axis(void **state) {
    (void)state;
    assert_eye_is_found(320, 50);
}

static void a_near_eye_looks_at_the_centre_of_the_box(void **state) {
    (void)state;
    assert_eye_is_found(150, 0);
}

static void assert_flipped(const ElSprite *sprite, int original, int copy) {
    ElPicture first = picture_of(sprite, original);
    ElPicture second = picture_of(sprite, copy);
    int compared = 0;
    int differing = 0;
    for (int i = 0; i < first.width * first.height; i++) {
        int column = sprite->box_width - 1 - first.left - i % first.width - second.left;
        int row = first.top + i / first.width - second.top;
        if (first.layers[EL_DIFFUSE][i].a == 255) {
            compared++;
            differing += abs(first.layers[EL_DIFFUSE][i].g -
                             frame_texel(sprite, copy, EL_DIFFUSE, column, row).g) > 2 ||
                         abs(first.layers[EL_NORMAL][i].r +
                             frame_texel(sprite, copy, EL_NORMAL, column, row).r - 255) > 2;
        }
    }
    assert_true(differing < compared / 50);
    el_picture_free(&first);
    el_picture_free(&second);
}

static void mirrored_directions_are_no_evidence_and_are_drawn_flipped(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit(
        "{'directions': 8, 'layers': ['normal'], 'camera': {'axis_dx': 2, 'box': [80, 80]}, " WALKER "}",
        NULL);
    for (int d = 1; d < 4; d++) {
        ElPicture picture = picture_of(sprite, d);
        el_picture_flip(&picture);
        picture.left += sprite->box_width;
        put(sprite, DIRECTIONS - d, &picture);
    }
    ElSurvey survey = survey_of(sprite);
    assert_sound(&survey, 35);
    assert_int_equal(survey.sets[0].mirrors, 0xE0);
    ElProjection real = el_frame_camera(sprite, &survey.calibration, &survey.sets[0], 1);
    ElProjection mirror = el_frame_camera(sprite, &survey.calibration, &survey.sets[0], 7);
    ElVector gun = {10, 17, 27};
    assert_near(el_to_image(&real, gun).x + el_to_image(&mirror, gun).x, sprite->frames[1].width, 0.001);
    ElSprite *output = rebuilt(sprite, &survey);
    assert_flipped(output, 2, 6);
    el_sprite_free(output);
    release(sprite, &survey);
}

/* The walker in a box that ends `reach` to the right of its axis; 0 for where its gun does. */
static ElSprite *walker_in_narrow_box(int reach) {
    ElSprite *sprite = synth_unit("{" SHEET WALKER "}", NULL);
    sprite->hard_edged = true;
    int right = 60 + reach;
    for (int d = 0; d < DIRECTIONS; d++) {
        ElPicture picture = picture_of(sprite, d);
        for (int i = 0; reach > 0 && i < picture.width * picture.height; i++) {
            picture.layers[EL_DIFFUSE][i].a *= picture.left + i % picture.width < right;
        }
        put(sprite, d, &picture);
        right = el_max(right, sprite->frames[d].left + sprite->frames[d].width);
    }
    sprite->box_width = right;
    return sprite;
}

static void a_frame_that_its_cell_cuts_off_says_nothing_beyond(void **state) {
    (void)state;
    ElSprite *sprite = walker_in_narrow_box(20);
    ElSurvey survey = survey_of(sprite);
    assert_sound(&survey, 40);
    assert_int_equal(survey.sets[0].cut_off[EL_RIGHT], 0x06);
    assert_int_equal(survey.sets[0].cut_off[EL_LEFT], 0);
    release(sprite, &survey);
}

static void a_tight_box_cuts_nothing_off(void **state) {
    (void)state;
    ElSprite *sprite = walker_in_narrow_box(0);
    ElSurvey survey = survey_of(sprite);
    assert_int_equal(survey.sets[0].cut_off[EL_RIGHT], 0);
    release(sprite, &survey);
}

static void centre_frames(ElSprite *sprite) {
    for (int i = 0; i < sprite->frame_count; i++) {
        ElFrame frame = sprite->frames[i];
        move_frame(sprite, i, (120 - frame.width) / 2 - frame.left, (120 - frame.height) / 2 - frame.top);
    }
}

static void frames_far_out_of_place_do_not_hide_the_turning_order(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit("{" SHEET WALKER "}", NULL);
    sprite->turn_unknown = true;
    for (int d = 0; d < DIRECTIONS; d++) {
        move_frame(sprite, d, 4 * JITTER[d][0], 4 * JITTER[d][1]);
        sprite->frames[d].heading = (float)((8 - d) % 8 * 45);
    }
    ElSurvey survey = survey_of(sprite);
    assert_true(survey.reversed);
    assert_sound(&survey, 40);
    release(sprite, &survey);
}

static void frames_that_were_each_centred_stand_on_one_ground(void **state) {
    (void)state;
    ElSprite *sprite =
        synth_unit("{" SHEET WALKER ", 'footing': 'every_pose', 'poses': [{}, {'move': {'body': [0, 0, -8]},"
                   " 'turn': {'left': [60, 0, 0], 'right': [-50, 0, 0]}}, {'turn': {'body': [80, 0, 0]}}]}",
                   NULL);
    centre_frames(sprite);
    ElSurvey survey = survey_of(sprite);
    assert_sound(&survey, 40);
    ElSprite *output = rebuilt(sprite, &survey);
    for (const ElFrame *frame = output->frames; frame < output->frames + output->frame_count; frame++) {
        assert_near(frame->top + frame->height, 60 + survey.calibration.ground_dy, 2.5);
    }
    el_sprite_free(output);
    release(sprite, &survey);
}

static void a_stout_unit_whose_frames_are_out_of_place_still_turns(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit(
        "{" SHEET "'parts': [{'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 36], 'radius': 24},"
        " {'shape': 'box', 'at': [0, 24, 18], 'size': [8, 8, 8]}]}",
        NULL);
    for (int d = 0; d < DIRECTIONS; d++) {
        move_frame(sprite, d, 2 * JITTER[d][0], 2 * JITTER[d][1]);
    }
    ElSurvey survey = survey_of(sprite);
    assert_int_equal(survey.sets[0].treatment, EL_CARVE);
    assert_int_equal(survey.correction_count, DIRECTIONS);
    release(sprite, &survey);
}

static void one_pose_that_is_out_of_place_gets_offsets_of_its_own(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit("{" SHEET WALKER ", " STRIDE "}", NULL);
    for (int d = 0; d < DIRECTIONS; d++) {
        move_frame(sprite, d, 2 * JITTER[d][0], 2 * JITTER[d][1]);
    }
    ElSurvey survey = survey_of(sprite);
    assert_sound(&survey, 40);
    assert_int_equal(survey.correction_count, DIRECTIONS);
    assert_true(survey.corrections[2].frame == 2 && survey.sets[1].dx[2] == 0);
    release(sprite, &survey);
}

static void a_square_building_is_no_pair_of_repeats_and_its_base_tells_the_tilt(void **state) {
    (void)state;
    ElSprite *sprite = synth_unit(
        "{'directions': 4, 'layers': ['diffuse'], 'light': [0, 0, 1], 'camera': {'tilt': 27}, 'parts': ["
        " {'shape': 'box', 'at': [0, 0, 15], 'size': [60, 60, 30], 'turn': [0, 0, 45]}]}",
        NULL);
    for (int d = 0; d < 4; d += 2) {
        ElPicture picture = picture_of(sprite, d);
        for (int i = 0; i < picture.width * picture.height; i++) {
            picture.layers[EL_DIFFUSE][i].r = (uint8_t)(d * 50);
        }
        assert_true(el_sprite_put(sprite, d + 1, &picture, &(ElError){0}));
        put(sprite, d, &picture);
    }
    ElSurvey survey = survey_of(sprite);
    assert_true(survey.sets[0].treatment == EL_CARVE && survey.sets[0].repeats == 0);
    assert_near(survey.calibration.tilt, 27, 2.5);
    release(sprite, &survey);
}

static float middle_column(const ElSprite *sprite, int frame) {
    ElPicture picture = picture_of(sprite, frame);
    float sum = 0;
    float area = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        sum += (float)((picture.left + i % picture.width) * picture.layers[EL_DIFFUSE][i].a);
        area += (float)picture.layers[EL_DIFFUSE][i].a;
    }
    el_picture_free(&picture);
    return sum / area;
}

static void a_redrawn_frame_keeps_its_sideways_place(void **state) {
    (void)state;
    ElSprite *sprite = jittered_walker();
    ElSprite *truth = synth_true_view("{" SHEET WALKER ", " STRIDE "}", 0);
    ElSurvey survey = survey_of(sprite);
    ElSprite *output = rebuilt(sprite, &survey);
    for (int d = 0; d < DIRECTIONS; d++) {
        assert_near(middle_column(output, d) - middle_column(truth, d), JITTER[d][0], 0.7);
    }
    el_sprite_free(output);
    el_sprite_free(truth);
    release(sprite, &survey);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clean_art_gets_no_correction),
        cmocka_unit_test(each_direction_has_its_offset_found),
        cmocka_unit_test(headings_that_are_even_on_screen_are_found),
        cmocka_unit_test(headings_that_are_off_at_random_are_found),
        cmocka_unit_test(a_far_eye_looks_at_the_foot_of_the_axis),
        cmocka_unit_test(a_near_eye_looks_at_the_centre_of_the_box),
        cmocka_unit_test(mirrored_directions_are_no_evidence_and_are_drawn_flipped),
        cmocka_unit_test(a_frame_that_its_cell_cuts_off_says_nothing_beyond),
        cmocka_unit_test(a_tight_box_cuts_nothing_off),
        cmocka_unit_test(frames_far_out_of_place_do_not_hide_the_turning_order),
        cmocka_unit_test(frames_that_were_each_centred_stand_on_one_ground),
        cmocka_unit_test(a_stout_unit_whose_frames_are_out_of_place_still_turns),
        cmocka_unit_test(one_pose_that_is_out_of_place_gets_offsets_of_its_own),
        cmocka_unit_test(a_square_building_is_no_pair_of_repeats_and_its_base_tells_the_tilt),
        cmocka_unit_test(a_redrawn_frame_keeps_its_sideways_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
