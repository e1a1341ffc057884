/* Whole rebuilds, against true views. The floors are just under what the product scores. */
#include "core/vector.h"
#include "eyelevel/check.h"
#include "sprite/picture.h"
#include "support/models.h"
#include "support/processor.h"
#include "support/samples.h"
#include "support/testing.h"
#include "support/units.h"

#include <stdio.h>

#define FLAWED "'flaws': {'depth_clip': 140, 'matte': true}, "
#define BALL                                                                                                 \
    "{'materials': [{'name': 'm', 'team': true}], 'parts': [{'shape': 'ellipsoid', 'size': [32, 32, 32], "   \
    "'material': 'm'}]}"

static void assert_scores(const char *scene, ElRebuildOptions options, double iou, double psnr) {
    ElError error = {0};
    Specimen specimen = make_specimen(scene);
    ElSprite *rebuilt = rebuild_specimen(&specimen, options);
    ElSprite *truth = synth_true_view(scene, options.source_elevation ? specimen.survey.calibration.tilt
                                                                      : options.elevation);
    ElScore score;
    assert_true(el_compare(truth, rebuilt, &score, &error));
    print_message("IoU %.3f, %.1f dB, sharpness %.0f\n", score.iou, score.psnr, score.sharpness);
    assert_true(score.iou >= iou && score.psnr >= psnr);
    assert_in_range(score.sharpness, 80, 105);
    el_sprite_free(truth);
    el_sprite_free(rebuilt);
    free_specimen(&specimen);
}

static void the_walker_looks_right_from_each_elevation(void **state) {
    (void)state;
    ElRebuildOptions options = el_rebuild_defaults();
    assert_scores("{" STRIDE ", " WALKER "}", options, 0.92, 21.6);
    options.elevation = EL_MIN_ELEVATION;
    assert_scores("{" WALKER "}", options, 0.93, 21.6);
    options.elevation = EL_MAX_ELEVATION;
    assert_scores("{" WALKER "}", options, 0.95, 25);
}

static void it_looks_right_with_less_to_go_on(void **state) {
    (void)state;
    ElRebuildOptions options = el_rebuild_defaults();
    assert_scores("{" FLAWED WALKER "}", options, 0.93, 21.6);
    assert_scores("{'layers': ['diffuse'], " WALKER "}", options, 0.85, 18.5);
    assert_scores("{'flaws': {'paired_views': true}, " WALKER "}", options, 0.92, 21.2);
    assert_scores("{'directions': 8, " WALKER "}", options, 0.93, 21.8);
    options.stills = true;
    assert_scores("{" WALKER "}", options, 0.88, 20);
}

static void the_source_camera_gives_the_source_back(void **state) {
    (void)state;
    ElRebuildOptions options = el_rebuild_defaults();
    options.source_elevation = true;
    assert_scores("{" WALKER "}", options, 0.975, 34);
    options.model.without = 1U << 3 | 1U << 8 | 1U << 13;
    assert_scores("{" WALKER "}", options, 0.97, 31);
}

static ElPixel pixel_at(const ElPicture *picture, ElLayer layer, double column, double row) {
    return picture->layers[layer][((int)row - picture->top) * picture->width + (int)column - picture->left];
}

/* From eye level, the ball's nearest point is 16 texels before the axis and 16 above the ground. */
static void normals_and_depth_belong_to_the_new_camera(void **state) {
    (void)state;
    ElError error = {0};
    Specimen specimen = make_specimen(BALL);
    const ElCalibration *calibration = &specimen.survey.calibration;
    ElSprite *rebuilt = rebuild_specimen(&specimen, el_rebuild_defaults());
    assert_int_equal(rebuilt->layers, EL_ALL_LAYERS);
    ElPicture picture;
    assert_true(el_sprite_get(rebuilt, 5, EL_ALL_LAYERS, &picture, &error));
    double column = rebuilt->box_width / 2.0;
    double row = rebuilt->box_height / 2.0 + calibration->ground_dy - 16;
    assert_near(pixel_at(&picture, EL_NORMAL, column, row).r, 127.5, 10);
    assert_near(pixel_at(&picture, EL_NORMAL, column, row).a, 127.5, 10);
    assert_near(pixel_at(&picture, EL_NORMAL, column, row - 8).a, 127.5 * 1.5, 10);
    assert_near(pixel_at(&picture, EL_NORMAL, column + 8, row).r, 127.5 * 1.5, 10);

    assert_near(pixel_at(&picture, EL_AO_DEPTH, column, row).a,
                calibration->centre_level - 16 * calibration->levels_per_px, 1.5);
    for (int at = 0; at < picture.width * picture.height; at++) {
        assert_int_equal(picture.layers[EL_TEAMCOLOR][at].r % 255, 0);
    }
    assert_int_equal(pixel_at(&picture, EL_TEAMCOLOR, column, row).r, 255);
    el_picture_free(&picture);
    el_sprite_free(rebuilt);
    free_specimen(&specimen);
}

