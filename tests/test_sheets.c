#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <string.h>

/* The number of the sample grid's cell that a frame shows. */
static int cell_of(const ElSprite *sprite, int frame) {
    return frame_texel(sprite, frame, EL_DIFFUSE, 2, 2).r / 10;
}

static void assert_frame(const ElSprite *sprite, int frame, int cell, int pose, double heading) {
    assert_int_equal(cell_of(sprite, frame), cell);
    assert_int_equal(sprite->frames[frame].pose, pose);
    assert_near(sprite->frames[frame].heading, heading, 1e-3);
}

static ElSprite *read_grid(const char *path, ElGrid grid) {
    grid.cell_width = grid.cell_height = 8;
    return read_sprite(path, &(ElReadOptions){.grid = grid});
}

static ElImage read_image(const char *path) {
    ElError error = {0};
    ElImage image;
    assert_true(el_image_read(path, &image, &error));
    return image;
}

static void assert_written_size(const ElSprite *sprite, int width, int height) {
    write_sprite(sprite, "out.png");
    ElImage image = read_image("out.png");
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    el_image_free(&image);
}

static void a_grid_gives_poses_and_headings(void **state) {
    (void)state;
    ElSprite *rows = read_grid("grid.png", (ElGrid){0});
    assert_true(rows->turn_unknown && rows->hard_edged);
    assert_frame(rows, 5, 5, 1, 90);
    ElSprite *wrapped =
        read_grid("grid.png", (ElGrid){.directions = 8, .first = 90, .turn = EL_TURN_COUNTER_CLOCKWISE});
    assert_false(wrapped->turn_unknown);
    assert_frame(wrapped, 5, 5, 0, 225);
    ElSprite *down = read_grid("grid.png", (ElGrid){.directions = 4, .by_rows = true, .half_turn = true});
    assert_frame(down, 1, 4, 0, 60);
    assert_frame(down, 7, 7, 1, 180);
    ElSprite *uneven = read_grid("grid.png", (ElGrid){.directions = 3});
    assert_frame(uneven, 3, 3, 1, 0);
    assert_frame(uneven, 7, 7, EL_NO_POSE, 0);
    el_sprite_free(rows);
    el_sprite_free(wrapped);
    el_sprite_free(down);
    el_sprite_free(uneven);
}

static void blank_cells_after_each_pose_are_skipped_and_kept(void **state) {
    (void)state;
    ElError error = {0};
    ElImage image = read_image("grid.png");
    for (int y = 0; y < image.height; y++) {
        memset(image.pixels + y * image.width + 24, 0, 8 * sizeof(ElPixel));
    }
    assert_true(el_image_write(&image, "padded.png", &error));
    ElSprite *sprite = read_grid("padded.png", (ElGrid){.directions = 3});
    assert_int_equal(sprite->frame_count, 6);
    assert_frame(sprite, 3, 4, 1, 0);
    assert_written_size(sprite, 32, 16);
    el_sprite_free(sprite);
    el_image_free(&image);
}

static void a_wrong_grid_is_told_what_would_fit(void **state) {
    (void)state;
    assert_refused("grid.png", &(ElReadOptions){.grid = {.cell_width = 10, .cell_height = 8}},
                   "8, 16, 32 wide, and 8, 16 tall");
    assert_refused("sheet.normal.png", &(ElReadOptions){.grid.directions = 4}, "needs its cell's size");
    assert_refused("grid.png", &(ElReadOptions){.grid = {8, 8, .directions = 9}}, "8 cells, too few");
}

static void a_grid_keeps_its_layout_through_its_description(void **state) {
    (void)state;
    ElSprite *sprite = read_grid("grid.png", (ElGrid){.by_rows = true});
    write_sprite(sprite, "first.png");
    ElSprite *described = read_sprite("first.png", NULL);
    assert_memory_equal(described->frames, sprite->frames, 8 * sizeof(ElFrame));
    assert_true(described->turn_unknown);
    write_sprite(described, "second.json");
    ElImage before = read_image("grid.png");
    ElImage after = read_image("second.png");
    assert_int_equal(after.width * after.height, 32 * 16);
    assert_memory_equal(before.pixels, after.pixels, 32 * 16 * sizeof(ElPixel));
    el_image_free(&before);
    el_image_free(&after);
    el_sprite_free(sprite);
    el_sprite_free(described);
}

