/* Which unit is whose turret, and what the two then share. */
#include "starcraft/stock.h"
#include "support/classic.h"
#include "support/samples.h"
#include "support/shell.h"

#include <stdio.h>
#include <string.h>

#define CAMERA(tilt, ground)                                                                                 \
    "'footing': 'as_placed', 'camera': {'tilt': " #tilt ", 'ground_dy': " #ground ", 'box': [90, 90]}, "
#define HULL "'parts': [{'shape': 'box', 'at': [0, 0, 7], 'size': [30, 46, 14]}]"
#define TURRET                                                                                               \
    "'parts': [{'shape': 'box', 'at': [0, 0, 20], 'size': [18, 20, 12]},"                                    \
    "{'shape': 'cylinder', 'from': [0, 0, 21], 'to': [0, 26, 21], 'radius': 2.5}]"

static void save_pair(const char *hull, const char *turret) {
    save_unit(hull, "{" CAMERA(45, 12) HULL "}");
    save_unit(turret, "{" CAMERA(45, 12) TURRET "}");
}

static void assert_shared(json_t *batch, int hull, int turret) {
    json_t *first = json_array_get(json_object_get(batch, "units"), (size_t)hull);
    json_t *second = json_array_get(json_object_get(batch, "units"), (size_t)turret);
    assert_string_equal(text_at(second, "parent"), text_at(first, "input"));
    assert_near(number_at(second, "tilt"), number_at(first, "tilt"), 0);
    assert_near(number_at(second, "ground_dy"), number_at(first, "ground_dy"), 0);
}

static void stock_images_are_known_by_name(void **state) {
    (void)state;
    assert_string_equal(el_stock_image_at("HD2/anim/Carbot/MAIN_239.anim")->name, "Marine");
    assert_int_equal(el_stock_parent(el_stock_image_at("unit/terran/goliathT.grp"))->number, 234);
    assert_null(el_stock_parent(el_stock_image(250)));
    static const char *const OTHERS[] = {"tank.png", "main_2390.anim", "main_240.anim", "tanks.grp", ".grp"};
    for (size_t i = 0; i < sizeof OTHERS / sizeof *OTHERS; i++) {
        assert_null(el_stock_image_at(OTHERS[i]));
    }
}

static void each_skin_has_its_own_pair(void **state) {
    (void)state;
    save_unit("game/anim/Carbot/main_250.anim", "{" CAMERA(35, 20) HULL "}");
    save_unit("game/anim/Carbot/main_251.anim", "{" CAMERA(35, 20) TURRET "}");
    save_pair("game/anim/main_250.anim", "game/anim/main_251.anim");
    expect(0, "mkdir game/anim/Presale && ln game/anim/main_251.anim game/anim/Presale/");
    json_t *batch = expect_json(0, "eyelevel build game -o out --json");
    assert_shared(batch, 0, 1);
    assert_shared(batch, 3, 2);
    assert_shared(batch, 3, 4);
    assert_near(number_at(batch, "units.1.ground_dy"), 20, 1);
    assert_near(number_at(batch, "units.4.ground_dy"), 12, 1);
    expect(0, "cd game/anim && eyelevel build main_251.anim -o ../../alone.anim && cmp ../../alone.anim "
              "../../out/anim/main_251.anim");
    expect(0, "eyelevel build game/anim/Presale/main_251.anim -o alone.anim && cmp alone.anim "
              "out/anim/Presale/main_251.anim");
}

static void classic_names_pair_in_either_case(void **state) {
    (void)state;
    save_classic_unit("in/Goliath.grp", "{" CAMERA(45, 12) HULL "}");
    save_classic_unit("in/goliathT.GRP", "{" CAMERA(45, 12) TURRET "}");
    assert_shared(expect_json(0, "eyelevel calibrate in --palette unit.pal --json"), 0, 1);
}

static void a_turret_follows_its_hulls_calibration(void **state) {
    (void)state;
    save_pair("in/main_234.anim", "in/main_235.anim");
    expect(0, "eyelevel build in -o plain");
    assert_shared(expect_json(0, "eyelevel calibrate in -o calib --json"), 0, 1);
    expect(0, "eyelevel build in -o out --calib calib && cmp out/main_235.anim plain/main_235.anim");
    expect(0, "eyelevel calibrate in/main_234.anim -o calib/ --tilt 44 --ground-dy 14");
    json_t *batch = expect_json(0, "eyelevel build in -o out --calib calib --json");
    assert_int_equal(number_at(batch, "built"), 2);
    assert_shared(batch, 0, 1);
    assert_near(number_at(batch, "units.1.tilt"), 44, 0);
    expect(0, "eyelevel build in/main_235.anim -o one.anim --calib calib/main_235.json && cmp one.anim "
              "out/main_235.anim");
    expect(0, "eyelevel calibrate in/main_235.anim -o calib/ --ground-dy 9");
    assert_near(
        number_at(expect_json(0, "eyelevel build in -o out --calib calib --json"), "units.1.ground_dy"), 9,
        0);
}

static void a_hull_that_does_not_turn_takes_its_turrets_tilt(void **state) {
    (void)state;
    save_unit("in/main_253.anim",
              "{'poses': [{'still': true}], 'layers': ['diffuse', 'normal'], " CAMERA(52, 12) HULL "}");
    save_unit("in/main_254.anim", "{" CAMERA(52, 12) TURRET "}");
    json_t *batch = expect_json(0, "eyelevel build in -o out --json");
    assert_shared(batch, 0, 1);
    assert_near(number_at(batch, "units.0.tilt"), 52, 0.5);
    expect(0, "eyelevel build in/main_253.anim -o one.anim && cmp one.anim out/main_253.anim");
}

