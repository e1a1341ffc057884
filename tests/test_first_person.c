/* Builds for the first-person mod, placed by its rules as docs/starcraft.md gives them. */
#include "core/vector.h"
#include "sprite/picture.h"
#include "support/classic.h"
#include "support/samples.h"
#include "support/shell.h"
#include "support/units.h"

#include <stdlib.h>
#include <string.h>

#define FOR_THE_MOD " --target first-person"
#define OFF_AXIS "'camera': {'tilt': 40, 'axis_dx': 5, 'ground_dy': 17, 'box': [91, 90]}, "

/* The turret's box is another one, and is centred so high that all of it is under the hull's ground row. */
#define HULL_CAMERA                                                                                          \
    "'footing': 'as_placed', 'camera': {'tilt': 45, 'axis_dx': 3, 'ground_dy': 14, 'box': [120, 110]}, "
#define TURRET_CAMERA                                                                                        \
    "'footing': 'as_placed', 'camera': {'tilt': 45, 'axis_dx': 3, 'ground_dy': 38, 'box': [91, 130]}, "
#define HULL "'parts': [{'shape': 'box', 'at': [0, 0, 9], 'size': [44, 70, 18]}]"
#define TURRET(y, muzzle)                                                                                    \
    "'parts': [{'shape': 'box', 'at': [0, " #y ", 25], 'size': [24, 26, 14], 'bevel': 2},"                   \
    "{'shape': 'cylinder', 'from': [0, " #y ", 26], 'to': [0, " #muzzle ", 26], 'radius': 3}]"

/* Of what passes the alpha test, in HD pixels right of the unit's position and below the floor. A part's
 * width and underside tell of its carving, and not of its placing. */
typedef struct Place {
    double middle, top;
} Place;

static int ascending(const void *first, const void *second) {
    return *(const int *)first - *(const int *)second;
}

static int floor_of(const ElSprite *sprite) {
    int bottoms[64];
    assert_in_range(sprite->frame_count, 1, 64);
    for (int i = 0; i < sprite->frame_count; i++) {
        bottoms[i] = sprite->frames[i].top + sprite->frames[i].height;
    }
    qsort(bottoms, (size_t)sprite->frame_count, sizeof *bottoms, ascending);
    return bottoms[sprite->frame_count / 2];
}

/* With the box's centre at (x, y). A flipped frame keeps its rectangle. */
static Place placed(const ElSprite *sprite, int frame, bool flipped, double x, double y) {
    ElPicture picture = picture_of(sprite, frame);
    el_picture_harden(&picture);
    ElRectangle part = el_covered_part(el_layer_image(&picture, EL_DIFFUSE),
                                       (ElRectangle){0, 0, picture.width, picture.height});
    assert_true(part.width > 0);
    double left =
        x + picture.left - sprite->box_width / 2.0 + (flipped ? picture.width - part.x - part.width : part.x);
    double top = y + picture.top - sprite->box_height / 2.0 + part.y;
    el_picture_free(&picture);
    return (Place){left + part.width / 2.0, top};
}

static double distance_between(Place a, Place b) {
    return hypot(a.middle - b.middle, a.top - b.top);
}

/* The rows of the map from a point on the hull to the offset that it makes in a direction. */
static ElAxes offset_rows(int direction, double tilt) {
    return el_axes(11.25F * (float)direction, (float)tilt);
}

/* The point that best explains the game's 17 offsets through the stored tilt, by Landweber's iteration. */
static ElVector fitted_mount(ElVector truth, double true_tilt, double stored_tilt) {
    ElVector mount = {0};
    for (int round = 0; round < 2000; round++) {
        ElVector step = {0};
        for (int direction = 0; direction <= 16; direction++) {
            ElAxes real = offset_rows(direction, true_tilt);
            ElAxes rows = offset_rows(direction, stored_tilt);
            step = el_along(step, rows.right, el_dot(real.right, truth) - el_dot(rows.right, mount));
            step = el_along(step, rows.down, el_dot(real.down, truth) - el_dot(rows.down, mount));
        }
        mount = el_along(mount, step, 1.0F / 34);
    }
    return mount;
}

