/* The data that the report gives its viewer. tests/viewer/ tries the viewer itself, in a browser. */
#include "core/file.h"
#include "core/parallel.h"
#include "eyelevel/report.h"
#include "sprite/picture.h"
#include "support/shell.h"
#include "support/units.h"

#include <string.h>
#include <webp/decode.h>

typedef struct Adding {
    ElReport *report;
    const ElReportUnit *units;
    int count;
    bool backwards;
} Adding;

static bool add_unit(void *context, int index, ElError *error) {
    const Adding *adding = context;
    return el_report_add(adding->report,
                         &adding->units[adding->backwards ? adding->count - 1 - index : index], error);
}

/* Release the page with free. */
static char *page_of(const ElReportUnit *units, int count, bool backwards) {
    const char *path = "report.html";
    ElError error = {0};
    Adding adding = {el_report_create(&error), units, count, backwards};
    assert_true(el_parallel_for(count, add_unit, &adding, &error));
    assert_true(el_report_write(adding.report, path, &error));
    el_report_free(adding.report);
    return (char *)load_bytes(path).data;
}

static const char *after(const char *page, const char *text) {
    const char *found = strstr(page, text);
    if (!found) {
        fail_msg("the page lacks %s", text);
    }
    return found ? found + strlen(text) : page;
}

static json_t *json_after(const char *page, const char *text) {
    json_t *value = json_loads(after(page, text), JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(value);
    return value;
}

static json_t *album_of(const ElReportUnit *unit) {
    char *page = page_of(unit, 1, false);
    json_t *album = json_after(page, "id=\"album-0\">receiveAlbum(");
    assert_null(strstr(page, "://"));
    free(page);
    return album;
}

/* Free the image with el_image_free. */
static ElImage picture_at(const char *url) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = after(url, "data:image/webp;base64,");
    ElBuffer file = {0};
    uint32_t bits = 0;
    size_t length = strspn(text, DIGITS);
    for (size_t i = 0; i < length; i++) {
        bits = bits << 6 | (uint32_t)(strchr(DIGITS, text[i]) - DIGITS);
        if (i % 4 > 0) {
            el_buffer_u8(&file, bits >> (6 - 2 * (i % 4)) & 0xFF);
        }
    }
    assert_int_equal(strlen(text) % 4, 0);
    ElImage image = {0};
    assert_true(WebPGetInfo(file.data, file.size, &image.width, &image.height));
    assert_true(el_image_create(&image, image.width, image.height, &(ElError){0}));
    assert_non_null(WebPDecodeRGBAInto(file.data, file.size, &image.pixels->r,
                                       4 * el_area(image.width, image.height), 4 * image.width));
    el_buffer_free(&file);
    return image;
}

/* Square frames of opaque noise, which no compression can shrink. */
static ElSprite *noise(int frames, int side) {
    ElError error = {0};
    ElSprite *sprite = el_sprite_create(side, side, EL_LAYER_BIT(EL_DIFFUSE), frames, EL_STORE_EXACT, &error);
    ElPicture picture;
    assert_true(el_picture_create(&picture, side, side, sprite->layers, &error));
    uint64_t seed = 1;
    for (int frame = 0; frame < frames; frame++) {
        for (size_t i = 0; i < el_area(side, side); i++) {
            uint32_t bits = random_below(&seed, 1 << 24);
            picture.layers[EL_DIFFUSE][i] = (ElPixel){bits & 255, bits >> 8 & 255, bits >> 16, 255};
        }
        assert_true(el_sprite_put(sprite, frame, &picture, &error));
    }
    el_picture_free(&picture);
    return sprite;
}

