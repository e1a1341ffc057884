/* Patterns, Aseprite's JSON and Flare's text: read, and written back. */
#include "support/ripped.h"
#include "support/samples.h"
#include "support/shell.h"

/* Each frame as "cell:pose@heading", by the sample grid's cells. */
static void assert_frames(const char *path, ElGrid grid, const char *expected) {
    ElSprite *sprite = read_sprite(path, &(ElReadOptions){.grid = grid});
    ElBuffer text = {0};
    for (int i = 0; i < sprite->frame_count; i++) {
        el_buffer_print(&text, "%s%d:%d@%g", i > 0 ? " " : "",
                        frame_texel(sprite, i, EL_DIFFUSE, 2, 2).r / 10, sprite->frames[i].pose,
                        sprite->frames[i].heading);
    }
    assert_string_equal((char *)text.data, expected);
    el_buffer_free(&text);
    el_sprite_free(sprite);
}

static const char IN_ORDER[] = "0:0@0 1:0@90 2:0@180 3:0@270 4:1@0 5:1@90 6:1@180 7:1@270";

static void assert_same_pictures(const char *first, const char *second) {
    ElSprite *a = read_sprite(first, NULL);
    ElSprite *b = read_sprite(second, NULL);
    assert_int_equal(a->frame_count, b->frame_count);
    assert_int_equal(sprite_difference(a, b, EL_DIFFUSE), 0);
    el_sprite_free(a);
    el_sprite_free(b);
}

/* Release it with json_decref. */
static json_t *load_json(const char *path) {
    json_t *document = json_load_file(path, 0, NULL);
    assert_non_null(document);
    return document;
}

static void number_files(const char *numbers) {
    expect(0,
           "rm -rf n; mkdir n; set -- N east s left; for i in %s; do cp walk/$1/9.png n/u$i.png; shift; done",
           numbers);
}

static void a_pattern_gives_headings_by_name_or_by_number(void **state) {
    (void)state;
    assert_frames("walk/{heading}/{pose}.png", (ElGrid){0}, IN_ORDER);
    number_files("8 9 10 11");
    assert_frames("n/u{heading}.png", (ElGrid){.first = 180, .turn = EL_TURN_COUNTER_CLOCKWISE},
                  "0:0@180 1:0@90 2:0@0 3:0@270");
    assert_frames("n/u{heading}.png", (ElGrid){.half_turn = true}, "0:0@0 1:0@60 2:0@120 3:0@180");
    number_files("045 067.5 135 315");
    assert_frames("n/u{heading}.png", (ElGrid){0}, "0:0@0 1:0@22.5 2:0@90 3:0@270");
    number_files("0 50 130 180");
    assert_frames("n/u{heading}.png", (ElGrid){0}, "0:0@0 1:0@50 2:0@130 3:0@180");
}

static void a_bad_pattern_is_explained(void **state) {
    (void)state;
    number_files("0 1 2 4");
    assert_refused("n/u{heading}.png", NULL, "missing between 2 and 4");
    number_files("0 1 2 w");
    assert_refused("n/u{heading}.png", NULL, "all be names or all be numbers");
    number_files("n e s");
    assert_refused("n/u{heading}.png", NULL, "4 directions or more");
    assert_refused("gone/{heading}.png", NULL, "no file fits");
    assert_refused("walk/s/{pose}.png", NULL, "needs {heading}");
    expect(0, "cp -r walk gap; rm gap/s/10.png");
    assert_refused("gap/{heading}/{pose}.png", NULL, "heading s has 1 frames, but N has 2");
}

