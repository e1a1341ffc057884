#include "support/samples.h"
#include "support/testing.h"

#include "sprite/texels.h"

#include <stdlib.h>
#include <string.h>

/* Pure red, then pure blue; the first row picks 0, 1, 2, 3 and the last picks 3, 3, 3, 1. */
#define RED_TO_BLUE 0x00, 0xF8, 0x1F, 0x00, 0xE4, 0, 0, 0x7F
#define BLUE_TO_RED 0x1F, 0x00, 0x00, 0xF8, 0xE4, 0, 0, 0x7F

/* The first two rows pick 0 to 7, and the last texel picks 1. */
#define EVERY_ALPHA 0x88, 0xC6, 0xFA, 0, 0, 0x20

static void dxt1_has_four_colours_or_three_and_a_hole(void **state) {
    (void)state;
    ElPixel texels[EL_BLOCK_TEXELS];
    el_dxt1_decode((uint8_t[]){RED_TO_BLUE}, texels, EL_BLOCK_SIDE);
    assert_pixel(texels[0], 255, 0, 0, 255);
    assert_pixel(texels[1], 0, 0, 255, 255);
    assert_pixel(texels[2], 170, 0, 85, 255);
    assert_pixel(texels[3], 85, 0, 170, 255);
    assert_pixel(texels[15], 0, 0, 255, 255);
    el_dxt1_decode((uint8_t[]){BLUE_TO_RED}, texels, EL_BLOCK_SIDE);
    assert_pixel(texels[2], 127, 0, 127, 255);
    assert_pixel(texels[3], 0, 0, 0, 0);
    el_dxt1_decode((uint8_t[]){0x10, 0x84, 0, 0, 0, 0, 0, 0}, texels, EL_BLOCK_SIDE);
    assert_pixel(texels[9], 132, 130, 132, 255); /* 16, 32 and 16, with their top bits repeated */
}

static void dxt5_has_eight_alphas_or_six_and_both_extremes(void **state) {
    (void)state;
    static const uint8_t EIGHT[] = {210, 70, 190, 170, 150, 130, 110, 90};
    static const uint8_t SIX[] = {50, 100, 60, 70, 80, 90, 0, 255};
    ElPixel eight[EL_BLOCK_TEXELS];
    ElPixel six[EL_BLOCK_TEXELS];
    el_dxt5_decode((uint8_t[]){210, 70, EVERY_ALPHA, RED_TO_BLUE}, eight, EL_BLOCK_SIDE);
    el_dxt5_decode((uint8_t[]){50, 100, EVERY_ALPHA, BLUE_TO_RED}, six, EL_BLOCK_SIDE);
    for (int i = 0; i < 8; i++) {
        assert_int_equal(eight[i].a, EIGHT[i]);
        assert_int_equal(six[i].a, SIX[i]);
    }
    assert_pixel(eight[15], 0, 0, 255, 70);
    assert_pixel(six[3], 170, 0, 85, 70); /* four colours, in whichever order the ends come */
}

/* One block of a layer, under a diffuse layer that gives it its coverage. */
static void encode(ElLayer layer, ElPixel *texels, ElPixel *diffuse, uint8_t *block) {
    ElPicture picture = {.width = EL_BLOCK_SIDE, .height = EL_BLOCK_SIDE, .layers = {diffuse}};
    ElTexels layers[EL_LAYER_COUNT] = {0};
    picture.layers[layer] = texels;
    layers[layer] = el_texture(el_stock_encoding(layer), block, EL_BLOCK_SIDE);
    el_texels_encode(&picture, (ElRectangle){0, 0, EL_BLOCK_SIDE, EL_BLOCK_SIDE}, layers);
}

static void encode_opaque(ElLayer layer, ElPixel *texels, uint8_t *block) {
    ElPixel opaque[EL_BLOCK_TEXELS];
    memset(opaque, UINT8_MAX, sizeof opaque);
    encode(layer, texels, opaque, block);
}

static void every_flat_grey_comes_back_within_two_levels(void **state) {
    (void)state;
    for (int level = 0; level <= UINT8_MAX; level++) {
        ElPixel texels[EL_BLOCK_TEXELS];
        uint8_t block[EL_HALF_BLOCK];
        memset(texels, level, sizeof texels);
        encode_opaque(EL_SPECULAR, texels, block);
        el_dxt1_decode(block, texels, EL_BLOCK_SIDE);
        assert_in_range(abs(texels[5].r - level), 0, level % UINT8_MAX == 0 ? 0 : 2);
        assert_in_range(abs(texels[5].g - level), 0, level % UINT8_MAX == 0 ? 0 : 1);
        assert_int_equal(texels[5].a, UINT8_MAX);
    }
}

