/* The stages of drawing, each on a unit that needs it. */
#include "draw/canvas.h"
#include "eyelevel/check.h"
#include "shape/model.h"
#include "support/models.h"
#include "support/testing.h"
#include "support/units.h"

#define PLACED "'footing': 'as_placed', "
#define POST "{'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 30], 'radius': 3}"
#define THIN_POST                                                                                            \
    "{" PLACED "'parts': [{'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 30], 'radius': 3.6}]}"
#define FLOATING_BOX "{" PLACED "'parts': [{'shape': 'box', 'at': [0, 0, 20], 'size': [30, 30, 16]}]}"
#define RED_AND_BLUE                                                                                         \
    "'materials': [{'name': 'red', 'colour': '#e02020', 'shine': 0},"                                        \
    " {'name': 'blue', 'colour': '#2020e0', 'shine': 0},"                                                    \
    " {'name': 'checked', 'colour': '#e02020', 'pattern': 'checks', 'pattern_colour': '#2020e0', "           \
    "'pattern_size': 8}], "

/* With the model's origin on the corner of texel (0, 0). Free it with el_picture_free. */
static ElPicture drawn(const ElModel *model, float heading, float elevation) {
    ElPicture picture;
    assert_true(
        el_model_draw(model, &(ElCamera){heading, elevation, 1, 0, 0}, &picture, NULL, &(ElError){0}));
    return picture;
}

static ElPixel pixel_at(const ElPicture *picture, int column, int row) {
    int x = column - picture->left;
    int y = row - picture->top;
    bool inside = x >= 0 && y >= 0 && x < picture->width && y < picture->height;
    return inside ? picture->layers[EL_DIFFUSE][y * picture->width + x] : (ElPixel){0};
}

/* The model of a scene whose texels take their colours from their alphas. */
static ElModel *recoloured(const char *scene, ElPixel (*colour_of)(uint8_t alpha)) {
    ElError error = {0};
    Specimen specimen = make_specimen(scene);
    for (int frame = 0; frame < specimen.sprite->frame_count; frame++) {
        ElPicture picture;
        assert_true(el_sprite_get(specimen.sprite, frame, EL_ALL_LAYERS, &picture, &error));
        for (int at = 0; at < picture.width * picture.height; at++) {
            picture.layers[EL_DIFFUSE][at] = colour_of(picture.layers[EL_DIFFUSE][at].a);
        }
        assert_true(el_sprite_put(specimen.sprite, frame, &picture, &error));
        el_picture_free(&picture);
    }
    ElModel *model =
        el_model_carve(specimen.sprite, &specimen.survey, specimen.survey.sets, &(ElModelOptions){0}, &error);
    assert_non_null(model);
    free_specimen(&specimen);
    return model;
}

static void a_plate_is_a_line_edge_on_and_opaque_at_a_slant(void **state) {
    (void)state;
    ElModel *model = carve_scene("{" PLACED "'parts': [" POST
                                 ", {'shape': 'box', 'at': [0, 0, 30.3], 'size': [70, 30, 0.05]}]}");
    ElPicture edge_on = drawn(model, 0, 0);
    ElPicture slanted = drawn(model, 0, 12);
    for (int column = 12; column < 30; column++) {
        float thickness = 0;
        for (int row = -40; row < -20; row++) {
            thickness += (float)pixel_at(&edge_on, column, row).a / 255;
        }
        assert_true(thickness < 2);
        assert_true(pixel_at(&slanted, column, -30).a > 245);
    }
    el_picture_free(&edge_on);
    el_picture_free(&slanted);
    el_model_free(model);
}

static void a_cape_hides_what_is_behind_it(void **state) {
    (void)state;
    ElModel *model =
        carve_scene("{" PLACED RED_AND_BLUE
                    "'parts': [{'shape': 'box', 'at': [0, 4, 20], 'size': [24, 10, 40], 'material': 'red'},"
                    "{'shape': 'box', 'at': [0, -8.3, 22], 'size': [30, 0.05, 30], 'turn': [-5, 0, 0], "
                    "'material': 'blue'}]}");
    ElPicture picture = drawn(model, 0, 0);
    for (int i = 0; i < 20 * 20; i++) {
        ElPixel pixel = pixel_at(&picture, i % 20 - 10, -12 - i / 20);
        assert_true(pixel.b > 3 * pixel.r);
    }
    el_picture_free(&picture);
    el_model_free(model);
}