static void a_pattern_is_written_back_under_its_own_names(void **state) {
    (void)state;
    expect(0, "cp -r walk deep; cp walk/s/9.png deep/s/9.depth.png; eyelevel convert "
              "'deep/{heading}/{pose}.png' -o 'back/{heading}/{pose}.png'");
    assert_string_equal(expect(0, "cd back; LC_ALL=C; echo */*0.png s/9.d*").out,
                        "N/10.png east/10.png left/10.png s/10.png s/9.depth.png\n");
    assert_same_pictures("walk/{heading}/{pose}.png", "back/{heading}/{pose}.png");
    assert_says(expect(2, "eyelevel build 'walk/{heading}/{pose}.png' -o 'walk/{heading}/{pose}.png'").err,
                "overwrite the input");
    assert_says(expect(2, "eyelevel convert grid.json -o 'x/{heading}.bmp'").err, "must end in .png");
    assert_says(expect(2, "eyelevel convert hd.anim -o 'x/{heading}.png'").err, "frames have none");
}

static void a_sheet_for_each_direction_has_poses_in_its_cells(void **state) {
    (void)state;
    expect(0, "eyelevel convert atlas.json -o 'sheets/{animation}/{heading}_{heading}.png'");
    ElSprite *sprite = read_sprite("sheets/{animation}/{heading}_{heading}.png",
                                   &(ElReadOptions){.grid = {8, 14, .first = 0}});
    assert_animations(sprite, "walk 0 0/0@100 1/4@100;");
    el_sprite_free(sprite);
    assert_frames("sheets/walk/{heading}_{heading}.png", (ElGrid){8, 14, .first = 0}, IN_ORDER);
    expect(0, "for h in n e s w; do cp grid.png whole_$h.png; done; eyelevel convert 'whole_{heading}.png' "
              "-o 'again_{heading}.png'");
    assert_same_pictures("whole_w.png", "again_w.png");
}

static void aseprites_tags_give_directions_and_timing(void **state) {
    (void)state;
    assert_frames("atlas.json", (ElGrid){0}, IN_ORDER);
    ElSprite *sprite = read_sprite("atlas.json", NULL);
    assert_animations(sprite, "walk 2 0/0@50 1/4@80;");
    assert_int_equal(sprite->frames[0].top + sprite->frames[0].height,
                     sprite->box_height / 2); /* on the slice's pivot */
    el_sprite_free(sprite);
}

static void save_named_frames(const char *const names[4], const char *more) {
    ElBuffer text = {0};
    el_buffer_print(&text, "{'meta': {'image': 'grid.png'%s}, 'frames': [", more);
    for (int i = 0; i < 4; i++) {
        el_buffer_print(&text, "%s{'filename': '%s', 'frame': {'x': %d, 'y': 0, 'w': 8, 'h': 8}}",
                        i > 0 ? ", " : "", names[i], 8 * i);
    }
    el_buffer_print(&text, "]}");
    save_text("named.json", (const char *)text.data);
    el_buffer_free(&text);
}

static void directions_are_found_in_names(void **state) {
    (void)state;
    static const char *const NAMES[][5] = {
        {"get_up_ne_01.png", "get_up_se_01.png", "get_up_sw_01.png", "get_up_nw_01.png", "get_up"},
        {"RunNorthEast7", "RunSouthEast8", "RunSouthWest9", "RunNorthWest10", "Run"},
        {"a/up-right/0.png", "a/down-right/0.png", "a/down-left/0.png", "a/up-left/0.png", "a"},
    };
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        save_named_frames(NAMES[i], "");
        assert_frames("named.json", (ElGrid){0}, "0:0@45 1:0@135 2:0@225 3:0@315");
        assert_string_equal(text_at(expect_json(0, "eyelevel info named.json --json"), "animations.0"),
                            NAMES[i][4]);
    }
    static const char *const PLAIN[] = {"a", "b", "c", "d"};
    save_named_frames(
        PLAIN, ", 'frameTags': [{'name': 'go 1', 'from': 0, 'to': 0}, {'name': 'go 2', 'from': 1, 'to': 1},"
               " {'name': 'go 3', 'from': 2, 'to': 2}, {'name': 'go 4', 'from': 3, 'to': 3}]");
    assert_frames("named.json", (ElGrid){.first = 90}, "0:0@90 1:0@180 2:0@270 3:0@0");
    save_named_frames(PLAIN, "");
    assert_refused("named.json", NULL, "named as in walk_n");
    save_named_frames(PLAIN, ", 'frameTags': [{'name': 'n', 'from': 0, 'to': 4}]");
    assert_refused("named.json", NULL, "meta.frameTags[0].to: must be from 0 to 3");
}

