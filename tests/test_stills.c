/* Frames that are lifted from one view. */
#include "support/testing.h"

#include "core/vector.h"
#include "sprite/picture.h"
#include "support/models.h"
#include "support/retouch.h"
#include "support/units.h"

#include <stdlib.h>

enum {
    AXIS = 80,
    GROUND = 100,
    DIRECTIONS = 5,
};

#define CAMERA "'camera': {'tilt': 35, 'box': [160, 140], 'ground_dy': 30}, "

/* Five directions of a standing pose, and then two stills: the same, and fallen on its side. */
#define DYING                                                                                                \
    CAMERA "'directions': 5, 'footing': 'every_pose', " WALKER                                               \
           ", 'poses': [{}, {'still': true, 'heading': 135},"                                                \
           " {'still': true, 'heading': 90, 'turn': {'body': [90, 0, 0]}}]"

/* A house with a deep eave, and a pole beside it that moves. */
#define HOUSE                                                                                                \
    CAMERA "'directions': 1, 'joints': [{'name': 'pole'}], 'materials': [{'name': 'stone', 'pattern': "      \
           "'panels'}],"                                                                                     \
           "'parts': [{'shape': 'box', 'at': [0, 0, 20], 'size': [44, 44, 40], 'turn': [0, 0, 35], "         \
           "'material': 'stone'},"                                                                           \
           " {'shape': 'box', 'at': [0, 0, 48], 'size': [56, 56, 16], 'taper': 0.3, 'turn': [0, 0, 35]},"    \
           " {'shape': 'cylinder', 'from': [-60, 0, 0], 'to': [-60, 0, 80], 'radius': 3, 'joint': 'pole'}]," \
           "'poses': [{'still': true}, {'still': true, 'move': {'pole': [-5, 3, 0]}}]"

typedef void Edit(ElPicture *picture);

static void edit_frame(ElSprite *sprite, int frame, Edit *edit) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
    edit(&picture);
    assert_true(el_sprite_put(sprite, frame, &picture, &error));
    el_picture_free(&picture);
}

/* Takes the sprite. */
static ElSprite *rebuild(ElSprite *sprite, ElCalibration truth) {
    ElError error = {0};
    Specimen specimen = {.sprite = sprite};
    ElSurveyOptions options = el_survey_defaults();
    options.given = truth;
    assert_true(el_survey(sprite, &options, &specimen.survey, &error));
    ElSprite *result = rebuild_specimen(&specimen, el_rebuild_defaults());
    free_specimen(&specimen);
    return result;
}

static ElSprite *rebuild_edited(const char *scene, int frame, Edit *edit) {
    ElCalibration truth;
    ElSprite *sprite = synth_unit(scene, &truth);
    if (edit) {
        edit_frame(sprite, frame, edit);
    }
    return rebuild(sprite, truth);
}

/* The mean difference in coverage, from 0 to 1, over what either frame covers right of a column. */
static double difference(const ElSprite *a, int frame_a, const ElSprite *b, int frame_b, int first_column) {
    ElImage one = box_image(a, frame_a);
    ElImage other = box_image(b, frame_b);
    double apart = 0;
    double either = 0;
    for (int at = 0; at < one.width * one.height; at++) {
        if (at % one.width >= first_column) {
            apart += abs(one.pixels[at].a - other.pixels[at].a);
            either += el_max(one.pixels[at].a, other.pixels[at].a);
        }
    }
    el_image_free(&one);
    el_image_free(&other);
    return apart / either;
}

static void assert_like_truth(const char *scene, int frame, Edit *edit, double tolerance) {
    ElSprite *result = rebuild_edited(scene, frame, edit);
    ElSprite *truth = synth_true_view(scene, 0);
    assert_near(difference(result, frame, truth, frame, 0), 0, tolerance);
    el_sprite_free(truth);
    el_sprite_free(result);
}

static int top_of(const ElSprite *sprite, int frame) {
    return GROUND - sprite->frames[frame].top;
}

static int foot_of(const ElSprite *sprite, int frame) {
    return top_of(sprite, frame) - sprite->frames[frame].height;
}

