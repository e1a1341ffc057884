/* Which frames are carved, lifted or copied, and why. */
#include "support/testing.h"
#include "support/units.h"

#include "core/vector.h"

#include <stdio.h>
#include <string.h>

enum {
    DIRECTIONS = 17,
    EMPTY = -1
};

/* Two poses of the walker, of which other sprites are spliced together. */
static ElSprite *walker;

typedef struct Stretch {
    int first, count, step; /* frames of the source; `first` may be EMPTY */
} Stretch;

#define STANDING                                                                                             \
    { 0, DIRECTIONS, 1 }
#define STRIDING                                                                                             \
    { DIRECTIONS, DIRECTIONS, 1 }
#define SPLICE(source, layers, ...) splice(source, layers, (Stretch[]){__VA_ARGS__, {0}})

static ElSprite *splice(const ElSprite *source, ElLayerSet layers, const Stretch *stretches) {
    int count = 0;
    for (const Stretch *stretch = stretches; stretch->count > 0; stretch++) {
        count += stretch->count;
    }
    ElError error = {0};
    ElSprite *sprite =
        el_sprite_create(source->box_width, source->box_height, layers, count, EL_STORE_EXACT, &error);
    assert_non_null(sprite);
    for (int frame = 0; stretches->count > 0; frame += stretches++->count) {
        for (int i = 0; stretches->first != EMPTY && i < stretches->count; i++) {
            ElPicture picture;
            assert_true(
                el_sprite_get(source, stretches->first + i * stretches->step, layers, &picture, &error));
            assert_true(el_sprite_put(sprite, frame + i, &picture, &error));
            el_picture_free(&picture);
        }
    }
    return sprite;
}

/* Moves a frame down, and scales its alpha. */
static void spoil(ElSprite *sprite, int frame, int drop, float opacity) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
    picture.top += drop;
    for (int i = 0; i < picture.width * picture.height; i++) {
        picture.layers[EL_DIFFUSE][i].a = el_to_byte(opacity * picture.layers[EL_DIFFUSE][i].a);
    }
    assert_true(el_sprite_put(sprite, frame, &picture, &error));
    el_picture_free(&picture);
}

/* Asserts the sets, as in "carve 0-16, lift 17-20", and frees the sprite. */
static ElSurvey assert_sets_with(ElSprite *sprite, ElSurveyOptions options, const char *wanted) {
    ElError error = {0};
    ElSurvey survey;
    el_survey(sprite, &options, &survey, &error);
    assert_string_equal(error.message, "");
    char text[256] = "";
    int frames = 0;
    for (const ElSet *set = survey.sets; set < survey.sets + survey.set_count; set++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s %d-%d", frames > 0 ? ", " : "",
                 (const char *[]){"carve", "lift", "copy"}[set->treatment], set->frames[0],
                 set->frames[set->count - 1]);
        assert_true(strlen(set->reason) > 0);
        frames += set->count;
    }
    assert_string_equal(text, wanted);
    assert_int_equal(frames, sprite->frame_count);
    el_sprite_free(sprite);
    return survey;
}

static ElSurvey assert_sets(ElSprite *sprite, const char *wanted) {
    return assert_sets_with(sprite, el_survey_defaults(), wanted);
}

static void assert_reason(ElSurvey survey, int set, const char *part) {
    if (!strstr(survey.sets[set].reason, part)) {
        fail_msg("\"%s\" does not say \"%s\"", survey.sets[set].reason, part);
    }
    el_survey_free(&survey);
}

static ElSurveyOptions ruled(const ElRuling *rulings, int count) {
    ElSurveyOptions options = el_survey_defaults();
    options.rulings = rulings;
    options.ruling_count = count;
    return options;
}

static void assert_refused(const ElRuling *rulings, int count, const char *part) {
    ElSprite *sprite = SPLICE(walker, EL_LAYER_BIT(EL_DIFFUSE), STANDING, STRIDING);
    ElSurveyOptions options = ruled(rulings, count);
    ElError error = {0};
    ElSurvey survey;
    assert_false(el_survey(sprite, &options, &survey, &error));
    assert_non_null(strstr(error.message, part));
    el_sprite_free(sprite);
}

