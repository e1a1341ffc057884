/* Shadows go, and what only looks like one stays. */
#include "support/retouch.h"
#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <math.h>

static const ElPixel SHADE = {0, 0, 0, 128};
static const ElPixel BLACK = {0, 0, 0, 255};

static const char EIGHT[] = "'directions': 8,";

static ElPixel over(ElImage frame, int x, int y, ElPixel ink, bool inked) {
    return laid_over(el_pixel_at(frame, x, y), inked ? ink : (ElPixel){0});
}

/* The frame's own silhouette, laid on the ground towards the right. */
static bool in_cast_shadow(ElImage frame, int x, int y) {
    int height = 3 * (WALKER_GROUND - y);
    return el_pixel_at(frame, x - 3 * height / 4, WALKER_GROUND - height).a >= 128;
}

static bool in_blob(int x, int y) {
    return hypot(x + 0.5 - WALKER_AXIS, 2 * (y - WALKER_GROUND)) < 18;
}

static ElPixel cast(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, SHADE, in_cast_shadow(frame, x, y));
}

static ElPixel cast_opaque(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, BLACK, in_cast_shadow(frame, x, y));
}

static ElPixel cast_dithered(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, BLACK, in_cast_shadow(frame, x, y) && (x + y) % 2);
}

static ElPixel blob(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, SHADE, in_blob(x, y));
}

static ElPixel blob_opaque(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, BLACK, in_blob(x, y));
}

static ElPixel blob_tinted_and_soft(ElImage frame, float heading, int x, int y) {
    (void)heading;
    double density = 160 - 8 * hypot(x - WALKER_AXIS, 2 * (y - WALKER_GROUND));
    return over(frame, x, y, (ElPixel){16, 12, 40, (uint8_t)fmax(density, 0)}, true);
}

/* A flyer's, which turns with it. */
static ElPixel far_below(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, BLACK, el_pixel_at(frame, x, WALKER_GROUND + 4 * (y - 77)).a > 0 && y > 67);
}

/* Sharpening leaves dense texels in a shadow, and compression some of other colours. A thin part's shadow
 * breaks off. */
static ElPixel cast_and_speckled(ElImage frame, float heading, int x, int y) {
    (void)heading;
    ElPixel ink = x < WALKER_AXIS + 16 || x % 5 || y % 3 ? SHADE
                  : x % 2                                ? (ElPixel){0, 0, 0, 200}
                                                         : (ElPixel){20, 0, 0, 250};
    bool spear_tip = x > 78 && x < 92 && y == 22;
    return over(frame, x, y, spear_tip ? (ElPixel){0, 0, 0, 60} : ink,
                spear_tip || in_cast_shadow(frame, x, y));
}

/* Paints a shadow on a copy of the unit, and gives the percentage by which reading fails to get the unit
 * back. */
static double error_after(const ElSprite *unit, Brush *shadow) {
    ElSprite *copy = shipped(unit);
    assert_false(el_sprite_origin(copy).shadow_removed);
    copy->hard_edged = false;
    copy->store->palette.count = 0;
    ElSprite *read = shipped(retouched(copy, shadow));
    assert_true(el_sprite_origin(read).shadow_removed);
    assert_true(coverage_error(unit, copy) > 5);
    double error = coverage_error(unit, read);
    el_sprite_free(read);
    el_sprite_free(copy);
    return error;
}

static void a_translucent_shadow_goes_and_the_edges_over_it_get_their_coverage_back(void **state) {
    (void)state;
    ElSprite *unit = plain_walker(EIGHT);
    assert_near(error_after(unit, cast), 0, 0.4);
    assert_near(error_after(unit, blob), 0, 0.4);
    assert_near(error_after(unit, blob_tinted_and_soft), 0, 0.4);
    el_sprite_free(unit);
}

static void dithered_and_opaque_shadows_go_too(void **state) {
    (void)state;
    ElSprite *unit = retouched(plain_walker(EIGHT), hard_edges);
    assert_near(error_after(unit, cast_dithered), 0, 1);
    assert_near(error_after(unit, cast_opaque), 0, 1);
    assert_near(error_after(unit, blob_opaque), 0, 1);
    assert_near(error_after(unit, far_below), 0, 1);
    el_sprite_free(unit);
}

