/* Procedural units against shapes whose pictures can be worked out by hand. */
#include "core/vector.h"
#include "support/samples.h"
#include "support/testing.h"
#include "support/units.h"

#include <stdio.h>
#include <string.h>

#define BALL "'parts': [{'shape': 'ellipsoid', 'size': [30, 30, 30]}]"

/* Box pixels from the box's centre. */
typedef struct Outline {
    double area, column, row, bottom;
} Outline;

static Outline outline_of(const ElSprite *sprite, int frame) {
    ElPicture picture = picture_of(sprite, frame);
    int size = sprite->texel_size;
    double left = picture.left - sprite->box_width / 2.0;
    double top = picture.top - sprite->box_height / 2.0;
    Outline outline = {.bottom = top + picture.height * size};
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            double area = picture.layers[EL_DIFFUSE][y * picture.width + x].a / 255.0 * size * size;
            outline.area += area;
            outline.column += area * (left + (x + 0.5) * size);
            outline.row += area * (top + (y + 0.5) * size);
        }
    }
    outline.column /= outline.area;
    outline.row /= outline.area;
    el_picture_free(&picture);
    return outline;
}

/* The texel whose top left corner is `column` and `row` from the box's centre. */
static ElPixel texel_at(const ElSprite *sprite, int frame, ElLayer layer, int column, int row) {
    ElPicture picture = picture_of(sprite, frame);
    int x = column + sprite->box_width / 2 - picture.left;
    int y = row + sprite->box_height / 2 - picture.top;
    assert_in_range(x, 0, picture.width - 1);
    assert_in_range(y, 0, picture.height - 1);
    ElPixel texel = picture.layers[layer][y * picture.width + x];
    el_picture_free(&picture);
    return texel;
}

static bool same_texels(const ElSprite *a, int frame_a, const ElSprite *b, int frame_b) {
    ElPicture first = picture_of(a, frame_a);
    ElPicture second = picture_of(b, frame_b);
    bool same = first.width == second.width && first.height == second.height;
    for (int layer = 0; same && layer < EL_LAYER_COUNT; layer++) {
        same = memcmp(first.layers[layer], second.layers[layer],
                      sizeof(ElPixel) * first.width * first.height) == 0;
    }
    el_picture_free(&first);
    el_picture_free(&second);
    return same;
}