static void a_rotated_frame_is_turned_upright_about_its_pivot(void **state) {
    (void)state;
    /* Upright it is 2 x 4, with its one pixel at (0, 2); turned clockwise that is (1, 0) of 4 x 2. */
    ElPixel pixels[4 * 2] = {[1] = {9, 9, 9, 255}};
    save_picture("turned.png", (ElImage){4, 2, pixels});
#define TURNED "{'frame': {'x': 0, 'y': 0, 'w': 2, 'h': 4}, 'rotated': true, 'pivot': {'x': 0, 'y': 0.5}}"
    save_text("turned.json",
              "{'frames': {'n': " TURNED ", 'e': " TURNED ", 's': " TURNED ", 'w': " TURNED "}}");
    ElSprite *sprite = read_sprite("turned.json", NULL);
    const ElFrame *frame = sprite->frames;
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, sprite->box_width / 2 - frame->left,
                             sprite->box_height / 2 - frame->top),
                 9, 9, 9, 255);
    el_sprite_free(sprite);
    expect(0, "eyelevel convert turned.json -o upright.json");
    assert_same_pictures("turned.json", "upright.json");
}

static void an_atlas_comes_back_with_all_that_it_said(void **state) {
    (void)state;
    expect(0, "eyelevel convert atlas.json -o kept.json");
    assert_same_pictures("atlas.json", "kept.png");
    json_t *kept = load_json("kept.json");
    assert_string_equal(text_at(kept, "meta.image"), "kept.png");
    assert_string_equal(text_at(kept, "meta.layers.0"), "kept");
    assert_string_equal(text_at(kept, "meta.frameTags.1.name"), "walkRight");
    assert_near(number_at(json_object_get(json_object_get(kept, "frames"), "unit 3.aseprite"), "duration"),
                80, 0);
    json_decref(kept);
    expect(0, "cp atlas.json other.json; sed -i.old s/grid.png/other.png/ other.json");
    assert_says(expect(1, "eyelevel convert grid.json -o other.png").err, "would also replace other.json");
}

static void a_canvas_grows_around_a_frame_and_its_pivot_follows(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *source = read_sprite("atlas.json", NULL);
    ElSprite *made = el_sprite_create_like(source, 8, 2, EL_STORE_EXACT, &error);
    ElPicture disc = sample_disc(-3, -9, 4, 0);
    assert_true(el_sprite_put(made, 5, &disc, &error));
    assert_true(el_sprite_write(made, "grown.json", &(ElWriteOptions){.format = EL_FORMAT_ASEPRITE}, &error));
    ElSprite *read = read_sprite("grown.json", NULL);
    assert_int_equal(sprite_difference(made, read, EL_DIFFUSE), 0);
    json_t *grown = load_json("grown.json");
    json_t *frames = json_object_get(grown, "frames");
    assert_near(number_at(json_object_get(frames, "unit 3.aseprite"), "spriteSourceSize.y"), 0, 0);
    json_decref(grown);
    el_picture_free(&disc);
    el_sprite_free(source);
    el_sprite_free(made);
    el_sprite_free(read);
}

