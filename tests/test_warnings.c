/* What a build says about its result. */
#include "support/models.h"
#include "support/shell.h"
#include "support/units.h"

static ElWarnings warnings_of(const Specimen *specimen) {
    ElRebuildOptions options = el_rebuild_defaults();
    ElRebuildStats stats;
    ElSprite *rebuilt = el_rebuild(specimen->sprite, &specimen->survey, &options, &stats, &(ElError){0});
    assert_non_null(rebuilt);
    el_sprite_free(rebuilt);
    return el_warnings(&stats.fit, stats.top_down, "");
}

static const char *text_of(const ElWarnings *warnings, ElWarningKind kind) {
    for (int i = 0; i < warnings->count; i++) {
        if (warnings->items[i].kind == kind) {
            return warnings->items[i].text;
        }
    }
    return "";
}

/* Clears a frame's texels between two shares of its width, and of its height. */
static void erase(ElSprite *sprite, int frame, const float across[2], const float down[2]) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
    for (int y = (int)(down[0] * (float)picture.height); (float)y < down[1] * (float)picture.height; y++) {
        for (int x = (int)(across[0] * (float)picture.width); (float)x < across[1] * (float)picture.width;
             x++) {
            picture.layers[EL_DIFFUSE][y * picture.width + x].a = 0;
        }
    }
    assert_true(el_sprite_put(sprite, frame, &picture, &error));
    el_picture_free(&picture);
}

static void a_part_that_one_direction_lacks_is_reported_lost(void **state) {
    (void)state;
    Specimen specimen = make_specimen("{" STRIDE ", " WALKER "}");
    assert_int_equal(warnings_of(&specimen).count, 0);
    erase(specimen.sprite, 17 + 8, (float[]){0, 1}, (float[]){0, 0.25F});
    ElWarnings warnings = warnings_of(&specimen);
    assert_says(text_of(&warnings, EL_WARNING_LOST_PART), "the pose at frame 17 has lost a part");
    free_specimen(&specimen);
}

static void a_gap_in_one_direction_is_reported_as_holes(void **state) {
    (void)state;
    Specimen specimen = make_specimen("{'parts': [{'shape': 'box', 'size': [50, 3, 50]}]}");
    erase(specimen.sprite, 0, (float[]){0.35F, 0.65F}, (float[]){0.35F, 0.65F});
    ElWarnings warnings = warnings_of(&specimen);
    assert_says(text_of(&warnings, EL_WARNING_HOLES), "has holes");
    assert_string_equal(text_of(&warnings, EL_WARNING_LOST_PART), "");
    free_specimen(&specimen);
}

static void a_sound_build_has_no_warning_and_a_wrong_tilt_has(void **state) {
    (void)state;
    expect(0, "eyelevel synth \"$PROJECT\"/data/knight.json -o a.anim"); /* its tilt is 38 */
    json_t *sound = expect_json(0, "eyelevel build a.anim -o b.anim --json");
    assert_true(json_is_array(json_object_get(sound, "warnings")));
    assert_int_equal(json_array_size(json_object_get(sound, "warnings")), 0);
    assert_near(number_at(sound, "worst_iou"), 0.975, 0.02);
    for (int tilt = 26; tilt <= 50; tilt += 24) {
        assert_says(expect(0, "eyelevel build a.anim -o b.anim --tilt %d", tilt).err, "Warning: a.anim: ");
    }
    json_t *checked = expect_json(0, "eyelevel check a.anim --tilt 26 --json");
    assert_says(text_at(checked, "warnings.0"), "try without it");
}

static void warnings_outlast_a_skipped_build(void **state) {
    (void)state;
    save_walker("in/a.anim", 40);
    expect(0, "eyelevel build in -o out --tilt 25");
    json_t *again = expect_json(0, "eyelevel build in -o out --tilt 25 --json");
    assert_string_equal(text_at(again, "units.0.state"), "skipped");
    assert_says(text_at(again, "units.0.warnings.0"), "try without it");
}

static void frames_left_top_down_are_reported(void **state) {
    (void)state;
    save_unit("a.anim", "{'directions': 1, 'layers': ['diffuse'], " WALKER "}");
    assert_says(text_at(expect_json(0, "eyelevel build a.anim -o b.anim --json"), "warnings.0"),
                "1 frame was copied, and still seen from above");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_part_that_one_direction_lacks_is_reported_lost),
        cmocka_unit_test(a_gap_in_one_direction_is_reported_as_holes),
        SCRATCH_TEST(a_sound_build_has_no_warning_and_a_wrong_tilt_has),
        SCRATCH_TEST(warnings_outlast_a_skipped_build),
        SCRATCH_TEST(frames_left_top_down_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
