/* The HTML report: its order, its text and its pictures. */
#include "core/parallel.h"
#include "eyelevel/report.h"
#include "support/scratch.h"
#include "support/testing.h"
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

static void the_worst_come_first_in_any_order_of_adding(void **state) {
    (void)state;
    ElSet loose_set = {.treatment = EL_CARVE, .count = 1, .iou = 0.999};
    ElSurvey loose = {.calibration = {.tilt = 41.5}, .set_count = 1, .sets = &loose_set};
    ElRebuildStats good = {.carved = 17, .texels = {100, 2}};
    ElRebuildStats loose_fit = {
        .carved = 17, .texels = {100, 2}, .fit = {.poses = 1, .iou = 0.91, .worst_iou = {0.91, 0}}};
    ElRebuildStats half_copied = {.carved = 17, .copied = 17, .texels = {100, 2}, .top_down = 17};
    ElRebuildStats effect = {.copied = 17};
    const ElReportUnit units[] = {
        {.name = "old", .state = EL_REPORT_SKIPPED},
        {.name = "good b", .stats = &good},
        {.name = "effect", .stats = &effect},
        {.name = "broken", .state = EL_REPORT_FAILED, .message = "is cut short"},
        {.name = "loose", .survey = &loose, .stats = &loose_fit},
        {.name = "good a", .stats = &good},
        {.name = "half", .stats = &half_copied},
    };
    static const char *const ORDER[] = {"5 built, 1 skipped, 1 failed",
                                        "<h2>broken",
                                        "is cut short",
                                        "<h2>half",
                                        "<b>Warning:</b> 17 frames were copied",
                                        "17 carved, 0 lifted, 17 copied",
                                        "<h2>loose",
                                        "41.5",
                                        "0.910",
                                        "<h2>good a",
                                        "2.0%",
                                        "<h2>good b",
                                        "<h2>effect",
                                        "<h2>old"};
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

static void names_and_messages_stay_text(void **state) {
    (void)state;
    ElSet set = {.treatment = EL_COPY, .count = 1, .reason = "fit < 0.9"};
    ElSurvey survey = {.set_count = 1, .sets = &set};
    char *page =
        page_of(&(ElReportUnit){.name = "<i>R&D \"\xC3\xA9\" 100%s", .message = "</p>'", .survey = &survey},
                1, false);
    after(page, "&#60;i&#62;R&#38;D &#34;\xC3\xA9&#34; 100%s");
    after(page, "&#60;/p&#62;&#39;");
    after(page, "fit &#60; 0.9");
    free(page);
}

static WebPBitstreamFeatures embedded_picture(const char *text) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    ElBuffer file = {0};
    uint32_t bits = 0;
    size_t length = strspn(text, DIGITS);
    for (size_t i = 0; i < length; i++) {
        bits = bits << 6 | (uint32_t)(strchr(DIGITS, text[i]) - DIGITS);
        if (i % 4 > 0) {
            el_buffer_u8(&file, bits >> (6 - 2 * (i % 4)) & 0xFF);
        }
    }
    assert_int_equal((length + strspn(text + length, "=")) % 4, 0);
    WebPBitstreamFeatures features;
    assert_int_equal(WebPGetFeatures(file.data, file.size, &features), VP8_STATUS_OK);
    ElReader header = {.data = file.data, .size = file.size, .at = 4};
    assert_int_equal(el_read_u32(&header) + 8, file.size);
    el_buffer_free(&file);
    return features;
}

static void a_large_unit_gets_small_animations_inside_the_page(void **state) {
    (void)state;
    const char *text = "{'directions': 3, 'layers': ['diffuse'], 'joints': [{'name': 'a'}],"
                       " 'parts': [{'shape': 'box', 'size': [6, 4, 400], 'joint': 'a'}],"
                       " 'poses': [{}, {'turn': {'a': [0, 0, 40]}}, {'still': true, 'steps': 2}]}";
    ElSprite *before = synth_unit(text, NULL);
    ElSprite *rebuilt = synth_true_view(text, 0);
    char *page = page_of(&(ElReportUnit){.name = "mast", .before = before, .after = rebuilt}, 1, false);
    static const char *const TITLES[] = {"\"turning\"", "\"poses\"", "\"stills\""};
    for (int i = 0; i < 3; i++) {
        WebPBitstreamFeatures picture = embedded_picture(after(after(page, TITLES[i]), "image/webp;base64,"));
        assert_true(picture.has_animation);
        assert_int_equal(picture.height, 200);
    }
    assert_null(strstr(page, "://"));
    free(page);
    el_sprite_free(before);
    el_sprite_free(rebuilt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worst_come_first_in_any_order_of_adding),
        cmocka_unit_test(names_and_messages_stay_text),
        cmocka_unit_test(a_large_unit_gets_small_animations_inside_the_page),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
