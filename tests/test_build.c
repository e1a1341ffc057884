/* The job in one call, and what the games need of it: twins, the stored tilt, and a turret's place. */
#include "support/shell.h"
#include "support/units.h"

#include "eyelevel/eyelevel.h"

#include <math.h>

static ElSprite *load(const char *path) {
    ElError error = {0};
    ElSprite *sprite = el_sprite_read(path, NULL, &error);
    assert_string_equal(error.message, "");
    return sprite;
}

static ElFigures build(const char *input, const char *output, const ElBuildOptions *options) {
    ElError error = {0};
    ElFigures figures = {0};
    el_build(input, output, options, &figures, &error);
    assert_string_equal(error.message, "");
    return figures;
}

static void one_call_comes_near_the_true_view(void **state) {
    (void)state;
    static const char SCENE[] = "{'camera': {'tilt': 40, 'box': [80, 96]}, " WALKER "}";
    save_unit("a.anim", SCENE);
    ElFigures figures = build("a.anim", "b.anim", NULL);
    assert_int_equal(figures.poses, 1);
    assert_int_equal(figures.carved, 17);
    ElSprite *truth = synth_true_view(SCENE, 0);
    ElSprite *built = load("b.anim");
    ElError error = {0};
    ElScore score;
    assert_true(el_compare(truth, built, &score, &error));
    assert_true(score.iou > 0.85);
    assert_near(el_sprite_origin(built).stored_tilt, 0, 0);
    el_sprite_free(built);
    el_sprite_free(truth);
    assert_false(el_build("missing.anim", "c.anim", NULL, NULL, &error));
    assert_int_equal(error.kind, EL_ERROR_FILE);
}

static void hear(void *context, double share_done) {
    double *latest = context;
    *latest = share_done >= *latest && share_done <= 1 ? share_done : NAN;
}

static void progress_only_rises_and_ends_at_one(void **state) {
    (void)state;
    save_walker("in/a.anim", 40);
    save_walker("in/b.anim", 30);
    save_text("in/c.anim", "");
    double latest = 0;
    ElBuildOptions options = el_build_defaults();
    options.rebuild.progress = (ElProgress){hear, &latest};
    ElError error = {0};
    ElBatch batch;
    assert_true(el_build_all(&(ElPaths){1, (char *[]){"in"}}, "out", &options, &batch, &error));
    assert_true(latest == 1);
    assert_int_equal(batch.count, 3);
    assert_int_equal(batch.outcomes[1].state, EL_STATE_DONE);
    assert_int_equal(batch.outcomes[2].error.kind, EL_ERROR_INPUT);
    el_batch_free(&batch);
}

/* The mean place of a frame's coverage, in box pixels. */
static ElVector centroid(const ElSprite *sprite, int frame) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_DIFFUSE), &picture, &error));
    double x = 0;
    double y = 0;
    double mass = 0;
    for (int row = 0; row < picture.height; row++) {
        for (int column = 0; column < picture.width; column++) {
            double alpha = picture.layers[EL_DIFFUSE][row * picture.width + column].a;
            x += alpha * (picture.left + (column + 0.5) * sprite->texel_size);
            y += alpha * (picture.top + (row + 0.5) * sprite->texel_size);
            mass += alpha;
        }
    }
    el_picture_free(&picture);
    return (ElVector){(float)(x / mass), (float)(y / mass), 0};
}

static void assert_in_one_place(const char *first, const char *second, int second_texel_size, double pixels) {
    ElSprite *a = load(first);
    ElSprite *b = load(second);
    assert_int_equal(b->texel_size, second_texel_size);
    assert_int_equal(a->box_width, b->box_width);
    assert_int_equal(a->frame_count, b->frame_count);
    for (int frame = 0; frame < a->frame_count; frame++) {
        assert_near(centroid(a, frame).x, centroid(b, frame).x, pixels);
        assert_near(centroid(a, frame).y, centroid(b, frame).y, pixels);
    }
    el_sprite_free(a);
    el_sprite_free(b);
}

static void a_twin_has_the_same_table_and_does_not_shake(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    ElBuildOptions options = el_build_defaults();
    options.hd2 = "half.anim";
    options.store_tilt = true;
    ElFigures figures = build("a.anim", "full.anim", &options);
    expect(0, "tail -c %d full.anim >table && tail -c %d half.anim | cmp - table", 17 * 16, 17 * 16);
    assert_in_one_place("full.anim", "half.anim", 2, 0.15);
    ElSprite *built = load("full.anim");
    assert_near(el_sprite_origin(built).stored_tilt, figures.calibration.tilt, 0.06);
    el_sprite_free(built);
}

static void save_twins(const char *hd, const char *hd2) {
    save_walker(hd, 40);
    save_text(hd2, "");
    ElError error = {0};
    ElSprite *sprite = load(hd);
    assert_true(el_sprite_write_twins(sprite, hd, hd2, NULL, &error));
    el_sprite_free(sprite);
}

static void an_hd2_input_becomes_hd_at_scale_two(void **state) {
    (void)state;
    save_twins("full.anim", "half.anim");
    ElBuildOptions options = el_build_defaults();
    build("half.anim", "small.anim", &options);
    options.hd2 = "twin.anim";
    ElError error = {0};
    assert_false(el_build("half.anim", "large.anim", &options, NULL, &error));
    assert_says(error.message, "half.anim: is HD2 already");
    options.rebuild.scale = 2;
    build("half.anim", "large.anim", &options);
    assert_in_one_place("small.anim", "large.anim", 1, 0.5);
}