static void failures_and_warnings_come_first_in_any_order_of_adding(void **state) {
    (void)state;
    ElRebuildStats good = {.carved = 17, .texels = {100, 2}};
    ElRebuildStats loose = {.carved = 17,
                            .fit = {.poses = 1, .worst_iou = {0.91, 34}, .outline_error = {1, 34}}};
    ElRebuildStats half_copied = {.carved = 17, .copied = 17, .top_down = 17};
    ElRebuildStats effect = {.copied = 17, .top_down = 17};
    const ElReportUnit units[] = {
        {.name = "good c", .stats = &good},
        {.name = "good b", .state = EL_REPORT_SKIPPED, .stats = &good},
        {.name = "effect", .stats = &effect},
        {.name = "torn", .state = EL_REPORT_FAILED, .message = "is cut short"},
        {.name = "loose", .state = EL_REPORT_SKIPPED, .stats = &loose},
        {.name = "good a", .stats = &good},
        {.name = "part", .stats = &half_copied},
    };
    static const char *const ORDER[] = {"\"torn\"",   "is cut short", "\"part\"",   "17 frames were copied",
                                        "\"loose\"",  "\"frame\":34", "\"good a\"", "\"guessed\":0.02}",
                                        "\"good b\"", "\"good c\"",   "\"effect\"", "\"warnings\":[]"};
    char *page = page_of(units, 7, false);
    char *again = page_of(units, 7, true);
    const char *rest = page;
    for (size_t i = 0; i < sizeof ORDER / sizeof *ORDER; i++) {
        rest = after(rest, ORDER[i]);
    }
    assert_string_equal(page, again);
    free(page);
    free(again);
}

static void no_text_can_end_the_script(void **state) {
    (void)state;
    const char *text = "</script><!-- \"\xC3\xA9\" \\ 100%s\n";
    char *page =
        page_of(&(ElReportUnit){.name = text, .title = text, .message = text, .input = text}, 1, false);
    const char *list = after(page, "<script>openReport(null, [\n");
    assert_string_equal(strchr(list, '<'), "</script>\n</body></html>\n");
    json_t *entry = json_after(list, "");
    assert_string_equal(text_at(entry, "0.name"), text);
    assert_string_equal(text_at(entry, "0.input.path"), text);
    json_decref(entry);
    free(page);
}

static void assert_frame_kept(json_t *side, const ElSprite *sprite, int frame, ElRectangle guessed) {
    json_t *entry = json_array_get(json_object_get(side, "frames"), frame);
    json_t *sheet = json_array_get(json_object_get(side, "sheets"), (size_t)number_at(entry, "4"));
    ElImage colours = picture_at(text_at(sheet, "colours"));
    ElImage masks = picture_at(text_at(sheet, "masks"));
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &(ElError){0}));
    assert_int_equal(number_at(entry, "0"), picture.left);
    assert_int_equal(number_at(entry, "1"), picture.top);
    int left = (int)number_at(entry, "5");
    int top = (int)number_at(entry, "6");
    for (int i = 0; i < picture.width * picture.height; i++) {
        int x = i % picture.width;
        int y = i / picture.width;
        ElPixel wanted = picture.layers[EL_DIFFUSE][i];
        ElPixel got = el_pixel_at(colours, left + x, top + y);
        assert_true(got.a == wanted.a && (got.a == 0 || memcmp(&got, &wanted, sizeof got) == 0));
        ElPixel mask = el_pixel_at(masks, left + x, top + y);
        assert_int_equal(mask.r, picture.layers[EL_TEAMCOLOR][i].r);
        assert_int_equal(mask.g > 0, x >= guessed.x && x < guessed.x + guessed.width && y >= guessed.y &&
                                         y < guessed.y + guessed.height);
    }
    el_picture_free(&picture);
    el_image_free(&colours);
    el_image_free(&masks);
}

static void frames_and_masks_are_kept_exactly(void **state) {
    (void)state;
    const char *text = "{" WALKER ", " STRIDE "}";
    ElSprite *before = synth_unit(text, NULL);
    ElSprite *rebuilt = synth_true_view(text, 0);
    ElError error = {0};
    ElSprite *guessed = el_sprite_create(rebuilt->box_width, rebuilt->box_height, EL_LAYER_BIT(EL_DIFFUSE),
                                         rebuilt->frame_count, EL_STORE_EXACT, &error);
    ElPixel white[2 * 3];
    memset(white, 255, sizeof white);
    ElPicture patch = {rebuilt->frames[20].left + 4, rebuilt->frames[20].top + 5, 2, 3, {white}};
    assert_true(el_sprite_put(guessed, 20, &patch, &error));
    json_t *album =
        album_of(&(ElReportUnit){.name = "walker", .before = before, .after = rebuilt, .guessed = guessed});
    json_t *sides = json_object_get(album, "sides");
    for (int frame = 0; frame < before->frame_count; frame += 5) {
        assert_frame_kept(json_array_get(sides, 0), before, frame, (ElRectangle){0});
        assert_frame_kept(json_array_get(sides, 1), rebuilt, frame,
                          (ElRectangle){4, 5, frame == 20 ? 2 : 0, 3});
    }
    json_decref(album);
    el_sprite_free(before);
    el_sprite_free(rebuilt);
    el_sprite_free(guessed);
}

