#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

#include "sprite/palette.h"

#include <string.h>

static const ElReadOptions WITH_PALETTE = {.palette = "unit.pal"};

static void commands_and_team_entries_are_read(void **state) {
    (void)state;
    ElSprite *sprite = read_sprite("unit.grp", &WITH_PALETTE);
    assert_true(sprite->hard_edged);
    assert_memory_equal(&sprite->frames[1], (&(ElFrame){3, 0, 5, 2, 1, EL_NO_POSE, 0}), sizeof(ElFrame));
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 0, 0), 0, 0, 0, 0);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 1, 0), 20, 100, 235, 255);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 3, 0), 25, 25, 25, 255);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 4, 1), 30, 100, 225, 255);
    assert_pixel(frame_texel(sprite, 0, EL_TEAMCOLOR, 1, 0), 0, 0, 0, 0);
    assert_pixel(frame_texel(sprite, 0, EL_TEAMCOLOR, 2, 0), 255, 255, 255, 255);
    el_sprite_free(sprite);
}

static void raw_frames_are_read(void **state) {
    (void)state;
    save_bytes("raw.grp", (uint8_t[]){1, 0, 2, 0, 2, 0, 0, 0, 2, 2, 14, 0, 0, 0, 0, 200, 131, 70}, 18);
    ElSprite *sprite = read_sprite("raw.grp", &WITH_PALETTE);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 0, 0), 0, 0, 0, 0);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 0, 1), 131, 100, 124, 255);
    el_sprite_free(sprite);
}

static void every_kind_of_palette_gives_the_same_colours(void **state) {
    (void)state;
    uint8_t riff[24 + 4 * EL_PALETTE_SIZE] = "RIFF\x10\4\0\0PAL data";
    for (int i = 0; i < EL_PALETTE_SIZE; i++) {
        memcpy(riff + 24 + 4 * i, (uint8_t[]){(uint8_t)i, 100, (uint8_t)(255 - i)}, 3);
    }
    save_bytes("riff.pal", riff, sizeof riff);
    save_bytes("tiles.wpe", riff + 24, sizeof riff - 24);
    ElSprite *plain = read_sprite("unit.grp", &WITH_PALETTE);
    const char *const kinds[] = {"riff.pal", "tiles.wpe", "jasc.pal"};
    for (int i = 0; i < 3; i++) {
        ElSprite *sprite = read_sprite("unit.grp", &(ElReadOptions){.palette = kinds[i]});
        assert_int_equal(sprite_difference(plain, sprite, EL_DIFFUSE), 0);
        el_sprite_free(sprite);
    }
    el_sprite_free(plain);
}

static void a_missing_or_wrong_palette_is_explained(void **state) {
    (void)state;
    assert_refused("unit.grp", NULL, "give its palette");
    assert_refused("unit.grp", &(ElReadOptions){.palette = "grid.png"}, "grid.png: is not a palette");
    save_text("short.pal", "JASC-PAL\n0100\n2\n1 2 3\n4 5 6\n");
    assert_refused("unit.grp", &(ElReadOptions){.palette = "short.pal"}, "has 2 colours");
    save_text("bright.pal", "JASC-PAL\n0100\n256\n1 2 300\n");
    assert_refused("unit.grp", &(ElReadOptions){.palette = "bright.pal"}, "line 4");
}

static void it_comes_back_the_same_through_a_sheet(void **state) {
    (void)state;
    ElSprite *source = read_sprite("unit.grp", &WITH_PALETTE);
    write_sprite(source, "through.png");
    ElSprite *sheet = read_sprite("through.png", NULL);
    write_sprite(sheet, "back.grp");
    ElSprite *back = read_sprite("back.grp", &WITH_PALETTE);
    assert_int_equal(sprite_difference(source, back, EL_DIFFUSE), 0);
    assert_int_equal(sprite_difference(source, back, EL_TEAMCOLOR), 0);
    el_sprite_free(source);
    el_sprite_free(sheet);
    el_sprite_free(back);
}

static void entries_of_one_colour_come_back_as_themselves(void **state) {
    (void)state;
    static const uint8_t EFFECT[] = {1, 0, 4, 0, 1, 0, 0, 0, 4, 1, 14, 0, 0, 0, 2, 0, 4, 200, 3, 9, 255};
    save_bytes("effect.grp", EFFECT, sizeof EFFECT);
    save_bytes("black.pal", (uint8_t[3 * EL_PALETTE_SIZE]){0}, 3 * EL_PALETTE_SIZE);
    ElSprite *source = read_sprite("effect.grp", &(ElReadOptions){.palette = "black.pal"});
    assert_pixel(frame_texel(source, 0, EL_DIFFUSE, 0, 0), 0, 0, 0, 255);
    assert_pixel(frame_texel(source, 0, EL_DIFFUSE, 1, 0), 1, 0, 0, 255);
    write_sprite(source, "effect.png");
    ElSprite *sheet = read_sprite("effect.png", NULL);
    for (int through_sheet = 0; through_sheet <= 1; through_sheet++) {
        write_sprite(through_sheet ? sheet : source, "back.grp");
        ElBuffer back = load_bytes("back.grp");
        assert_int_equal(back.size, sizeof EFFECT);
        assert_memory_equal(back.data, EFFECT, sizeof EFFECT);
        el_buffer_free(&back);
    }
    el_sprite_free(source);
    el_sprite_free(sheet);
}

