#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

#include "formats/sprites/anim.h"

#include <math.h>
#include <string.h>

enum {
    SPRITE_AT = 0x14C,
    DIFFUSE_AT = SPRITE_AT + 12,
    FIRST_TEXTURE_AT = 428,
};

static uint8_t *frame_record(const ElBuffer *file, int frame) {
    return file->data + el_load_u32(file->data + SPRITE_AT + 8) + frame * EL_ANIM_FRAME_SIZE;
}

static void save_patched(const char *from, size_t at, uint32_t value) {
    ElBuffer file = load_bytes(from);
    el_store_u16(file.data + at, value);
    save_bytes("patched.anim", file.data, file.size);
    el_buffer_free(&file);
}

static ElSprite *copy_of(const ElSprite *source, int scale) {
    ElError error = {0};
    ElSprite *copy = el_sprite_create_like(source, source->frame_count, scale, EL_STORE_BLOCKS, &error);
    assert_non_null(copy);
    for (int i = 0; i < source->frame_count; i++) {
        assert_true(el_sprite_copy(copy, i, source, i, &error));
    }
    return copy;
}

/* A frame's centre of coverage, in box pixels. */
static ElVector centre_of(const ElSprite *sprite, int index) {
    const ElFrame *frame = &sprite->frames[index];
    ElVector sum = {0};
    for (int y = 0; y < frame->height; y++) {
        for (int x = 0; x < frame->width; x++) {
            float alpha = frame_texel(sprite, index, EL_DIFFUSE, x, y).a;
            sum.x += alpha * (frame->left + (x + 0.5F) * sprite->texel_size);
            sum.y += alpha * (frame->top + (y + 0.5F) * sprite->texel_size);
            sum.z += alpha;
        }
    }
    return sum.z > 0 ? (ElVector){sum.x / sum.z, sum.y / sum.z, 0} : sum;
}

static void assert_same_centres(const ElSprite *first, const ElSprite *second) {
    for (int i = 0; i < first->frame_count; i++) {
        assert_near(centre_of(first, i).x, centre_of(second, i).x, 0.1);
        assert_near(centre_of(first, i).y, centre_of(second, i).y, 0.1);
    }
}

static void the_file_is_laid_out_as_the_games_are(void **state) {
    (void)state;
    ElBuffer file = load_bytes("hd.anim");
    assert_memory_equal(file.data, "ANIM\4\2\0\0\7\0\1\0diffuse\0", 20);
    assert_string_equal((char *)file.data + 12 + 6 * 32, "ao_depth");
    assert_memory_equal(file.data + SPRITE_AT, "\4\0\xFF\xFF\x17\0\x13\0", 8);
    assert_ptr_equal(frame_record(&file, 4), file.data + file.size);
    const uint8_t *diffuse = file.data + DIFFUSE_AT;
    const uint8_t *team = diffuse + 2 * 12;
    uint32_t area = el_load_u16(diffuse + 8) * el_load_u16(diffuse + 10);
    assert_int_equal(el_load_u32(diffuse), FIRST_TEXTURE_AT);
    assert_int_equal(el_load_u32(diffuse + 4), 128 + area);
    assert_memory_equal(diffuse + 12, (uint8_t[12]){0}, 12);
    assert_int_equal(el_load_u32(team + 4), 128 + area / 2);
    assert_memory_equal(file.data + FIRST_TEXTURE_AT + 84, "DXT5", 4);
    assert_memory_equal(file.data + el_load_u32(team) + 84, "DXT1", 4);
    for (int i = 0; i < 4; i++) {
        const uint8_t *record = frame_record(&file, i);
        assert_int_equal((record[0] | record[2]) % 8, 0);
        assert_int_equal((record[4] | record[6]) % 2, 0);
    }
    /* The disc covers 5 to 10 across and 6 to 11 down. Its left edge moves to 4, and its bottom stays. */
    assert_memory_equal(frame_record(&file, 0) + 4, "\4\0\6\0\7\0\6\0\1\0\0\0", 12);
    el_buffer_free(&file);
}