static void flare_text_comes_back_with_its_timing_and_settings(void **state) {
    (void)state;
    save_text("foe.txt", "image=images/foes/grid.png\nrender_size=4,2\nrender_offset=1,2\nblend_mode=add\n"
                         "[swing]\nframes=3\nduration=1s\ntype=play_once\nactive_frame=2\n");
    expect(0, "eyelevel convert foe.txt -o out/foe.txt && eyelevel convert foe.txt -o out/foe.txt");
    assert_same_pictures("foe.txt", "out/foe.txt");
    assert_says(expect(0, "cat out/foe.txt").out,
                "image=images/foes/foe.png\n\n[swing]\nframes=3\nduration=1000ms\n"
                "type=play_once\nblend_mode=add\nactive_frame=2\nframe=0,0,");
    assert_says(
        expect(0, "eyelevel convert atlas.json -o mod/animations/a/b.txt; cat mod/animations/a/b.txt").out,
        "image=animations/a/b.png\n\n[walk]\nframes=2\nduration=130ms\ntype=back_forth\nframe=0,2,");
    assert_says(
        expect(1, "eyelevel convert atlas.json -o keyed.png && eyelevel convert atlas.json -o keyed.txt").err,
        "would also replace keyed.png");
    assert_says(expect(2, "eyelevel convert keyed.bmp --grid 8x8 --directions 7 -o seven.txt").err,
                "Flare has 8 directions");
    expect(0, "eyelevel convert foe.txt -o foe.json --format aseprite");
    ElSprite *sprite = read_sprite("foe.json", NULL);
    assert_animations(sprite, "swing 1 0/0@333 1/8@333 2/16@333;");
    el_sprite_free(sprite);
}

static void a_flare_effect_keeps_its_blank_steps_and_may_have_one_row(void **state) {
    (void)state;
    save_text("spark.txt", "image=grid.png\n[power]\nframes=4\nduration=1s\nframe=1,0,0,0,8,8,4,4\n"
                           "frame=2,0,8,0,8,8,4,4\n[next]\nframes=1\nframe=0,0,16,0,8,8,4,4\n");
    assert_says(expect(0, "eyelevel convert spark.txt -o out/spark.txt; cat out/spark.txt").out,
                "frames=4\nduration=1000ms");
    ElSprite *spark = read_sprite("out/spark.txt", NULL);
    assert_animations(spark, "power 0 0/0@250 1/1@250 2/2@250 3/3@250;next 0 4/4@1000;");
    assert_true(spark->frames[0].width == 0 && spark->frames[1].width > 0 && spark->frames[3].width == 0);
    el_sprite_free(spark);

    save_text("bolt.txt", "image=grid.png\nrender_size=8,16\n[power]\nframes=3\n");
    assert_frames("bolt.txt", (ElGrid){0}, "0:0@270 1:1@270 2:2@270");
    save_text("short.txt", "image=grid.png\nrender_size=8,8\n[power]\nframes=3\n");
    assert_refused("short.txt", NULL, "lies outside");
}

static void a_flare_mod_finds_pictures_in_the_mods_that_it_requires(void **state) {
    (void)state;
    expect(0, "mkdir -p mods/core/images mods/own/animations/foes; cp grid.png mods/core/images/shared.png");
    save_text("mods/own/animations/foes/a.txt", "image=images/shared.png\n[a]\nframe=0,2,8,0,8,8,4,4\n");
    assert_refused("mods/own/animations/foes/a.txt", NULL, "shared.png");
    save_text("mods/own/settings.txt", "game=x\r\nrequires=other, core:1.0:2.0\r\n");
    assert_frames("mods/own/animations/foes/a.txt", (ElGrid){0}, "1:0@0");
}