/* It swings out over one end of a blob, and then over the other. */
static ElPixel robe(ElImage frame, float heading, int x, int y) {
    double turn = heading * 0.01745;
    return over(frame, x, y, (ElPixel){(uint8_t)(3 * x), 90, (uint8_t)(3 * y), 255},
                hypot(x - WALKER_AXIS + 13 * sin(turn), y - WALKER_GROUND - 6 * cos(turn)) < 9);
}

static void an_opaque_blob_goes_though_the_unit_hides_its_ends_by_turns(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(plain_walker(EIGHT), hard_edges), robe);
    assert_near(error_after(unit, blob_opaque), 0, 1);
    el_sprite_free(unit);
}

static ElPixel off_the_pivot(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return el_pixel_at(frame, x + 6, y);
}

/* A crate on the shoulder, which lands on other rows from the front than from the back. */
static ElPixel lopsided(ElImage frame, float heading, int x, int y) {
    double column = WALKER_AXIS + 14 * cos(heading * 0.01745);
    double row = 32 + 8 * cos(heading * 0.01745);
    return over(frame, x, y, (ElPixel){(uint8_t)(3 * x), 90, (uint8_t)(3 * y), 255},
                fabs(x - column) < 9 && fabs(y - row) < 7);
}

static void an_opaque_shadow_goes_from_a_unit_off_its_pivot_or_lopsided(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(plain_walker(EIGHT), hard_edges), off_the_pivot);
    assert_near(error_after(unit, cast_opaque), 0, 1);
    el_sprite_free(unit);
    unit = retouched(retouched(plain_walker("'directions': 5,"), hard_edges), lopsided);
    assert_near(error_after(unit, cast_opaque), 0, 1);
    el_sprite_free(unit);
}

static void an_outline_in_the_shadows_colour_stays(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(plain_walker(EIGHT), hard_edges), black_outline);
    assert_near(error_after(unit, cast_opaque), 0, 1);
    el_sprite_free(unit);
}

static void no_speck_is_left(void **state) {
    (void)state;
    ElSprite *unit = retouched(plain_walker(EIGHT), cast_and_speckled);
    ElSprite *read = shipped(unit);
    for (const ElFrame *frame = read->frames; frame < read->frames + read->frame_count; frame++) {
        assert_in_range(frame->left + frame->width, WALKER_AXIS, WALKER_AXIS + 24);
    }
    el_sprite_free(read);
    el_sprite_free(unit);
}

static ElPixel dome(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, SHADE, hypot(x - WALKER_AXIS, y - WALKER_TOP) < 11);
}

static ElPixel plume(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, SHADE, hypot(x - WALKER_AXIS - 20, y - 14) < 10);
}

/* Low behind the unit, and so lowest only while that faces away. */
static ElPixel exhaust(ElImage frame, float heading, int x, int y) {
    double turn = heading * 0.01745;
    return over(frame, x, y, SHADE, hypot(x - WALKER_AXIS + 28 * sin(turn), y - 44 - 16 * cos(turn)) < 7);
}

static ElPixel smoke_alone(ElImage frame, float heading, int x, int y) {
    (void)frame;
    double density = 300 - 12 * hypot(x - WALKER_AXIS - heading / 45, y - 45);
    return (ElPixel){0, 0, 0, (uint8_t)fmin(fmax(density, 0), 255)};
}

static ElPixel black_legs(ElImage frame, float heading, int x, int y) {
    ElPixel pixel = hard_edges(frame, heading, x, y);
    return y > WALKER_GROUND - 14 && pixel.a > 0 ? BLACK : pixel;
}

static ElPixel unlit_side(ElImage frame, float heading, int x, int y) {
    ElPixel pixel = hard_edges(frame, heading, x, y);
    return x > WALKER_AXIS + 2 && pixel.a > 0 ? BLACK : pixel;
}

static ElPixel shaded_paint(int x, int y) {
    return (ElPixel){(uint8_t)(2 * x), 160, (uint8_t)(3 * y), 255};
}

/* Dark glass, low in a wall. */
static ElPixel low_window(ElImage frame, float heading, int x, int y) {
    (void)heading;
    int inset = (int)fmin(16 - abs(x - WALKER_AXIS), 9 - abs(y - WALKER_GROUND));
    return inset > 1 ? SHADE : inset >= 0 ? shaded_paint(x, y) : el_pixel_at(frame, x, y);
}