static void faint_texels_do_not_spoil_the_colours_of_opaque_ones(void **state) {
    (void)state;
    ElPixel texels[EL_BLOCK_TEXELS];
    for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
        texels[i] = i < 4   ? (ElPixel){255, 0, 0, 255}
                    : i < 8 ? (ElPixel){0, 0, 255, 255}
                            : (ElPixel){0, 255, 0, i % 2};
    }
    uint8_t block[2 * EL_HALF_BLOCK];
    encode(EL_DIFFUSE, texels, texels, block);
    el_dxt5_decode(block, texels, EL_BLOCK_SIDE);
    assert_pixel(texels[0], 255, 0, 0, 255);
    assert_pixel(texels[4], 0, 0, 255, 255);
    assert_int_equal(texels[8].a, 0);
    assert_int_equal(texels[9].a, 1);
}

static void an_empty_block_holds_the_stock_background(void **state) {
    (void)state;
    ElPixel clear[EL_BLOCK_TEXELS] = {0};
    ElPixel texels[EL_BLOCK_TEXELS];
    uint8_t block[2 * EL_HALF_BLOCK];
    encode(EL_NORMAL, clear, clear, block);
    el_dxt5_decode(block, texels, EL_BLOCK_SIDE);
    assert_pixel(texels[6], 54, 0, 0, 54);
    encode(EL_AO_DEPTH, clear, clear, block);
    el_dxt5_decode(block, texels, EL_BLOCK_SIDE);
    assert_pixel(texels[6], 0, 50, 0, 51);
}

static void single_channels_come_back_within_their_steps(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 3000; trial++) {
        int spread = 1 + (int)random_below(&seed, 256);
        int low = (int)random_below(&seed, (uint32_t)(257 - spread));
        ElPixel texels[EL_BLOCK_TEXELS];
        for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
            uint8_t level = (uint8_t)(low + (int)random_below(&seed, (uint32_t)spread));
            texels[i] = (ElPixel){level, level, 99, trial % 2 == 0 && i % 5 == 0 ? 0 : level};
        }
        uint8_t block[2 * EL_HALF_BLOCK];
        ElPixel red[EL_BLOCK_TEXELS];
        ElPixel green[EL_BLOCK_TEXELS];
        encode_opaque(EL_NORMAL, texels, block);
        el_dxt5_decode(block, red, EL_BLOCK_SIDE);
        encode_opaque(EL_AO_DEPTH, texels, block);
        el_dxt5_decode(block, green, EL_BLOCK_SIDE);
        for (int i = 0; i < EL_BLOCK_TEXELS; i++) {
            assert_int_equal(red[i].a == 0, texels[i].a == 0);
            assert_in_range(abs(red[i].a - texels[i].a), 0, spread / 10 + 1);
            assert_in_range(abs(red[i].r - texels[i].r), 0, spread / 6 + 5);
            assert_in_range(abs(green[i].g - texels[i].g), 0, spread / 6 + 3);
            assert_int_equal(red[i].g | red[i].b | green[i].r | green[i].b, 0);
        }
    }
}

static void a_mask_is_white_or_nothing(void **state) {
    (void)state;
    ElPixel texels[EL_BLOCK_TEXELS] = {
        [0] = {255, 255, 255, 255}, [5] = {128, 0, 0, 0}, [6] = {127, 255, 0, 255}};
    uint8_t block[EL_HALF_BLOCK];
    encode_opaque(EL_TEAMCOLOR, texels, block);
    assert_memory_equal(block, ((uint8_t[]){0, 0, 0xFF, 0xFF, 0xFD, 0xF7, 0xFF, 0xFF}), sizeof block);
}

static void bleeding_continues_the_nearest_edge(void **state) {
    (void)state;
    const uint8_t source[] = {255, 255, 0, 0, 0, 0, 0, 0, RED_TO_BLUE};
    uint8_t block[sizeof source];
    ElPixel texels[EL_BLOCK_TEXELS];
    el_dxt5_bleed(source, 1, 0, block);
    el_dxt5_decode(block, texels, EL_BLOCK_SIDE);
    assert_pixel(texels[0], 85, 0, 170, 0);
    assert_pixel(texels[12], 0, 0, 255, 0);
    el_dxt5_bleed(source, 0, -1, block);
    el_dxt5_decode(block, texels, EL_BLOCK_SIDE);
    assert_pixel(texels[12], 255, 0, 0, 0);
    assert_pixel(texels[13], 0, 0, 255, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dxt1_has_four_colours_or_three_and_a_hole),
        cmocka_unit_test(dxt5_has_eight_alphas_or_six_and_both_extremes),
        cmocka_unit_test(every_flat_grey_comes_back_within_two_levels),
        cmocka_unit_test(faint_texels_do_not_spoil_the_colours_of_opaque_ones),
        cmocka_unit_test(an_empty_block_holds_the_stock_background),
        cmocka_unit_test(single_channels_come_back_within_their_steps),
        cmocka_unit_test(a_mask_is_white_or_nothing),
        cmocka_unit_test(bleeding_continues_the_nearest_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