/* The largest error of either half, at any of the 32 headings. */
static double error_of_pair(const char *hull_path, const char *turret_path) {
    ElSprite *hull = read_sprite(hull_path, NULL);
    ElSprite *turret = read_sprite(turret_path, NULL);
    ElSprite *true_hull = synth_true_view("{'directions': 32, " HULL_CAMERA HULL "}", 5);
    ElSprite *true_turret = synth_true_view("{'directions': 32, " HULL_CAMERA TURRET(-16, 18) "}", 5);
    ElVector mount =
        fitted_mount((ElVector){0, -16, (38 - 14) * sqrtf(2)}, 45, el_sprite_origin(hull).stored_tilt);
    double centre = hull->box_height / 2.0 - floor_of(hull);
    double worst = 0;
    for (int heading = 0; heading < 32; heading++) {
        bool flipped = heading > 16;
        int frame = flipped ? 32 - heading : heading;
        ElAxes rows = offset_rows(frame, 5);
        double x = el_dot(rows.right, mount) * (flipped ? -1.0 : 1.0);
        Place wanted = placed(true_hull, heading, false, -3, -14);
        worst = fmax(worst, distance_between(placed(hull, frame, flipped, 0, centre), wanted));
        worst =
            fmax(worst, distance_between(placed(turret, frame, flipped, x, centre + el_dot(rows.down, mount)),
                                         placed(true_turret, heading, false, -3, -14)));
    }
    el_sprite_free(hull);
    el_sprite_free(turret);
    el_sprite_free(true_hull);
    el_sprite_free(true_turret);
    print_message("it is at most %.2f px off\n", worst);
    return worst;
}

static void a_turret_sits_on_its_hull_at_every_heading(void **state) {
    (void)state;
    save_unit("game/anim/main_250.anim", "{" HULL_CAMERA HULL "}");
    save_unit("game/anim/main_251.anim", "{" TURRET_CAMERA TURRET(0, 34) "}");
    expect(0, "eyelevel build game -o mod" FOR_THE_MOD);
    assert_true(error_of_pair("mod/main_250.anim", "mod/main_251.anim") <= 2);
    expect(0,
           "cp game/anim/main_251.anim alone.anim && eyelevel build alone.anim -o unpaired.anim" FOR_THE_MOD);
    assert_true(error_of_pair("mod/main_250.anim", "unpaired.anim") > 2);
}

static void assert_framed(const ElSprite *sprite, int floor) {
    assert_int_equal(sprite->texel_size, 1);
    for (const ElFrame *frame = sprite->frames; frame < sprite->frames + sprite->frame_count; frame++) {
        assert_true(frame->width == 0 || 2 * frame->left + frame->width == sprite->box_width);
        assert_int_equal(frame->top + frame->height, floor_of(sprite));
    }
    assert_near(floor_of(sprite), floor, 1);
}

static void a_unit_stands_on_the_floor_and_turns_on_the_spot(void **state) {
    (void)state;
    save_unit("main_239.anim", "{" OFF_AXIS WALKER "}");
    expect(0, "eyelevel build main_239.anim -o mod/" FOR_THE_MOD);
    ElSprite *built = read_sprite("mod/main_239.anim", NULL);
    ElSprite *truth = synth_true_view("{" OFF_AXIS WALKER "}", 5);
    assert_framed(built, 45 + 17);
    assert_near(el_sprite_origin(built).stored_tilt, 40, 0.5);
    for (int frame = 0; frame <= 16; frame++) {
        Place wanted = placed(truth, frame, false, -5, -17);
        assert_near(distance_between(placed(built, frame, false, 0, 45 - floor_of(built)), wanted), 0, 2);
        Place mirrored = {-wanted.middle, wanted.top};
        assert_near(distance_between(placed(built, frame, true, 0, 45 - floor_of(built)), mirrored), 0, 2);
    }
    el_sprite_free(built);
    el_sprite_free(truth);
}

static void frames_that_are_empty_or_copied_lift_no_other(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *walker = synth_unit("{" OFF_AXIS STRIDE ", " WALKER "}", NULL);
    ElSprite *source = el_sprite_create(91, 90, walker->layers, 60, EL_STORE_EXACT, &error);
    for (int i = 0; i < walker->frame_count; i++) {
        assert_true(el_sprite_copy(source, i, walker, i, &error));
    }
    write_sprite(source, "main_239.anim");
    save_text("c.json", "{'rulings': [{'first': 17, 'last': 33, 'treatment': 'copy'}]}");
    expect(0, "eyelevel build main_239.anim -o out.anim --calib c.json" FOR_THE_MOD);
    ElSprite *built = read_sprite("out.anim", NULL);
    assert_int_equal(built->frame_count, 60);
    assert_framed(built, 45 + 17);
    assert_near(placed(built, 20, false, 0, -floor_of(built)).top,
                placed(source, 20, false, 0, -floor_of(source)).top, 0);
    el_sprite_free(walker);
    el_sprite_free(source);
    el_sprite_free(built);
}