static void cells_grow_evenly_around_a_frame_that_passes_them(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *source = read_grid("grid.png", (ElGrid){0});
    ElSprite *made = el_sprite_create_like(source, 8, 1, EL_STORE_EXACT, &error);
    ElPicture disc = sample_disc(0, -6, 3, 0);
    assert_true(el_sprite_put(made, 6, &disc, &error));
    assert_written_size(made, 32, 2 * (8 + 2 * 4));
    ElSprite *read = read_sprite("out.json", NULL);
    assert_int_equal(sprite_difference(made, read, EL_DIFFUSE), 0);
    assert_true(read->hard_edged);
    assert_int_equal(frame_texel(read, 6, EL_DIFFUSE, 3, 3).g, 200); /* a colour of the source's */
    el_picture_free(&disc);
    el_sprite_free(source);
    el_sprite_free(made);
    el_sprite_free(read);
}

static void assert_size_with_directions(ElGrid grid, int poses, int directions, int width, int height) {
    ElError error = {0};
    ElSprite *source = read_grid("grid.png", grid);
    ElSprite *made = el_sprite_create_like(source, poses * directions, 2, EL_STORE_EXACT, &error);
    for (int i = 0; i < made->frame_count; i++) {
        made->frames[i].pose = i / directions;
    }
    assert_written_size(made, width, height);
    el_sprite_free(source);
    el_sprite_free(made);
}

static void more_directions_lengthen_the_lines_or_wrap_further(void **state) {
    (void)state;
    assert_size_with_directions((ElGrid){0}, 2, 6, 6 * 16, 2 * 16);
    assert_size_with_directions((ElGrid){.by_rows = true}, 4, 6, 4 * 16, 6 * 16);
    assert_size_with_directions((ElGrid){.directions = 8}, 1, 12, 4 * 16, 3 * 16);
}

static void an_anim_goes_to_pictures_and_back_unmoved(void **state) {
    (void)state;
    ElSprite *source = read_sprite("hd2.anim", NULL);
    write_sprite(source, "layers.png");
    ElSprite *sheet = read_sprite("layers.png", NULL);
    write_sprite(sheet, "back.anim");
    ElSprite *back = read_sprite("back.anim", NULL);
    assert_int_equal(back->layers, EL_ALL_LAYERS);
    assert_int_equal(back->box_height, source->box_height);
    assert_memory_equal(back->frames, source->frames, 4 * sizeof(ElFrame));
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        assert_int_equal(sprite_difference(source, sheet, layer), 0);
        assert_in_range(sprite_difference(source, back, layer), 0, 5);
    }
    el_sprite_free(source);
    el_sprite_free(sheet);
    el_sprite_free(back);
}

static void a_description_takes_files_pivots_and_headings_as_windows_saves_them(void **state) {
    (void)state;
    ElBuffer grid = load_bytes("grid.png");
    save_bytes("art/d\xC3\xA9j\xC3\xA0 vu.png", grid.data, grid.size);
    save_text("typed.json", "\xEF\xBB\xBF{'frames': [\r\n"
                            " {'image': 'art\\\\d\xC3\xA9j\xC3\xA0 vu.png', 'rect': [8, 0, 8, 8], 'pivot': "
                            "[3, 7], 'heading': 'SW'},\r\n"
                            " {'image': 'grid.png', 'depth': 'grid.png', 'pose': 4, 'heading': -90}]}\r\n");
    ElSprite *sprite = read_sprite("typed.json", NULL);
    assert_frame(sprite, 0, 1, 0, 225);
    assert_frame(sprite, 1, 0, 4, 270);
    /* The square's corner is (2, 2) in its cell, so (-1, -5) from the pivot. */
    const ElFrame *frame = sprite->frames;
    int x = sprite->box_width / 2 - 1 - frame->left;
    int y = sprite->box_height / 2 - 5 - frame->top;
    assert_int_equal(frame_texel(sprite, 0, EL_DIFFUSE, x, y).a, 255);
    assert_int_equal(
        frame_texel(sprite, 0, EL_DIFFUSE, x - 1, y).a | frame_texel(sprite, 0, EL_DIFFUSE, x, y - 1).a, 0);
    assert_pixel(frame_texel(sprite, 1, EL_AO_DEPTH, 0, 0), 0, 255, 0, 200);
    el_buffer_free(&grid);
    el_sprite_free(sprite);
}

static void a_bad_description_names_the_key(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"{'image': 'grid.png'}", "either \"frames\" or \"grid\""},
        {"{'version': 2, 'later': 1}", "newer eyelevel"},
        {"{'frames': [{'image': 'grid.png', 'pivit': [1, 2]}]}", "frames[0].pivit: unknown key"},
        {"{'frames': [{'rect': [0, 0, 1, 1]}]}", "frames[0].image: is missing"},
        {"{'frames': [{'image': 'grid.png', 'pose': 1}]}", "frames[0].heading: is missing"},
        {"{'frames': [{'image': 'grid.png', 'rect': [30, 0, 8, 8]}]}", "lies outside grid.png"},
        {"{'frames': [{'image': 'grid.png', 'rect': [0, 0, 8.5, 8]}]}", "rect[2]: must be a whole number"},
        {"{'frames': [{'image': 'grid.png', 'depth': 'sheet.png'}]}", "but frame 0's picture is 32x16"},
        {"{'frames': [{'image': 'gone.png'}]}", "gone.png: cannot open"},
        {"{'image': 'grid.png', 'grid': {'cell': [8, 8], 'turn': 'left'}}", "grid.turn: must be one of"},
        {"{'image': 'a', 'image': 'b'}", "duplicate"},
        {"{'image': 'd\xE9j\xE0.png'}", "save the file as UTF-8"},
        {"\xFF\xFE{", "UTF-16"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        save_text("bad.json", CASES[i][0]);
        assert_refused("bad.json", NULL, CASES[i][1]);
    }
}