static void new_frames_keep_to_the_entries_in_use_and_the_box_grows(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *source = read_sprite("unit.grp", &WITH_PALETTE);
    ElSprite *made = el_sprite_create_like(source, 2, 1, EL_STORE_EXACT, &error);
    ElPicture disc = sample_disc(-26, -22, 70, source->layers); /* wide enough for the longest runs */
    assert_true(el_sprite_put(made, 0, &disc, &error));
    write_sprite(made, "made.grp");
    ElSprite *read = read_sprite("made.grp", &WITH_PALETTE);
    assert_int_equal(sprite_difference(made, read, EL_DIFFUSE), 0);
    assert_int_equal(sprite_difference(made, read, EL_TEAMCOLOR), 0);
    assert_int_equal(read->box_width, 8 + 2 * 108);
    for (int x = 1; x < read->frames[0].width; x += 7) {
        ElPixel plain = frame_texel(read, 0, EL_DIFFUSE, x, 69);
        ElPixel team = frame_texel(read, 0, EL_DIFFUSE, x, 70);
        assert_true(plain.a == UINT8_MAX && (plain.r == 20 || plain.r == 30));
        assert_true(team.a == UINT8_MAX && team.r == team.b);
    }
    el_picture_free(&disc);
    el_sprite_free(source);
    el_sprite_free(made);
    el_sprite_free(read);
}

static void what_it_cannot_hold_is_refused(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *anim = read_sprite("hd.anim", NULL);
    assert_false(el_sprite_write(anim, "no.grp", NULL, &error));
    assert_says(error.message, "no.grp: only a sprite that came from a .grp");
    ElSprite *source = read_sprite("unit.grp", &WITH_PALETTE);
    error = (ElError){0};
    ElSprite *huge = el_sprite_create_like(source, 2, 60, EL_STORE_EXACT, &error);
    assert_true(el_sprite_copy(huge, 0, source, 0, &error));
    assert_false(el_sprite_write(huge, "no.grp", NULL, &error));
    assert_says(error.message, "past 256");
    assert_int_equal(el_path_kind("no.grp"), EL_PATH_MISSING);
    el_sprite_free(anim);
    el_sprite_free(source);
    el_sprite_free(huge);
}

static void a_box_past_256_gives_up_its_empty_room(void **state) {
    (void)state;
    save_bytes("wide.grp", (uint8_t[]){1, 0, 45, 1, 2, 0, 150, 0, 2, 1, 14, 0, 0, 0, 2, 0, 2, 200, 131}, 19);
    ElSprite *source = read_sprite("wide.grp", &WITH_PALETTE);
    write_sprite(source, "narrow.grp");
    ElSprite *read = read_sprite("narrow.grp", &WITH_PALETTE);
    assert_int_equal(read->box_width, 255);
    assert_int_equal(sprite_difference(source, read, EL_DIFFUSE), 0);
    el_sprite_free(source);
    el_sprite_free(read);
}

static void entry_zero_is_painted_unless_it_is_skipped(void **state) {
    (void)state;
    save_bytes("zero.grp",
               (uint8_t[]){1, 0, 4, 0, 1, 0, 0, 0, 4, 1, 14, 0, 0, 0, 2, 0, 2, 200, 0, 0x81, 0x41, 0}, 22);
    ElSprite *sprite = read_sprite("zero.grp", &WITH_PALETTE);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 1, 0), 16, 100, 239, 255);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 2, 0), 0, 0, 0, 0);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 3, 0), 16, 100, 239, 255);
    el_sprite_free(sprite);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_and_team_entries_are_read),
        cmocka_unit_test(raw_frames_are_read),
        cmocka_unit_test(every_kind_of_palette_gives_the_same_colours),
        cmocka_unit_test(a_missing_or_wrong_palette_is_explained),
        cmocka_unit_test(it_comes_back_the_same_through_a_sheet),
        cmocka_unit_test(entries_of_one_colour_come_back_as_themselves),
        cmocka_unit_test(new_frames_keep_to_the_entries_in_use_and_the_box_grows),
        cmocka_unit_test(what_it_cannot_hold_is_refused),
        cmocka_unit_test(a_box_past_256_gives_up_its_empty_room),
        cmocka_unit_test(entry_zero_is_painted_unless_it_is_skipped),
    };
    return cmocka_run_group_tests(tests, enter_samples, leave_scratch);
}
