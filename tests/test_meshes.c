/* Models as closed, textured meshes. */
#include "support/models.h"
#include "support/testing.h"
#include "support/voxels.h"

#include "core/vector.h"
#include "export/cubes.h"
#include "export/raster.h"
#include "export/shell.h"
#include "formats/json.h"
#include "formats/models/glb.h"
#include "formats/png.h"
#include "shape/model.h"

#include <string.h>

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
    ElVoxels *voxels = noisy_voxels(9, 8, 7, 100);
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
    ElVoxels *voxels = empty_voxels(4, 6, 9);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cubes_make_a_closed_mesh_in_their_own_colours),
        cmocka_unit_test(a_block_is_twelve_triangles_y_up_at_its_own_height),
        cmocka_unit_test(a_large_model_is_traced_coarsely_at_its_own_size),
        cmocka_unit_test(any_solid_is_traced_closed),
        cmocka_unit_test(a_surface_that_passes_over_itself_shares_no_texels),
        cmocka_unit_test(a_carved_model_is_watertight_simplified_and_painted_all_over),
        cmocka_unit_test(the_texture_shows_the_models_own_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