/* No camera sees the underside, which a fill would paint purple. */
static void a_plate_has_its_pattern_on_both_sides(void **state) {
    (void)state;
    ElModel *model =
        carve_scene("{" PLACED RED_AND_BLUE "'parts': [" POST
                    ", {'shape': 'box', 'at': [0, 0, 31], 'size': [64, 48, 0.05], 'material': 'checked'}]}");
    ElPicture picture = drawn(model, 0, -50);
    int pure = 0;
    for (int i = 0; i < 20 * 20; i++) {
        ElPixel pixel = pixel_at(&picture, 8 + i % 20, -30 + i / 20);
        pure += pixel.r > 2 * pixel.b || pixel.b > 2 * pixel.r;
    }
    assert_in_range(pure, 130, 400);
    el_picture_free(&picture);
    el_model_free(model);
}

static void what_no_view_sees_takes_the_colour_about_it(void **state) {
    (void)state;
    ElModel *model = carve_scene(
        "{" PLACED RED_AND_BLUE
        "'parts': [{'shape': 'box', 'at': [0, 0, 20], 'size': [30, 30, 16], 'material': 'red'}]}");
    ElPicture picture;
    ElDrawCounts counts;
    assert_true(el_model_draw(model, &(ElCamera){90, -45, 1, 0, 0}, &picture, &counts, &(ElError){0}));
    assert_true(counts.unseen > counts.covered / 4);
    ElPixel underside = pixel_at(&picture, 0, -8);
    assert_true(underside.r > 60 && underside.r > 3 * underside.b);
    el_picture_free(&picture);
    el_model_free(model);
}

static ElPixel even_grey(uint8_t alpha) {
    return (ElPixel){200, 200, 200, alpha};
}

static void what_is_overhung_is_dimmer_than_its_surroundings(void **state) {
    (void)state;
    ElModel *model = recoloured(FLOATING_BOX, even_grey);
    model->light = (ElLight){{1}};
    ElPicture picture = drawn(model, 90, -45);
    assert_in_range(pixel_at(&picture, 0, -8).r, 175, 185);
    el_picture_free(&picture);
    el_model_free(model);
}

static void a_scrap_too_thin_to_draw_whole_is_left_out(void **state) {
    (void)state;
    ElError error = {0};
    ElModel *model =
        carve_scene("{" PLACED "'parts': [{'shape': 'ellipsoid', 'at': [0, 0, 20], 'size': [40, 40, 40]}]}");
    ElVector cell = el_to_cells(&model->solid, (ElVector){18.5F, 0.5F, 38.5F});
    for (int i = 0; i < 8; i++) {
        el_solid_set(&model->solid, (int)cell.x + i % 2, (int)cell.y + i / 2 % 2, (int)cell.z + i / 4, -0.5F);
    }
    el_points_free(&model->surface);
    assert_true(EL_DISPATCH(el_solid_surface)(&model->solid, &model->surface, &error));
    assert_true(el_model_distance(model, (ElVector){18.5F, 0.5F, 38.5F}) < 0);
    ElPicture picture = drawn(model, 0, 0);
    assert_int_equal(pixel_at(&picture, 18, -39).a, 0);
    el_picture_free(&picture);
    el_model_free(model);
}

static ElPixel blue_fringe(uint8_t alpha) {
    return alpha < 200 ? (ElPixel){0, 0, 255, alpha} : (ElPixel){255, 0, 0, alpha};
}

/* A post's outline in one view is inside its side in the next. */
static void a_fringe_mixed_with_the_backdrop_stays_off_the_model(void **state) {
    (void)state;
    ElModel *model = recoloured(THIN_POST, blue_fringe);
    int blue = 0;
    for (int heading = 0; heading < 180; heading += 20) {
        ElPicture picture = drawn(model, (float)heading, 0);
        for (int i = 0; i < 8 * 20; i++) {
            blue += pixel_at(&picture, i % 8 - 4, -5 - i / 8).b;
        }
        el_picture_free(&picture);
    }
    assert_in_range(blue / (9 * 8 * 20), 0, 45); /* 52 if every texel counts alike */
    el_model_free(model);
}