static void a_hull_without_depth_lies_on_the_ground(void **state) {
    (void)state;
    save_unit("in/main_253.anim",
              "{'poses': [{'still': true}], 'layers': ['diffuse'], " CAMERA(45, 12) HULL "}");
    save_unit("in/main_254.anim", "{" CAMERA(45, 12) TURRET "}");
    json_t *batch = expect_json(0, "eyelevel build in -o out --json");
    assert_shared(batch, 0, 1);
    assert_near(number_at(batch, "units.0.ground_dy"), 12, 2);
    ElSprite *hull = read_sprite("out/main_253.anim", NULL);
    assert_near(hull->frames[0].height, 14, 6); /* from above it is 43 */
    el_sprite_free(hull);
    expect(0, "eyelevel calibrate in -o calib && eyelevel build in -o again --calib calib && "
              "cmp out/main_253.anim again/main_253.anim && cmp out/main_254.anim again/main_254.anim");
}

static void every_command_sees_the_pair(void **state) {
    (void)state;
    save_unit("in/main_250.anim", "{" CAMERA(45, 12) HULL "}");
    save_text("turret.json", "{" CAMERA(45, 12) TURRET "}");
    expect(0, "eyelevel synth turret.json -o in/main_251.anim --truth truth.anim");
    expect(0, "eyelevel calibrate in/main_250.anim -o calib/ --tilt 44.5");
    double ground =
        number_at(expect_json(0, "eyelevel info in/main_250.anim --calib calib --json"), "ground_dy");
    static const char *const COMMANDS[] = {"build -o out.anim", "info", "check --truth truth.anim"};
    json_t *told = NULL;
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        char command[96];
        snprintf(command, sizeof command, "eyelevel %s in/main_251.anim --calib calib --json", COMMANDS[i]);
        told = expect_json(0, command);
        assert_string_equal(text_at(told, "parent"), "in/main_250.anim");
        assert_near(number_at(told, "tilt"), 44.5, 0);
        assert_near(number_at(told, "ground_dy"), ground, 0);
    }
    assert_near(number_at(told, "overall.truth.iou"), 1, 0.15);
    expect(0, "eyelevel export in/main_251.anim --calib calib -o paired.vox && "
              "eyelevel export in/main_251.anim --tilt 44.5 -o told.vox && cmp paired.vox told.vox");
}

static void a_calibration_file_names_any_parent(void **state) {
    (void)state;
    save_pair("in/base.png", "in/gun.png");
    save_text("calib/gun.json", "{'parent': 'base.png', 'mount': [0, -2.5, 3]}");
    assert_shared(expect_json(0, "eyelevel build in -o out --calib calib --json"), 0, 1);
    assert_shared(expect_json(0, "eyelevel calibrate in -o calib --json"), 0, 1);
    assert_says(expect(0, "cat calib/gun.json").out,
                "\"parent\": \"base.png\",\n  \"mount\": [0.0, -2.5, 3.0]");
    expect(0, "eyelevel build in/gun.png -o one.png --calib calib/gun.json && cmp one.png out/gun.png");
    save_text("every.json", "{'parent': 'base.png'}");
    assert_shared(expect_json(0, "eyelevel build in -o out --calib every.json --json"), 0, 1);
    assert_says(expect(2, "eyelevel build in/gun.png -o in/base.png --calib calib").err,
                "overwrite the input");
    assert_says(expect(2, "eyelevel export in/gun.png -o in/base.png --calib calib").err,
                "overwrite the input");
    save_text("calib/base.json", "{'parent': 'gun.png'}");
    assert_says(expect(1, "eyelevel build in -o out --calib calib").err, "has a parent too");
    save_text("calib/gun.json", "{'parent': 'gone.anim'}");
    assert_says(expect(1, "eyelevel build in/gun.png -o one.png --calib calib").err,
                "its hull: in/gone.anim");
}

static void a_turret_that_lacks_its_hull_or_its_camera_says_so(void **state) {
    (void)state;
    save_unit("in/main_251.anim", "{" CAMERA(25, 12) TURRET "}");
    assert_says(expect(0, "eyelevel build in -o out").err, "Siege Tank, image 250");
    assert_says(text_at(expect_json(0, "eyelevel build in -o out --json"), "units.0.warnings.0"),
                "is not beside it");
    assert_null(strstr(expect(0, "eyelevel build in -o out --ground-dy 12").err, "Warning"));
    save_text("none.json", "{'parent': ''}");
    assert_null(strstr(expect(0, "eyelevel build in -o out --calib none.json").err, "Warning"));
    save_unit("in/main_250.anim", "{" CAMERA(55, 12) HULL "}");
    json_t *batch = expect_json(0, "eyelevel build in -o out --json");
    assert_says(text_at(batch, "units.1.warnings.0"), "keeps its own camera");
    assert_near(number_at(batch, "units.1.tilt"), 25, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stock_images_are_known_by_name),
        SCRATCH_TEST(each_skin_has_its_own_pair),
        SCRATCH_TEST(classic_names_pair_in_either_case),
        SCRATCH_TEST(a_turret_follows_its_hulls_calibration),
        SCRATCH_TEST(a_hull_that_does_not_turn_takes_its_turrets_tilt),
        SCRATCH_TEST(a_hull_without_depth_lies_on_the_ground),
        SCRATCH_TEST(every_command_sees_the_pair),
        SCRATCH_TEST(a_calibration_file_names_any_parent),
        SCRATCH_TEST(a_turret_that_lacks_its_hull_or_its_camera_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
