/* A model's public calls: its turntable, its colours, and what they refuse. */
#include "support/models.h"
#include "support/testing.h"
#include "support/voxels.h"

#include "eyelevel/export.h"
#include "shape/model.h"

#include <gsl/gsl_errno.h>
#include <string.h>

static void a_turntable_turns_clockwise_in_crisp_pixels(void **state) {
    (void)state;
    ElVoxels *voxels = empty_voxels(2, 2, 1);
    memcpy(voxels->cells, (ElPixel[]){RED, RED, BLUE, BLUE}, 4 * sizeof(ElPixel)); /* blue is forward */
    ElError error = {0};
    ElModel *model = el_model_from_voxels(voxels, &error);
    ElSprite *sprite = el_model_turntable(model, &(ElTurntableOptions){0, 4, 3}, &error);
    const ElPixel halves[][2] = {{RED, RED}, {RED, BLUE}, {BLUE, BLUE}, {BLUE, RED}};
    for (int direction = 0; direction < 4; direction++) {
        ElPicture picture;
        assert_true(el_sprite_get(sprite, direction, EL_ALL_LAYERS, &picture, &error));
        assert_near(sprite->frames[direction].heading, 90 * direction, 0);
        assert_true(picture.left == 0 && picture.top == 0 && picture.width == 6 && picture.height == 3);
        for (int i = 0; i < 6 * 3; i++) {
            assert_memory_equal(&picture.layers[EL_DIFFUSE][i], &halves[direction][i % 6 / 3],
                                sizeof(ElPixel));
        }
        el_picture_free(&picture);
    }
    assert_null(el_model_turntable(model, &(ElTurntableOptions){0, 4, 2000}, &error));
    assert_non_null(strstr(error.message, "4000 x 2000 pixels; the limit is 2048"));
    el_sprite_free(sprite);
    el_model_free(model);
}

static void colours_keep_the_frames_light(void **state) {
    (void)state;
    ElModel *model =
        carve_scene("{'parts': [{'shape': 'ellipsoid', 'at': [0, 0, 15], 'size': [30, 30, 30]}]}");
    int top = el_model_colour(model, (ElVector){0, 0, 30}).g;
    int side = el_model_colour(model, (ElVector){0, -15, 15}).g;
    assert_true(side > 0 && top > 1.15 * side);
    el_model_free(model);
}

static void wrong_arguments_are_errors(void **state) {
    (void)state;
    ElModel *model = carve_scene("{'parts': [{'shape': 'box', 'size': [12, 12, 12]}]}");
    const ElCamera cameras[] = {{0, 0, 0, 0, 0}, {NAN, 0, 1, 0, 0}, {0, 0, 1, INFINITY, 0}, {0, 0, -1, 0, 0}};
    for (size_t i = 0; i < sizeof cameras / sizeof *cameras; i++) {
        ElError error = {0};
        assert_false(el_model_draw(model, &cameras[i], &(ElPicture){0}, NULL, &error));
        assert_int_equal(error.kind, EL_ERROR_USAGE);
    }
    ElSprite *sprite = el_sprite_create(8, 8, 0, 2, EL_STORE_EXACT, &(ElError){0});
    for (int frame = -1; frame <= 2; frame += 3) {
        ElError error = {0};
        assert_null(el_model_lift(sprite, &(ElSurvey){0}, frame, &error));
        assert_says(error.message, "there is no frame");
    }
    el_sprite_free(sprite);
    el_model_free(model);
    assert_null(gsl_set_error_handler(NULL)); /* the surveys have left the host's handler alone */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turntable_turns_clockwise_in_crisp_pixels),
        cmocka_unit_test(colours_keep_the_frames_light),
        cmocka_unit_test(wrong_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
