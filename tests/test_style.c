/* Outlines, black edges and enlarged pixels are kept off the model, and come back in the result. */
#include "eyelevel/check.h"
#include "support/retouch.h"
#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

static const char EIGHT[] = "'directions': 8,";

static void free_all(ElSprite *const *sprites) {
    for (; *sprites; sprites++) {
        el_sprite_free(*sprites);
    }
}

static bool is_black(ElPixel pixel) {
    return pixel.a == 255 && pixel.r + pixel.g + pixel.b == 0;
}

/* Means over the texels on the edge, and over the rest. */
typedef struct Look {
    double edge_black, inside_black; /* shares */
    double edge_level, inside_level;
} Look;

static Look look_of(const ElSprite *sprite) {
    double count[2] = {0};
    double black[2] = {0};
    double level[2] = {0};
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        ElImage image = el_sprite_colours(sprite, frame);
        for (int i = 0; i < image.width * image.height; i++) {
            int edge = el_is_edge(image, i % image.width, i / image.width);
            count[edge] += image.pixels[i].a > 0;
            black[edge] += is_black(image.pixels[i]);
            level[edge] += image.pixels[i].a > 0 ? image.pixels[i].g : 0;
        }
    }
    return (Look){black[1] / count[1], black[0] / count[0], level[1] / count[1], level[0] / count[0]};
}

static void an_outline_stays_off_the_model_and_goes_round_the_result(void **state) {
    (void)state;
    ElSprite *unit = retouched(plain_walker(EIGHT), hard_edges);
    ElSprite *plain = shipped(unit);
    ElSprite *lined = shipped(retouched(unit, black_outline));
    assert_int_equal(el_sprite_origin(lined).outline_width, 1);
    assert_near(coverage_error(plain, el_sprite_bare(lined)), 0, 2);

    ElSprite *wanted = rebuilt(plain, 1, 0, 0);
    wanted->store->palette.count = 0;
    ElSprite *got = rebuilt(lined, 1, 0, 0);
    assert_near(coverage_error(retouched(wanted, black_outline), got), 0, 4);
    assert_near(look_of(got).edge_black, 1, 0);
    assert_near(look_of(got).inside_black, 0, 0.03);
    assert_near(look_of(got).inside_level, look_of(wanted).inside_level, 6);
    free_all((ElSprite *[]){unit, plain, lined, wanted, got, NULL});
}

static ElPixel thick_white_square(ElImage frame, float heading, int x, int y) {
    (void)heading;
    uint8_t most = 0;
    for (int i = 0; i < 25; i++) {
        uint8_t alpha = el_pixel_at(frame, x + i % 5 - 2, y + i / 5 - 2).a;
        most = alpha > most ? alpha : most;
    }
    return laid_over(el_pixel_at(frame, x, y), (ElPixel){255, 255, 255, most});
}

static void an_outlines_colour_width_and_pen_are_kept_at_any_scale(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(plain_walker(EIGHT), hard_edges), thick_white_square);
    ElSprite *read = shipped(unit);
    assert_int_equal(el_sprite_origin(read).outline_width, 2);
    for (int scale = 1; scale <= 2; scale++) {
        ElSprite *got = rebuilt(read, scale, 0, 0);
        ElSprite *again = shipped(got);
        ElStroke stroke = again->store->style.outline;
        assert_int_equal(stroke.width, 2 * scale);
        assert_true(stroke.square);
        assert_pixel(stroke.colour, 255, 255, 255, 255);
        el_sprite_free(again);
        el_sprite_free(got);
    }
    el_sprite_free(read);
    el_sprite_free(unit);
}

static ElPixel soft_black_line(ElImage frame, float heading, int x, int y) {
    (void)heading;
    uint8_t most = 0;
    for (int i = 0; i < 25; i++) {
        int dx = i % 5 - 2;
        int dy = i / 5 - 2;
        uint8_t alpha = dx * dx + dy * dy <= 4 ? el_pixel_at(frame, x + dx, y + dy).a : 0;
        most = alpha > most ? alpha : most;
    }
    return laid_over(el_pixel_at(frame, x, y), (ElPixel){0, 0, 0, most});
}

static void an_outline_that_a_soft_edge_is_blended_with_is_found(void **state) {
    (void)state;
    ElSprite *unit = plain_walker(EIGHT);
    ElSprite *plain = shipped(unit);
    ElSprite *lined = shipped(retouched(unit, soft_black_line));
    assert_int_equal(el_sprite_origin(lined).outline_width, 2);
    assert_false(lined->store->style.outline.square);
    assert_near(coverage_error(retouched(plain, hard_edges), el_sprite_bare(lined)), 0, 5);
    free_all((ElSprite *[]){unit, plain, lined, NULL});
}

static ElPixel aerial(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return x == WALKER_AXIS && y > 12 && y < WALKER_TOP + 4 && el_pixel_at(frame, x, y).a == 0
               ? (ElPixel){0, 0, 0, 255}
               : el_pixel_at(frame, x, y);
}