static ElPixel blurred_black_base(ElImage frame, float heading, int x, int y) {
    (void)heading;
    double alpha = 40 * (18 - hypot(x - WALKER_AXIS, y - WALKER_GROUND));
    return over(frame, x, y, (ElPixel){0, 0, 0, (uint8_t)fmin(fmax(alpha, 0), 255)}, true);
}

static ElPixel dark_toe(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, SHADE, abs(x - WALKER_AXIS) <= 1 && abs(y - WALKER_GROUND - 8) <= 1);
}

/* Three black things that look the same from every side, as a blob under the feet does. */
static ElPixel black_ball(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, BLACK, hypot(x + 0.5 - WALKER_AXIS, y - WALKER_GROUND) < 18);
}

static ElPixel black_hem(ElImage frame, float heading, int x, int y) {
    (void)frame;
    (void)heading;
    return abs(x - WALKER_AXIS) > 14 || y < 20 || y > 64 ? (ElPixel){0} : y > 56 ? BLACK : shaded_paint(x, y);
}

static ElPixel black_saucer(ElImage frame, float heading, int x, int y) {
    (void)frame;
    (void)heading;
    return hypot(x - WALKER_AXIS, y - 56) < 6 ? shaded_paint(x, y) : in_blob(x, y) ? BLACK : (ElPixel){0};
}

static void assert_no_shadow(ElSprite *unit) {
    ElSprite *read = shipped(unit);
    assert_false(el_sprite_origin(read).shadow_removed);
    assert_near(coverage_error(unit, read), 0, 0);
    el_sprite_free(read);
    el_sprite_free(unit);
}

static ElPixel dust_at_first(ElImage frame, float heading, int x, int y) {
    return heading < 90 ? blob(frame, heading, x, y) : el_pixel_at(frame, x, y);
}

static void dust_in_one_pose_of_four_is_no_shadow(void **state) {
    (void)state;
    ElSprite *unit = retouched(plain_walker(EIGHT), dust_at_first);
    for (int frame = 0; frame < unit->frame_count; frame++) {
        unit->frames[frame].pose = frame / 2;
    }
    assert_no_shadow(unit);
}

static void smoke_glass_and_black_parts_are_no_shadow(void **state) {
    (void)state;
    Brush *const brushes[] = {dome,     plume,      exhaust,    smoke_alone, low_window, blurred_black_base,
                              dark_toe, black_legs, unlit_side, black_ball,  black_hem,  black_saucer};
    for (size_t i = 0; i < sizeof brushes / sizeof *brushes; i++) {
        assert_no_shadow(retouched(plain_walker(EIGHT), brushes[i]));
    }
    assert_no_shadow(retouched(retouched(plain_walker("'directions': 5,"), black_legs), lopsided));
}

static ElPixel thin_smoke_at_the_hip(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, (ElPixel){0, 0, 0, 70}, hypot(x - WALKER_AXIS + 14, y - 38) < 6);
}

static ElPixel great_blue_dome(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return over(frame, x, y, (ElPixel){10, 20, 40, 128}, hypot(x - WALKER_AXIS, y - 18) < 18);
}

static void a_dome_and_smoke_stay_where_a_shadow_goes(void **state) {
    (void)state;
    ElSprite *unit = retouched(retouched(retouched(plain_walker(EIGHT), dome), plume), thin_smoke_at_the_hip);
    assert_near(error_after(unit, blob), 0, 0.4);
    el_sprite_free(unit);
    unit = retouched(plain_walker(EIGHT), great_blue_dome);
    assert_near(error_after(unit, blob), 0, 0.4);
    el_sprite_free(unit);
}

static ElPixel black_garters(ElImage frame, float heading, int x, int y) {
    ElPixel pixel = hard_edges(frame, heading, x, y);
    return y == WALKER_GROUND - 6 && pixel.a > 0 ? BLACK : pixel;
}

static void a_line_of_the_units_own_that_meets_an_opaque_shadow_stays(void **state) {
    (void)state;
    ElSprite *unit = retouched(plain_walker(EIGHT), black_garters);
    assert_near(error_after(unit, blob_opaque), 0, 0.8);
    el_sprite_free(unit);
}

/* A cage round the feet, through which the shadow shows with no backdrop beside it. In one direction it has a
 * window higher up too. */
