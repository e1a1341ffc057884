#include "eyelevel/animation.h"
#include "sprite/store.h"
#include "support/ripped.h"
#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

static void flare_sections_are_animations_and_survive_a_description(void **state) {
    (void)state;
    save_text("foe.txt", "image=grid.png\nrender_size=4,2\n[stance]\nframes=2\nduration=1s\ntype=back_forth\n"
                         "[hit]\nframes=1\nduration=250ms\ntype=play_once\n[same]\nposition=3\n");
    const char *expected = "stance 2 0/0@500 1/8@500;hit 1 2/16@250;same 1 3/24@250;";
    ElSprite *sprite = read_sprite("foe.txt", NULL);
    assert_animations(sprite, expected);
    write_sprite(sprite, "kept.png");
    ElSprite *kept = read_sprite("kept.json", NULL);
    assert_animations(kept, expected);
    el_sprite_free(sprite);
    el_sprite_free(kept);
}

static void animations_follow_their_frames_into_a_new_sprite(void **state) {
    (void)state;
    save_text("two.json", "{'image': 'grid.png', 'grid': {'cell': [8, 8], 'directions': 3}, 'animations': ["
                          "{'name': 'walk', 'poses': [1, 0], 'ms': [40, 60]},"
                          "{'name': 'die', 'frames': [4, 7], 'loop': 'once'}]}");
    ElError error = {0};
    ElSprite *sprite = read_sprite("two.json", NULL);
    ElSprite *same = el_sprite_create_like(sprite, 8, 2, EL_STORE_EXACT, &error);
    assert_animations(same, "walk 0 1/3@40 0/0@60;die 1 1/3@100 -1/7@100;");

    ElSprite *fewer = el_sprite_create_like(sprite, 4, 1, EL_STORE_EXACT, &error);
    static const int SOURCES[] = {2, 5, 6, 7};
    for (int i = 0; i < 4; i++) {
        fewer->store->frames[i].source = SOURCES[i];
        fewer->frames[i].pose = i < 2 ? 10 + i : EL_NO_POSE;
    }
    assert_true(el_sprite_animate_like(fewer, sprite, &error));
    assert_animations(fewer, "walk 0 11/1@40 10/0@60;die 1 11/1@100 -1/3@100;");
    el_sprite_free(sprite);
    el_sprite_free(same);
    el_sprite_free(fewer);
}

static void a_bad_animation_is_named(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"{'name': 'a', 'poses': [2]}", "animation \"a\" shows pose 2, but there is none"},
        {"{'name': 'a', 'frames': [8]}", "shows frame 8"},
        {"{'name': 'a', 'poses': [0, 1], 'ms': [5]}", "animations[0].ms: must have 2 items"},
        {"{'name': 'a', 'poses': [0], 'frames': [0]}", "either"},
        {"{'poses': [0]}", "name: is missing"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char text[200];
        snprintf(text, sizeof text, "{'image': 'grid.png', 'grid': {'cell': [8, 8]}, 'animations': [%s]}",
                 CASES[i][0]);
        save_text("bad.json", text);
        assert_refused("bad.json", NULL, CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flare_sections_are_animations_and_survive_a_description),
        cmocka_unit_test(animations_follow_their_frames_into_a_new_sprite),
        cmocka_unit_test(a_bad_animation_is_named),
    };
    return cmocka_run_group_tests(tests, enter_samples, leave_scratch);
}