static void phasers_textures_are_read_and_written_as_one(void **state) {
    (void)state;
#define ENTRY(name, x) "{'filename': '" name "', 'frame': {'x': " #x ", 'y': 0, 'w': 8, 'h': 8}}"
    save_text("pages.json",
              "{'textures': [{'image': 'grid.png', 'frames': [" ENTRY("go-left", 24) ", " ENTRY(
                  "go-up", 0) "]},"
                              " {'image': 'walk/s/9.png', 'frames': [" ENTRY(
                                  "go-down", 0) "]},"
                                                " {'image': 'grid.png', 'frames': [" ENTRY(
                                                    "go-right", 8) "]}], 'meta': {'app': 'x'}}");
    assert_frames("pages.json", (ElGrid){0}, "0:0@0 1:0@90 2:0@180 3:0@270");
    expect(0, "eyelevel convert pages.json -o page.json && eyelevel convert pages.json -o page.json");
    assert_same_pictures("pages.json", "page.png");
    json_t *page = load_json("page.json");
    assert_int_equal(json_array_size(json_object_get(page, "textures")), 1);
    assert_string_equal(text_at(page, "textures.0.image"), "page.png");
    assert_string_equal(text_at(page, "textures.0.frames.2.filename"), "go-down");
    json_decref(page);
}

static void a_description_gives_the_ground_and_the_copied_frames(void **state) {
    (void)state;
    save_walker("walker.png", 40);
    save_text("ruling.json", "{'rulings': [{'first': 16, 'last': 16, 'treatment': 'copy'}, {'first': 0, "
                             "'last': 15, 'treatment': 'carve'}]}");
    expect(
        0,
        "eyelevel build walker.png -o level.png --axis-dx 1 --ground-dy 21 --scale 2 --calib ruling.json && "
        "eyelevel convert level.json -o carried.png");
    json_t *carried = load_json("carried.json");
    assert_near(number_at(carried, "ground.0"), 2, 0);
    assert_near(number_at(carried, "ground.1"), 42, 0);
    json_t *frames = json_object_get(carried, "frames");
    assert_null(json_object_get(json_array_get(frames, 15), "copied"));
    assert_true(json_is_true(json_object_get(json_array_get(frames, 16), "copied")));
    json_decref(carried);
}

static void packed_input_gives_a_compact_atlas(void **state) {
    (void)state;
    ElBuffer text = {0};
    el_buffer_print(&text, "image=grid.png\n[a]\n");
    for (int i = 0; i < 48; i++) {
        el_buffer_print(&text, "frame=%d,0,%d,%d,%d,6,1,1\n", i, 8 * (i % 4), 8 * (i / 4 % 2) + i / 8 % 2,
                        4 + i / 16);
    }
    save_text("long.txt", (const char *)text.data);
    el_buffer_free(&text);
    expect(0, "eyelevel convert long.txt -o compact.png");
    assert_same_pictures("long.txt", "compact.json");
    ElImage image;
    assert_true(el_image_read("compact.png", &image, &(ElError){0}));
    assert_in_range(image.height, image.width / 3, 2 * image.width);
    el_image_free(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_gives_headings_by_name_or_by_number),
        cmocka_unit_test(a_bad_pattern_is_explained),
        cmocka_unit_test(a_pattern_is_written_back_under_its_own_names),
        cmocka_unit_test(a_sheet_for_each_direction_has_poses_in_its_cells),
        cmocka_unit_test(aseprites_tags_give_directions_and_timing),
        cmocka_unit_test(directions_are_found_in_names),
        cmocka_unit_test(a_rotated_frame_is_turned_upright_about_its_pivot),
        cmocka_unit_test(an_atlas_comes_back_with_all_that_it_said),
        cmocka_unit_test(a_canvas_grows_around_a_frame_and_its_pivot_follows),
        cmocka_unit_test(flare_text_comes_back_with_its_timing_and_settings),
        cmocka_unit_test(a_flare_effect_keeps_its_blank_steps_and_may_have_one_row),
        cmocka_unit_test(a_flare_mod_finds_pictures_in_the_mods_that_it_requires),
        cmocka_unit_test(phasers_textures_are_read_and_written_as_one),
        cmocka_unit_test(a_description_gives_the_ground_and_the_copied_frames),
        cmocka_unit_test(packed_input_gives_a_compact_atlas),
    };
    return cmocka_run_group_tests(tests, enter_ripped_samples, leave_scratch);
}