static void a_thin_part_in_the_outlines_colour_is_part_of_the_unit(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(retouched(plain_walker(EIGHT), hard_edges), black_outline), aerial);
    ElSprite *read = shipped(unit);
    assert_int_equal(el_sprite_origin(read).outline_width, 1);
    assert_in_range(el_sprite_bare(read)->frames[0].top, 12, 13);
    el_sprite_free(read);
    el_sprite_free(unit);
}

static ElPixel over_black(ElImage frame, float heading, int x, int y) {
    (void)heading;
    ElPixel pixel = el_pixel_at(frame, x, y);
    return pixel.a > 25 ? laid_over(pixel, (ElPixel){0, 0, 0, 255}) : (ElPixel){0};
}

static void a_black_edge_gives_soft_coverage_and_goes_round_the_result(void **state) {
    (void)state;
    ElSprite *unit = plain_walker(EIGHT);
    ElSprite *soft = shipped(unit);
    ElSprite *edged = shipped(retouched(unit, over_black));
    assert_true(el_sprite_origin(edged).black_edged);
    assert_true(coverage_error(soft, el_sprite_bare(edged)) < 0.35 * coverage_error(soft, edged));
    assert_near(look_of(el_sprite_bare(edged)).edge_level, look_of(soft).edge_level, 10);

    ElSprite *wanted = retouched(rebuilt(soft, 1, 0, 0), over_black);
    ElSprite *got = rebuilt(edged, 1, 0, 0);
    assert_near(coverage_error(wanted, got), 0, 6);
    assert_near(look_of(got).edge_level, look_of(wanted).edge_level, 8);
    assert_near(look_of(got).inside_level, look_of(wanted).inside_level, 6);
    free_all((ElSprite *[]){unit, soft, edged, wanted, got, NULL});
}

static ElPixel over_black_and_cut_closer(ElImage frame, float heading, int x, int y) {
    return el_pixel_at(frame, x, y).a > 90 ? over_black(frame, heading, x, y) : (ElPixel){0};
}

static void a_black_edge_is_cut_as_closely_as_the_art_was(void **state) {
    (void)state;
    ElSprite *unit = retouched(plain_walker(EIGHT), over_black_and_cut_closer);
    ElSprite *read = shipped(unit);
    assert_near(read->store->style.black_edge, 0.35, 0.1);
    el_sprite_free(read);
    el_sprite_free(unit);
}

/* A dark belt three texels tall has gone with the backdrop. */
static ElPixel cut_out_by_colour(ElImage frame, float heading, int x, int y) {
    return abs(y - (WALKER_TOP + WALKER_GROUND) / 2) <= 1 ? (ElPixel){0} : over_black(frame, heading, x, y);
}

static void a_dark_part_that_was_lost_under_an_outline_leaves_no_gap(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(plain_walker(EIGHT), cut_out_by_colour), black_outline);
    ElSprite *read = shipped(unit);
    assert_int_equal(el_sprite_origin(read).outline_width, 1);
    const ElSprite *bare = el_sprite_bare(read);
    for (int y = -3; y <= 3; y++) {
        int row = (WALKER_TOP + WALKER_GROUND) / 2 + y;
        assert_int_equal(el_pixel_at(el_sprite_colours(bare, 0), WALKER_AXIS - bare->frames[0].left,
                                     row - bare->frames[0].top)
                             .a,
                         255);
    }
    assert_true(bare->hard_edged);
    el_sprite_free(read);
    el_sprite_free(unit);
}

/* Black but for a patch in the middle, which leaves a rim of uneven width. */
static ElPixel beetle(ElImage frame, float heading, int x, int y) {
    ElPixel pixel = hard_edges(frame, heading, x, y);
    int rim = 1 + y / 4 % 3;
    bool inside = true;
    for (int i = 1; i < 9; i += 2) {
        inside &= el_pixel_at(frame, x + rim * (i % 3 - 1), y + rim * (i / 3 - 1)).a >= 128;
    }
    return inside ? pixel : (ElPixel){0, 0, 0, pixel.a};
}

static void plain_art_is_its_own_bare_sprite_and_a_black_unit_has_no_outline(void **state) {
    (void)state;
    ElSprite *unit = plain_walker(EIGHT);
    for (int hard = 0; hard <= 1; hard++) {
        ElSprite *read = shipped(hard ? retouched(unit, hard_edges) : unit);
        assert_ptr_equal(el_sprite_bare(read), read);
        el_sprite_free(read);
    }
    ElSprite *read = shipped(retouched(unit, beetle));
    assert_int_equal(el_sprite_origin(read).outline_width, 0);
    el_sprite_free(read);
    el_sprite_free(unit);
}

enum {
    FACTOR = 3
};