static void flare_text_is_read_packed_or_plain(void **state) {
    (void)state;
    ElSprite *sprite = read_sprite("flare.txt", NULL);
    assert_int_equal(sprite->frame_count, 2 + 2 * 8);
    assert_frame(sprite, 0, 0, 0, 270);
    assert_frame(sprite, 1, 1, 0, 0);
    assert_int_equal(sprite->frames[0].top + sprite->frames[0].height, sprite->box_height / 2);
    assert_int_equal(sprite->frames[17].pose, 2);
    assert_int_equal(frame_texel(sprite, 2 + 8 + 5, EL_DIFFUSE, 1, 1).r, 50);
    el_sprite_free(sprite);

    ElBuffer grid = load_bytes("grid.png");
    save_bytes("mod/images/unit.png", grid.data, grid.size);
    save_text("mod/animations/foes/unit.txt",
              "\xEF\xBB\xBFimage = images/unit.png \r\n[a]\r\nframe=0, 1, 16,0,8,8,4,4\r\n");
    sprite = read_sprite("mod/animations/foes/unit.txt", NULL);
    assert_frame(sprite, 0, 2, 0, 315);
    el_sprite_free(sprite);
    el_buffer_free(&grid);

    save_text("bad.txt", "image=grid.png\n\nframe=0,0,1,2\n");
    assert_refused("bad.txt", NULL, "line 3");
    save_text("bad.txt", "Dear reader,\n");
    assert_refused("bad.txt", NULL, "not a Flare animation");
}

static void assert_paths(ElPaths *paths, const char *expected) {
    ElBuffer joined = {0};
    for (int i = 0; i < paths->count; i++) {
        el_buffer_print(&joined, "%s ", paths->items[i]);
    }
    assert_string_equal((char *)joined.data, expected);
    el_buffer_free(&joined);
    el_paths_free(paths);
}

static void flare_text_includes_other_text_and_may_reskin_it(void **state) {
    (void)state;
    ElBuffer grid = load_bytes("grid.png");
    save_bytes("game/images/skin.png", grid.data, grid.size);
    el_buffer_free(&grid);
    save_text("game/anim/base.txt", "image=images/gone.png\r\n[a]\r\nframe=0,1,16,0,8,8,4,4\r\n");
    save_text("game/anim/foe.txt",
              "INCLUDE anim/base.txt\r\nimage=images/skin.png\n[b]\nframe=0,2,8,0,8,8,4,4\n");
    ElSprite *sprite = read_sprite("game/anim/foe.txt", NULL);
    assert_frame(sprite, 0, 2, 0, 315);
    assert_frame(sprite, 1, 1, 1, 0);
    el_sprite_free(sprite);
    ElError error = {0};
    ElPaths paths = {0};
    assert_true(el_sprite_inputs("game/anim/foe.txt", NULL, &paths, &error));
    assert_paths(&paths, "game/anim/foe.txt game/anim/../anim/base.txt game/anim/../images/skin.png ");
    save_text("bad.txt", "\nINCLUDE gone.txt\n");
    assert_refused("bad.txt", NULL, "line 2: the file to include");
    save_text("bad.txt", "INCLUDE bad.txt\n");
    assert_refused("bad.txt", NULL, "include itself");
}

static void a_sheets_files_are_listed(void **state) {
    (void)state;
    ElError error = {0};
    ElPaths paths = {0};
    assert_true(el_sprite_inputs("sheet.png", NULL, &paths, &error));
    assert_paths(&paths, "sheet.png sheet.json sheet.normal.png sheet.depth.png sheet.occlusion.png ");
    assert_true(el_sprite_inputs("flare.txt", NULL, &paths, &error));
    assert_paths(&paths, "flare.txt grid.png ");
    assert_true(el_sprite_inputs("unit.grp", &(ElReadOptions){.palette = "unit.pal"}, &paths, &error));
    assert_paths(&paths, "unit.grp unit.pal ");
    assert_true(el_sprite_outputs(EL_LAYER_BIT(EL_TEAMCOLOR), "a/b.json", NULL, &paths, &error));
    assert_paths(&paths, "a/b.json a/b.png a/b.teamcolor.png ");
}

