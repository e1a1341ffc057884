#include "support/models.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "support/units.h"

#include "core/vector.h"
#include "export/cubes.h"
#include "export/palette.h"
#include "export/raster.h"
#include "export/shell.h"
#include "export/voxelise.h"
#include "eyelevel/export.h"
#include "formats/json.h"
#include "formats/models/glb.h"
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
    ElVoxels *voxels = noise(20, 20, 20, 1024); /* 256 reds by 4 greens */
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

static void a_solid_that_crosses_parts_keeps_every_voxel(void **state) {
    (void)state;
    ElVoxels *voxels = grid(3, 3, 600);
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

/* Gives the texel of a point well within a triangle, and the point. */
static int triangle_texel(const ElMesh *mesh, size_t first, ElVector *point) {
    static const float SHARES[] = {0.2713F, 0.3371F, 0.3916F};
    float u = 0;
    float v = 0;
    *point = (ElVector){0};
    for (size_t i = 0; i < 3; i++) {
        u += SHARES[i] * corner(mesh, first + i)->u;
        v += SHARES[i] * corner(mesh, first + i)->v;
        *point = el_along(*point, corner(mesh, first + i)->position, SHARES[i]);
    }
    return (int)v * mesh->texture.width + (int)u;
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
        ElPixel colour = mesh.texture.pixels[triangle_texel(&mesh, i, &point)];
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
    ElGlbMesh part;
    assert_true(el_mesh_cubes(voxels, &mesh, &error) && el_glb_mesh_encode(&mesh, &part, &error) &&
                el_glb_encode(&(ElGlbScene){.mesh_count = 1, .meshes = &part}, &file, &error));
    el_glb_mesh_free(&part);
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

static ElMesh unwrapped(const ElShell *shell, const ElModel *model) {
    ElError error = {0};
    ElMesh mesh;
    ElBuffer islands = {0};
    assert_true(el_shell_unwrap(shell, &mesh, &islands, &error));
    assert_true(!model || el_shell_paint(model, &islands, &mesh, &error));
    el_buffer_free(&islands);
    return mesh;
}

static void a_large_model_is_traced_coarsely_at_its_own_size(void **state) {
    (void)state;
    ElModel *model = carve_scene("{'parts': [{'shape': 'box', 'at': [0, 0, 20], 'size': [30, 30, 40]}]}");
    ElShell shell;
    assert_true(el_shell_trace(model, 20, &shell, &(ElError){0}));
    assert_near(shell.spacing, 2.1, 0.2);
    ElMesh mesh = unwrapped(&shell, NULL);
    float top = 0;
    for (size_t i = 0; i < corner_count(&mesh); i++) {
        top = el_maxf(top, corner(&mesh, i)->position.z);
    }
    assert_near(top, 40, 1);
    assert_near(closed_volume(&mesh, true) / (30 * 30 * 40), 1, 0.1);
    el_mesh_free(&mesh);
    el_shell_free(&shell);
    el_model_free(model);
}

static ElVector texel_of(const ElVertex *vertex) {
    return (ElVector){vertex->u, vertex->v, 1};
}

/* The share of the texels within triangles that are within two. */
static double shared_texels(const ElMesh *mesh) {
    uint8_t *counts = test_calloc((size_t)mesh->texture.width, (size_t)mesh->texture.height);
    int covered = 0;
    int shared = 0;
    for (size_t i = 0; i < corner_count(mesh); i += 3) {
        ElRaster raster = el_raster((ElVector[]){texel_of(corner(mesh, i)), texel_of(corner(mesh, i + 1)),
                                                 texel_of(corner(mesh, i + 2))});
        ElTexelRange rows = el_raster_rows(&raster, -0.01F);
        for (int row = rows.first; row < rows.end; row++) {
            ElTexelRange columns = el_raster_columns(&raster, row, -0.01F);
            for (int column = columns.first; column < columns.end; column++) {
                covered++;
                shared += counts[row * mesh->texture.width + column]++ > 0;
            }
        }
    }
    test_free(counts);
    return (double)shared / covered;
}

/* A solid of 20 cells a side, whose distances `field` gives; `chance` is random, from 0 to 1. */
static ElShell traced(float (*field)(ElVector point, float chance)) {
    ElError error = {0};
    ElModel model = {0};
    uint64_t seed = 5;
    assert_true(el_solid_create(&model.solid, (ElVector){-10, -10, -10}, (ElVector){9, 9, 9}, 1, &error));
    ElCell cell = {{0}};
    do {
        ElCell inner = el_cell_add(cell, (ElCell){{1, 1, 1}}, EL_SOLID_BORDER);
        const int *at = inner.at;
        el_solid_set(
            &model.solid, at[0], at[1], at[2],
            field(el_cell_centre(&model.solid, at[0], at[1], at[2]), (float)random_below(&seed, 200) / 200));
    } while (el_cell_next(&cell, (ElCell){{20, 20, 20}}));
    ElShell shell;
    assert_true(el_shell_trace(&model, INFINITY, &shell, &error));
    el_solid_free(&model.solid);
    return shell;
}

static float foam(ElVector point, float chance) {
    (void)point;
    return 2 * chance - 0.8F;
}

/* Its 8,000 cubes have every pattern of corners, many times over. */
static void any_solid_is_traced_closed(void **state) {
    (void)state;
    ElShell shell = traced(foam);
    for (int simplified = 0; simplified < 2; simplified++) {
        assert_true(!simplified || el_shell_simplify(&shell, &(ElError){0}));
        ElMesh mesh = unwrapped(&shell, NULL);
        assert_near(closed_volume(&mesh, true) / (20 * 20 * 20), 0.55, 0.1);
        el_mesh_free(&mesh);
    }
    el_shell_free(&shell);
}

/* A spiral, which rises 5 cells a turn. */
static float ramp(ElVector point, float chance) {
    (void)chance;
    float above = remainderf(point.z - 5 * atan2f(point.y, point.x) / (2 * (float)EL_PI), 5);
    return el_maxf(fabsf(above) - 1, fabsf(hypotf(point.x, point.y) - 6) - 3);
}

static void a_surface_that_passes_over_itself_shares_no_texels(void **state) {
    (void)state;
    ElShell shell = traced(ramp);
    ElMesh mesh = unwrapped(&shell, NULL);
    assert_true(shared_texels(&mesh) < 0.005);
    el_mesh_free(&mesh);
    el_shell_free(&shell);
}

static void a_carved_model_is_watertight_simplified_and_painted_all_over(void **state) {
    (void)state;
    ElModel *model = carve_scene(
        "{'materials': [{'name': 'red', 'colour': '#e02020'}, {'name': 'own', 'colour': '#20e020', 'team': "
        "true}],"
        "'parts': [{'shape': 'ellipsoid', 'at': [0, 0, 15], 'size': [30, 30, 30], 'material': 'red'},"
        "{'shape': 'ellipsoid', 'at': [0, 0, 40], 'size': [20, 20, 20], 'material': 'own'},"
        "{'shape': 'capsule', 'from': [3, 0, 20], 'to': [3, 30, 20], 'radius': 0.8, 'material': 'red'}]}");
    ElError error = {0};
    ElShell shell;
    assert_true(el_shell_trace(model, INFINITY, &shell, &error));
    size_t whole = shell.index_count;
    assert_true(el_shell_simplify(&shell, &error));
    assert_true(shell.index_count < whole / 8);
    ElMesh mesh = unwrapped(&shell, model);
    assert_true(el_mesh_vertex_count(&mesh) < corner_count(&mesh) / 3);
    assert_near(closed_volume(&mesh, true) / (4 * EL_PI / 3 * (15 * 15 * 15 + 10 * 10 * 10)), 1, 0.1);
    float front = 0;
    for (size_t i = 0; i < corner_count(&mesh); i += 3) {
        ElVector point;
        int texel = triangle_texel(&mesh, i, &point);
        ElPixel colour = mesh.texture.pixels[texel];
        /* The underside too, which no direction sees. */
        assert_true(point.z > 25 || (colour.r > colour.g && mesh.team_mask[texel] < 64));
        assert_true(point.z < 40 || (colour.g >= colour.r && mesh.team_mask[texel] > 192));
        assert_true(fabsf(el_model_distance(model, point)) < 1);
        front = el_maxf(front, corner(&mesh, i)->position.y);
    }
    assert_true(front > 28); /* the thin barrel is whole */
    el_mesh_free(&mesh);
    el_shell_free(&shell);
    el_model_free(model);
}

static void the_texture_shows_the_models_own_colours(void **state) {
    (void)state;
    ElModel *model = carve_scene(
        "{'materials': [{'name': 'm', 'colour': '#ffffff', 'pattern': 'checks', 'pattern_colour': '#000000',"
        "'pattern_size': 4}], 'parts': [{'shape': 'ellipsoid', 'at': [0, 0, 15], 'size': [30, 30, 30], "
        "'material': 'm'}]}");
    ElShell shell;
    assert_true(el_shell_trace(model, INFINITY, &shell, &(ElError){0}));
    ElMesh mesh = unwrapped(&shell, model);
    double difference = 0;
    int seen = 0;
    for (size_t i = 0; i < corner_count(&mesh); i += 3) {
        ElVector point;
        ElPixel painted = mesh.texture.pixels[triangle_texel(&mesh, i, &point)];
        ElPixel own = el_model_colour(model, point);
        difference += own.a ? abs(own.g - painted.g) : 0;
        seen += own.a != 0;
    }
    assert_true(seen > 1000);
    assert_true(difference / seen < 20); /* the nearest texel is up to a third of a unit off */
    el_mesh_free(&mesh);
    el_shell_free(&shell);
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
        cmocka_unit_test(a_solid_that_crosses_parts_keeps_every_voxel),
        cmocka_unit_test(a_carved_models_voxels_are_solid_and_follow_its_surface),
        cmocka_unit_test(a_voxel_png_has_its_bits_where_the_layout_says),
        cmocka_unit_test(a_voxel_png_of_many_blocks_reads_back),
        cmocka_unit_test(a_damaged_voxel_png_is_known_and_refused),
        cmocka_unit_test(cubes_make_a_closed_mesh_in_their_own_colours),
        cmocka_unit_test(a_block_is_twelve_triangles_y_up_at_its_own_height),
        cmocka_unit_test(a_large_model_is_traced_coarsely_at_its_own_size),
        cmocka_unit_test(any_solid_is_traced_closed),
        cmocka_unit_test(a_surface_that_passes_over_itself_shares_no_texels),
        cmocka_unit_test(the_texture_shows_the_models_own_colours),
        cmocka_unit_test(a_carved_model_is_watertight_simplified_and_painted_all_over),
        cmocka_unit_test(a_turntable_turns_clockwise_in_crisp_pixels),
        cmocka_unit_test(a_vox_keeps_the_models_place),
        cmocka_unit_test(colours_keep_the_frames_light),
        cmocka_unit_test(wrong_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