static int glowing_texels(const ElSprite *sprite, int frame) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
    int count = 0;
    for (int at = 0; at < picture.width * picture.height; at++) {
        count += picture.layers[EL_DIFFUSE][at].a > 127 && picture.layers[EL_EMISSIVE][at].r > 127;
    }
    el_picture_free(&picture);
    return count;
}

static void a_flash_glows_all_over_and_spots_nothing_else(void **state) {
    (void)state;
    const char *scene =
        "{'materials': [{'name': 'fire', 'colour': '#604010', 'glow': '#ffd060'}], 'parts': ["
        "{'shape': 'box', 'at': [0, 0, 20], 'size': [20, 12, 40]},"
        "{'shape': 'ellipsoid', 'at': [0, 20, 30], 'size': [12, 20, 12], 'material': 'fire'}]}";
    Specimen specimen = make_specimen(scene);
    ElSprite *rebuilt = rebuild_specimen(&specimen, el_rebuild_defaults());
    ElSprite *truth = synth_true_view(scene, 0);
    for (int frame = 0; frame < 17; frame += 4) {
        int wanted = glowing_texels(truth, frame);
        assert_in_range(glowing_texels(rebuilt, frame), wanted * 85 / 100, wanted * 115 / 100);
    }
    el_sprite_free(truth);
    el_sprite_free(rebuilt);
    free_specimen(&specimen);
}

static void new_directions_match_a_unit_that_had_them(void **state) {
    (void)state;
    ElError error = {0};
    Specimen specimen = make_specimen("{'directions': 8, " WALKER "}");
    ElRebuildOptions options = el_rebuild_defaults();
    options.directions = 32;
    options.scale = 2;
    ElSprite *rebuilt = rebuild_specimen(&specimen, options);
    assert_int_equal(rebuilt->frame_count, 32);
    assert_near(rebuilt->frames[31].heading, 348.75, 1e-3);
    char scene[2048];
    snprintf(scene, sizeof scene, "{'directions': 32, 'scale': 2, 'camera': {'ground_dy': %f}, " WALKER "}",
             2 * specimen.survey.calibration.ground_dy);
    ElSprite *truth = synth_true_view(scene, 0);
    ElScore score;
    assert_true(el_compare(truth, rebuilt, &score, &error));
    assert_true(score.iou > 0.93);
    el_sprite_free(rebuilt);
    options.directions = 17;
    rebuilt = rebuild_specimen(&specimen, options);
    assert_near(rebuilt->frames[16].heading, 180, 1e-3);
    el_sprite_free(truth);
    el_sprite_free(rebuilt);
    free_specimen(&specimen);
}

static void assert_same_frame(const ElSprite *first, int first_frame, const ElSprite *second,
                              int second_frame) {
    ElError error = {0};
    ElPicture a;
    ElPicture b;
    assert_true(el_sprite_get(first, first_frame, EL_ALL_LAYERS, &a, &error));
    assert_true(el_sprite_get(second, second_frame, EL_ALL_LAYERS, &b, &error));
    assert_true(a.left == b.left && a.top == b.top && a.width == b.width && a.height == b.height);
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        assert_memory_equal(a.layers[layer], b.layers[layer],
                            (size_t)a.width * (size_t)a.height * sizeof(ElPixel));
    }
    el_picture_free(&a);
    el_picture_free(&b);
}

static void a_pose_that_comes_again_is_carved_once(void **state) {
    (void)state;
    Specimen specimen =
        make_specimen("{'poses': [{}, {'turn': {'left': [20, 0, 0]}}, {'turn': {'left': [-20, 0, 0]}},"
                      " {'turn': {'left': [20, 0, 0]}}], " WALKER "}");
    ElRebuildOptions options = el_rebuild_defaults();
    ElRebuildStats stats;
    ElSprite *rebuilt = el_rebuild(specimen.sprite, &specimen.survey, &options, &stats, &(ElError){0});
    assert_non_null(rebuilt);
    assert_int_equal(stats.fit.poses, 3);
    assert_int_equal(stats.carved, 4 * 17);
    for (int frame = 17; frame < 2 * 17; frame++) {
        assert_same_frame(rebuilt, frame, rebuilt, frame + 2 * 17);
    }
    el_sprite_free(rebuilt);
    free_specimen(&specimen);
}