static void writing_spares_a_file_that_is_not_the_sheets(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *sprite = read_sprite("hd.anim", NULL);
    save_text("mine.json", "{'tilt': 31}");
    assert_false(el_sprite_write(sprite, "mine.png", NULL, &error));
    assert_says(error.message, "would also replace mine.json");
    assert_int_equal(el_path_kind("mine.png"), EL_PATH_MISSING);
    error = (ElError){0};
    save_text("art.png", "precious");
    assert_false(el_sprite_write(sprite, "art.json", NULL, &error));
    assert_says(error.message, "would also replace art.png");
    el_sprite_free(sprite);
}

static void flare_text_is_read_as_the_game_reads_it(void **state) {
    (void)state;
    save_text("game.txt", "image=gone.png,other\nimage=grid.png;body\nrender_size=4;2\nrender_offset=2;1\n"
                          "[a]\nimage=body\nposition=1\nframes=2\n[empty]\n[b]\ntype=looped\n"
                          "[c]\nframe=0;NW;16;0;8;8;4;4;body\n");
    ElSprite *sprite = read_sprite("game.txt", NULL);
    assert_int_equal(sprite->frame_count, 2 * 2 * 8 + 2); /* frames=2 holds for [c], whose second is blank */
    assert_int_equal(frame_texel(sprite, 16 + 8 + 5, EL_DIFFUSE, 1, 1).r, 50);
    assert_frame(sprite, 32, 2, 4, 0);
    el_sprite_free(sprite);
    save_text("game.txt", "image=grid.png,body\n[a]\nimage=head\n");
    assert_refused("game.txt", NULL, "line 3: no image= line");
}

static void a_layer_of_another_size_is_refused(void **state) {
    (void)state;
    ElError error = {0};
    ElImage large;
    assert_true(el_image_create(&large, 500, 400, &error) && el_image_write(&large, "large.png", &error));
    el_image_free(&large);
    save_text("sizes.json",
              "{'image': 'grid.png', 'depth': 'large.png', 'frames': [{'rect': [0, 0, 8, 8]}]}");
    assert_refused("sizes.json", NULL, "large.png is 500x400");
}

static void a_sheets_files_are_replaced_together_and_only_if_listed(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *plain = sample_sprite(EL_LAYER_BIT(EL_DIFFUSE), 1, EL_STORE_EXACT);
    ElSprite *layered = sample_sprite(EL_ALL_LAYERS, 1, EL_STORE_EXACT);
    write_sprite(plain, "h.png");
    save_text("h.normal.png", "mine");
    assert_false(el_sprite_write(layered, "h.png", NULL, &error));
    assert_says(error.message, "would also replace h.normal.png");

    write_sprite(layered, "all.png");
    save_text("all.png", "old");
    error = (ElError){0};
    assert_true(remove("all.depth.png") == 0 && el_folder_create("all.depth.png", &error));
    assert_false(el_sprite_write(layered, "all.png", NULL, &error));
    assert_int_equal(el_file_status("all.png").size, 3);

    error = (ElError){0};
    assert_false(el_sprite_write(plain, "caf\xe9.png", NULL, &error));
    assert_says(error.message, "must be UTF-8");
    el_sprite_free(plain);
    el_sprite_free(layered);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_gives_poses_and_headings),
        cmocka_unit_test(blank_cells_after_each_pose_are_skipped_and_kept),
        cmocka_unit_test(a_wrong_grid_is_told_what_would_fit),
        cmocka_unit_test(a_grid_keeps_its_layout_through_its_description),
        cmocka_unit_test(cells_grow_evenly_around_a_frame_that_passes_them),
        cmocka_unit_test(more_directions_lengthen_the_lines_or_wrap_further),
        cmocka_unit_test(an_anim_goes_to_pictures_and_back_unmoved),
        cmocka_unit_test(a_description_takes_files_pivots_and_headings_as_windows_saves_them),
        cmocka_unit_test(a_bad_description_names_the_key),
        cmocka_unit_test(flare_text_is_read_packed_or_plain),
        cmocka_unit_test(flare_text_includes_other_text_and_may_reskin_it),
        cmocka_unit_test(a_sheets_files_are_listed),
        cmocka_unit_test(writing_spares_a_file_that_is_not_the_sheets),
        cmocka_unit_test(flare_text_is_read_as_the_game_reads_it),
        cmocka_unit_test(a_layer_of_another_size_is_refused),
        cmocka_unit_test(a_sheets_files_are_replaced_together_and_only_if_listed),
    };
    return cmocka_run_group_tests(tests, enter_samples, leave_scratch);
}