static void every_layer_survives_a_round_trip(void **state) {
    (void)state;
    static const int LOSS[EL_LAYER_COUNT] = {20, 20, 0, 6, 6, 6, 4};
    for (int trial = 0; trial < 4; trial++) {
        ElSprite *exact = sample_sprite(EL_ALL_LAYERS, 1 + trial % 2, EL_STORE_EXACT);
        ElSprite *written =
            sample_sprite(EL_ALL_LAYERS, 1 + trial % 2, trial < 2 ? EL_STORE_EXACT : EL_STORE_BLOCKS);
        write_sprite(written, "trip.anim");
        ElSprite *read = read_sprite("trip.anim", NULL);
        assert_memory_equal(read->frames, exact->frames, 4 * sizeof(ElFrame));
        for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
            assert_in_range(sprite_difference(exact, read, layer), 0, LOSS[layer]);
        }
        el_sprite_free(exact);
        el_sprite_free(written);
        el_sprite_free(read);
    }
}

static void copied_frames_lose_nothing_even_off_the_block_grid(void **state) {
    (void)state;
    ElBuffer file = load_bytes("hd2.anim");
    uint8_t *record = frame_record(&file, 3);
    el_store_u16(record, el_load_u16(record) + 2);
    el_store_u16(record + 2, el_load_u16(record + 2) + 4);
    el_store_u16(record + 8, 15); /* it ends in the middle of a texel */
    save_bytes("shifted.anim", file.data, file.size);
    ElSprite *source = read_sprite("shifted.anim", NULL);
    ElSprite *copy = copy_of(source, 1);
    write_sprite(copy, "copy.anim");
    ElSprite *read = read_sprite("copy.anim", NULL);
    ElBuffer written = load_bytes("copy.anim");
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        assert_int_equal(sprite_difference(source, read, layer), 0);
    }
    assert_memory_equal(frame_record(&written, 3) + 4, record + 4, 12);
    el_buffer_free(&file);
    el_buffer_free(&written);
    el_sprite_free(source);
    el_sprite_free(copy);
    el_sprite_free(read);
}

static void colour_bleeds_past_every_edge_and_equal_frames_share(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *sprite = el_sprite_create(64, 64, 0, 4, EL_STORE_BLOCKS, &error);
    for (int i = 0; i < 4; i++) {
        ElPicture disc = sample_disc(2 * i, 0, i < 2 ? 16 : 4 * i, 0);
        assert_true(el_sprite_put(sprite, i, &disc, &error));
        el_picture_free(&disc);
    }
    write_sprite(sprite, "bled.anim");
    ElBuffer file = load_bytes("bled.anim");
    assert_memory_equal(frame_record(&file, 0), frame_record(&file, 1), 4);
    ElImage atlas;
    assert_true(el_image_create(&atlas, (int)el_load_u16(file.data + DIFFUSE_AT + 8),
                                (int)el_load_u16(file.data + DIFFUSE_AT + 10), &error));
    el_texels_decode(el_texture(EL_DXT5, file.data + FIRST_TEXTURE_AT + 128, atlas.width), atlas.width,
                     atlas.height, atlas.pixels);
    for (int i = atlas.width + 1; i < atlas.width * (atlas.height - 1) - 1; i++) {
        for (int k = 0; atlas.pixels[i].a > 0 && i % atlas.width > 0 && k < 9; k++) {
            assert_in_range(atlas.pixels[i + (k / 3 - 1) * atlas.width + k % 3 - 1].b, 190, 210);
        }
    }
    el_image_free(&atlas);
    el_buffer_free(&file);
    el_sprite_free(sprite);
}

static void twins_share_a_frame_table_and_do_not_shake(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *sprite = sample_sprite(EL_ALL_LAYERS, 1, EL_STORE_BLOCKS);
    assert_true(el_sprite_write_twins(sprite, "large.anim", "small.anim", NULL, &error));
    ElBuffer large = load_bytes("large.anim");
    ElBuffer small = load_bytes("small.anim");
    assert_int_equal(small.data[4], 2);
    assert_memory_equal(frame_record(&large, 0), frame_record(&small, 0), 4 * EL_ANIM_FRAME_SIZE);
    assert_int_equal(el_load_u32(large.data + DIFFUSE_AT + 8), 2 * el_load_u32(small.data + DIFFUSE_AT + 8));
    ElSprite *half = read_sprite("small.anim", NULL);
    assert_int_equal(half->texel_size, 2);
    assert_same_centres(sprite, half);
    assert_false(el_sprite_write_twins(half, NULL, "smaller.anim", NULL, &error));
    assert_says(error.message, "HD2 already");
    el_buffer_free(&large);
    el_buffer_free(&small);
    el_sprite_free(sprite);
    el_sprite_free(half);
}

