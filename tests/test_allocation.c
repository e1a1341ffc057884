/* Fails each allocation of a job in turn. The linker sends the library's calls of the C allocator here. */
#include "support/retouch.h"
#include "support/ripped.h"
#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "support/units.h"

#include "core/vector.h"
#include "eyelevel/eyelevel.h"
#include "style/style.h"

#include <errno.h>
#include <jansson.h>

static long allocations, doomed = -1, live;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

static bool may_allocate(bool is_new) {
    bool allowed = allocations++ != doomed;
    live += allowed && is_new;
    errno = allowed ? errno : ENOMEM;
    return allowed;
}

void *__wrap_malloc(size_t size) {
    return may_allocate(true) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate(true) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
    return may_allocate(!block) ? __real_realloc(block, size) : NULL;
}

void __wrap_free(void *block) {
    live -= block != NULL;
    __real_free(block);
}

typedef bool Job(const void *subject, ElError *error);

/* A job may do without an allocation, but if it fails it must say why. Either way it keeps nothing. */
static void fail_each_allocation(Job *job, const void *subject) {
    el_set_thread_count(1);
    json_set_alloc_funcs(__wrap_malloc, __wrap_free);
    long failures = 0;
    for (long turn = 0;; turn++) {
        ElError error = {0};
        allocations = live = 0;
        doomed = turn;
        bool ok = job(subject, &error);
        doomed = -1;
        if (live != 0 || (!ok && error.kind != EL_ERROR_MEMORY)) {
            fail_msg("without allocation %ld: %ld blocks were kept, and the error is \"%s\"", turn, live,
                     error.message);
        }
        failures += !ok;
        if (allocations <= turn) {
            assert_true(ok && failures > 0);
            return;
        }
    }
}

static const ElReadOptions WITH_PALETTE = {.palette = "unit.pal"};

static bool read_job(const void *path, ElError *error) {
    ElPaths paths = {0};
    ElSprite *sprite = el_sprite_read(path, &WITH_PALETTE, error);
    bool ok = sprite && el_sprite_inputs(path, &WITH_PALETTE, &paths, error);
    el_paths_free(&paths);
    el_sprite_free(sprite);
    return ok;
}

static void reading(void **state) {
    (void)state;
    static const char *const FILES[] = {"hd2.anim",  "unit.grp",  "sheet.png",
                                        "grid.json", "flare.txt", "atlas.json",
                                        "keyed.jpg", "dot.gif",   "walk/{heading}/{pose}.png"};
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        fail_each_allocation(read_job, FILES[i]);
    }
}

/* A block over black, with a line round it and a shadow of that colour beside it. */
static ElPixel styled_block(ElImage frame, float heading, int x, int y) {
    (void)frame;
    (void)heading;
    int depth = el_min(el_min(x / 2 - 12, 34 - x / 2), el_min(y / 2 - 2, 36 - y / 2));
    uint8_t level = depth > 1 ? (uint8_t)(140 + x / 2 + y / 2) : depth == 1 ? 70 : 0;
    return (ElPixel){level, level, 0, depth >= 0 || (x >= 68 && x < 94 && y >= 56 && y < 74) ? 255 : 0};
}

static ElPixel block_without_line(ElImage frame, float heading, int x, int y) {
    ElPixel pixel = styled_block(frame, heading, x, y);
    pixel.b = (uint8_t)((x / 2 + y / 2) % 4 * 20); /* an edge of one colour would be an outline */
    return pixel.r > 0 ? pixel : (ElPixel){0};
}

static bool restyle_job(const void *path, ElError *error) {
    ElPicture picture = {0};
    ElSprite *sprite = el_sprite_read(path, NULL, error);
    bool ok = sprite && el_sprite_get(el_sprite_bare(sprite), 0, EL_ALL_LAYERS, &picture, error) &&
              el_style_put(sprite, 0, &picture, error);
    el_picture_free(&picture);
    el_sprite_free(sprite);
    return ok;
}

static void finding_and_drawing_a_style(void **state) {
    (void)state;
    ElSprite *art = retouched(plain_walker("'directions': 2,"), styled_block);
    ElSprite *read = shipped(art);
    ElOrigin origin = el_sprite_origin(read);
    assert_true(origin.enlargement == 2 && origin.shadow_removed);
    assert_int_equal(origin.outline_width, 1);
    fail_each_allocation(restyle_job, "art.png");
    el_sprite_free(read);
    read = shipped(retouched(art, block_without_line));
    assert_true(el_sprite_origin(read).black_edged);
    fail_each_allocation(restyle_job, "art.png");
    el_sprite_free(read);
    el_sprite_free(art);
}

typedef struct Writing {
    const ElSprite *sprite;
    const char *path;
    int scale;
} Writing;

