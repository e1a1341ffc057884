/* Exporting many poses: into one animated .glb, or a file each. */
#include "support/models.h"
#include "support/shell.h"
#include "support/units.h"

#include "eyelevel/export.h"
#include "shape/model.h"
#include "sprite/animations.h"

#include <string.h>

/* Standing, in mid stride, and 10 pixels up in the air. */
#define JUMPER                                                                                               \
    "{" WALKER ", 'poses': [{}, {'turn': {'left': [20, 0, 0], 'right': [-20, 0, 0]}},"                       \
    "{'move': {'body': [0, 0, 10]}}]}"

enum {
    DIRECTIONS = 17,
    NONE = -1,
};

typedef struct Glb {
    ElBuffer file;
    json_t *document;
} Glb;

static Glb open_glb(const char *path) {
    Glb glb = {.file = load_bytes(path)};
    glb.document = json_loadb((char *)glb.file.data + 20, el_load_u32(glb.file.data + 12), 0, NULL);
    assert_non_null(glb.document);
    return glb;
}

static void close_glb(Glb *glb) {
    json_decref(glb->document);
    el_buffer_free(&glb->file);
}

static json_t *item(json_t *object, const char *list, double index) {
    json_t *found = json_array_get(json_object_get(object, list), (size_t)index);
    assert_non_null(found);
    return found;
}

static int count_of(json_t *object, const char *list) {
    return (int)json_array_size(json_object_get(object, list));
}

static float float_at(const Glb *glb, json_t *accessor, int index) {
    json_t *view = item(glb->document, "bufferViews", number_at(accessor, "bufferView"));
    size_t start = 28 + el_load_u32(glb->file.data + 12) + (size_t)number_at(view, "byteOffset");
    float value = 0;
    memcpy(&value, glb->file.data + start + sizeof value * (size_t)index, sizeof value);
    return value;
}

static json_t *positions_of(const Glb *glb, int mesh) {
    return item(glb->document, "accessors",
                number_at(item(glb->document, "meshes", mesh), "primitives.0.attributes.POSITION"));
}

static double duration_of(const Glb *glb, int clip) {
    json_t *animation = item(glb->document, "animations", clip);
    return number_at(item(glb->document, "accessors", number_at(animation, "samplers.0.input")), "max.0");
}

/* Plays a clip as a viewer does. Gives the number in the name of the one node that shows, or NONE. */
static int shown_at(const Glb *glb, int clip, float time) {
    json_t *animation = item(glb->document, "animations", clip);
    assert_int_equal(count_of(animation, "channels"), count_of(glb->document, "meshes"));
    int shown = NONE;
    for (int i = 0; i < count_of(animation, "channels"); i++) {
        json_t *channel = item(animation, "channels", i);
        json_t *sampler = item(animation, "samplers", number_at(channel, "sampler"));
        json_t *times = item(glb->document, "accessors", number_at(sampler, "input"));
        assert_string_equal(text_at(sampler, "interpolation"), "STEP");
        int key = 0;
        while (key + 1 < number_at(times, "count") && float_at(glb, times, key + 1) <= time) {
            key++;
        }
        float scale = float_at(glb, item(glb->document, "accessors", number_at(sampler, "output")), 3 * key);
        assert_true(scale < 0.001 || (scale == 1 && shown == NONE));
        const char *name = text_at(item(glb->document, "nodes", number_at(channel, "target.node")), "name");
        shown = scale == 1 ? (int)strtol(strchr(name, '-') + 1, NULL, 10) : shown;
    }
    return shown;
}

static ElUnit unit_of(Specimen specimen) {
    return (ElUnit){.sprite = specimen.sprite, .survey = specimen.survey};
}

static ElAnimatedStats export_animated(const ElUnit *unit, double height, const char *path) {
    ElError error = {0};
    ElAnimatedStats stats = {0};
    ElExportOptions options = el_export_defaults();
    options.height = height;
    el_export_animated(unit, path, &options, &stats, &error);
    assert_string_equal(error.message, "");
    return stats;
}