static void sets_are_found_at_any_offset(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_ALL_LAYERS, {25, 1, 0}, STANDING, {30, 8, -3}, STRIDING, {5, 3, 4});
    assert_reason(assert_sets(sprite, "lift 0-0, carve 1-17, lift 18-25, carve 26-42, lift 43-45"), 2,
                  "single");
}

static void empty_frames_are_copied(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_ALL_LAYERS, STANDING, {EMPTY, 70, 0}, STRIDING);
    assert_reason(assert_sets(sprite, "carve 0-16, copy 17-80, copy 81-86, carve 87-103"), 1, "empty");
    ElSurvey survey = assert_sets(SPLICE(walker, EL_ALL_LAYERS, {EMPTY, DIRECTIONS, 0}), "copy 0-16");
    assert_true(survey.calibration.tilt == 35 && survey.calibration.ground_dy == 0);
    el_survey_free(&survey);
}

static void repeated_pairs_take_the_even_heading(void **state) {
    (void)state;
    ElSprite *sprite =
        synth_unlabelled_unit("{'scale': 2, 'flaws': {'paired_views': true}, " WALKER "}", NULL);
    ElSurvey survey = assert_sets(sprite, "carve 0-16");
    assert_int_equal(survey.sets[0].repeats, 0xAAAA);
    assert_true(survey.sets[0].headings[3] == 22.5F && survey.sets[0].headings[4] == 45);
    assert_true(fabs(survey.calibration.tilt - 35) < 1);
    assert_reason(survey, 0, "pairs");
}

static void one_picture_seventeen_times_does_not_turn(void **state) {
    (void)state;
    ElSurvey survey =
        assert_sets(SPLICE(walker, EL_ALL_LAYERS, {10, DIRECTIONS, 0}, STRIDING), "lift 0-16, carve 17-33");
    assert_true(fabs(survey.calibration.tilt - 35) < 1);
    assert_reason(survey, 0, "does not turn");
}

static void a_round_unit_is_carved_but_a_pyramid_that_stands_still_is_not(void **state) {
    (void)state;
    ElSprite *ball = synth_unlabelled_unit(
        "{'layers': ['diffuse'], 'parts': [{'shape': 'ellipsoid', 'size': [30, 30, 44]}]}", NULL);
    assert_reason(assert_sets(ball, "carve 0-16"), 0, "round");
    ElSprite *pyramid = synth_unit("{'poses': [{'still': true, 'heading': 45}],"
                                   " 'parts': [{'shape': 'box', 'size': [40, 40, 40], 'taper': 0}]}",
                                   NULL);
    assert_reason(assert_sets(SPLICE(pyramid, EL_ALL_LAYERS, {0, DIRECTIONS, 0}), "lift 0-16"), 0,
                  "does not turn");
    el_sprite_free(pyramid);
}

static void a_nearly_round_building_that_stirs_is_not_carved(void **state) {
    (void)state;
    ElSprite *sprite = synth_unlabelled_unit(
        "{'joints': [{'name': 'vent'}], 'parts': ["
        " {'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 70], 'radius': 30, 'taper': 0.3},"
        " {'shape': 'box', 'at': [0, 0, 74], 'size': [10, 10, 16], 'joint': 'vent'}],"
        " 'poses': [{'still': true, 'steps': 9}, {'still': true, 'steps': 8, 'move': {'vent': [0, 0, 6]}}]}",
        NULL);
    assert_reason(assert_sets(sprite, "lift 0-16"), 0, "does not turn");
}

static void assert_carved(const char *scene, double degrees) {
    ElCalibration truth;
    ElSurvey survey = assert_sets(synth_compressed_unit(scene, &truth), "carve 0-16");
    assert_true(fabs(survey.calibration.tilt - truth.tilt) < degrees);
    assert_true(fabs(survey.calibration.axis_dx - truth.axis_dx) < 0.2);
    el_survey_free(&survey);
}

static void a_robed_figure_whose_outline_hardly_stirs_is_carved(void **state) {
    (void)state;
    assert_carved(
        "{'camera': {'tilt': 12, 'axis_dx': -16, 'levels_per_px': -1.2}, 'flaws': {'matte': true}, 'parts': ["
        " {'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 50], 'radius': 20, 'taper': 0.4},"
        " {'shape': 'ellipsoid', 'at': [0, 1, 58], 'size': [18, 20, 20]},"
        " {'shape': 'capsule', 'from': [10, 0, 44], 'to': [13, 6, 28], 'radius': 3, 'mirror': true}]}",
        1.5);
}