static ElPixel fading_to_dark(uint8_t alpha) {
    uint8_t level = (uint8_t)(80 + 120 * alpha / 255);
    return (ElPixel){level, level, level, alpha};
}

static ElPixel dark_rim(uint8_t alpha) {
    return alpha < 255 ? (ElPixel){120, 120, 120, alpha} : (ElPixel){200, 200, 200, alpha};
}

/* The mean level of the edge texels in a model's first view. It frees the model. */
static int edge_level(ElModel *model) {
    const ElView *view = model->views.view;
    int sum = 0;
    int count = 0;
    for (int at = 0; at < el_view_area(view); at++) {
        bool edge = view->coverage[at] > 32 && view->coverage[at] < 200;
        sum += edge ? view->texels[at].channels[EL_CHANNEL_DIFFUSE] : 0;
        count += edge;
    }
    el_model_free(model);
    return sum / el_max(count, 1);
}

static void an_edge_that_darkens_as_it_fades_is_brightened_but_a_dark_rim_is_not(void **state) {
    (void)state;
    assert_in_range(edge_level(recoloured(THIN_POST, fading_to_dark)), 190, 210);
    assert_in_range(edge_level(recoloured(THIN_POST, dark_rim)), 120, 124);
}

static void the_rows_on_either_side_of_a_step_in_depth_mix(void **state) {
    (void)state;
    ElHit hits[4];
    ElPainted painted[4] = {0};
    for (int row = 0; row < 4; row++) {
        hits[row] = (ElHit){0, row, row < 2 ? 20.0F : 0, 1};
        painted[row].paint.channels[0] = row < 2 ? 100 : 0;
    }
    ElModel *model = carve_scene(THIN_POST);
    ElCanvas canvas = {
        .camera.zoom = 1, .elevation = model->views.tilt, .hit_count = 4, .hits = hits, .painted = painted};
    EL_DISPATCH(el_antialias)(&canvas, model);
    assert_near(painted[1].paint.channels[0], 100, 0); /* the source's own frames are smooth already */
    canvas.elevation = 0;
    EL_DISPATCH(el_antialias)(&canvas, model);
    const float mixed[] = {100, 82, 18, 0};
    for (int row = 0; row < 4; row++) {
        assert_near(painted[row].paint.channels[0], mixed[row], 0.01);
    }
    el_model_free(model);
}

/* Makes each frame of a ball a flash: white in the middle and red at the rim. */
static void paint_as_flash(ElSprite *sprite) {
    ElError error = {0};
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        ElPicture picture;
        assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
        for (int at = 0, y = 0; y < picture.height; y++) {
            for (int x = 0; x < picture.width; x++, at++) {
                float radius =
                    hypotf((float)(2 * x + 1 - picture.width), (float)(2 * y + 1 - picture.height)) /
                    (float)picture.width;
                uint8_t white = el_to_byte(255 * el_ramp(radius, 0.6F, 0.15F));
                picture.layers[EL_DIFFUSE][at] =
                    (ElPixel){255, white, white, picture.layers[EL_DIFFUSE][at].a};
                picture.layers[EL_EMISSIVE][at] = (ElPixel){255, white, white, 255};
            }
        }
        assert_true(el_sprite_put(sprite, frame, &picture, &error));
        el_picture_free(&picture);
    }
}

/* Painted as a surface, its white core would ride up to where the cameras saw it. */
static void a_flash_keeps_its_core_in_the_middle(void **state) {
    (void)state;
    Specimen specimen =
        make_specimen("{" PLACED "'materials': [{'name': 'm', 'colour': '#202020'}], 'parts': ["
                      "{'shape': 'ellipsoid', 'at': [0, 0, 20], 'size': [30, 30, 30], 'material': 'm'}]}");
    paint_as_flash(specimen.sprite);
    ElModel *model = el_model_carve(specimen.sprite, &specimen.survey, specimen.survey.sets,
                                    &(ElModelOptions){0}, &(ElError){0});
    assert_non_null(model);
    ElPicture picture = drawn(model, 90, 0);
    assert_true(pixel_at(&picture, 0, -20).g > 200);
    assert_true(pixel_at(&picture, 0, -30).g < 80);
    el_picture_free(&picture);
    el_model_free(model);
    free_specimen(&specimen);
}