static void a_ball_circles_the_axis_clockwise(void **state) {
    (void)state;
    for (int hd2 = 0; hd2 < 2; hd2++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{'hd2': %s, 'directions': 8, 'camera': {'tilt': 30, 'axis_dx': 3.5, 'ground_dy': 7, 'box': "
                 "[101, 91]}, 'parts': [{'shape': 'ellipsoid', 'at': [0, 20, 50], 'size': [24, 24, 24]}]}",
                 hd2 ? "true" : "false");
        ElSprite *sprite = synth_unit(text, NULL);
        assert_int_equal(sprite->texel_size, 1 + hd2);
        for (int direction = 0; direction < 8; direction++) {
            Outline outline = outline_of(sprite, direction);
            float heading = el_radians(45 * direction);
            assert_near(sprite->frames[direction].heading, 45 * direction, 0);
            assert_near(outline.area, (EL_PI * 12 * 12), 2);
            assert_near(outline.column, (3.5 + 20 * sinf(heading)), 0.05);
            assert_near(outline.row, (7 - 20 * cosf(heading) / 2 - 12 * cosf(el_radians(30))), 0.05);
        }
        el_sprite_free(sprite);
    }
}

static void shapes_have_their_areas_from_the_side(void **state) {
    (void)state;
    static const struct {
        const char *part;
        double area;
    } CASES[] = {
        {"'shape': 'box', 'size': [20, 6, 30]", 600},
        {"'shape': 'box', 'size': [20, 6, 30], 'turn': [0, 0, 90]", 180},
        {"'shape': 'box', 'size': [20, 6, 30], 'taper': 0.5", 450},
        {"'shape': 'box', 'size': [20, 20, 30], 'bevel': 4", 600 - 4 * 8},
        {"'shape': 'box', 'size': [20, 6, 30], 'cuts': [[0, 0, 2, 5]]", 400},
        {"'shape': 'box', 'at': [20, 0, 0], 'size': [10, 6, 30], 'mirror': true", 600},
        {"'shape': 'ellipsoid', 'size': [20, 6, 30]", EL_PI * 150},
        {"'shape': 'cylinder', 'from': [0, 0, 0], 'to': [24, 0, 18], 'radius': 5", 300},
        {"'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 30, 0], 'radius': 8", EL_PI * 64},
        {"'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 30], 'radius': 10, 'taper': 0", 300},
        {"'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 9, 0], 'radius': 4, 'taper': 2", EL_PI * 64},
        {"'shape': 'capsule', 'from': [0, 0, 0], 'to': [24, 0, 18], 'radius': 5", 300 + EL_PI * 25},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{'directions': 1, 'scale': 2, 'camera': {'ground_dy': 9}, 'parts': [{%s}]}", CASES[i].part);
        ElSprite *sprite = synth_true_view(text, 0);
        Outline outline = outline_of(sprite, 0);
        assert_near((outline.area / 4 / CASES[i].area), 1, 0.01);
        assert_near(outline.bottom, 9.5, 0.5);
        el_sprite_free(sprite);
    }
}

static void depth_and_normals_follow_the_calibration(void **state) {
    (void)state;
    /* The ball's centre is on the axis at the box's centre row, so it has the centre level. */
    ElCalibration truth;
    ElSprite *sprite = synth_unit("{'directions': 1, 'camera': {'tilt': 60, 'ground_dy': 7.5, "
                                  "'levels_per_px': -2, 'centre_level': 100}, " BALL "}",
                                  &truth);
    assert_near(truth.tilt, 60, 0);
    assert_near(truth.levels_per_px, -2, 0);
    assert_int_equal(texel_at(sprite, 0, EL_AO_DEPTH, 0, 0).a, 130);
    assert_int_equal(texel_at(sprite, 0, EL_AO_DEPTH, 0, 0).g, 255);
    assert_int_equal(texel_at(sprite, 0, EL_AO_DEPTH, 8, -5).a, 123); /* 100 + 2 sqrt(15^2 - 8.5^2 - 4.5^2) */
    ElPixel normal = texel_at(sprite, 0, EL_NORMAL, 8, -5);
    assert_int_equal(normal.r, 200); /* 127.5 (1 + 8.5 / 15) */
    assert_int_equal(normal.a, 166); /* 127.5 (1 + 4.5 / 15) */
    el_sprite_free(sprite);
}

static void the_light_stays_put_and_the_paint_turns(void **state) {
    (void)state;
    ElSprite *sprite = synth_true_view(
        "{'directions': 2, 'light': [-1, -1, 0], 'camera': {'ground_dy': 15},"
        " 'materials': [{'name': 'lamp', 'colour': '#102030', 'glow': '#405060', 'team': true, 'shine': 1}],"
        " 'parts': [{'shape': 'ellipsoid', 'size': [30, 30, 30]},"
        "           {'shape': 'box', 'at': [25, 0, 0], 'size': [6, 6, 6], 'material': 'lamp'}]}",
        0);
    for (int frame = 0; frame < 2; frame++) {
        assert_true(texel_at(sprite, frame, EL_DIFFUSE, -9, 0).g >
                    texel_at(sprite, frame, EL_DIFFUSE, 8, 0).g + 50);
        assert_int_equal(texel_at(sprite, frame, EL_BRIGHT, 0, -5).g, 170);
        assert_int_equal(texel_at(sprite, frame, EL_TEAMCOLOR, 0, 0).r, 0);
        int lamp = frame == 0 ? 25 : -25;
        assert_int_equal(texel_at(sprite, frame, EL_TEAMCOLOR, lamp, 0).r, 255);
        assert_int_equal(texel_at(sprite, frame, EL_EMISSIVE, lamp, 0).b, 0x60);
        assert_int_equal(texel_at(sprite, frame, EL_SPECULAR, lamp, 0).r, 255);
    }
    el_sprite_free(sprite);
}

static void joints_carry_their_children_between_keys(void **state) {
    (void)state;
    ElSprite *sprite = synth_true_view(
        "{'directions': 2, 'footing': 'as_placed', 'camera': {'ground_dy': 0},"
        " 'joints': [{'name': 'arm', 'at': [0, 0, 10]}, {'name': 'hand', 'parent': 'arm'}],"
        " 'parts': [{'shape': 'ellipsoid', 'at': [0, 0, 30], 'size': [8, 8, 8], 'joint': 'hand'}],"
        " 'poses': [{'steps': 2}, {'turn': {'arm': [0, 90, 0]}, 'move': {'hand': [0, 0, 4]}},"
        "           {'still': true, 'heading': 90, 'move': {'arm': [0, 7, 0]}}]}",
        0);
    const double wanted[][3] = {
        {0, 0, -30}, {2, 22 * sqrt(0.5), -10 - 22 * sqrt(0.5)}, {4, 24, -10}, {6, 7, -30}};
    assert_int_equal(sprite->frame_count, 7);
    for (int i = 0; i < 4; i++) {
        int frame = (int)wanted[i][0];
        assert_int_equal(sprite->frames[frame].pose, i < 3 ? i : EL_NO_POSE);
        assert_near(outline_of(sprite, frame).column, wanted[i][1], 0.05);
        assert_near(outline_of(sprite, frame).row, wanted[i][2], 0.05);
    }
    el_sprite_free(sprite);
}

static void footing_decides_who_touches_the_ground(void **state) {
    (void)state;
    static const char *const FOOTINGS[] = {"lowest_pose", "every_pose", "as_placed"};
    static const double BOTTOMS[][2] = {{0, -6}, {0, 0}, {-8, -14}};
    for (int i = 0; i < 3; i++) {
        char text[320];
        snprintf(text, sizeof text,
                 "{'footing': '%s', 'directions': 1, 'camera': {'ground_dy': 0}, 'joints': [{'name': 'a'}], "
                 "'parts': "
                 "[{'shape': 'box', 'at': [0, 0, 10], 'size': [4, 4, 4], 'joint': 'a'}], 'poses': [{}, "
                 "{'move': {'a': [0, 0, 6]}}]}",
                 FOOTINGS[i]);
        ElSprite *sprite = synth_true_view(text, 0);
        assert_near(outline_of(sprite, 0).bottom, BOTTOMS[i][0], 0);
        assert_near(outline_of(sprite, 1).bottom, BOTTOMS[i][1], 0);
        el_sprite_free(sprite);
    }
}

static void flaws_mark_the_unit_and_not_its_true_view(void **state) {
    (void)state;
    const char *text = "{'directions': 3, 'flaws': {'depth_clip': 135, 'matte': true, 'paired_views': true},"
                       " 'camera': {'tilt': 60, 'ground_dy': 7.5, 'axis_dx': 0.5}, " BALL "}";
    ElSprite *flawed = synth_unit(text, NULL);
    ElSprite *true_view = synth_true_view(text, 60);
    assert_int_equal(texel_at(flawed, 0, EL_AO_DEPTH, 0, 0).a, 135);
    assert_int_equal(texel_at(true_view, 0, EL_AO_DEPTH, 0, 0).a, 143);
    assert_int_equal(texel_at(flawed, 0, EL_DIFFUSE, 15, 0).a, 128);
    assert_in_range(texel_at(flawed, 0, EL_BRIGHT, 15, 0).r, 110, 111); /* halfway from 170 to 51 */
    assert_int_equal(texel_at(true_view, 0, EL_BRIGHT, 15, 0).r, 170);
    el_sprite_free(flawed);
    el_sprite_free(true_view);

    ElCalibration truth;
    flawed = synth_unit("{'directions': 3, 'flaws': {'zero_depth': true, 'paired_views': true}, " WALKER "}",
                        &truth);
    assert_true(same_texels(flawed, 0, flawed, 1));
    assert_false(same_texels(flawed, 1, flawed, 2));
    assert_int_equal(texel_at(flawed, 0, EL_AO_DEPTH, 0, -5).a, 0);
    assert_true(isnan(truth.levels_per_px));
    el_sprite_free(flawed);
}

static void only_the_seed_changes_the_texels(void **state) {
    (void)state;
    el_set_thread_count(1);
    ElSprite *first = synth_unit("{'seed': 5, 'directions': 3, " WALKER ", " STRIDE "}", NULL);
    el_set_thread_count(3);
    ElSprite *again = synth_unit("{'seed': 5, 'directions': 3, " WALKER ", " STRIDE "}", NULL);
    ElSprite *other = synth_unit("{'seed': 6, 'directions': 3, " WALKER ", " STRIDE "}", NULL);
    for (int frame = 0; frame < first->frame_count; frame++) {
        assert_true(same_texels(first, frame, again, frame));
        assert_false(same_texels(first, frame, other, frame));
    }
    el_sprite_free(first);
    el_sprite_free(again);
    el_sprite_free(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_circles_the_axis_clockwise),
        cmocka_unit_test(shapes_have_their_areas_from_the_side),
        cmocka_unit_test(depth_and_normals_follow_the_calibration),
        cmocka_unit_test(the_light_stays_put_and_the_paint_turns),
        cmocka_unit_test(joints_carry_their_children_between_keys),
        cmocka_unit_test(footing_decides_who_touches_the_ground),
        cmocka_unit_test(flaws_mark_the_unit_and_not_its_true_view),
        cmocka_unit_test(only_the_seed_changes_the_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
