/* Frames that are written to be painted on, and the builds that they are laid over. */
#include "core/vector.h"
#include "formats/project/retouch.h"
#include "sprite/picture.h"
#include "support/samples.h"
#include "support/shell.h"
#include "support/units.h"

#include <string.h>

#define UNIT "{'camera': {'tilt': 45, 'axis_dx': 4, 'ground_dy': 16, 'box': [80, 80]}, " WALKER "}"
#define PICTURE "r/unit/016.png"

static const ElPixel GREEN = {0, 255, 0, 255};

typedef struct Spot {
    int count;
    double x, y; /* its middle, in box pixels from the box's centre */
} Spot;

static ElImage load_image(const char *path) {
    ElImage image;
    assert_true(el_image_read(path, &image, &(ElError){0}));
    return image;
}

/* `area` counts from the middle of the picture, which is on the walker's team-coloured chest. */
static void paint(const char *path, ElRectangle area, ElPixel colour) {
    ElImage image = load_image(path);
    for (int i = 0; i < area.width * area.height; i++) {
        int x = image.width / 2 + area.x + i % area.width;
        int y = image.height / 2 + area.y + i / area.width;
        assert_true(x >= 0 && x < image.width && y >= 0 && y < image.height);
        image.pixels[y * image.width + x] = colour;
    }
    assert_true(el_image_write(&image, path, &(ElError){0}));
    el_image_free(&image);
}

static void start_with_a_green_chest(void) {
    save_unit("in/unit.anim", UNIT);
    expect(0, "eyelevel retouch in/unit.anim --frames 3-4,16 -o r");
    paint(PICTURE, (ElRectangle){-2, -8, 6, 6}, GREEN);
}

static bool is_green(ElPixel pixel) {
    return pixel.a > 128 && pixel.g > 150 && pixel.g > pixel.r + 90 && pixel.g > pixel.b + 90;
}

static Spot green_spot(const char *path, ElLayer layer) {
    ElSprite *sprite = read_sprite(path, NULL);
    ElPicture picture = picture_of(sprite, 16);
    Spot spot = {0};
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            if (is_green(el_pixel_at(el_layer_image(&picture, layer), x, y))) {
                spot.count++;
                spot.x += picture.left + (x + 0.5) * sprite->texel_size - sprite->box_width / 2.0;
                spot.y += picture.top + (y + 0.5) * sprite->texel_size - sprite->box_height / 2.0;
            }
        }
    }
    el_picture_free(&picture);
    el_sprite_free(sprite);
    return (Spot){spot.count, spot.x / el_max(spot.count, 1), spot.y / el_max(spot.count, 1)};
}

static void the_pictures_are_the_builds_frames_and_their_guesses(void **state) {
    (void)state;
    save_unit("unit.anim",
              "{'camera': {'tilt': 45}, 'parts': [{'shape': 'box', 'at': [0, 0, 22], 'size': [12, 10, 44]},"
              "{'shape': 'box', 'at': [0, 0, 47], 'size': [50, 44, 6]}]}");
    assert_string_equal(expect(0, "eyelevel retouch unit.anim --frames '16, 2-3' -o r/").out,
                        "r/unit/002.png\nr/unit/003.png\nr/unit/016.png\n");
    expect(0, "eyelevel build unit.anim -o out.png");
    ElSprite *built = read_sprite("out.png", &(ElReadOptions){.keep_shadows = true});
    ElPicture frame = picture_of(built, 16);
    ElImage image = load_image(PICTURE);
    ElImage mask = load_image("r/unit/016.guessed.png");
    ElRectangle part = el_covered_part(image, (ElRectangle){0, 0, image.width, image.height});
    ElRectangle own =
        el_covered_part(el_layer_image(&frame, EL_DIFFUSE), (ElRectangle){0, 0, frame.width, frame.height});
    assert_true(part.x >= 4 && part.width == own.width && part.height == own.height &&
                mask.width == image.width);
    for (int y = 0; y < part.height; y++) {
        assert_memory_equal(&image.pixels[(part.y + y) * image.width + part.x],
                            &frame.layers[EL_DIFFUSE][(own.y + y) * frame.width + own.x],
                            part.width * sizeof(ElPixel));
    }
    assert_int_equal(el_pixel_at(mask, image.width / 2, part.y + 14).a, 255);
    assert_int_equal(el_pixel_at(mask, image.width / 2, part.y + part.height - 6).a, 0);
    el_image_free(&image);
    el_image_free(&mask);
    el_picture_free(&frame);
    el_sprite_free(built);
}