static void the_games_folder_becomes_the_mods(void **state) {
    (void)state;
    save_unit("hd.anim", "{" OFF_AXIS WALKER "}");
    save_unit("game/HD2/anim/main_228.anim", "{'hd2': true, " OFF_AXIS WALKER "}");
    expect(0, "mkdir -p game/anim/Carbot && cp hd.anim game/anim/main_239.anim && cp hd.anim "
              "game/anim/Carbot/main_239.anim &&"
              "cp game/HD2/anim/main_228.anim game/HD2/anim/main_239.anim");
    save_classic_unit("game/unit/terran/Vulture.grp", "{" OFF_AXIS WALKER "}");
    expect(0, "cp game/unit/terran/Vulture.grp game/unit/terran/marine.grp");
    Printed first = expect(0, "eyelevel build game -o mod --palette unit.pal" FOR_THE_MOD
                              " && cd mod && find . -name '*.anim' | LC_ALL=C sort");
    assert_string_equal(first.out,
                        "./Carbot/main_239.anim\n./main_228.anim\n./main_239.anim\n./main_256.anim\n");
    assert_null(strstr(first.err, "rename"));
    assert_says(expect(0, "eyelevel build game/anim/main_239.anim -o one.anim" FOR_THE_MOD
                          " && cmp one.anim mod/main_239.anim")
                    .err,
                "rename one.anim");
    assert_says(
        expect(2, "eyelevel build game/anim game/HD2/anim/main_239.anim -o game/HD2/anim --force" FOR_THE_MOD)
            .err,
        "overwrite the input");
    ElSprite *enlarged = read_sprite("mod/main_228.anim", NULL);
    assert_int_equal(enlarged->box_width, 91);
    assert_framed(enlarged, 45 + 17);
    assert_near(placed(enlarged, 0, false, 0, 45 - floor_of(enlarged)).top, -44, 2);
    ElSprite *classic = read_sprite("mod/main_256.anim", NULL);
    assert_near(placed(classic, 0, false, 0, classic->box_height / 2.0 - floor_of(classic)).top, -44 * 4, 6);
    el_sprite_free(enlarged);
    el_sprite_free(classic);
    assert_says(expect(0, "eyelevel build game -o mod --palette unit.pal" FOR_THE_MOD).err,
                "0 built, 4 up to date");
}

static void what_the_mod_would_misread_is_refused(void **state) {
    (void)state;
    save_walker("main_239.anim", 40);
    static const char *const OPTIONS[] = {"--format png",        "--hd2 half/",   "--scale 2",
                                          "--out-directions 32", "--elevation 0", "--elevation source"};
    for (size_t i = 0; i < sizeof OPTIONS / sizeof *OPTIONS; i++) {
        char flag[32];
        snprintf(flag, sizeof flag, "%.*s", (int)strcspn(OPTIONS[i], " "), OPTIONS[i]);
        const char *message =
            expect(2, "eyelevel build main_239.anim -o mod/ %s" FOR_THE_MOD, OPTIONS[i]).err;
        assert_says(message, "the first-person mod");
        assert_says(message, flag);
    }
    assert_says(expect(2, "eyelevel build main_239.anim -o mod/a.png" FOR_THE_MOD).err, "the format anim");
    save_unit("sheet.png", "{'directions': 8, " WALKER "}");
    assert_says(expect(1, "eyelevel build sheet.png -o mod/" FOR_THE_MOD).err, "8 directions");
    assert_false(exists("mod"));
    expect(0, "eyelevel build main_239.anim -o mod/ --elevation 5 --store-tilt --format anim" FOR_THE_MOD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_turret_sits_on_its_hull_at_every_heading),
        SCRATCH_TEST(a_unit_stands_on_the_floor_and_turns_on_the_spot),
        SCRATCH_TEST(frames_that_are_empty_or_copied_lift_no_other),
        SCRATCH_TEST(the_games_folder_becomes_the_mods),
        SCRATCH_TEST(what_the_mod_would_misread_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