/* The mean difference in levels between a model's view from the left, which no frame has, and the true one.
 */
static double error_from_the_left(const ElModel *model, const char *whole_turn) {
    ElError error = {0};
    ElCalibration truth;
    el_sprite_free(synth_unit(whole_turn, &truth));
    ElSprite *sprite = synth_true_view(whole_turn, 0);
    ElCamera camera = el_source_camera(sprite, &truth);
    camera.heading = 270;
    camera.elevation = 0;
    ElPicture wanted;
    ElPicture got;
    assert_true(el_sprite_get(sprite, 3, EL_ALL_LAYERS, &wanted, &error));
    assert_true(el_model_draw(model, &camera, &got, NULL, &error));
    double sum = 0;
    int count = 0;
    for (int at = 0; at < wanted.width * wanted.height; at++) {
        ElPixel a = wanted.layers[EL_DIFFUSE][at];
        ElPixel b = pixel_at(&got, wanted.left + at % wanted.width, wanted.top + at / wanted.width);
        count += a.a == 255 && b.a == 255;
        sum += a.a == 255 && b.a == 255 ? (abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b)) / 3.0 : 0;
    }
    el_picture_free(&wanted);
    el_picture_free(&got);
    el_sprite_free(sprite);
    return sum / count;
}

#define WAGON                                                                                                \
    "'light': [0.8, -0.3, 0.5], " RED_AND_BLUE                                                               \
    "'parts': [{'shape': 'box', 'at': [0, 0, 14], 'size': [30, 50, 28], 'material': 'red'},"                 \
    "{'shape': 'box', 'at': [15, 4, 14], 'size': [1, 22, 14], 'material': 'blue', 'mirror': true}]"

static void the_unseen_left_side_is_painted_from_the_right(void **state) {
    (void)state;
    ElModel *model = carve_scene("{" WAGON "}");
    double mirrored = error_from_the_left(model, "{'directions': 4, " WAGON "}");
    model->source_count = model->views.count;
    double filled = error_from_the_left(model, "{'directions': 4, " WAGON "}");
    print_message("%.1f levels off with mirror views, %.1f without\n", mirrored, filled);
    assert_true(mirrored < 0.6 * filled);
    el_model_free(model);
}

#define EGG                                                                                                  \
    "'light': [0.8, -0.3, 0.5], 'parts': [{'shape': 'ellipsoid', 'at': [0, 0, 20], 'size': [36, 50, 40]}]"

static void a_borrowed_colour_is_lit_anew(void **state) {
    (void)state;
    ElModel *model = carve_scene("{" EGG "}");
    double relit = error_from_the_left(model, "{'directions': 4, " EGG "}");
    model->light = (ElLight){{1}};
    double as_seen = error_from_the_left(model, "{'directions': 4, " EGG "}");
    print_message("%.1f levels off when lit anew, %.1f as seen\n", relit, as_seen);
    assert_true(relit < 0.6 * as_seen);
    el_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plate_is_a_line_edge_on_and_opaque_at_a_slant),
        cmocka_unit_test(a_cape_hides_what_is_behind_it),
        cmocka_unit_test(a_plate_has_its_pattern_on_both_sides),
        cmocka_unit_test(what_no_view_sees_takes_the_colour_about_it),
        cmocka_unit_test(a_scrap_too_thin_to_draw_whole_is_left_out),
        cmocka_unit_test(a_fringe_mixed_with_the_backdrop_stays_off_the_model),
        cmocka_unit_test(an_edge_that_darkens_as_it_fades_is_brightened_but_a_dark_rim_is_not),
        cmocka_unit_test(the_rows_on_either_side_of_a_step_in_depth_mix),
        cmocka_unit_test(what_is_overhung_is_dimmer_than_its_surroundings),
        cmocka_unit_test(a_flash_keeps_its_core_in_the_middle),
        cmocka_unit_test(the_unseen_left_side_is_painted_from_the_right),
        cmocka_unit_test(a_borrowed_colour_is_lit_anew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