static void clips_keep_their_names_timing_and_loops(void **state) {
    (void)state;
    ElUnit unit = unit_of(make_specimen(JUMPER));
    ElAnimationStep steps[] = {{1, EL_NO_FRAME, 0.25}, {0, EL_NO_FRAME, 0.05}, {2, EL_NO_FRAME, 0.5}};
    ElAnimation named[] = {{"sway", EL_LOOP_PING_PONG, 3, steps},
                           {"\"saut\xc3\xa9\"", EL_LOOP_ONCE, 2, steps + 1}};
    assert_true(el_sprite_animate(unit.sprite, &(ElAnimations){2, named, 5}, &(ElError){0}));
    ElAnimatedStats stats = export_animated(&unit, 0, "a.glb");
    assert_true(stats.models == 3 && stats.clips == 2 && stats.missing == 0);
    Glb glb = open_glb("a.glb");
    assert_string_equal(text_at(glb.document, "animations.1.name"), named[1].name);
    for (int clip = 0; clip < 2; clip++) {
        json_t *extras = json_object_get(item(glb.document, "animations", clip), "extras");
        assert_int_equal(json_is_true(json_object_get(extras, "loop")), clip == 0);
        assert_near(duration_of(&glb, clip), clip == 0 ? 0.85 : 0.55, 1e-6);
    }
    static const struct {
        int clip;
        float time;
        int pose;
    } CASES[] = {{0, 0, 1},     {0, 0.249F, 1}, {0, 0.25F, 0}, {0, 0.31F, 2}, {0, 0.79F, 2},
                 {0, 0.81F, 0}, {1, 0, 0},      {1, 0.06F, 2}, {1, 9, 2}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_int_equal(shown_at(&glb, CASES[i].clip, CASES[i].time), CASES[i].pose);
    }
    close_glb(&glb);
    el_unit_free(&unit);
}

static void poses_keep_their_places_at_the_first_ones_scale(void **state) {
    (void)state;
    ElUnit unit = unit_of(make_specimen(JUMPER));
    export_animated(&unit, 2.2, "a.glb");
    Glb glb = open_glb("a.glb");
    assert_string_equal(text_at(glb.document, "animations.0.name"), "poses");
    assert_near(duration_of(&glb, 0), 0.3, 1e-6);
    assert_near(number_at(positions_of(&glb, 0), "max.1") - number_at(positions_of(&glb, 0), "min.1"), 2.2,
                1e-5);
    assert_near(number_at(positions_of(&glb, 0), "min.1"), 0, 0.05);
    assert_near(number_at(positions_of(&glb, 2), "min.1"), 0.5, 0.07);
    assert_near(number_at(positions_of(&glb, 0), "max.2"), 0.97, 0.07); /* the gun points at the viewer */
    double mask = number_at(glb.document, "materials.2.pbrMetallicRoughness.metallicRoughnessTexture.index");
    assert_string_equal(text_at(item(glb.document, "images", mask), "name"), "pose-002-team");

    ElExportOptions options = el_export_defaults();
    options.height = 2.2;
    assert_true(el_export(&unit, (int[]){2 * DIRECTIONS}, &(ElPaths){1, (char *[]){"b.glb"}}, &options,
                          &(ElError){0}));
    Glb alone = open_glb("b.glb");
    assert_near(number_at(positions_of(&alone, 0), "max.1"), number_at(positions_of(&glb, 2), "max.1"), 0);
    close_glb(&alone);
    close_glb(&glb);
    el_unit_free(&unit);
}

static void a_pose_with_no_model_is_counted_and_the_last_one_stays(void **state) {
    (void)state;
    ElUnit unit = unit_of(make_specimen(JUMPER));
    unit.survey.sets[1].treatment = EL_COPY;
    assert_int_equal(export_animated(&unit, 0, "a.glb").missing, 1);
    Glb glb = open_glb("a.glb");
    assert_true(shown_at(&glb, 0, 0.15F) == 0 && shown_at(&glb, 0, 0.25F) == 2);
    close_glb(&glb);

    ElError error = {0};
    ElExportOptions options = el_export_defaults();
    options.input = "unit";
    assert_false(el_export(&unit, (int[]){DIRECTIONS}, &(ElPaths){1, (char *[]){"b.glb"}}, &options, &error));
    assert_says(error.message, "unit: has no model behind frame 17");
    unit.survey.sets[0].treatment = unit.survey.sets[2].treatment = EL_COPY;
    error = (ElError){0};
    assert_false(el_export_animated(&unit, "b.glb", &options, NULL, &error));
    assert_says(error.message, "unit: has nothing to make a model of");
    assert_false(exists("b.glb"));
    el_unit_free(&unit);
}

static void a_lifted_pose_faces_as_the_carved_ones_do(void **state) {
    (void)state;
    ElUnit unit = unit_of(make_specimen(JUMPER));
    unit.survey.sets[1].treatment = EL_LIFT;
    export_animated(&unit, 0, "a.glb");
    Glb glb = open_glb("a.glb");
    assert_near(number_at(positions_of(&glb, 1), "max.2"), number_at(positions_of(&glb, 0), "max.2"), 3);
    assert_near(number_at(positions_of(&glb, 1), "min.0"), number_at(positions_of(&glb, 0), "min.0"), 2);
    close_glb(&glb);
    el_unit_free(&unit);
}