static void a_porch_shows_the_wall_that_its_roof_hid(void **state) {
    (void)state;
    assert_like_truth("{" CAMERA "'directions': 1, 'parts': ["
                      "{'shape': 'box', 'at': [0, 0, 42], 'size': [70, 64, 4]},"
                      "{'shape': 'box', 'at': [0, 28, 20], 'size': [70, 4, 40]},"
                      "{'shape': 'box', 'at': [32, -28, 20], 'size': [6, 6, 40], 'mirror': true}]}",
                      0, NULL, 0.08);
}

static void a_scrap_in_the_air_goes_and_one_on_the_ground_stays(void **state) {
    (void)state;
    ElSprite *result = rebuild_edited("{" CAMERA "'directions': 1, 'parts': ["
                                      "{'shape': 'box', 'at': [0, 0, 40], 'size': [110, 110, 80]},"
                                      "{'shape': 'box', 'at': [68, 0, 60], 'size': [6, 2, 6]},"
                                      "{'shape': 'box', 'at': [-68, 0, 3], 'size': [6, 2, 6]}]}",
                                      0, NULL);
    assert_near(result->frames[0].left, AXIS - 71, 1);
    assert_near(result->frames[0].left + result->frames[0].width, AXIS + 55, 1);
    el_sprite_free(result);
}

static void a_figure_gets_no_wall_between_its_legs(void **state) {
    (void)state;
    ElSprite *result = rebuild_edited(
        "{" CAMERA "'directions': 5, 'poses': [{}, {'still': true}], 'parts': ["
        "{'shape': 'ellipsoid', 'at': [0, 0, 36], 'size': [50, 70, 30]},"
        "{'shape': 'cylinder', 'from': [18, -12, 0], 'to': [18, -12, 36], 'radius': 3, 'mirror': true}]}",
        0, NULL);
    ElImage image = box_image(result, DIRECTIONS);
    assert_int_equal(el_pixel_at(image, AXIS, GROUND - 5).a, 0);
    assert_int_equal(el_pixel_at(image, AXIS, GROUND - 36).a, 255);
    el_image_free(&image);
    el_sprite_free(result);
}

static void blank_shape(ElPicture *picture) {
    for (int at = 0; at < picture->width * picture->height; at++) {
        picture->layers[EL_AO_DEPTH][at] = picture->layers[EL_NORMAL][at] = (ElPixel){0};
    }
}

static void blank_and_slide(ElPicture *picture) {
    blank_shape(picture);
    picture->top -= 5;
}

static void a_still_without_depth_borrows_it_from_a_like_one(void **state) {
    (void)state;
    assert_like_truth("{" HOUSE "}", 1, blank_and_slide, 0.15);
}

static void on_a_plain_sheet_a_figure_stands_and_a_corpse_lies(void **state) {
    (void)state;
    ElSprite *result = rebuild_edited("{'layers': ['diffuse'], " DYING "}", 0, NULL);
    assert_near(top_of(result, DIRECTIONS), top_of(result, 0), 2);
    assert_near(foot_of(result, DIRECTIONS), 0, 2);
    assert_near(top_of(result, DIRECTIONS + 1), 12, 8);
    assert_near(foot_of(result, DIRECTIONS + 1), 0, 1);
    el_sprite_free(result);
}

/* As when a layer's range ends short of the ground, and compression leaves specks in it. */
static void run_out_of_depth(ElPicture *picture) {
    for (int at = 0; at < picture->width * picture->height; at++) {
        int x = at % picture->width;
        int y = at / picture->width;
        if (y < picture->height / 2) {
            picture->layers[EL_AO_DEPTH][at].a = x % 8 < 4 && y % 8 < 4 ? 128 : 0;
        }
    }
}

static void specks_of_depth_do_not_raise_a_pool(void **state) {
    (void)state;
    ElSprite *result = rebuild_edited("{" CAMERA "'directions': 1, 'parts': [{'shape': 'cylinder',"
                                      "'from': [0, 0, 0], 'to': [0, 0, 1], 'radius': 40}]}",
                                      0, run_out_of_depth);
    assert_near(top_of(result, 0), 2, 2);
    el_sprite_free(result);
}