static void a_saucer_far_from_the_usual_tilt_is_carved(void **state) {
    (void)state;
    assert_carved("{'camera': {'tilt': 12, 'axis_dx': 4}, 'parts': ["
                  " {'shape': 'ellipsoid', 'at': [0, 0, 12], 'size': [110, 110, 22]},"
                  " {'shape': 'ellipsoid', 'at': [0, 0, 22], 'size': [44, 44, 30]}]}",
                  1);
}

/* Its top and bottom never move, as if it were seen from eye level. */
static void a_ball_with_an_eye_is_carved(void **state) {
    (void)state;
    assert_carved("{'camera': {'tilt': 34, 'axis_dx': -1.4}, 'layers': ['diffuse'], 'parts': ["
                  " {'shape': 'ellipsoid', 'at': [0, 0, 30], 'size': [60, 60, 60]},"
                  " {'shape': 'cylinder', 'from': [0, 20, 34], 'to': [0, 31, 35], 'radius': 8}]}",
                  5);
}

static void blades_that_vanish_edge_on_do_not_stop_a_carving(void **state) {
    (void)state;
    assert_carved("{'scale': 0.35, 'camera': {'tilt': 33}, 'parts': ["
                  " {'shape': 'ellipsoid', 'at': [0, 8, 16], 'size': [22, 50, 24]},"
                  " {'shape': 'box', 'at': [0, 6, 33], 'size': [120, 4, 0.5], 'turn': [0, 0, 25]},"
                  " {'shape': 'box', 'at': [0, 6, 33], 'size': [4, 120, 0.5], 'turn': [0, 0, 25]}]}",
                  1);
}

static void a_unit_too_thin_to_be_opaque_is_no_effect(void **state) {
    (void)state;
    assert_carved(
        "{'camera': {'tilt': 40}, 'parts': ["
        " {'shape': 'capsule', 'from': [0, 0, 40], 'to': [20, 12, 0], 'radius': 0.6, 'mirror': true},"
        " {'shape': 'capsule', 'from': [0, 0, 40], 'to': [0, -24, 0], 'radius': 0.6}]}",
        1);
}

/* Clears the rows of a frame between two shares of its height. */
static void bite(ElSprite *sprite, int frame, float from, float to) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
    for (int i = (int)(from * picture.height) * picture.width; i < (int)(to * picture.height) * picture.width;
         i++) {
        picture.layers[EL_DIFFUSE][i].a = 0;
    }
    assert_true(el_sprite_put(sprite, frame, &picture, &error));
    el_picture_free(&picture);
}

static void bite_every_other(ElSprite *sprite) {
    for (int frame = 1; frame < DIRECTIONS; frame += 2) {
        bite(sprite, frame, 0, 0.15F);
        bite(sprite, frame, 0.9F, 1);
    }
}

static void a_pose_that_fits_badly_is_carved_once_another_turns(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_ALL_LAYERS, STANDING, STRIDING);
    bite_every_other(sprite);
    ElSurvey survey = assert_sets(sprite, "carve 0-16, carve 17-33");
    assert_true(survey.sets[0].iou < 0.97 && fabs(survey.calibration.tilt - 35) < 1);
    assert_reason(survey, 0, "fits badly: IoU 0.");
    sprite = SPLICE(walker, EL_ALL_LAYERS, STANDING);
    bite_every_other(sprite);
    assert_reason(assert_sets(sprite, "lift 0-16"), 0, "no turntable: IoU 0.");
}

static void holes_in_a_frame_do_not_stop_a_carving(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_ALL_LAYERS, STANDING);
    bite(sprite, 4, 0.3F, 0.45F);
    ElSurvey survey = assert_sets(sprite, "carve 0-16");
    assert_true(survey.sets[0].iou < 0.9);
    assert_reason(survey, 0, "turns");
}

/* The second pose is shaky. Its first two frames are far out of place, so the run that starts after them fits
 * a little better. */