/* Each texel as a square, moved so that the squares start off the box's corner. */
static ElSprite *enlarged(const ElSprite *sprite, int dx, int dy) {
    ElError error = {0};
    ElSprite *large = el_sprite_create_like(sprite, sprite->frame_count, FACTOR, EL_STORE_EXACT, &error);
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        ElPicture small;
        ElPicture picture;
        assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &small, &error));
        assert_true(el_picture_enlarge(&small, FACTOR, false, &picture, &error));
        picture.left = small.left * FACTOR + dx;
        picture.top = small.top * FACTOR + dy;
        assert_true(el_sprite_put(large, frame, &picture, &error));
        el_picture_free(&small);
        el_picture_free(&picture);
    }
    return large;
}

static void enlarged_art_comes_out_as_its_true_size_would_enlarged(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(plain_walker(EIGHT), hard_edges), black_outline);
    ElSprite *small = shipped(unit);
    for (int phase = 0; phase < FACTOR; phase++) {
        int scale = 1 + phase / 2;
        ElSprite *art = enlarged(unit, phase, 2 * phase);
        ElSprite *large = shipped(art);
        assert_int_equal(el_sprite_origin(large).enlargement, FACTOR);
        assert_int_equal(el_sprite_origin(large).outline_width, 1);
        assert_int_equal(sprite_difference(art, large, EL_DIFFUSE), 0);
        ElSprite *true_size = rebuilt(small, scale, 0, 0);
        ElSprite *wanted = enlarged(true_size, phase * scale, 2 * phase * scale);
        ElSprite *got = rebuilt(large, scale, phase, 2 * phase);
        assert_near(coverage_error(wanted, got), 0,
                    3.5); /* the carving varies a little with a frame's margin */
        free_all((ElSprite *[]){art, large, true_size, wanted, got, NULL});
    }
    el_sprite_free(small);
    el_sprite_free(unit);
}

static void enlarged_art_is_calibrated_and_checked_in_its_own_box(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *unit = plain_walker(EIGHT);
    ElSprite *art = enlarged(unit, 7, 0);
    ElSprite *large = shipped(art);
    ElSurveyOptions nothing_given = el_survey_defaults();
    ElSurvey survey;
    assert_true(el_survey(large, &nothing_given, &survey, &error));
    assert_near(survey.calibration.axis_dx, 7, 0.5);
    assert_near(survey.calibration.ground_dy, FACTOR * (WALKER_GROUND - WALKER_HEIGHT / 2.0), 2 * FACTOR);
    assert_near(el_source_camera(large, &survey.calibration).zoom, FACTOR, 0);
    ElCheckOptions options = el_check_defaults();
    ElCheck check;
    assert_true(el_check(large, &survey, &options, &check, &error));
    assert_true(check.overall.source.psnr > 25);
    el_check_free(&check);
    el_survey_free(&survey);
    el_sprite_free(large);
    el_sprite_free(art);
    el_sprite_free(unit);
}

static ElPixel flat_bands(ElImage frame, float heading, int x, int y) {
    (void)frame;
    (void)heading;
    return (ElPixel){(uint8_t)(x / 8 * 30), (uint8_t)(y / 8 * 30), 90, x / 32 == 1 && y / 32 == 1 ? 255 : 0};
}

static void a_few_flat_shapes_are_not_enlarged_pixels(void **state) {
    (void)state;
    ElSprite *unit = retouched(plain_walker(EIGHT), flat_bands);
    ElSprite *read = shipped(unit);
    assert_int_equal(el_sprite_origin(read).enlargement, 1);
    el_sprite_free(read);
    el_sprite_free(unit);
}

static void a_description_can_say_that_there_is_no_style(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(plain_walker(EIGHT), hard_edges), black_outline);
    el_sprite_free(shipped(unit));
    save_text("as-it-is.json", "{'image': 'art.png', 'style': false, 'grid': {'cell': [96, 80]}}");
    ElSprite *read = read_sprite("as-it-is.json", NULL);
    ElSprite *converted = shipped(read);
    assert_ptr_equal(el_sprite_bare(read), read);
    assert_ptr_equal(el_sprite_bare(converted), converted);
    el_sprite_free(converted);
    el_sprite_free(read);
    el_sprite_free(unit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outline_stays_off_the_model_and_goes_round_the_result),
        cmocka_unit_test(an_outlines_colour_width_and_pen_are_kept_at_any_scale),
        cmocka_unit_test(an_outline_that_a_soft_edge_is_blended_with_is_found),
        cmocka_unit_test(a_thin_part_in_the_outlines_colour_is_part_of_the_unit),
        cmocka_unit_test(a_black_edge_gives_soft_coverage_and_goes_round_the_result),
        cmocka_unit_test(a_black_edge_is_cut_as_closely_as_the_art_was),
        cmocka_unit_test(a_dark_part_that_was_lost_under_an_outline_leaves_no_gap),
        cmocka_unit_test(plain_art_is_its_own_bare_sprite_and_a_black_unit_has_no_outline),
        cmocka_unit_test(enlarged_art_comes_out_as_its_true_size_would_enlarged),
        cmocka_unit_test(enlarged_art_is_calibrated_and_checked_in_its_own_box),
        cmocka_unit_test(a_few_flat_shapes_are_not_enlarged_pixels),
        cmocka_unit_test(a_description_can_say_that_there_is_no_style),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
