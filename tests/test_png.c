/* PNGs as people save them, and what is taken out of them. */
#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

#include "formats/png.h"

#include <png.h>
#include <string.h>

enum {
    SIDE = 8, /* of the picture that is saved in every way */
    WIDTH = 48,
    HEIGHT = 32,
};

typedef struct Kind {
    int colour_type, depth, interlace;
    bool keyed; /* its backdrop is an opaque colour */
} Kind;

static bool in_figure(int x, int y) {
    return x >= 2 && x < 6 && y >= 2 && y <= x + 1;
}

/* White on black, a byte a sample, or two for 16 bits. */
static void fill_row(Kind kind, int channels, int y, uint8_t *row) {
    int size = channels * (kind.depth == 16 ? 2 : 1);
    for (int x = 0; x < SIDE; x++) {
        int white = kind.colour_type == PNG_COLOR_TYPE_PALETTE || kind.depth < 8 ? 1 : UINT8_MAX;
        memset(row + x * size, in_figure(x, y) ? white : 0, (size_t)size);
    }
}

static void save_kind(Kind kind, const char *path) {
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, SIDE, SIDE, kind.depth, kind.colour_type, kind.interlace, 0, 0);
    if (kind.colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{255, 0, 255}, {255, 255, 255}}, 2);
    }
    if (!kind.keyed && !(kind.colour_type & PNG_COLOR_MASK_ALPHA)) {
        png_set_tRNS(png, info, (png_byte[]){0}, 1, &(png_color_16){0});
    }
    png_write_info(png, info);
    png_set_packing(png);
    for (int row = 0, rows = SIDE * png_set_interlace_handling(png); row < rows; row++) {
        uint8_t bytes[SIDE * 8];
        fill_row(kind, png_get_channels(png, info), row % SIDE, bytes);
        png_write_row(png, bytes);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static void every_kind_gives_the_same_frame(void **state) {
    (void)state;
    static const int TYPES[][2] = {
        {PNG_COLOR_TYPE_GRAY, 1},    {PNG_COLOR_TYPE_GRAY, 8},    {PNG_COLOR_TYPE_GRAY, 16},
        {PNG_COLOR_TYPE_PALETTE, 1}, {PNG_COLOR_TYPE_PALETTE, 8}, {PNG_COLOR_TYPE_RGB, 8},
        {PNG_COLOR_TYPE_RGB, 16},    {PNG_COLOR_TYPE_GA, 8},      {PNG_COLOR_TYPE_GA, 16},
        {PNG_COLOR_TYPE_RGBA, 8},    {PNG_COLOR_TYPE_RGBA, 16}};
    for (size_t i = 0; i < 4 * sizeof TYPES / sizeof *TYPES; i++) {
        Kind kind = {TYPES[i / 4][0], TYPES[i / 4][1], (int)(i % 2), i % 4 >= 2};
        save_kind(kind, "kind.png");
        ElSprite *sprite = read_sprite("kind.png", NULL);
        assert_memory_equal(sprite->frames, (&(ElFrame){2, 2, 4, 5, 1, EL_NO_POSE, 0}), sizeof(ElFrame));
        assert_int_equal(el_sprite_origin(sprite).colour_keyed,
                         kind.keyed && !(kind.colour_type & PNG_COLOR_MASK_ALPHA));
        for (int k = 0; k < 20; k++) {
            assert_int_equal(pixel_bits(frame_texel(sprite, 0, EL_DIFFUSE, k % 4, k / 4)),
                             in_figure(k % 4 + 2, k / 4 + 2) ? UINT32_MAX : 0);
        }
        el_sprite_free(sprite);
    }
}

static void indexed_art_is_written_on_its_palette(void **state) {
    (void)state;
    ElError error = {0};
    save_kind((Kind){PNG_COLOR_TYPE_PALETTE, 8, 0, .keyed = true}, "indexed.png");
    ElSprite *sprite = read_sprite("indexed.png", NULL);
    write_sprite(sprite, "again.png");
    ElImage image;
    ElPngExtras extras = {0};
    assert_true(el_png_read("again.png", &image, &extras, &error));
    assert_int_equal(extras.palette.count, 2);
    assert_pixel(extras.palette.colours[0], 255, 0, 255, 0);
    assert_pixel(image.pixels[2 * SIDE + 2], 255, 255, 255, 255);
    el_image_free(&image);
    el_sprite_free(sprite);
}

/* Only the header and a little data, under a true checksum. */
static void save_claim(uint32_t width, uint32_t height) {
    FILE *file = fopen("claim.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGBA, 0, 0, 0);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", (png_byte[]){0x78, 0x9C}, 2);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static void a_small_file_that_claims_a_huge_picture_is_refused(void **state) {
    (void)state;
    save_claim(60000, 60000);
    assert_refused("claim.png", NULL, "past the limit");
    save_claim(10000, 10000);
    assert_refused("claim.png", NULL, "too short");
}

typedef ElPixel Painter(int x, int y);

static ElSprite *painted(Painter *paint, const char *path, bool keep_shadows) {
    ElError error = {0};
    ElPixel pixels[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        pixels[i] = paint(i % WIDTH, i / WIDTH);
    }
    assert_true(el_image_write(&(ElImage){WIDTH, HEIGHT, pixels}, "painted.png", &error));
    return read_sprite(path, &(ElReadOptions){.keep_shadows = keep_shadows});
}

static ElPixel at(const ElSprite *sprite, int x, int y) {
    return frame_texel(sprite, 0, EL_DIFFUSE, x - sprite->frames[0].left, y - sprite->frames[0].top);
}

/* Red above and black below, with half-covered columns at both sides and a faint blue sword. */
static ElPixel figure(int x, int y) {
    if (y == 4 && x > 16 && x < 30) {
        return (ElPixel){120, 120, 250, 90};
    }
    if (x < 8 || x > 16 || y < 2 || y > 26) {
        return (ElPixel){0};
    }
    return (ElPixel){y < 20 ? 200 : 0, 0, 0, x == 8 || x == 16 ? 102 : 255};
}

static bool in_shadow(int x, int y) {
    return x >= 14 && x < 44 && y >= 12 && y < 26;
}

static ElPixel figure_over_shadow(int x, int y) {
    ElPixel over = figure(x, y);
    int alpha = in_shadow(x, y) ? over.a + (255 - over.a) / 2 : over.a;
    return alpha == over.a ? over : (ElPixel){(uint8_t)(over.r * over.a / alpha), 0, 0, (uint8_t)alpha};
}

static void a_shadow_goes_and_black_parts_and_edges_stay(void **state) {
    (void)state;
    ElSprite *sprite = painted(figure_over_shadow, "painted.png", false);
    assert_true(el_sprite_origin(sprite).shadow_removed);
    assert_int_equal(at(sprite, 17, 16).a | at(sprite, 17, 22).a | at(sprite, 43, 25).a, 0);
    assert_pixel(at(sprite, 12, 24), 0, 0, 0, 255);
    assert_pixel(at(sprite, 8, 24), 0, 0, 0, 102);
    assert_pixel(at(sprite, 25, 4), 120, 120, 250, 90);
    assert_in_range(at(sprite, 16, 16).a, 100, 104);
    assert_in_range(at(sprite, 16, 16).r, 196, 204);
    assert_in_range(at(sprite, 16, 22).a, 100, 104);
    el_sprite_free(sprite);
    sprite = painted(figure_over_shadow, "painted.png", true);
    assert_pixel(at(sprite, 30, 20), 0, 0, 0, 127);
    el_sprite_free(sprite);
}

static ElPixel blurred_black_bar(int x, int y) {
    int inside = 8 - abs(x - 24);
    return (ElPixel){0, 0, 0, (uint8_t)(inside <= 0 || y < 2 || y > 28 ? 0 : inside > 3 ? 255 : 60 * inside)};
}

static void a_soft_black_edge_is_no_shadow(void **state) {
    (void)state;
    ElSprite *sprite = painted(blurred_black_bar, "painted.png", false);
    assert_false(el_sprite_origin(sprite).shadow_removed);
    assert_pixel(at(sprite, 17, 10), 0, 0, 0, 60);
    el_sprite_free(sprite);
}

static ElPixel figure_over_dither(int x, int y) {
    return figure(x, y).a > 0 ? (ElPixel){figure(x, y).r, 0, 0, 255}
                              : (ElPixel){0, 0, 0, in_shadow(x, y) && (x + y) % 2 ? 255 : 0};
}

static ElPixel figure_over_slate(int x, int y) {
    return figure(x, y).a == 255 ? figure(x, y) : (ElPixel){30, 30, 50, in_shadow(x, y) ? 255 : 0};
}

static void dithered_shadows_and_those_of_a_named_colour_go_too(void **state) {
    (void)state;
    ElSprite *sprite = painted(figure_over_dither, "painted.png", false);
    assert_int_equal(at(sprite, 17, 16).a | at(sprite, 30, 21).a | at(sprite, 43, 12).a, 0);
    assert_pixel(at(sprite, 8, 26), 0, 0, 0, 255);
    el_sprite_free(sprite);
    save_text("slate.json", "{'shadow': [30, 30, 50], 'frames': [{'image': 'painted.png'}]}");
    sprite = painted(figure_over_slate, "slate.json", false);
    assert_int_equal(sprite->frames[0].left + sprite->frames[0].width, 16);
    el_sprite_free(sprite);
}

static ElPixel figure_on_magenta(int x, int y) {
    int share = x < 8 || x > 16 || y < 2 || y > 26 ? 0 : x == 8 ? 20 : x == 16 ? 70 : 100;
    uint8_t rest = (uint8_t)(255 * (100 - share) / 100);
    return (ElPixel){rest, (uint8_t)(2 * share), rest, 255};
}

static ElPixel figure_on_white(int x, int y) {
    uint8_t level = figure_on_magenta(x, y).r;
    return (ElPixel){level, level, level, 255};
}

static void a_backdrops_tint_leaves_the_edges_and_its_colour_stays_underneath(void **state) {
    (void)state;
    ElSprite *sprite = painted(figure_on_magenta, "painted.png", false);
    assert_near(at(sprite, 8, 10).a, 0.2 * 255, 5);
    assert_pixel(at(sprite, 9, 10), 0, 200, 0, 255);
    assert_near(at(sprite, 16, 10).a, 0.7 * 255, 5);
    assert_near(at(sprite, 16, 10).g - at(sprite, 16, 10).r, 200, 2);
    write_sprite(sprite, "keyed.png");
    el_sprite_free(sprite);
    ElError error = {0};
    ElImage image;
    assert_true(el_image_read("keyed.png", &image, &error));
    assert_pixel(image.pixels[0], 255, 0, 255, 0);
    el_image_free(&image);

    sprite = painted(figure_on_white, "painted.png", false); /* where a pale edge may be the unit's own */
    assert_pixel(at(sprite, 8, 10), 204, 204, 204, 255);
    el_sprite_free(sprite);
}

static ElPixel trimmed_on_magenta(int x, int y) {
    return x + y < 4 ? (ElPixel){255, 0, 255, 255} : (ElPixel){(uint8_t)x, (uint8_t)y, 0, 255};
}

static void one_files_backdrop_serves_the_sheets_other_files(void **state) {
    (void)state;
    el_sprite_free(painted(figure_on_magenta, "painted.png", true));
    assert_int_equal(rename("painted.png", "roomy.png"), 0);
    save_text("both.json", "{'frames': [{'image': 'painted.png'}, {'image': 'roomy.png'}]}");
    ElSprite *sprite = painted(trimmed_on_magenta, "both.json", true);
    assert_int_equal(at(sprite, 1, 1).a, 0);
    assert_pixel(at(sprite, 4, 1), 4, 1, 0, 255);
    el_sprite_free(sprite);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_gives_the_same_frame),
        cmocka_unit_test(indexed_art_is_written_on_its_palette),
        cmocka_unit_test(a_small_file_that_claims_a_huge_picture_is_refused),
        cmocka_unit_test(a_shadow_goes_and_black_parts_and_edges_stay),
        cmocka_unit_test(a_soft_black_edge_is_no_shadow),
        cmocka_unit_test(dithered_shadows_and_those_of_a_named_colour_go_too),
        cmocka_unit_test(a_backdrops_tint_leaves_the_edges_and_its_colour_stays_underneath),
        cmocka_unit_test(one_files_backdrop_serves_the_sheets_other_files),
    };
    return cmocka_run_group_tests(tests, enter_samples, leave_scratch);
}
