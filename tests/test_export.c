#include "support/models.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "support/units.h"

#include "core/vector.h"
#include "export/cubes.h"
#include "export/palette.h"
#include "export/shell.h"
#include "eyelevel/export.h"
#include "formats/json.h"
#include "formats/models/vox.h"
#include "formats/models/voxel_png.h"
#include "formats/png.h"
#include "shape/model.h"

#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <string.h>

static const ElPixel RED = {200, 0, 0, 255};
static const ElPixel BLUE = {0, 0, 200, 255};

static ElVoxels *grid(int x, int y, int z) {
    ElError error = {0};
    ElVoxels *voxels = el_voxels_create((ElCell){{x, y, z}}, &error);
    assert_non_null(voxels);
    return voxels;
}

/* Half of its cells are solid. */
static ElVoxels *noise(int x, int y, int z, uint32_t colours) {
    uint64_t seed = 3;
    ElVoxels *voxels = grid(x, y, z);
    for (size_t i = 0; i < el_cell_total(voxels->size); i++) {
        uint32_t colour = random_below(&seed, 2 * colours);
        voxels->cells[i] =
            colour < colours ? (ElPixel){(uint8_t)colour, (uint8_t)(colour / 256 * 9), 7, 255} : (ElPixel){0};
    }
    return voxels;
}

static ElBuffer encoded(const ElVoxels *voxels, int colours,
                        bool (*encode)(const ElIndexedVoxels *, ElBuffer *, ElError *)) {
    ElError error = {0};
    ElIndexedVoxels indexed;
    ElBuffer file = {0};
    assert_true(el_voxels_index(voxels, colours, &indexed, &error));
    assert_true(encode(&indexed, &file, &error));
    free(indexed.cells);
    return file;
}