static void poor_fits_do_not_move_a_pose_off_the_grid(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_ALL_LAYERS, STRIDING, STANDING, {16, 2, -1});
    for (int frame = DIRECTIONS; frame < sprite->frame_count; frame++) {
        spoil(sprite, frame, frame < DIRECTIONS + 2 ? 5 : frame % 2 * 2, 1);
    }
    ElSurveyOptions options = el_survey_defaults();
    ElSurvey survey;
    assert_true(el_survey(sprite, &options, &survey, &(ElError){0}));
    assert_true(survey.sets[1].frames[0] == DIRECTIONS && survey.sets[1].treatment == EL_CARVE);
    el_survey_free(&survey);
    el_sprite_free(sprite);
}

static void a_row_of_a_sheet_that_is_no_turntable_is_lifted_without_depth(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_LAYER_BIT(EL_DIFFUSE), {0, 5, 4}, {20, 5, 0});
    for (int frame = 0; frame < 10; frame++) {
        sprite->frames[frame].pose = frame / 5;
        sprite->frames[frame].heading = 45 * (float)(frame % 5);
        bite(sprite, frame, 0, frame < 5 ? 0 : 0.15F * (float)(frame - 5));
    }
    ElSurvey survey = assert_sets(sprite, "carve 0-4, lift 5-9");
    assert_int_equal(survey.sets[1].depthless, 0x1F);
    assert_reason(survey, 1, "no turntable");
}

static void an_effect_of_seventeen_frames_is_copied(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_LAYER_BIT(EL_DIFFUSE), STANDING);
    for (int frame = 0; frame < DIRECTIONS; frame++) {
        spoil(sprite, frame, 0, 0.7F);
    }
    assert_reason(assert_sets(sprite, "copy 0-16"), 0, "effect");
}

static void a_still_is_lifted_by_depth_or_normals_or_else_copied(void **state) {
    (void)state;
    ElLayerSet diffuse = EL_LAYER_BIT(EL_DIFFUSE);
    assert_reason(assert_sets(SPLICE(walker, diffuse | EL_LAYER_BIT(EL_AO_DEPTH), STANDING, {20, 1, 0}),
                              "carve 0-16, lift 17-17"),
                  1, "single");
    assert_reason(assert_sets(SPLICE(walker, diffuse | EL_LAYER_BIT(EL_NORMAL), {20, 1, 0}), "lift 0-0"), 0,
                  "single");
    assert_reason(assert_sets(SPLICE(walker, diffuse | EL_LAYER_BIT(EL_AO_DEPTH), {20, 1, 0}), "lift 0-0"), 0,
                  "single");
    assert_reason(assert_sets(SPLICE(walker, diffuse, {20, 1, 0}), "copy 0-0"), 0, "no depth");
}

static void directions_left_out_are_no_evidence(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_ALL_LAYERS, STANDING);
    spoil(sprite, 3, 20, 1);
    spoil(sprite, 16, -15, 1);
    ElSurveyOptions options = el_survey_defaults();
    options.without = 1 << 3 | 1 << 16;
    ElSurvey survey = assert_sets_with(sprite, options, "carve 0-16");
    assert_true(survey.calibration.iou > 0.98);
    el_survey_free(&survey);
}

static ElSprite *backwards_sheet(bool turn_unknown) {
    ElSprite *sprite = synth_unit("{'directions': 8, 'layers': ['diffuse'], " WALKER "}", NULL);
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        sprite->frames[frame].heading = (float)((8 - frame) % 8 * 45);
    }
    sprite->turn_unknown = turn_unknown;
    return sprite;
}

static void an_unknown_turning_order_is_found(void **state) {
    (void)state;
    ElSurvey survey = assert_sets(backwards_sheet(true), "carve 0-7");
    assert_true(survey.reversed && survey.sets[0].headings[1] == 45 &&
                fabs(survey.calibration.tilt - 35) < 1);
    el_survey_free(&survey);
    ElSprite *forwards = synth_unit("{'directions': 8, 'layers': ['diffuse'], " WALKER "}", NULL);
    forwards->turn_unknown = true;
    survey = assert_sets(forwards, "carve 0-7");
    assert_false(survey.reversed);
    el_survey_free(&survey);
}

static void a_wrong_turning_order_is_named(void **state) {
    (void)state;
    assert_reason(assert_sets(backwards_sheet(false), "copy 0-7"), 0, "other way round");
}