static void strokes_reach_every_layer_and_the_twin(void **state) {
    (void)state;
    start_with_a_green_chest();
    expect(0,
           "eyelevel build in -o plain --format png && eyelevel build in -o sheet --format png --retouch r &&"
           "eyelevel build in -o out --hd2 half --retouch r");
    Spot spot = green_spot("sheet/unit.png", EL_DIFFUSE);
    assert_int_equal(spot.count, 36);
    assert_int_equal(green_spot("sheet/unit.png", EL_BRIGHT).count, 36);
    assert_in_range(green_spot("out/unit.anim", EL_DIFFUSE).count, 34, 38);
    /* To one of its texels: a DXT block that holds a third colour may lose an edge of the spot. */
    assert_near(green_spot("half/unit.anim", EL_DIFFUSE).x, spot.x, 2);
    assert_near(green_spot("half/unit.anim", EL_DIFFUSE).y, spot.y, 2);
    ElSprite *plain = read_sprite("plain/unit.png", NULL);
    ElSprite *painted = read_sprite("sheet/unit.png", NULL);
    int x = (int)(spot.x + plain->box_width / 2.0) - plain->frames[16].left;
    int y = (int)(spot.y + plain->box_height / 2.0) - plain->frames[16].top;
    assert_int_equal(frame_texel(plain, 16, EL_TEAMCOLOR, x, y).r, 255);
    assert_int_equal(frame_texel(painted, 16, EL_TEAMCOLOR, x, y).r, 0);
    assert_int_equal(sprite_difference(plain, painted, EL_NORMAL), 0);
    assert_int_equal(sprite_difference(plain, painted, EL_AO_DEPTH), 0);
    el_sprite_free(plain);
    el_sprite_free(painted);
}

static void a_stroke_may_add_and_erase(void **state) {
    (void)state;
    start_with_a_green_chest();
    paint(PICTURE, (ElRectangle){-2, -8, 6, 6}, (ElPixel){0});
    paint(PICTURE, (ElRectangle){0, -28, 2, 2}, GREEN);
    expect(0, "eyelevel build in -o out --format png --retouch r");
    ElSprite *built = read_sprite("out/unit.png", NULL);
    Spot spot = green_spot("out/unit.png", EL_DIFFUSE);
    assert_int_equal(spot.count, 4);
    int x = (int)(spot.x + built->box_width / 2.0) - built->frames[16].left;
    int y = (int)(spot.y + built->box_height / 2.0) - built->frames[16].top;
    assert_in_range(y, 0, 2);
    assert_true(frame_texel(built, 16, EL_AO_DEPTH, x, y).a > 0 &&
                frame_texel(built, 16, EL_NORMAL, x, y).a > 127);
    assert_int_equal(frame_texel(built, 16, EL_DIFFUSE, x, y + 22).a, 0);
    assert_int_equal(frame_texel(built, 16, EL_TEAMCOLOR, x, y + 22).r, 0);
    el_sprite_free(built);
}

static void only_an_edit_makes_a_unit_out_of_date(void **state) {
    (void)state;
    save_unit("in/unit.anim", UNIT);
    save_walker("in/skin/unit.anim", 30);
    expect(0, "eyelevel build in -o out && eyelevel retouch in/unit.anim --frames 16 -o r");
    assert_says(expect(0, "eyelevel build in -o out --retouch r").err, "0 built, 2 up to date");
    paint(PICTURE, (ElRectangle){-2, -8, 6, 6}, GREEN);
    expect(0, "cp -r r before");
    assert_says(expect(0, "eyelevel build in -o out --retouch r").err, "1 built, 1 up to date");
    Printed again = expect(0, "eyelevel build in -o out --retouch r && diff -r r before");
    assert_says(again.err, "0 built, 2 up to date");
    assert_says(again.err, "1 frame of 1 unit");
    assert_says(
        expect(0, "eyelevel retouch in/unit.anim --frames 15-16 -o r && cmp " PICTURE " before/unit/016.png")
            .err,
        "Kept");
    assert_string_equal(expect(0, "eyelevel retouch in/skin/unit.anim --frames 0 -o r").out,
                        "r/skin/unit/000.png\n");
    expect(0, "mv in moved && eyelevel build moved/unit.anim -o one.anim --retouch r && cmp one.anim "
              "out/unit.anim");
    assert_says(expect(0, "rm " PICTURE " && eyelevel build moved -o out --retouch r").err, "1 built");
    assert_int_equal(green_spot("out/unit.anim", EL_DIFFUSE).count, 0);
}