static bool write_job(const void *subject, ElError *error) {
    const Writing *writing = subject;
    const ElSprite *source = writing->sprite;
    ElFormat format = el_format_of(writing->path);
    ElSprite *copy =
        el_sprite_create_like(source, source->frame_count, writing->scale, el_format_storage(format), error);
    bool ok = copy != NULL;
    for (int i = 0; ok && i < source->frame_count; i++) {
        ok = el_sprite_copy(copy, i, source, i, error);
    }
    ok =
        ok && (format == EL_FORMAT_ANIM ? el_sprite_write_twins(copy, writing->path, "twin.anim", NULL, error)
                                        : el_sprite_write(copy, writing->path, NULL, error));
    el_sprite_free(copy);
    return ok;
}

static void writing(void **state) {
    (void)state;
    ElSprite *classic = read_sprite("unit.grp", &WITH_PALETTE);
    fail_each_allocation(write_job, &(Writing){classic, "out.grp", 2});
    fail_each_allocation(write_job, &(Writing){classic, "out.anim", 1});
    fail_each_allocation(write_job, &(Writing){classic, "out.anim", 2});
    fail_each_allocation(write_job, &(Writing){classic, "out.png", 1});
    el_sprite_free(classic);
}

static bool aseprite_job(const void *sprite, ElError *error) {
    return el_sprite_write(sprite, "own.json", &(ElWriteOptions){.format = EL_FORMAT_ASEPRITE}, error);
}

static void writing_other_games_forms(void **state) {
    (void)state;
    ElSprite *atlas = read_sprite("atlas.json", NULL);
    ElSprite *grid = read_sprite("grid.json", NULL);
    fail_each_allocation(write_job, &(Writing){atlas, "own.txt", 1});
    fail_each_allocation(write_job, &(Writing){atlas, "own_{heading}.png", 1});
    assert_int_equal(remove("own.png"), 0);
    fail_each_allocation(aseprite_job, atlas);
    fail_each_allocation(aseprite_job, grid);
    el_sprite_free(atlas);
    el_sprite_free(grid);
}

static const char UNIT[] =
    "{'directions': 4, 'parts': [{'shape': 'box', 'at': [0, 0, 5], 'size': [10, 6, 10]},"
    " {'shape': 'ellipsoid', 'at': [2, 3, 11], 'size': [5, 8, 5]}]}";

static bool synth_job(const void *path, ElError *error) {
    ElSynthOptions options = el_synth_defaults();
    ElScene *scene = el_scene_read(path, error);
    ElSprite *sprite = scene ? el_synth(scene, &options, error) : NULL;
    bool ok = sprite != NULL;
    el_sprite_free(sprite);
    el_scene_free(scene);
    return ok;
}

static bool rebuild_job(const void *sprite, ElError *error) {
    ElSurveyOptions given = el_survey_defaults();
    ElRebuildOptions options = el_rebuild_defaults();
    ElSurvey survey = {0};
    ElSprite *rebuilt = el_calibrate(sprite, &given, "calibration.json", &survey, error)
                            ? el_rebuild(sprite, &survey, &options, NULL, error)
                            : NULL;
    bool ok = rebuilt != NULL;
    el_sprite_free(rebuilt);
    el_survey_free(&survey);
    return ok;
}

static bool check_and_preview_job(const void *sprite, ElError *error) {
    ElSurveyOptions given = el_survey_defaults();
    ElPreviewOptions preview = el_preview_defaults();
    ElSurvey survey = {0};
    ElCheck check = {0};
    bool ok = el_survey(sprite, &given, &survey, error) &&
              el_check(sprite, &survey, &(ElCheckOptions){.truth = sprite}, &check, error) &&
              el_compare(sprite, sprite, &(ElScore){0}, error) &&
              el_preview_write(sprite, sprite, &preview, "preview.png", error) &&
              el_preview_write(sprite, sprite, &preview, "preview.webp", error);
    el_check_free(&check);
    el_survey_free(&survey);
    return ok;
}

static void drawing_calibrating_and_rebuilding(void **state) {
    (void)state;
    save_text("scene.json", UNIT);
    fail_each_allocation(synth_job, "scene.json");
    ElSprite *unit = synth_unit(UNIT, NULL);
    fail_each_allocation(rebuild_job, unit);
    fail_each_allocation(check_and_preview_job, unit);
    el_sprite_free(unit);
}

static bool model_job(const void *path, ElError *error) {
    ElArt art = {0};
    ElBandTable table;
    bool ok = el_art_read(PROJECT_FOLDER "/data/bands/sign.png", NULL, &art, error) &&
              el_band_table_read(PROJECT_FOLDER "/data/bands/sign.json", &art, &table, error);
    ElModel *model = ok ? el_model_from_bands(&art, &table, NULL, error) : NULL;
    ok = model && el_model_write(model, path, error);
    el_model_free(model);
    el_art_free(&art);
    return ok;
}