/* A gap in the depth, across which the normals claim a surface that is seen edge on. */
static void crease_edge_on(ElPicture *picture) {
    for (int at = 0; at < picture->width * picture->height; at++) {
        int y = at / picture->width;
        if (y < picture->height / 2) {
            picture->layers[EL_AO_DEPTH][at].a = 0;
        }
        if (y == picture->height / 2 - 4) {
            picture->layers[EL_NORMAL][at] = (ElPixel){.r = 128, .a = 255};
        }
    }
}

static void a_normal_seen_edge_on_does_not_throw_the_relief_away(void **state) {
    (void)state;
    ElSprite *result = rebuild_edited(
        "{" CAMERA "'directions': 1, 'parts': [{'shape': 'box', 'at': [0, 0, 45], 'size': [40, 2, 90]}]}", 0,
        crease_edge_on);
    assert_near(top_of(result, 0), 90, 10);
    el_sprite_free(result);
}

static void a_wall_stays_still_while_something_else_moves(void **state) {
    (void)state;
    ElCalibration truth;
    ElSprite *sprite = synth_compressed_unit("{" HOUSE "}", &truth);
    ElSprite *result = rebuild(sprite, truth);
    assert_near(difference(result, 0, result, 1, AXIS - 45), 0, 0.001);
    el_sprite_free(result);
}

/* Draws a puff of smoke, 20 texels square, into a frame of the whole box. */
static void add_smoke(ElPicture *picture, int left, int top, uint8_t alpha) {
    ElError error = {0};
    ElPicture box;
    assert_true(el_picture_crop(picture, (ElRectangle){-picture->left, -picture->top, 160, 140},
                                EL_ALL_LAYERS, &box, &error));
    el_picture_replace(picture, &box);
    for (int i = 0; i < 20 * 20; i++) {
        picture->layers[EL_DIFFUSE][(top + i / 20) * picture->width + left + i % 20] =
            (ElPixel){200, 200, 200, alpha};
    }
}

static void smoke_above(ElPicture *picture) {
    add_smoke(picture, AXIS, GROUND - 70, 40);
}

static void only_smoke(ElPicture *picture) {
    for (int at = 0; at < picture->width * picture->height; at++) {
        picture->layers[EL_DIFFUSE][at].a = 0;
    }
    add_smoke(picture, AXIS, GROUND - 12, 90);
}

static int count_alpha(const ElSprite *sprite, int frame, int alpha) {
    ElImage image = box_image(sprite, frame);
    int count = 0;
    for (int at = 0; at < image.width * image.height; at++) {
        count += image.pixels[at].a == alpha;
    }
    el_image_free(&image);
    return count;
}

static void smoke_keeps_its_look_and_stands_on_the_ground(void **state) {
    (void)state;
    ElSprite *result = rebuild_edited("{'layers': ['diffuse'], " DYING "}", DIRECTIONS, only_smoke);
    assert_int_equal(count_alpha(result, DIRECTIONS, 90), 400);
    assert_int_equal(foot_of(result, DIRECTIONS), 0);
    el_sprite_free(result);
}

static void a_smoking_figure_is_redrawn_under_its_smoke(void **state) {
    (void)state;
    ElSprite *result = rebuild_edited("{'layers': ['diffuse'], " DYING "}", DIRECTIONS, smoke_above);
    ElSprite *truth = synth_true_view("{" DYING "}", 0);
    assert_near(count_alpha(result, DIRECTIONS, 40), 400, 5);
    assert_near(difference(result, DIRECTIONS, truth, DIRECTIONS, 0), 0, 0.3);
    el_sprite_free(truth);
    el_sprite_free(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_porch_shows_the_wall_that_its_roof_hid),
        cmocka_unit_test(a_scrap_in_the_air_goes_and_one_on_the_ground_stays),
        cmocka_unit_test(a_figure_gets_no_wall_between_its_legs),
        cmocka_unit_test(a_still_without_depth_borrows_it_from_a_like_one),
        cmocka_unit_test(on_a_plain_sheet_a_figure_stands_and_a_corpse_lies),
        cmocka_unit_test(specks_of_depth_do_not_raise_a_pool),
        cmocka_unit_test(a_normal_seen_edge_on_does_not_throw_the_relief_away),
        cmocka_unit_test(a_wall_stays_still_while_something_else_moves),
        cmocka_unit_test(smoke_keeps_its_look_and_stands_on_the_ground),
        cmocka_unit_test(a_smoking_figure_is_redrawn_under_its_smoke),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
