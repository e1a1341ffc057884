/* Contact sheets and animations, of sprites whose frames are told apart by their colour. */
#include "eyelevel/files.h"
#include "eyelevel/preview.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <string.h>
#include <webp/decode.h>
#include <webp/mux.h>

enum {
    SIDE = 4,
    CELL = SIDE + 8,
    BLUE_BEFORE = 100,
    BLUE_AFTER = 200
};

static const ElLayerSet LAYERS =
    EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(EL_TEAMCOLOR) | EL_LAYER_BIT(EL_NORMAL);

/* Each frame is a square on the box's centre, as red as its number. Its first texel is white team colour. */
static ElSprite *numbered(int frame_count, int scale, uint8_t blue) {
    ElError error = {0};
    ElSprite *sprite = el_sprite_create(20 * scale, 20 * scale, LAYERS, frame_count, EL_STORE_EXACT, &error);
    ElPicture picture;
    assert_true(el_picture_create(&picture, SIDE * scale, SIDE * scale, LAYERS, &error));
    picture.left = picture.top = 8 * scale;
    for (int frame = 0; frame < frame_count; frame++) {
        for (int i = 0; i < picture.width * picture.height; i++) {
            picture.layers[EL_DIFFUSE][i] = (ElPixel){(uint8_t)frame, 0, blue, 255};
            picture.layers[EL_NORMAL][i] = (ElPixel){.r = 204, .a = 128};
        }
        picture.layers[EL_DIFFUSE][0] = picture.layers[EL_TEAMCOLOR][0] = (ElPixel){255, 255, 255, 255};
        assert_true(el_sprite_put(sprite, frame, &picture, &error));
    }
    el_picture_free(&picture);
    return sprite;
}

static ElPreviewOptions plain_options(void) {
    ElPreviewOptions options = el_preview_defaults();
    options.zoom = 1;
    options.labels = false;
    options.team = (ElPixel){10, 20, 30, 255};
    return options;
}

static ElImage sheet_of(const ElSprite *before, const ElSprite *after, const ElPreviewOptions *options) {
    ElImage sheet;
    assert_true(el_preview_draw(before, after, options, &sheet, &(ElError){0}));
    return sheet;
}

static ElPixel in_cell(const ElImage *image, int column, int row, int x, int y) {
    return image->pixels[(row * CELL + 4 + y) * image->width + column * CELL + 4 + x];
}

static void assert_shows(const ElImage *image, int column, int row, int frame, int blue) {
    assert_int_equal(in_cell(image, column, row, 2, 2).r, frame);
    assert_int_equal(in_cell(image, column, row, 2, 2).b, blue);
}

static void each_pose_has_a_row_before_and_after(void **state) {
    (void)state;
    ElSprite *before = numbered(2 * 17 + 3, 1, BLUE_BEFORE);
    ElSprite *after = numbered(2 * 17 + 3, 1, BLUE_AFTER);
    ElPreviewOptions options = plain_options();
    ElImage sheet = sheet_of(before, after, &options);
    assert_int_equal(sheet.width, 9 * CELL);
    assert_int_equal(sheet.height, 6 * CELL);
    for (int i = 0; i < 4 * 9; i++) {
        assert_shows(&sheet, i % 9, i / 9, i / 18 * 17 + i % 9 * 2, i / 9 % 2 ? BLUE_AFTER : BLUE_BEFORE);
    }
    assert_shows(&sheet, 2, 5, 36, BLUE_AFTER);
    assert_int_equal(in_cell(&sheet, 0, 0, 0, 0).g, options.team.g);
    assert_int_equal(in_cell(&sheet, 3, 5, 2, 2).g, options.background.g);
    el_image_free(&sheet);

    options.pose = 1;
    options.columns = 3;
    options.layer = EL_NORMAL;
    options.background = (ElPixel){0};
    sheet = sheet_of(before, NULL, &options);
    assert_int_equal(sheet.width, 3 * CELL);
    assert_int_equal(sheet.height, CELL);
    assert_shows(&sheet, 1, 0, 204, 229); /* a normal of (0.6, 0, 0.8) */
    assert_int_equal(sheet.pixels[0].a, 0);
    el_image_free(&sheet);
    el_sprite_free(before);
    el_sprite_free(after);
}

static void a_survey_says_which_frames_turn(void **state) {
    (void)state;
    ElSprite *sprite = numbered(5, 1, BLUE_BEFORE);
    ElSet sets[] = {{.treatment = EL_LIFT, .count = 2, .frames = {0, 1}},
                    {.treatment = EL_CARVE, .count = 3, .frames = {2, 3, 4}, .headings = {0, 120, 240}}};
    ElSurvey survey = {.set_count = 2, .sets = sets};
    ElPreviewOptions options = plain_options();
    options.survey = &survey;
    ElImage sheet = sheet_of(sprite, NULL, &options);
    assert_shows(&sheet, 2, 0, 4, BLUE_BEFORE);
    assert_shows(&sheet, 1, 1, 1, BLUE_BEFORE);
    el_image_free(&sheet);
    el_sprite_free(sprite);
}

