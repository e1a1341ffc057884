/* Models as runs of voxels, and the .vox and voxel PNG files that hold them. */
#include "support/models.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "support/voxels.h"

#include "core/vector.h"
#include "export/palette.h"
#include "export/voxelise.h"
#include "eyelevel/export.h"
#include "formats/models/vox.h"
#include "formats/models/voxel_png.h"
#include "formats/png.h"
#include "shape/model.h"

#include <stdio.h>
#include <string.h>

/* Release its runs with free. */
static ElVoxelList listed(const ElVoxels *voxels, int colours) {
    ElError error = {0};
    ElVoxelList list;
    assert_true(el_voxelise(&(ElModel){.voxels = (ElVoxels *)voxels}, &list, &error));
    assert_true(el_voxels_index(&list, colours, &error));
    return list;
}

static ElBuffer encoded(const ElVoxels *voxels, int colours,
                        bool (*encode)(const ElVoxelList *, ElBuffer *, ElError *)) {
    ElVoxelList list = listed(voxels, colours);
    ElBuffer file = {0};
    list.corner = (ElCell){{0}};
    assert_true(encode(&list, &file, &(ElError){0}));
    free(list.runs);
    return file;
}

static void many_colours_are_reduced_to_near_ones(void **state) {
    (void)state;
    ElVoxels *voxels = noisy_voxels(20, 20, 20, 1024); /* 256 reds by 4 greens */
    ElVoxelList list = listed(voxels, 31);
    assert_int_equal(list.colour_count, 31);
    assert_true(list.run_count > 3000);
    for (const ElVoxelRun *run = list.runs; run < list.runs + list.run_count; run++) {
        ElPixel found = list.colours[run->number];
        ElPixel own = *el_voxel(voxels, run->top);
        assert_int_equal(found.a, own.a);
        assert_true(abs(found.r - own.r) + abs(found.g - own.g) <= 32);
    }
    free(list.runs);
    el_voxels_free(voxels);
}

/* The content of the `nth` chunk with a name. */
static const uint8_t *vox_chunk(const ElBuffer *file, const char *name, int nth) {
    size_t at = 20;
    for (; at < file->size; at += 12 + el_load_u32(file->data + at + 4)) {
        if (memcmp(file->data + at, name, 4) == 0 && nth-- == 0) {
            break;
        }
    }
    assert_true(at < file->size);
    return file->data + at + 12;
}

static void a_wide_vox_is_split_into_placed_parts(void **state) {
    (void)state;
    ElVoxels *voxels = noisy_voxels(300, 3, 4, 255);
    ElBuffer file = encoded(voxels, EL_VOX_COLOURS, el_vox_encode);
    assert_memory_equal(file.data, "VOX \x96\0\0\0MAIN\0\0\0\0", 16);
    assert_int_equal(el_load_u32(file.data + 16), file.size - 20);
    ElVoxels *read = empty_voxels(300, 3, 4);
    for (int part = 0; part < 2; part++) {
        assert_int_equal(el_load_u32(vox_chunk(&file, "SIZE", part)), part ? 44 : 256);
        assert_memory_equal(vox_chunk(&file, "nTRN", part + 1) + 38, part ? "278 1 2" : "128 1 2", 7);
        const uint8_t *list = vox_chunk(&file, "XYZI", part);
        for (const uint8_t *entry = list + 4; entry <= list + 4 * el_load_u32(list); entry += 4) {
            memcpy(el_voxel(read, (ElCell){{256 * part + entry[0], entry[1], entry[2]}}),
                   vox_chunk(&file, "RGBA", 0) + 4 * (entry[3] - 1), sizeof(ElPixel));
        }
    }
    assert_memory_equal(read->cells, voxels->cells, el_cell_total(voxels->size) * sizeof(ElPixel));
    el_buffer_free(&file);
    el_voxels_free(read);
    el_voxels_free(voxels);
}

static void a_vox_keeps_the_models_place(void **state) {
    (void)state;
    ElVoxels *voxels = empty_voxels(10, 10, 10);
    *el_voxel(voxels, (ElCell){{8, 1, 6}}) = RED;
    ElError error = {0};
    ElModel *model = el_model_from_voxels(voxels, &error);
    assert_true(el_model_write(model, "aloft.vox", &error));
    ElBuffer file = load_bytes("aloft.vox");
    assert_memory_equal(vox_chunk(&file, "nTRN", 1) + 38, "3 -4 6", 6);
    el_buffer_free(&file);
    el_model_free(model);
}

static void a_solid_that_crosses_parts_keeps_every_voxel(void **state) {
    (void)state;
    ElVoxels *voxels = empty_voxels(3, 3, 600);
    for (size_t i = 0; i < el_cell_total(voxels->size); i++) {
        voxels->cells[i] = RED;
    }
    ElBuffer file = encoded(voxels, EL_VOX_COLOURS, el_vox_encode);
    for (int part = 0; part < 3; part++) {
        const uint8_t *list = vox_chunk(&file, "XYZI", part);
        int layers[256] = {0};
        for (const uint8_t *entry = list + 4; entry <= list + 4 * el_load_u32(list); entry += 4) {
            layers[entry[2]]++;
        }
        for (int z = 0; z < 256; z++) {
            assert_int_equal(layers[z], 256 * part + z < 600 ? 9 : 0);
        }
    }
    el_buffer_free(&file);
    el_voxels_free(voxels);
}