static void doubling_hd2_gives_hd_in_the_same_box(void **state) {
    (void)state;
    ElSprite *small = read_sprite("hd2.anim", NULL);
    ElSprite *large = copy_of(small, 2);
    assert_int_equal(large->texel_size, 1);
    assert_int_equal(large->box_width, small->box_width);
    assert_same_centres(small, large);
    el_sprite_free(small);
    el_sprite_free(large);
}

static void the_tilt_is_stored_only_when_asked(void **state) {
    (void)state;
    ElError error = {0};
    ElSprite *sprite = read_sprite("hd.anim", NULL);
    assert_near(el_sprite_origin(sprite).stored_tilt, 0, 0);
    assert_true(el_sprite_write(sprite, "tilt.anim", &(ElWriteOptions){.stored_tilt = 31.04}, &error));
    ElBuffer file = load_bytes("tilt.anim");
    assert_int_equal(el_load_u16(file.data + SPRITE_AT + 2), 310);
    ElSprite *read = read_sprite("tilt.anim", NULL);
    assert_near(el_sprite_origin(read).stored_tilt, 31, 0);
    el_buffer_free(&file);
    el_sprite_free(sprite);
    el_sprite_free(read);
}

static void a_full_size_atlas_labelled_hd2_is_read_as_hd(void **state) {
    (void)state;
    save_patched("hd.anim", 4, 0x0202);
    ElSprite *right = read_sprite("hd.anim", NULL);
    ElSprite *mislabelled = read_sprite("patched.anim", NULL);
    assert_int_equal(sprite_difference(right, mislabelled, EL_DIFFUSE), 0);
    el_sprite_free(right);
    el_sprite_free(mislabelled);
}

static void an_hd2_atlas_with_room_to_spare_is_not_taken_for_one(void **state) {
    (void)state;
    save_patched("hd2.anim", SPRITE_AT, 1);
    ElBuffer file = load_bytes("patched.anim");
    el_store_u32(frame_record(&file, 0), 0);
    el_store_u32(frame_record(&file, 0) + 8, 0x00060006);
    save_bytes("patched.anim", file.data, file.size);
    ElSprite *sprite = read_sprite("patched.anim", NULL);
    assert_int_equal(sprite->texel_size, 2);
    el_sprite_free(sprite);
    el_buffer_free(&file);
}

static void a_tiny_hd2_sprite_is_not_taken_for_one(void **state) {
    (void)state;
    for (int radius = 1; radius < 6; radius++) {
        ElError error = {0};
        ElSprite *sprite = el_sprite_create(30, 30, 0, 1, EL_STORE_EXACT, &error);
        ElPicture disc = sample_disc(0, 0, radius, 0);
        assert_true(el_sprite_put(sprite, 0, &disc, &error));
        assert_true(el_sprite_write_twins(sprite, NULL, "tiny.anim", NULL, &error));
        ElSprite *read = read_sprite("tiny.anim", NULL);
        assert_int_equal(read->texel_size, 2);
        el_picture_free(&disc);
        el_sprite_free(sprite);
        el_sprite_free(read);
    }
}