static void a_still_shows_the_viewer_what_its_frame_shows(void **state) {
    (void)state;
    save_unit("a.anim", "{" WALKER ", 'poses': [{}, {'still': true, 'heading': 90}]}");
    assert_says(expect(0, "eyelevel export a.anim --animated -o all.glb").err, "2 models in 2 clips");
    expect(0, "eyelevel export a.anim --frame 17 -o one.glb");
    for (int mesh = 0; mesh < 2; mesh++) {
        Glb glb = open_glb(mesh ? "all.glb" : "one.glb");
        assert_near(number_at(positions_of(&glb, mesh), "max.0"), 19.5, 2); /* the gun points right */
        assert_true(!mesh || shown_at(&glb, 1, 0) == DIRECTIONS);
        close_glb(&glb);
    }
}

static void exported_poses_are_the_models_of_a_rebuild(void **state) {
    (void)state;
    ElUnit unit = unit_of(make_specimen(JUMPER));
    ElError error = {0};
    ElExportOptions options = el_export_defaults();
    ElModel *first = el_model_carve(unit.sprite, &unit.survey, unit.survey.sets, &options.model, &error);
    ElModel *second =
        el_model_carve_beside(first, unit.sprite, &unit.survey, unit.survey.sets + 1, &options.model, &error);
    assert_true(el_model_write(second, "own.vox", &error));
    assert_true(
        el_export(&unit, (int[]){DIRECTIONS + 3}, &(ElPaths){1, (char *[]){"1.vox"}}, &options, &error));
    expect(0, "cmp own.vox 1.vox");
    el_model_free(first);
    el_model_free(second);
    el_unit_free(&unit);
}

static void a_pruned_unit_keeps_only_what_gives_the_same_model(void **state) {
    (void)state;
    save_unit("a.anim", JUMPER);
    ElError error = {0};
    ElUnit unit;
    const ElUnitOptions reading = el_unit_defaults();
    const ElExportOptions options = el_export_defaults();
    const int frame = 2 * DIRECTIONS;
    assert_true(el_unit_open("a.anim", &reading, &unit, &error));
    assert_true(el_export(&unit, &frame, &(ElPaths){1, (char *[]){"whole.glb"}}, &options, &error));
    assert_true(el_export_prune(&unit, frame, &error));
    assert_int_equal(unit.sprite->frames[DIRECTIONS].width, 0);
    assert_true(el_export(&unit, &frame, &(ElPaths){1, (char *[]){"pruned.glb"}}, &options, &error));
    expect(0, "cmp whole.glb pruned.glb");
    el_unit_free(&unit);
}

static void the_command_animates_alike_on_any_threads(void **state) {
    (void)state;
    save_unit("a.anim", JUMPER);
    json_t *result = expect_json(0, "eyelevel export a.anim --animated --height 1.8 -o out/ -j 1 --json");
    assert_string_equal(text_at(result, "files.0"), "out/a.glb");
    assert_near(number_at(result, "models"), 3, 0);
    assert_says(expect(0, "eyelevel export a.anim --animated --height 1.8 -o b.glb -j 3").err,
                "3 models in 1 clip");
    expect(0, "cmp out/a.glb b.glb");
    assert_says(expect(2, "eyelevel export a.anim --animated -o b.vox").err,
                "--animated applies only to .glb");
    assert_says(expect(2, "eyelevel export a.anim --height 2 -o c/ --format png").err,
                "--height applies only");
    assert_says(expect(2, "eyelevel export a.anim --animated --pose 1 -o c.glb").err,
                "cannot go with --pose");
    assert_says(expect(2, "eyelevel export a.anim --height 0 -o c.glb").err, "--height");
}

static void a_building_takes_a_height(void **state) {
    (void)state;
    expect(0, "cd \"$PROJECT/data/bands\" && eyelevel export inn.png --bands inn.json --height 6 -o "
              "\"$OLDPWD/a.glb\"");
    Glb glb = open_glb("a.glb");
    assert_near(number_at(positions_of(&glb, 0), "max.1"), 6, 1e-5);
    close_glb(&glb);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(clips_keep_their_names_timing_and_loops),
        SCRATCH_TEST(poses_keep_their_places_at_the_first_ones_scale),
        SCRATCH_TEST(a_pose_with_no_model_is_counted_and_the_last_one_stays),
        SCRATCH_TEST(a_lifted_pose_faces_as_the_carved_ones_do),
        SCRATCH_TEST(a_still_shows_the_viewer_what_its_frame_shows),
        SCRATCH_TEST(exported_poses_are_the_models_of_a_rebuild),
        SCRATCH_TEST(a_pruned_unit_keeps_only_what_gives_the_same_model),
        SCRATCH_TEST(the_command_animates_alike_on_any_threads),
        SCRATCH_TEST(a_building_takes_a_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