static void many_colours_are_reduced_to_near_ones(void **state) {
    (void)state;
    ElVoxels *voxels = noise(20, 20, 20, 1024); /* 256 reds by 4 greens */
    ElError error = {0};
    ElIndexedVoxels indexed;
    assert_true(el_voxels_index(voxels, 31, &indexed, &error));
    assert_int_equal(indexed.colour_count, 31);
    for (size_t i = 0; i < el_cell_total(voxels->size); i++) {
        ElPixel found = indexed.colours[indexed.cells[i]];
        assert_int_equal(found.a, voxels->cells[i].a);
        assert_true(abs(found.r - voxels->cells[i].r) + abs(found.g - voxels->cells[i].g) <= 32);
    }
    free(indexed.cells);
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
    ElVoxels *voxels = noise(300, 3, 4, 255);
    ElBuffer file = encoded(voxels, EL_VOX_COLOURS, el_vox_encode);
    assert_memory_equal(file.data, "VOX \x96\0\0\0MAIN\0\0\0\0", 16);
    assert_int_equal(el_load_u32(file.data + 16), file.size - 20);
    ElVoxels *read = grid(300, 3, 4);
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

/* One block: red at the front, top left, and blue at the back, bottom right. */
static ElImage two_voxel_picture(void) {
    ElVoxels *voxels = grid(32, 32, 32);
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
    ElVoxels *voxels = noise(70, 33, 40, EL_VOXEL_PNG_COLOURS);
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

static const ElVertex *corner(const ElMesh *mesh, size_t index) {
    return (const ElVertex *)mesh->vertices.data + ((const uint32_t *)mesh->indices.data)[index];
}

static size_t corner_count(const ElMesh *mesh) {
    return mesh->indices.size / sizeof(uint32_t);
}

static int compare_edges(const void *first, const void *second) {
    return memcmp(first, second, 2 * sizeof(ElVector));
}

/* Checks that every edge is run back along as often as it is run along; just once, if `manifold`. */
static double closed_volume(const ElMesh *mesh, bool manifold) {
    size_t count = corner_count(mesh);
    ElVector *along = test_calloc(2 * count, sizeof *along);
    ElVector *back = test_calloc(2 * count, sizeof *back);
    double volume = 0;
    for (size_t i = 0; i < count; i++) {
        along[2 * i] = back[2 * i + 1] = corner(mesh, i)->position;
        along[2 * i + 1] = back[2 * i] = corner(mesh, i / 3 * 3 + (i + 1) % 3)->position;
        volume +=
            el_dot(el_cross(along[2 * i], back[2 * i]), corner(mesh, i / 3 * 3 + (i + 2) % 3)->position) /
            18.0;
    }
    qsort(along, count, 2 * sizeof *along, compare_edges);
    qsort(back, count, 2 * sizeof *back, compare_edges);
    assert_memory_equal(along, back, 2 * count * sizeof *along);
    for (size_t i = 1; manifold && i < count; i++) {
        assert_int_not_equal(compare_edges(along + 2 * i, along + 2 * i - 2), 0);
    }
    test_free(along);
    test_free(back);
    return volume;
}

/* Gives the colour of a point well within a triangle, and the point. */
static ElPixel triangle_colour(const ElMesh *mesh, size_t first, ElVector *point) {
    static const float SHARES[] = {0.2713F, 0.3371F, 0.3916F};
    float u = 0;
    float v = 0;
    *point = (ElVector){0};
    for (size_t i = 0; i < 3; i++) {
        u += SHARES[i] * corner(mesh, first + i)->u;
        v += SHARES[i] * corner(mesh, first + i)->v;
        *point = el_along(*point, corner(mesh, first + i)->position, SHARES[i]);
    }
    return mesh->texture.pixels[(int)v * mesh->texture.width + (int)u];
}

static void cubes_make_a_closed_mesh_in_their_own_colours(void **state) {
    (void)state;
    ElVoxels *voxels = noise(9, 8, 7, 100);
    ElError error = {0};
    ElMesh mesh;
    assert_true(el_mesh_cubes(voxels, &mesh, &error));
    int solid = 0;
    for (size_t i = 0; i < el_cell_total(voxels->size); i++) {
        solid += voxels->cells[i].a != 0;
    }
    assert_near(closed_volume(&mesh, false), solid, 0.01);
    for (size_t i = 0; i < corner_count(&mesh); i += 3) {
        ElVector point;
        ElPixel colour = triangle_colour(&mesh, i, &point);
        ElPixel wanted = el_voxels_colour(voxels, el_along(point, corner(&mesh, i)->normal, -0.5F));
        assert_memory_equal(&colour, &wanted, sizeof colour);
        assert_true(el_voxels_distance(voxels, el_along(point, corner(&mesh, i)->normal, 0.5F)) >
                    0); /* not hidden */
    }
    el_mesh_free(&mesh);
    el_voxels_free(voxels);
}

static double number_at(ElJson root, const char *list, int item, const char *key, int index) {
    ElJson value = el_json_key(el_json_item(el_json_key(root, list), item), key);
    return json_number_value(index < 0 ? value.value : el_json_item(value, index).value);
}

static void a_block_is_twelve_triangles_y_up_at_its_own_height(void **state) {
    (void)state;
    ElVoxels *voxels = grid(4, 6, 9);
    for (size_t i = 4 * 6; i < el_cell_total(voxels->size); i++) {
        voxels->cells[i] = i % 2 ? RED : BLUE;
    }
    ElError error = {0};
    ElMesh mesh;
    ElBuffer file = {0};
    ElJson root;
    assert_true(el_mesh_cubes(voxels, &mesh, &error) && el_glb_encode(&mesh, &file, &error));
    assert_memory_equal(file.data, "glTF\2\0\0\0", 8);
    assert_int_equal(el_load_u32(file.data + 8), file.size);
    assert_true(el_json_parse(file.data + 20, el_load_u32(file.data + 12), "block.glb", &root, &error));
    assert_int_equal(number_at(root, "accessors", 3, "count", -1), 36);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(number_at(root, "accessors", 0, "min", axis), ((float[]){-2, 1, -3}[axis]), 0);
        assert_near(number_at(root, "accessors", 0, "max", axis), ((float[]){2, 9, 3}[axis]), 0);
    }
    size_t texture =
        28 + el_load_u32(file.data + 12) + (size_t)number_at(root, "bufferViews", 4, "byteOffset", -1);
    assert_true(el_is_png(file.data + texture, file.size - texture));
    el_json_free(&root);
    el_buffer_free(&file);
    el_mesh_free(&mesh);
    el_voxels_free(voxels);
}

static void a_large_model_is_traced_coarsely_at_its_own_size(void **state) {
    (void)state;
    ElModel *model = carve_scene("{'parts': [{'shape': 'box', 'size': [30, 30, 40]}]}");
    ElError error = {0};
    ElShell shell;
    ElMesh mesh;
    ElSubject subject = el_subject(model, 20);
    ElVoxels *voxels = el_voxelise(&subject, &error);
    assert_in_range(voxels->size.at[2], 20, 24);
    assert_true(el_shell_trace(&subject, voxels, &shell, &error) &&
                el_shell_paint(&shell, &subject, voxels, &mesh, &error));
    float top = 0;
    for (size_t i = 0; i < corner_count(&mesh); i++) {
        top = el_maxf(top, corner(&mesh, i)->position.z);
    }
    assert_near(top, 40, 1);
    el_mesh_free(&mesh);
    el_shell_free(&shell);
    el_voxels_free(voxels);
    el_model_free(model);
}

static void a_carved_model_is_watertight_simplified_and_painted_all_over(void **state) {
    (void)state;
    ElModel *model = carve_scene(
        "{'materials': [{'name': 'red', 'colour': '#e02020'}], 'parts': ["
        "{'shape': 'ellipsoid', 'at': [0, 0, 15], 'size': [30, 30, 30], 'material': 'red'},"
        "{'shape': 'capsule', 'from': [3, 0, 20], 'to': [3, 30, 20], 'radius': 0.8, 'material': 'red'}]}");
    ElError error = {0};
    ElShell shell;
    ElMesh mesh;
    ElSubject subject = el_subject(model, INFINITY);
    ElVoxels *voxels = el_voxelise(&subject, &error);
    assert_true(el_shell_trace(&subject, voxels, &shell, &error));
    size_t traced = shell.index_count;
    assert_true(el_shell_simplify(&shell, &error) && el_shell_paint(&shell, &subject, voxels, &mesh, &error));
    assert_true(shell.index_count < traced / 8);
    assert_near(closed_volume(&mesh, true) / (4 * EL_PI / 3 * 15 * 15 * 15), 1, 0.1);
    float front = 0;
    for (size_t i = 0; i < corner_count(&mesh); i += 3) {
        ElVector point;
        ElPixel colour = triangle_colour(&mesh, i, &point);
        assert_true(colour.r > colour.b); /* the underside too, which no direction sees */
        assert_true(fabsf(el_model_distance(model, (ElVector){-point.x, -point.y, point.z})) < 1);
        front = el_minf(front, corner(&mesh, i)->position.y);
    }
    assert_true(front < -28); /* the thin barrel is whole, and points at the viewer */
    el_mesh_free(&mesh);
    el_shell_free(&shell);
    el_voxels_free(voxels);
    el_model_free(model);
}

static void a_turntable_turns_clockwise_in_crisp_pixels(void **state) {
    (void)state;
    ElVoxels *voxels = grid(2, 2, 1);
    memcpy(voxels->cells, (ElPixel[]){RED, RED, BLUE, BLUE}, 4 * sizeof(ElPixel)); /* blue is forward */
    ElError error = {0};
    ElModel *model = el_model_from_voxels(voxels, &error);
    ElSprite *sprite = el_model_turntable(model, &(ElTurntableOptions){0, 4, 3}, &error);
    const ElPixel halves[][2] = {{RED, RED}, {RED, BLUE}, {BLUE, BLUE}, {BLUE, RED}};
    for (int direction = 0; direction < 4; direction++) {
        ElPicture picture;
        assert_true(el_sprite_get(sprite, direction, EL_ALL_LAYERS, &picture, &error));
        assert_near(sprite->frames[direction].heading, 90 * direction, 0);
        assert_true(picture.left == 0 && picture.top == 0 && picture.width == 6 && picture.height == 3);
        for (int i = 0; i < 6 * 3; i++) {
            assert_memory_equal(&picture.layers[EL_DIFFUSE][i], &halves[direction][i % 6 / 3],
                                sizeof(ElPixel));
        }
        el_picture_free(&picture);
    }
    assert_null(el_model_turntable(model, &(ElTurntableOptions){0, 4, 2000}, &error));
    assert_non_null(strstr(error.message, "4000 x 2000 pixels; the limit is 2048"));
    el_sprite_free(sprite);
    el_model_free(model);
}

static void a_vox_keeps_the_models_place(void **state) {
    (void)state;
    ElVoxels *voxels = grid(10, 10, 10);
    *el_voxel(voxels, (ElCell){{8, 1, 6}}) = RED;
    ElError error = {0};
    ElModel *model = el_model_from_voxels(voxels, &error);
    assert_true(el_model_write(model, "aloft.vox", &error));
    ElBuffer file = load_bytes("aloft.vox");
    assert_memory_equal(vox_chunk(&file, "nTRN", 1) + 38, "3 -4 6", 6);
    el_buffer_free(&file);
    el_model_free(model);
}

static void colours_keep_the_frames_light(void **state) {
    (void)state;
    ElModel *model =
        carve_scene("{'parts': [{'shape': 'ellipsoid', 'at': [0, 0, 15], 'size': [30, 30, 30]}]}");
    int top = el_model_colour(model, (ElVector){0, 0, 30}).g;
    int side = el_model_colour(model, (ElVector){0, -15, 15}).g;
    assert_true(side > 0 && top > 1.15 * side);
    el_model_free(model);
}

static void wrong_arguments_are_errors(void **state) {
    (void)state;
    ElModel *model = carve_scene("{'parts': [{'shape': 'box', 'size': [12, 12, 12]}]}");
    const ElCamera cameras[] = {{0, 0, 0, 0, 0}, {NAN, 0, 1, 0, 0}, {0, 0, 1, INFINITY, 0}, {0, 0, -1, 0, 0}};
    for (size_t i = 0; i < sizeof cameras / sizeof *cameras; i++) {
        ElError error = {0};
        assert_false(el_model_draw(model, &cameras[i], &(ElPicture){0}, NULL, &error));
        assert_int_equal(error.kind, EL_ERROR_USAGE);
    }
    ElSprite *sprite = el_sprite_create(8, 8, 0, 2, EL_STORE_EXACT, &(ElError){0});
    for (int frame = -1; frame <= 2; frame += 3) {
        ElError error = {0};
        assert_null(el_model_lift(sprite, &(ElSurvey){0}, frame, &error));
        assert_says(error.message, "there is no frame");
    }
    el_sprite_free(sprite);
    el_model_free(model);
    assert_null(gsl_set_error_handler(NULL)); /* the surveys have left the host's handler alone */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_colours_are_reduced_to_near_ones),
        cmocka_unit_test(a_wide_vox_is_split_into_placed_parts),
        cmocka_unit_test(a_voxel_png_has_its_bits_where_the_layout_says),
        cmocka_unit_test(a_voxel_png_of_many_blocks_reads_back),
        cmocka_unit_test(a_damaged_voxel_png_is_known_and_refused),
        cmocka_unit_test(cubes_make_a_closed_mesh_in_their_own_colours),
        cmocka_unit_test(a_block_is_twelve_triangles_y_up_at_its_own_height),
        cmocka_unit_test(a_large_model_is_traced_coarsely_at_its_own_size),
        cmocka_unit_test(a_carved_model_is_watertight_simplified_and_painted_all_over),
        cmocka_unit_test(a_turntable_turns_clockwise_in_crisp_pixels),
        cmocka_unit_test(a_vox_keeps_the_models_place),
        cmocka_unit_test(colours_keep_the_frames_light),
        cmocka_unit_test(wrong_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