static void a_pose_has_the_games_32_headings_whatever_the_survey_found(void **state) {
    (void)state;
    ElSprite *sprite = noise(17, 4);
    ElSet set = {.treatment = EL_CARVE, .count = 17};
    for (int i = 0; i < set.count; i++) {
        set.frames[i] = i;
        set.headings[i] = 11 * (float)i;
    }
    ElSurvey survey = {.set_count = 1, .sets = &set};
    json_t *album = album_of(&(ElReportUnit){.name = "uneven", .before = sprite, .survey = &survey});
    assert_int_equal(json_array_size(json_array_get(json_object_get(album, "poses"), 0)), 32);
    assert_near(number_at(album, "poses.0.20.heading"), -135, 0);
    assert_int_equal(number_at(album, "poses.0.20.picks.0.0"), 12);
    json_decref(album);
    el_sprite_free(sprite);
}

static void a_large_copy_is_shown_smaller(void **state) {
    (void)state;
    ElSprite *sprite = noise(5, 501);
    json_t *album = album_of(&(ElReportUnit){
        .name = "blast", .before = sprite, .after = sprite, .stats = &(ElRebuildStats){.copied = 5}});
    assert_int_equal(json_array_size(json_object_get(album, "sides")), 1);
    assert_int_equal(number_at(album, "sides.0.shrinkage"), 2);
    ElImage sheet = picture_at(text_at(album, "sides.0.sheets.0.colours"));
    assert_int_equal(sheet.width, 4 * 251);
    el_image_free(&sheet);
    json_decref(album);
    el_sprite_free(sprite);
}

static void an_album_serves_again_while_it_is_current_and_whole(void **state) {
    (void)state;
    ElSprite *sprite = noise(2, 16);
    ElReportUnit unit = {.name = "unit", .before = sprite, .album = "kept/unit.js", .stamp = 7};
    assert_false(el_report_album_is_current(unit.album, 7));
    char *page = page_of(&unit, 1, false);
    assert_true(el_report_album_is_current(unit.album, 7));
    assert_false(el_report_album_is_current(unit.album, 8));
    char *again = page_of(&(ElReportUnit){.name = "unit", .album = unit.album, .stamp = 7}, 1, false);
    assert_string_equal(page, again);

    ElBuffer file = load_bytes(unit.album);
    assert_true(el_file_write(unit.album, file.data, file.size - 1, &(ElError){0}));
    assert_false(el_report_album_is_current(unit.album, 7));
    unit.album = "kept/unit.js/no folder.js";
    char *unsaved = page_of(&unit, 1, false);
    assert_string_equal(page, unsaved);
    el_buffer_free(&file);
    free(page);
    free(again);
    free(unsaved);
    el_sprite_free(sprite);
}

static void a_large_report_leaves_its_albums_in_their_files(void **state) {
    (void)state;
    ElSprite *sprite = noise(1, 512); /* a little over 1 MiB as text */
    const char *album = "kept/R&D #1 \xC3\xA9.js";
    free(page_of(&(ElReportUnit){.name = "first", .before = sprite, .album = album}, 1, false));
    ElReportUnit units[32];
    for (int i = 0; i < 32; i++) {
        units[i] = (ElReportUnit){.name = "copy", .album = album};
    }
    char *page = page_of(units, 32, false);
    after(page, ",\"./kept/%52%26%44%20%231%20%C3%A9.js\"]");
    assert_true(strlen(page) < EL_MIB / 2);
    free(page);
    el_sprite_free(sprite);
}

static void a_page_of_release_0_1_0_is_replaced(void **state) {
    (void)state;
    save_text("old.html", "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
                          "<title>eyelevel report</title>\n<meta name=\"viewport\"");
    assert_true(el_report_check_path("old.html", &(ElError){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failures_and_warnings_come_first_in_any_order_of_adding),
        cmocka_unit_test(no_text_can_end_the_script),
        cmocka_unit_test(frames_and_masks_are_kept_exactly),
        cmocka_unit_test(a_pose_has_the_games_32_headings_whatever_the_survey_found),
        cmocka_unit_test(a_large_copy_is_shown_smaller),
        cmocka_unit_test(an_album_serves_again_while_it_is_current_and_whole),
        cmocka_unit_test(a_large_report_leaves_its_albums_in_their_files),
        cmocka_unit_test(a_page_of_release_0_1_0_is_replaced),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