static void a_carved_models_voxels_are_solid_and_follow_its_surface(void **state) {
    (void)state;
    ElModel *model =
        carve_scene("{'materials': [{'name': 'red', 'colour': '#e02020'}], 'parts': ["
                    "{'shape': 'ellipsoid', 'at': [0, 0, 20], 'size': [40, 40, 40], 'material': 'red'}]}");
    ElVoxelList list;
    assert_true(el_voxelise(model, &list, &(ElError){0}));
    double volume = 0;
    for (const ElVoxelRun *run = list.runs; run < list.runs + list.run_count; run++) {
        volume += run->length;
        assert_true(run->colour.r > run->colour.b);
    }
    assert_near(volume / (4 * EL_PI / 3 * 20 * 20 * 20), 1, 0.1);
    assert_true(list.run_count < 4 * EL_PI * 20 * 20);
    assert_near(list.corner.at[2] + list.size.at[2], 40, 1);
    assert_near(list.corner.at[0], -20, 1);
    free(list.runs);
    el_model_free(model);
}

/* One block: red at the front, top left, and blue at the back, bottom right. */
static ElImage two_voxel_picture(void) {
    ElVoxels *voxels = empty_voxels(32, 32, 32);
    *el_voxel(voxels, (ElCell){{0, 0, 31}}) = RED;
    *el_voxel(voxels, (ElCell){{31, 31, 0}}) = BLUE;
    ElBuffer file = encoded(voxels, EL_VOXEL_PNG_COLOURS, el_voxel_png_encode);
    ElError error = {0};
    ElImage image;
    assert_true(el_png_decode(file.data, file.size, &image, NULL, &error));
    el_buffer_free(&file);
    el_voxels_free(voxels);
    return image;
}

static void a_voxel_png_has_its_bits_where_the_layout_says(void **state) {
    (void)state;
    ElImage image = two_voxel_picture();
    assert_int_equal(image.width, 96);
    assert_int_equal(image.height, 33);
    assert_memory_equal(&image.pixels[32 * 96], "\0\0\0\0\0\0\xc8\xff\xc8\0\0\xff\0\0\0\0", 16);
    assert_memory_equal(&image.pixels[0], "\x7f\xff\xff\xff\xff\xff\xff\xff", 8);
    assert_memory_equal(&image.pixels[64], "\x80\0\0\0\0\0\0\0", 8);
    assert_memory_equal(&image.pixels[31 * 96 + 31], "\xff\xff\xff\xfe", 4);
    assert_memory_equal(&image.pixels[31 * 96 + 63], "\0\0\0\x01", 4);
    el_image_free(&image);
}

static void a_voxel_png_of_many_blocks_reads_back(void **state) {
    (void)state;
    ElVoxels *voxels = noisy_voxels(70, 33, 40, EL_VOXEL_PNG_COLOURS);
    ElBuffer file = encoded(voxels, EL_VOXEL_PNG_COLOURS, el_voxel_png_encode);
    ElError error = {0};
    ElVoxels *blocks = el_voxel_png_decode(file.data, file.size, &error);
    assert_memory_equal(&blocks->size, (&(ElCell){{96, 64, 64}}), sizeof(ElCell));
    ElVoxels *read = el_voxels_trim(blocks, &error);
    assert_memory_equal(&read->size, &voxels->size, sizeof(ElCell));
    assert_memory_equal(read->cells, voxels->cells, el_cell_total(voxels->size) * sizeof(ElPixel));
    el_voxels_free(read);
    el_voxels_free(blocks);
    el_voxels_free(voxels);
    el_buffer_free(&file);
}

static void a_damaged_voxel_png_is_known_and_refused(void **state) {
    (void)state;
    static const struct {
        int pixel;
        ElPixel value;
        const char *blocks, *message;
    } CASES[] = {
        {33, {1, 0, 0, 0}, NULL, "tile 1 overlaps the empty space at its column 1, row 0"},
        {32, {128, 0, 0, 0}, NULL, "tile 2 overlaps another colour's at its column 0, row 0"},
        {64, {0}, NULL, "its tiles miscount at column 0, row 0"},
        {32 * 96 + 3, {1, 1, 1, 255}, NULL, "2 are for colours, but row 32 lists 3"},
        {33, {0}, "1 2 1", "its blocks miscount: it holds 1"},
        {33, {0}, "1 1", "not three block counts"},
        {33, {0}, "1 1 99999999999999999999", "not three block counts"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        ElImage image = two_voxel_picture();
        image.pixels[CASES[i].pixel] = CASES[i].value;
        ElPngExtras extras = {.text_key = CASES[i].blocks ? "voxel-blocks" : NULL};
        snprintf(extras.text, sizeof extras.text, "%s", CASES[i].blocks ? CASES[i].blocks : "");
        ElError error = {0};
        ElBuffer file = {0};
        assert_true(el_png_encode(&image, &extras, &file, &error));
        assert_true(el_voxel_png_recognise(file.data, file.size));
        assert_null(el_voxel_png_decode(file.data, file.size, &error));
        assert_non_null(strstr(error.message, CASES[i].message));
        el_buffer_free(&file);
        el_image_free(&image);
    }
    assert_false(el_is_voxel_png(PROJECT_FOLDER "/data/bands/inn.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_colours_are_reduced_to_near_ones),
        cmocka_unit_test(a_wide_vox_is_split_into_placed_parts),
        cmocka_unit_test(a_vox_keeps_the_models_place),
        cmocka_unit_test(a_solid_that_crosses_parts_keeps_every_voxel),
        cmocka_unit_test(a_carved_models_voxels_are_solid_and_follow_its_surface),
        cmocka_unit_test(a_voxel_png_has_its_bits_where_the_layout_says),
        cmocka_unit_test(a_voxel_png_of_many_blocks_reads_back),
        cmocka_unit_test(a_damaged_voxel_png_is_known_and_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
