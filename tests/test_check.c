/* The figures against hand-worked pictures, and the check on a unit with a known truth. */
#include "eyelevel/check.h"
#include "support/testing.h"
#include "support/units.h"

#include <math.h>
#include <string.h>

enum {
    SIDE = 20
};

/* An opaque square that starts at level `first` and rises by `slope` a column, in a box of 100 x 100. */
static ElSprite *ramp(int left, int first, int slope) {
    ElError error = {0};
    ElSprite *sprite = el_sprite_create(100, 100, EL_LAYER_BIT(EL_DIFFUSE), 1, EL_STORE_EXACT, &error);
    ElPicture picture;
    assert_true(el_picture_create(&picture, SIDE, SIDE, EL_LAYER_BIT(EL_DIFFUSE), &error));
    picture.left = left;
    for (int i = 0; i < SIDE * SIDE; i++) {
        uint8_t level = (uint8_t)(first + slope * (i % SIDE));
        picture.layers[EL_DIFFUSE][i] = (ElPixel){level, level, level, 255};
    }
    assert_true(el_sprite_put(sprite, 0, &picture, &error));
    el_picture_free(&picture);
    return sprite;
}

/* Frees both. */
static ElScore compared(ElSprite *wanted, ElSprite *got) {
    ElScore score;
    assert_true(el_compare(wanted, got, &score, &(ElError){0}));
    el_sprite_free(wanted);
    el_sprite_free(got);
    return score;
}

static void like_pictures_score_best_whatever_their_boxes(void **state) {
    (void)state;
    ElSprite *wider = ramp(15, 50, 4);
    wider->box_width += 10;
    ElScore score = compared(ramp(10, 50, 4), wider);
    assert_near(score.iou, 1, 0);
    assert_near(score.psnr, 100, 0);
    assert_near(score.ssim, 1, 1e-5);
    assert_near(score.sharpness, 100, 1e-4);
}

static void errors_have_their_worked_figures(void **state) {
    (void)state;
    assert_near(compared(ramp(0, 50, 4), ramp(0, 60, 4)).psnr, (20 * log10(25.5)), 1e-3);
    assert_near(compared(ramp(0, 50, 4), ramp(0, 50, 3)).sharpness, 75, 1e-3);
    /* Half of each square lies over bare grey, 10 levels off: as much error as above. */
    ElScore shifted = compared(ramp(0, 138, 0), ramp(SIDE / 2, 138, 0));
    assert_near(shifted.iou, (1 / 3.0), 1e-6);
    assert_near(shifted.psnr, (20 * log10(25.5)), 1e-3);
    assert_true(isnan(shifted.sharpness));
}

static void similarity_is_wangs_with_a_window_of_seven(void **state) {
    (void)state;
    /* Against plain grey, a window with a share p of texels 30 levels brighter has these moments. */
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE;
        int y = i / SIDE;
        double p = (4 + fmin(3, fmin(x, SIDE - 1 - x))) * (4 + fmin(3, fmin(y, SIDE - 1 - y))) / 49;
        double mean = 128 + 30 * p;
        double variance = 900 * p * (1 - p) * 49 / 48;
        sum +=
            (2 * mean * 128 + 6.5025) / (mean * mean + 128 * 128 + 6.5025) * 58.5225 / (variance + 58.5225);
    }
    assert_near(compared(ramp(0, 158, 0), ramp(0, 128, 0)).ssim, (sum / SIDE / SIDE), 1e-4);
}

static bool check_unit(const char *text, const ElCheckOptions *options, ElCheck *check, ElError *error) {
    ElSprite *sprite = synth_unit(text, NULL);
    ElSurveyOptions survey_options = el_survey_defaults();
    ElSurvey survey;
    assert_true(el_survey(sprite, &survey_options, &survey, error));
    bool ok = el_check(sprite, &survey, options, check, error);
    el_survey_free(&survey);
    el_sprite_free(sprite);
    return ok;
}