static void other_directions_and_scales_are_matched(void **state) {
    (void)state;
    ElSprite *before = numbered(17, 1, BLUE_BEFORE);
    ElSprite *after = numbered(32, 2, BLUE_AFTER);
    for (int i = 0; i < 32; i++) {
        after->frames[i].pose = 0;
        after->frames[i].heading = 11.25F * (float)i;
    }
    ElPreviewOptions options = plain_options();
    ElImage sheet = sheet_of(before, after, &options);
    const int cell = CELL + SIDE;
    assert_int_equal(sheet.width, 8 * cell);
    assert_int_equal(sheet.height, 2 * cell);
    const ElPixel *west = sheet.pixels + 4 * sheet.width + 6 * cell + 4;
    assert_int_equal(west[0].r, 8); /* east, mirrored, and twice as large */
    assert_int_equal(west[2 * SIDE - 2].g, options.team.g);
    assert_int_equal(west[cell * sheet.width + 1].r, 24);
    el_image_free(&sheet);
    el_sprite_free(before);
    el_sprite_free(after);
}

/* The frame's pixels are to be released with WebPFree. */
static ElImage animation_frame(const WebPMux *mux, int index) {
    WebPMuxFrameInfo frame;
    assert_int_equal(WebPMuxGetFrame(mux, index + 1, &frame), WEBP_MUX_OK);
    ElImage image = {0};
    image.pixels =
        (ElPixel *)WebPDecodeRGBA(frame.bitstream.bytes, frame.bitstream.size, &image.width, &image.height);
    WebPDataClear(&frame.bitstream);
    assert_non_null(image.pixels);
    return image;
}

static void an_animation_turns_and_then_plays(void **state) {
    (void)state;
    const char *path = "preview.webp";
    ElSprite *before = numbered(2 * 17 + 1, 1, BLUE_BEFORE);
    ElSprite *after = numbered(2 * 17 + 1, 1, BLUE_AFTER);
    ElPreviewOptions options = plain_options();
    ElError error = {0};
    assert_true(el_preview_write(before, after, &options, path, &error));
    ElBuffer file = load_bytes(path);
    WebPMux *mux = WebPMuxCreate(&(WebPData){file.data, file.size}, 0);
    int count = 0;
    WebPMuxNumChunks(mux, WEBP_CHUNK_ANMF, &count);
    assert_int_equal(count, 32 + 3 * 2 + 1);
    /* The animation's frame, the sprite's, and the column of its team colour. */
    static const int WANTED[][3] = {{0, 12, 0},  {4, 16, 0}, {5, 15, SIDE - 1}, {20, 0, 0},
                                    {33, 29, 0}, {34, 8, 0}, {38, 34, 0}};
    for (size_t i = 0; i < sizeof WANTED / sizeof *WANTED; i++) {
        ElImage image = animation_frame(mux, WANTED[i][0]);
        assert_shows(&image, 0, 0, WANTED[i][1], BLUE_BEFORE);
        assert_shows(&image, 1, 0, WANTED[i][1], BLUE_AFTER);
        assert_int_equal(in_cell(&image, 1, 0, WANTED[i][2], 0).g, options.team.g);
        WebPFree(image.pixels);
    }
    WebPMuxDelete(mux);
    el_buffer_free(&file);
    el_sprite_free(before);
    el_sprite_free(after);
}

static void empty_frames_show_as_one_blank_cell(void **state) {
    (void)state;
    ElSprite *sprite = el_sprite_create(20, 20, LAYERS, 3, EL_STORE_EXACT, &(ElError){0});
    ElPreviewOptions options = plain_options();
    ElImage sheet = sheet_of(sprite, sprite, &options);
    assert_int_equal(sheet.width, CELL - SIDE);
    el_image_free(&sheet);
    el_sprite_free(sprite);
}

static void assert_refused(ElPreviewOptions options, const char *path, const char *cause) {
    ElSprite *sprite = numbered(17, 1, BLUE_BEFORE);
    ElError error = {0};
    assert_false(el_preview_write(sprite, NULL, &options, path, &error));
    assert_non_null(strstr(error.message, cause));
    assert_int_equal(el_path_kind(path), EL_PATH_MISSING);
    el_sprite_free(sprite);
}

static void wrong_requests_write_nothing(void **state) {
    (void)state;
    assert_refused((ElPreviewOptions){0}, "refused.jpg", "must end in .png");
    assert_refused((ElPreviewOptions){.pose = 1}, "refused.png", "no pose 1");
    assert_refused((ElPreviewOptions){.zoom = 9}, "refused.webp", "zoom");
    assert_refused((ElPreviewOptions){.layer = EL_AO_DEPTH}, "refused.png", "no ao_depth layer");
    assert_refused((ElPreviewOptions){0}, "no such folder/refused.webp", "no such folder/refused.webp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pose_has_a_row_before_and_after),
        cmocka_unit_test(a_survey_says_which_frames_turn),
        cmocka_unit_test(other_directions_and_scales_are_matched),
        cmocka_unit_test(an_animation_turns_and_then_plays),
        cmocka_unit_test(empty_frames_show_as_one_blank_cell),
        cmocka_unit_test(wrong_requests_write_nothing),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