static ElPixel caged(ElImage frame, float heading, int x, int y) {
    bool window = heading == 0 && x >= 66 && x <= 76 && y >= 34 && y <= 44;
    bool pane = x > 66 && x < 76 && y > 34 && y < 44;
    bool ring = heading == 90 && fabs(hypot(x - 60, y - WALKER_GROUND) - 3) < 1;
    return over(frame, x, y, (ElPixel){200, 150, 90, 255}, (window && !pane) || ring);
}

static ElPixel blob_and_glimpse(ElImage frame, float heading, int x, int y) {
    return heading == 0 && x > 66 && x < 76 && y > 34 && y < 44 ? SHADE : blob(frame, heading, x, y);
}

static void ground_that_shows_through_the_unit_is_cleared(void **state) {
    (void)state;
    static const struct {
        Brush *shadow;
        int frame, x, y;
    } CASES[] = {{blob_and_glimpse, 0, 70, 39}, {blob_opaque, 2, 60, WALKER_GROUND}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        ElSprite *unit =
            retouched(retouched(retouched(plain_walker(EIGHT), hard_edges), caged), CASES[i].shadow);
        ElSprite *read = shipped(unit);
        ElImage image = box_image(read, CASES[i].frame);
        assert_int_equal(el_pixel_at(image, CASES[i].x, CASES[i].y).a, 0);
        el_image_free(&image);
        el_sprite_free(read);
        el_sprite_free(unit);
    }
}

/* Few enough colours for a palette. */
static ElPixel posterised(ElImage frame, float heading, int x, int y) {
    ElPixel pixel = hard_edges(frame, heading, x, y);
    return (ElPixel){pixel.r | 63, pixel.g | 63, pixel.b | 63, pixel.a};
}

static void a_copied_frame_keeps_its_shadow_and_a_drawn_one_has_none(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *unit = retouched(retouched(plain_walker(EIGHT), posterised), cast);
    unit->hard_edged = true; /* only so that it gets a palette */
    assert_true(el_sprite_choose_palette(unit, &(ElPalette){0}, &error));
    unit->store->indexed = true;
    ElSprite *read = shipped(unit);
    ElSprite *drawn = rebuilt(read, 1, 0, 0);
    for (int frame = 0; frame < drawn->frame_count; frame++) {
        assert_true(el_is_hard_edged(el_sprite_colours(drawn, frame)));
    }
    for (int scale = 1; scale <= 2; scale++) {
        ElSprite *copy = el_sprite_create_like(read, read->frame_count, scale, EL_STORE_EXACT, &error);
        for (int frame = 0; frame < read->frame_count; frame++) {
            assert_true(el_sprite_copy(copy, frame, read, frame, &error));
        }
        write_sprite(copy, "copy.png");
        ElSprite *again = read_sprite("copy.png", NULL);
        assert_true(el_sprite_origin(again).palette_size > 0);
        assert_false(again->hard_edged);
        assert_true(scale > 1 || sprite_difference(unit, again, EL_DIFFUSE) == 0);
        el_sprite_free(again);
        el_sprite_free(copy);
    }
    el_sprite_free(drawn);
    el_sprite_free(read);
    el_sprite_free(unit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_translucent_shadow_goes_and_the_edges_over_it_get_their_coverage_back),
        cmocka_unit_test(dithered_and_opaque_shadows_go_too),
        cmocka_unit_test(an_opaque_shadow_goes_from_a_unit_off_its_pivot_or_lopsided),
        cmocka_unit_test(an_opaque_blob_goes_though_the_unit_hides_its_ends_by_turns),
        cmocka_unit_test(an_outline_in_the_shadows_colour_stays),
        cmocka_unit_test(no_speck_is_left),
        cmocka_unit_test(smoke_glass_and_black_parts_are_no_shadow),
        cmocka_unit_test(a_dome_and_smoke_stay_where_a_shadow_goes),
        cmocka_unit_test(dust_in_one_pose_of_four_is_no_shadow),
        cmocka_unit_test(a_line_of_the_units_own_that_meets_an_opaque_shadow_stays),
        cmocka_unit_test(ground_that_shows_through_the_unit_is_cleared),
        cmocka_unit_test(a_copied_frame_keeps_its_shadow_and_a_drawn_one_has_none),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