static bool animated_job(const void *unit, ElError *error) {
    const ElExportOptions options = {.height = 2, .memory = SIZE_MAX};
    return el_export_animated(unit, "unit.glb", &options, NULL, error) &&
           el_export(unit, (int[]){0}, &(ElPaths){1, (char *[]){"unit.vox"}}, &(ElExportOptions){0}, error);
}

static bool pattern_job(const void *options, ElError *error) {
    return el_build("walk/{heading}/{pose}.png", "walked/", options, NULL, error);
}

static void building_a_pattern_into_a_folder(void **state) {
    (void)state;
    ElBuildOptions options = el_build_defaults();
    options.force = true;
    fail_each_allocation(pattern_job, &options);
}

static void exporting_a_unit(void **state) {
    (void)state;
    ElSurveyOptions options = el_survey_defaults();
    ElUnit unit = {.sprite = synth_unit(UNIT, &options.given)};
    assert_true(el_survey(unit.sprite, &options, &unit.survey, &(ElError){0}));
    fail_each_allocation(animated_job, &unit);
    el_unit_free(&unit);
}

static void raising_and_exporting_a_building(void **state) {
    (void)state;
    fail_each_allocation(model_job, "sign.vox");
    fail_each_allocation(model_job, "sign.glb");
    fail_each_allocation(model_job, "sign.png");
}

static bool passes_every_unit(bool ok, ElBatch *batch, ElError *error) {
    for (int i = 0; ok && i < batch->count; i++) {
        *error = batch->outcomes[i].error;
        ok = batch->outcomes[i].state != EL_STATE_FAILED;
    }
    el_batch_free(batch);
    return ok;
}

static bool batch_job(const void *options, ElError *error) {
    ElBatch batch;
    return passes_every_unit(el_build_all(&(ElPaths){1, (char *[]){"game"}}, "out", options, &batch, error),
                             &batch, error);
}

static bool calibration_batch_job(const void *options, ElError *error) {
    ElBatch batch;
    return passes_every_unit(
        el_calibrate_all(&(ElPaths){1, (char *[]){"game"}}, "calib", options, &batch, error), &batch, error);
}

static void running_batches(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *unit = synth_unit("{'directions': 1, 'parts': [{'shape': 'box', 'size': [6, 6, 6]}]}", NULL);
    assert_true(el_folder_create("game/HD2", &error) &&
                el_sprite_write_twins(unit, "game/unit.anim", "game/HD2/unit.anim", NULL, &error));
    el_sprite_free(unit);
    save_text("game/notes.txt", "no sprite");
    fail_each_allocation(calibration_batch_job, &(ElCalibrateOptions){.unit = el_unit_defaults()});
    ElBuildOptions options = el_build_defaults();
    options.unit.calibration = "calib";
    options.force = true;
    fail_each_allocation(batch_job, &options);
    options.force = false;
    options.report = "report.html";
    fail_each_allocation(batch_job, &options);
}

static bool retouch_job(const void *options, ElError *error) {
    ElRetouchStart start;
    bool ok =
        el_retouch_start("game/main_251.anim", "retouch", &(ElFrameRange){0, 0}, 1, options, &start, error);
    el_retouch_start_free(&start);
    return ok;
}

static void building_a_retouched_pair_for_the_mod(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *unit = synth_unit("{'directions': 1, 'parts': [{'shape': 'box', 'size': [6, 6, 6]}]}", NULL);
    assert_true(el_folder_create("game", &error));
    write_sprite(unit, "game/main_250.anim");
    write_sprite(unit, "game/main_251.anim");
    el_sprite_free(unit);
    ElBuildOptions options = el_first_person_defaults();
    fail_each_allocation(retouch_job, &options);
    ElImage image;
    assert_true(el_image_read("retouch/main_251/000.png", &image, &error));
    image.pixels[image.width + 1] = (ElPixel){255, 0, 0, 255};
    assert_true(el_image_write(&image, "retouch/main_251/000.png", &error));
    el_image_free(&image);
    options.retouch = "retouch";
    options.force = true;
    fail_each_allocation(batch_job, &options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading),
        cmocka_unit_test(finding_and_drawing_a_style),
        cmocka_unit_test(writing),
        cmocka_unit_test(writing_other_games_forms),
        cmocka_unit_test(drawing_calibrating_and_rebuilding),
        cmocka_unit_test(raising_and_exporting_a_building),
        cmocka_unit_test(building_a_pattern_into_a_folder),
        cmocka_unit_test(exporting_a_unit),
        cmocka_unit_test(building_a_retouched_pair_for_the_mod),
        cmocka_unit_test(running_batches),
    };
    return cmocka_run_group_tests(tests, enter_ripped_samples, leave_scratch);
}