/* Two layers in the other order, with the frame table first: a BMP mask, and blue-first raw texels. */
static void save_uncompressed(const char *path) {
    uint8_t file[SPRITE_AT + 36 + 16 + 6 + 128 + 8] = "ANIM\4\2\0\0\2\0\1\0teamcolor";
    uint8_t *mask = file + SPRITE_AT + 36 + 16;
    uint8_t *dds = mask + 6;
    const uint32_t records[] = {0xFFFF0001,
                                0x00040004,
                                SPRITE_AT + 36,
                                (uint32_t)(mask - file),
                                6,
                                0x00010002,
                                (uint32_t)(dds - file),
                                136,
                                0x00010002,
                                0,
                                0x0001FFFF,
                                0x00010002,
                                9};
    const uint32_t format[] = {0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    snprintf((char *)file + 12 + 32, 32, "diffuse");
    for (int i = 0; i < 13; i++) {
        el_store_u32(file + SPRITE_AT + 4 * i, records[i]);
        el_store_u32(dds + 80 + 4 * (i % 7), format[i % 7]);
    }
    memcpy(mask, (uint8_t[]){'B', 'M', 'P', ' ', 0, 255, 'D', 'D', 'S', ' '}, 10);
    el_store_u32(dds + 12, 1);
    el_store_u32(dds + 16, 2);
    memcpy(dds + 128, (uint8_t[]){1, 2, 3, 4, 0, 0, 255, 255}, 8);
    save_bytes(path, file, sizeof file);
}

static void raw_and_bmp_textures_are_read_and_written_as_stock_ones(void **state) {
    (void)state;
    save_uncompressed("raw.anim");
    ElSprite *sprite = read_sprite("raw.anim", NULL);
    assert_int_equal(sprite->frames[0].left, -1);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 0, 0), 3, 2, 1, 4);
    assert_pixel(frame_texel(sprite, 0, EL_DIFFUSE, 1, 0), 255, 0, 0, 255);
    write_sprite(sprite, "stock.anim");
    ElSprite *stock = read_sprite("stock.anim", NULL);
    assert_pixel(frame_texel(stock, 0, EL_TEAMCOLOR, 1, 0), 255, 255, 255, 255);
    assert_int_equal(sprite_difference(sprite, stock, EL_TEAMCOLOR), 0);
    el_sprite_free(sprite);
    el_sprite_free(stock);
}

static void bad_files_are_refused_with_their_cause(void **state) {
    (void)state;
    ElBuffer file = load_bytes("hd.anim");
    const struct {
        size_t at;
        uint32_t value;
        const char *cause;
    } PATCHES[] = {
        {0, 0, "not a StarCraft .anim"},
        {4, 0x0101, "SD"},
        {8, 11, "11 layers"},
        {SPRITE_AT, 65535, "too many frames"},
        {SPRITE_AT, 0, "0 frames"},
        {SPRITE_AT + 4, 0, "box"},
        {DIFFUSE_AT, 0, "no diffuse"},
        {DIFFUSE_AT + 4, 130, "larger than the file"},
        {DIFFUSE_AT + 8, 65532, "DDS header says"},
        {FIRST_TEXTURE_AT + 86, 0x3354, "not DXT1, DXT5"},
        {(size_t)(frame_record(&file, 1) - file.data), 60000, "frame 1"},
    };
    for (size_t i = 0; i < sizeof PATCHES / sizeof *PATCHES; i++) {
        save_patched("hd.anim", PATCHES[i].at, PATCHES[i].value);
        assert_refused("patched.anim", NULL, PATCHES[i].cause);
    }
    save_bytes("patched.anim", file.data, file.size / 2);
    assert_refused("patched.anim", NULL, "cut short");
    save_text("other.anim", "");
    assert_refused("other.anim", NULL, "is empty");
    save_text("other.anim", "version https://git-lfs.github.com/spec/v1\n");
    assert_refused("other.anim", NULL, "Git LFS");
    save_text("other.anim", "%YAML 1.1\n");
    assert_refused("other.anim", NULL, "Unity");
    assert_refused("missing.anim", NULL, "cannot open");
    el_buffer_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_file_is_laid_out_as_the_games_are),
        cmocka_unit_test(every_layer_survives_a_round_trip),
        cmocka_unit_test(copied_frames_lose_nothing_even_off_the_block_grid),
        cmocka_unit_test(colour_bleeds_past_every_edge_and_equal_frames_share),
        cmocka_unit_test(twins_share_a_frame_table_and_do_not_shake),
        cmocka_unit_test(doubling_hd2_gives_hd_in_the_same_box),
        cmocka_unit_test(the_tilt_is_stored_only_when_asked),
        cmocka_unit_test(a_full_size_atlas_labelled_hd2_is_read_as_hd),
        cmocka_unit_test(an_hd2_atlas_with_room_to_spare_is_not_taken_for_one),
        cmocka_unit_test(a_tiny_hd2_sprite_is_not_taken_for_one),
        cmocka_unit_test(raw_and_bmp_textures_are_read_and_written_as_stock_ones),
        cmocka_unit_test(bad_files_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, enter_samples, leave_scratch);
}