static void assert_same_texels(const ElSprite *first, const ElSprite *second) {
    for (int frame = 0; frame < first->frame_count; frame++) {
        assert_same_frame(first, frame, second, frame);
    }
}

static void assert_rebuilds_as(const Specimen *specimen, const ElSprite *wanted) {
    ElSprite *rebuilt = rebuild_specimen(specimen, el_rebuild_defaults());
    assert_same_texels(wanted, rebuilt);
    el_sprite_free(rebuilt);
}

/* It must run last: the processor stays hidden. */
static void neither_threads_nor_the_processor_change_a_byte(void **state) {
    (void)state;
    Specimen specimen = make_specimen("{" FLAWED "'poses': [{}, {'still': true}], " WALKER "}");
    el_set_thread_count(1);
    ElSprite *alone = rebuild_specimen(&specimen, el_rebuild_defaults());
    el_set_thread_count(5);
    assert_rebuilds_as(&specimen, alone);
    hide_avx512();
#ifdef EL_HAS_X86_KERNELS
    assert_false(__builtin_cpu_supports("avx512vnni"));
#endif
    assert_rebuilds_as(&specimen, alone);
    hide_avx2();
#ifdef EL_HAS_X86_KERNELS
    assert_false(__builtin_cpu_supports("avx2"));
#endif
    assert_rebuilds_as(&specimen, alone);
    el_sprite_free(alone);
    free_specimen(&specimen);
}

/* The roof hides the top of the post from every direction. */
static void the_mask_marks_what_no_direction_shows(void **state) {
    (void)state;
    Specimen specimen = make_specimen("{'camera': {'tilt': 45}, 'parts': ["
                                      "{'shape': 'box', 'at': [6, 0, 22], 'size': [12, 10, 44]},"
                                      "{'shape': 'box', 'at': [6, 0, 47], 'size': [50, 44, 6]}]}");
    ElRebuildOptions options = el_rebuild_defaults();
    options.directions = 8;
    ElRebuildStats stats;
    ElSprite *mask = NULL;
    ElSprite *rebuilt =
        el_rebuild_with_guesses(specimen.sprite, &specimen.survey, &options, &stats, &mask, &(ElError){0});
    assert_non_null(rebuilt);
    assert_int_equal(mask->frame_count, 8);
    int marked = 0;
    int under_the_roof = 0;
    for (int i = 0; i < mask->frame_count; i++) {
        ElPicture marks = picture_of(mask, i);
        ElPicture drawn = picture_of(rebuilt, i);
        for (int at = 0; at < marks.width * marks.height; at++) {
            int x = marks.left - drawn.left + at % marks.width;
            int y = marks.top - drawn.top + at / marks.width;
            if (marks.layers[EL_DIFFUSE][at].a > 0) {
                assert_true(el_pixel_at(el_layer_image(&drawn, EL_DIFFUSE), x, y).a >= 127);
                marked++;
                under_the_roof += y > 4 && y < 30;
            }
        }
        el_picture_free(&marks);
        el_picture_free(&drawn);
    }
    assert_int_equal(marked, stats.texels.unseen);
    assert_true(marked > 8 * 50 && under_the_roof > marked * 0.9);
    el_sprite_free(mask);
    el_sprite_free(rebuilt);
    free_specimen(&specimen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_walker_looks_right_from_each_elevation),
        cmocka_unit_test(it_looks_right_with_less_to_go_on),
        cmocka_unit_test(the_source_camera_gives_the_source_back),
        cmocka_unit_test(normals_and_depth_belong_to_the_new_camera),
        cmocka_unit_test(a_flash_glows_all_over_and_spots_nothing_else),
        cmocka_unit_test(a_pose_that_comes_again_is_carved_once),
        cmocka_unit_test(new_directions_match_a_unit_that_had_them),
        cmocka_unit_test(the_mask_marks_what_no_direction_shows),
        cmocka_unit_test(neither_threads_nor_the_processor_change_a_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