static void art_already_at_eye_level_is_no_turntable(void **state) {
    (void)state;
    assert_reason(
        assert_sets(synth_true_view("{'directions': 8, 'layers': ['diffuse'], " WALKER "}", 0), "copy 0-7"),
        0, "tilt of 0");
}

static void declared_poses_may_be_interleaved(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_ALL_LAYERS, {0, 2, 17}, {4, 2, 17}, {8, 2, 17}, {12, 2, 17},
                              {16, 2, 17}, {3, 1, 0});
    for (int frame = 0; frame < 10; frame++) {
        int direction = frame / 2;
        sprite->frames[frame].pose = 9 - frame % 2;
        sprite->frames[frame].heading = 45 * (float)direction;
    }
    assert_reason(assert_sets(sprite, "carve 0-8, carve 1-9, lift 10-10"), 0, "turns");
}

static void rulings_override_what_is_found(void **state) {
    (void)state;
    ElSprite *sprite = SPLICE(walker, EL_ALL_LAYERS, {10, DIRECTIONS, 0}, STANDING, STRIDING);
    ElRuling rulings[] = {{0, 16, EL_CARVE}, {34, 40, EL_LIFT}, {41, 50, EL_COPY}};
    assert_reason(
        assert_sets_with(sprite, ruled(rulings, 3), "carve 0-16, carve 17-33, lift 34-40, copy 41-50"), 0,
        "ruling");
}

static void rulings_that_cannot_be_met_are_refused(void **state) {
    (void)state;
    assert_refused((ElRuling[]){{30, 34, EL_COPY}}, 1, "the frames are 0 to 33");
    assert_refused((ElRuling[]){{0, 5, EL_COPY}, {5, 6, EL_COPY}}, 2, "overlaps another at frame 5");
    assert_refused((ElRuling[]){{0, 20, EL_CARVE}}, 1, "frame 17 is in no whole pose");
}

static int make_walker(void **state) {
    (void)state;
    walker = synth_unit("{" WALKER ", " STRIDE "}", NULL);
    return 0;
}

static int free_walker(void **state) {
    (void)state;
    el_sprite_free(walker);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sets_are_found_at_any_offset),
        cmocka_unit_test(empty_frames_are_copied),
        cmocka_unit_test(repeated_pairs_take_the_even_heading),
        cmocka_unit_test(one_picture_seventeen_times_does_not_turn),
        cmocka_unit_test(a_round_unit_is_carved_but_a_pyramid_that_stands_still_is_not),
        cmocka_unit_test(a_nearly_round_building_that_stirs_is_not_carved),
        cmocka_unit_test(a_robed_figure_whose_outline_hardly_stirs_is_carved),
        cmocka_unit_test(a_saucer_far_from_the_usual_tilt_is_carved),
        cmocka_unit_test(a_ball_with_an_eye_is_carved),
        cmocka_unit_test(blades_that_vanish_edge_on_do_not_stop_a_carving),
        cmocka_unit_test(a_unit_too_thin_to_be_opaque_is_no_effect),
        cmocka_unit_test(a_pose_that_fits_badly_is_carved_once_another_turns),
        cmocka_unit_test(holes_in_a_frame_do_not_stop_a_carving),
        cmocka_unit_test(poor_fits_do_not_move_a_pose_off_the_grid),
        cmocka_unit_test(a_row_of_a_sheet_that_is_no_turntable_is_lifted_without_depth),
        cmocka_unit_test(an_effect_of_seventeen_frames_is_copied),
        cmocka_unit_test(a_still_is_lifted_by_depth_or_normals_or_else_copied),
        cmocka_unit_test(directions_left_out_are_no_evidence),
        cmocka_unit_test(an_unknown_turning_order_is_found),
        cmocka_unit_test(a_wrong_turning_order_is_named),
        cmocka_unit_test(art_already_at_eye_level_is_no_turntable),
        cmocka_unit_test(declared_poses_may_be_interleaved),
        cmocka_unit_test(rulings_override_what_is_found),
        cmocka_unit_test(rulings_that_cannot_be_met_are_refused),
    };
    return cmocka_run_group_tests(tests, make_walker, free_walker);
}