static void a_batch_derives_each_twin_from_its_own_hd_file(void **state) {
    (void)state;
    save_twins("game/anim/u.anim", "game/HD2/anim/u.anim");
    save_twins("game/anim/Skin/u.anim", "game/HD2/anim/Skin/u.anim");
    expect(0, "cp game/HD2/anim/u.anim game/HD2/anim/v.anim");
    save_walker("game/anim/v.anim", 25); /* the same name, and another unit */
    json_t *batch = expect_json(0, "eyelevel build game -o out --json");
    assert_int_equal(number_at(batch, "built"), 4);
    assert_string_equal(text_at(batch, "units.0.input"), "game/HD2/anim/v.anim");
    assert_string_equal(text_at(batch, "units.1.twin_output"), "out/HD2/anim/Skin/u.anim");
    expect(0, "eyelevel build game/anim/u.anim -o u.anim --hd2 u2.anim && cmp u2.anim out/HD2/anim/u.anim");
    assert_int_equal(
        number_at(expect_json(0, "rm out/HD2/anim/u.anim; eyelevel build game -o out --json"), "built"), 1);
    expect(0,
           "rm game/HD2/anim/v.anim; eyelevel build game -o new --hd2 half && cmp u2.anim half/anim/u.anim");
}

#define TANK "{'footing': 'as_placed', 'camera': {'tilt': 45, 'ground_dy': 12, 'box': [96, 96]}, 'parts': "

static void a_turret_given_its_hulls_ground_keeps_its_place(void **state) {
    (void)state;
    static const char TURRET[] =
        TANK "[{'shape': 'box', 'at': [0, -2, 22], 'size': [20, 24, 12], 'bevel': 1},"
             " {'shape': 'capsule', 'from': [0, 8, 23], 'to': [0, 28, 23], 'radius': 3}]}";
    save_unit("hull.anim", TANK "[{'shape': 'box', 'at': [0, 0, 8], 'size': [32, 48, 16], 'bevel': 1}]}");
    save_unit("turret.anim", TURRET);
    ElError error = {0};
    ElSprite *truth = synth_true_view(TURRET, 0);
    assert_true(el_sprite_write(truth, "truth.anim", NULL, &error));
    ElBuildOptions options = el_build_defaults();
    options.unit.survey.given.ground_dy = build("hull.anim", "hull-out.anim", NULL).calibration.ground_dy;
    build("turret.anim", "placed.anim", &options);
    assert_in_one_place("truth.anim", "placed.anim", 1, 1.5);
    /* Left to itself it stands on its own underside, 16 (1 - cos 45) pixels too low. */
    build("turret.anim", "alone.anim", NULL);
    ElSprite *alone = load("alone.anim");
    assert_near(centroid(alone, 0).y - centroid(truth, 0).y, 4.7, 1.5);
    el_sprite_free(alone);
    el_sprite_free(truth);
}

/* The walker as a hard-edged grid, with its legs painted black, or with a black shadow to their right. */
static ElUnit open_blackened(bool shadow) {
    enum {
        KNEES = 52, /* the row */
        SHADOW_SHIFT = 14,
    };
    static const ElPixel BLACK = {0, 0, 0, 255};
    ElError error = {0};
    ElImage image;
    save_walker("walker.png", 40);
    assert_true(el_image_read("walker.png", &image, &error));
    for (int i = image.width * image.height - 1; i >= 0; i--) {
        ElPixel *pixel = &image.pixels[i];
        pixel->a = pixel->a >= 128 ? 255 : 0;
        if (i >= KNEES * image.width &&
            (shadow ? !pixel->a && pixel[-SHADOW_SHIFT].a >= 128 : pixel->a > 0)) {
            *pixel = BLACK;
        }
    }
    assert_true(el_image_write(&image, "black.png", &error));
    el_image_free(&image);
    ElUnitOptions options = el_unit_defaults();
    options.read.grid = (ElGrid){80, 96, .half_turn = true};
    ElUnit unit;
    assert_true(el_unit_open("black.png", &options, &unit, &error));
    assert_near(unit.survey.calibration.tilt, 40, 1.5);
    assert_int_equal(el_survey_figures(&unit.survey).carved, 17);
    return unit;
}

static void an_opaque_shadow_is_told_from_a_black_part_by_not_turning(void **state) {
    (void)state;
    for (int shadow = 0; shadow <= 1; shadow++) {
        ElUnit unit = open_blackened(shadow);
        assert_int_equal(el_sprite_origin(unit.sprite).shadow_removed, shadow);
        el_unit_free(&unit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(one_call_comes_near_the_true_view),
        SCRATCH_TEST(progress_only_rises_and_ends_at_one),
        SCRATCH_TEST(a_twin_has_the_same_table_and_does_not_shake),
        SCRATCH_TEST(an_hd2_input_becomes_hd_at_scale_two),
        SCRATCH_TEST(a_batch_derives_each_twin_from_its_own_hd_file),
        SCRATCH_TEST(a_turret_given_its_hulls_ground_keeps_its_place),
        SCRATCH_TEST(an_opaque_shadow_is_told_from_a_black_part_by_not_turning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