static void another_camera_or_size_is_warned_of(void **state) {
    (void)state;
    start_with_a_green_chest();
    assert_null(strstr(expect(0, "eyelevel build in -o out --retouch r").err, "Warning"));
    Spot spot = green_spot("out/unit.anim", EL_DIFFUSE);
    for (int run = 0; run < 2; run++) {
        assert_says(expect(0, "eyelevel build in -o out --retouch r --target first-person").err,
                    "frame 16 was made for another camera: an elevation of 0, not 5");
    }
    assert_near(green_spot("out/unit.anim", EL_DIFFUSE).x, spot.x - 4, 0.5);
    assert_says(expect(0, "eyelevel build in -o out --retouch r --tilt 42").err, "another camera: a tilt");
    assert_says(text_at(expect_json(0, "eyelevel build in -o out --retouch r --scale 2 --json"),
                        "units.0.warnings.0"),
                "another size");
    Spot large = green_spot("out/unit.anim", EL_DIFFUSE);
    assert_in_range(large.count, 4 * 34, 4 * 38);
    assert_near(large.y, 2 * spot.y, 0.5);
    assert_says(expect(0, "eyelevel build in -o out --retouch r --out-directions 32").err,
                "17 frames, not 32");
}

static void what_cannot_be_used_is_named(void **state) {
    (void)state;
    start_with_a_green_chest();
    assert_says(expect(0, "cp " PICTURE " r/unit/015.png && eyelevel build in -o out --retouch r").err,
                "015.png is left out");
    ElImage image = load_image(PICTURE);
    paint(PICTURE, (ElRectangle){-image.width / 2, -image.height / 2, image.width, image.height}, GREEN);
    assert_says(expect(0, "eyelevel build in -o out --retouch r").err, "lost its transparency");
    image.height--;
    assert_true(el_image_write(&image, PICTURE, &(ElError){0}));
    el_image_free(&image);
    assert_says(expect(0, "eyelevel build in -o out --retouch r").err, "another size");
    assert_int_equal(green_spot("out/unit.anim", EL_DIFFUSE).count, 0);
    save_text(PICTURE, "no picture");
    assert_says(expect(1, "eyelevel build in -o out --retouch r").err, PICTURE);
    save_walker("other/unit.anim", 30);
    assert_says(expect(0, "rm -r in && eyelevel build other -o out2 --retouch r").err, "other art");
    save_text("r/unit/retouch.json", "{'frames': [{'frame': 1}]}");
    assert_says(expect(1, "eyelevel build other -o out2 --retouch r").err, "retouch.json: frames[0].of");
}

static void wrong_usage_writes_nothing(void **state) {
    (void)state;
    start_with_a_green_chest();
    expect(0, "cp -r r before && ln -s r link");
    static const char *const INSIDE[] = {"-o r",
                                         "-o link/new/er",
                                         "-o out --report r/a.html",
                                         "-o out --hd2 r/unit",
                                         "-o out --cache r/c",
                                         "-o new/../r/x"};
    for (size_t i = 0; i < sizeof INSIDE / sizeof *INSIDE; i++) {
        assert_says(expect(2, "eyelevel build in --retouch r %s", INSIDE[i]).err, "never writes");
    }
    assert_says(expect(2, "eyelevel build in -o out --retouch missing").err, "missing");
    static const char *const FRAMES[] = {"",           "--frames 5-3", "--frames 1,",
                                         "--frames x", "--frames 17",  "--frames 99999999999"};
    for (size_t i = 0; i < sizeof FRAMES / sizeof *FRAMES; i++) {
        assert_says(expect(2, "eyelevel retouch in/unit.anim -o r %s", FRAMES[i]).err, "--frames");
    }
    expect(0, "diff -r r before && test ! -e out && eyelevel build in --retouch r -o r/../beside");
}

/* It is never made anew. */
static void notes_of_version_1_open_whole(void **state) {
    (void)state;
    ElRetouchNotes notes = {0};
    assert_true(el_retouch_notes_read(PROJECT_FOLDER "/tests/stored/retouch.json", &notes, &(ElError){0}));
    assert_string_equal(notes.art.file, "../../anims/trooper.anim");
    assert_true(notes.count == 2 && notes.items[1].frame == 33 && notes.items[1].frame_count == 136);
    assert_near(notes.items[1].vantage.tilt, 36, 0.2);
    assert_near(notes.items[1].vantage.elevation, 5, 0);
    el_retouch_notes_free(&notes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_pictures_are_the_builds_frames_and_their_guesses),
        SCRATCH_TEST(strokes_reach_every_layer_and_the_twin),
        SCRATCH_TEST(a_stroke_may_add_and_erase),
        SCRATCH_TEST(only_an_edit_makes_a_unit_out_of_date),
        SCRATCH_TEST(another_camera_or_size_is_warned_of),
        SCRATCH_TEST(what_cannot_be_used_is_named),
        SCRATCH_TEST(wrong_usage_writes_nothing),
        cmocka_unit_test(notes_of_version_1_open_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