static void a_walker_rebuilds_well_and_left_out_views_less_so(void **state) {
    (void)state;
    const char *text = "{'camera': {'axis_dx': 2.5}, " WALKER ", " STRIDE "}";
    ElSprite *truth = synth_true_view(text, 0);
    ElCheckOptions options = el_check_defaults();
    options.truth = truth;
    ElCheck check;
    assert_true(check_unit(text, &options, &check, &(ElError){0}));
    assert_int_equal(check.pose_count, 2);
    assert_int_equal(check.poses[1].first_frame, 17);
    assert_int_equal(check.left_out, 1 << 3 | 1 << 8 | 1 << 13);
    const ElCheckFigures *all = &check.overall;
    assert_true(all->source.psnr > 32 && all->source.sharpness > 97);
    /* The outline is the model's own, so it is close, and never exact. */
    assert_near(all->source.iou, 0.98, 0.015);
    assert_near(check.fit.iou, all->source.iou, 0.005);
    assert_true(all->left_out.psnr > 22 && all->left_out.psnr < all->source.psnr - 5);
    assert_true(all->truth.iou > 0.89 && all->truth.psnr > 19.5);
    assert_true(all->unseen_share > 0 && all->unseen_share < 0.15);
    assert_true(all->dxt_psnr > 25 && all->dxt_psnr < 45);
    assert_true(
        (all->truth.psnr - check.poses[0].truth.psnr) * (all->truth.psnr - check.poses[1].truth.psnr) < 0);
    el_check_free(&check);
    el_sprite_free(truth);
}

static void a_repeated_view_is_left_out_with_its_twin(void **state) {
    (void)state;
    ElCheckOptions options = el_check_defaults();
    options.without = 1 << 5;
    ElCheck check;
    assert_true(check_unit("{'flaws': {'paired_views': true}, " WALKER "}", &options, &check, &(ElError){0}));
    assert_int_equal(check.left_out, 1 << 4 | 1 << 5);
    assert_true(check.overall.left_out.psnr < check.overall.source.psnr - 5);
    assert_true(isnan(check.overall.truth.psnr));
    el_check_free(&check);
}

static void stills_are_checked_too(void **state) {
    (void)state;
    const char *text = "{'poses': [{}, {'still': true, 'heading': 120}], " WALKER "}";
    ElSprite *truth = synth_true_view(text, 0);
    ElCheck check;
    assert_true(check_unit(text, &(ElCheckOptions){.truth = truth}, &check, &(ElError){0}));
    assert_int_equal(check.pose_count, 1);
    assert_int_equal(check.still_count, 1);
    const ElCheckFigures *still = &check.poses[1];
    assert_int_equal(still->first_frame, 17);
    assert_true(still->source.iou > 0.93 && isnan(still->left_out.iou));
    assert_true(still->truth.iou > 0.8 && still->truth.iou < check.poses[0].truth.iou);
    el_check_free(&check);
    el_sprite_free(truth);
}

static void assert_refused(const char *text, ElCheckOptions options, const char *cause) {
    ElError error = {0};
    ElCheck check;
    assert_false(check_unit(text, &options, &check, &error));
    assert_non_null(strstr(error.message, cause));
}

static void what_cannot_be_checked_is_refused(void **state) {
    (void)state;
    ElSprite *one_frame = ramp(0, 0, 0);
    assert_refused("{'directions': 1, 'layers': ['diffuse'], " WALKER "}", el_check_defaults(),
                   "no frames are redrawn");
    assert_refused("{'directions': 8, " WALKER "}", (ElCheckOptions){.elevation = 61}, "elevation");
    assert_refused("{'directions': 8, " WALKER "}", (ElCheckOptions){.truth = one_frame}, "the unit has 8");
    assert_refused("{'directions': 8, " WALKER "}", (ElCheckOptions){.without = 1 << 8}, "no direction 8");
    el_sprite_free(one_frame);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_pictures_score_best_whatever_their_boxes),
        cmocka_unit_test(errors_have_their_worked_figures),
        cmocka_unit_test(similarity_is_wangs_with_a_window_of_seven),
        cmocka_unit_test(a_walker_rebuilds_well_and_left_out_views_less_so),
        cmocka_unit_test(a_repeated_view_is_left_out_with_its_twin),
        cmocka_unit_test(stills_are_checked_too),
        cmocka_unit_test(what_cannot_be_checked_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
