/* Carving, against shapes whose surfaces are known. */
#include "core/vector.h"
#include "draw/fit.h"
#include "prior/network.h"
#include "shape/completion.h"
#include "shape/model.h"
#include "shape/pieces.h"
#include "shape/reprojection.h"
#include "shape/steadying.h"
#include "support/models.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "support/units.h"

#include <string.h>

#define PLACED "'footing': 'as_placed', "
#define BALL "'parts': [{'shape': 'ellipsoid', 'at': [3, -2, 16], 'size': [32, 32, 32]}]"
#define POST "{'shape': 'cylinder', 'from': [0, 0, 0], 'to': [0, 0, 30], 'radius': 3}"

/* The height at which a vertical line, followed from `z` by `way`, first crosses the surface. */
static float crossing(const ElModel *model, ElVector start, float way) {
    bool inside = el_model_distance(model, start) < 0;
    for (int step = 0; step < 2000 && (el_model_distance(model, start) < 0) == inside; step++) {
        start.z += way * 0.05F;
    }
    return start.z;
}

static void a_ball_is_round_wherever_it_was_seen(void **state) {
    (void)state;
    ElModel *model = carve_scene("{" PLACED BALL "}");
    for (int heading = 0; heading <= 180; heading += 20) {
        for (int latitude = -20; latitude <= 90; latitude += 22) {
            ElVector point = el_along((ElVector){3, -2, 16}, el_axes(heading, latitude).away, -16);
            assert_near(el_model_distance(model, point), 0, 0.4);
        }
    }
    assert_true(el_model_distance(model, (ElVector){3, -2, 16}) < -1);
    el_model_free(model);
}

/* The hull alone would leave a cone 16 (1 / cos 40 - 1) = 4.9 texels high on it. */
static void clipped_depth_leaves_a_ball_neither_pointed_nor_flat(void **state) {
    (void)state;
    ElModel *model =
        carve_scene("{'camera': {'tilt': 40}, 'flaws': {'depth_clip': 138, 'matte': true}, " PLACED BALL "}");
    assert_near(crossing(model, (ElVector){3, -2, 45}, -1), 32, 0.7);
    el_model_free(model);
}

static void depth_carves_a_hollow_that_no_silhouette_shows(void **state) {
    (void)state;
    ElModel *model = carve_scene("{'camera': {'tilt': 45}, " PLACED "'parts': ["
                                 "{'shape': 'box', 'at': [0, 0, 5], 'size': [36, 36, 10]},"
                                 "{'shape': 'box', 'at': [16, 0, 8], 'size': [4, 36, 16], 'mirror': true},"
                                 "{'shape': 'box', 'at': [0, 16, 8], 'size': [36, 4, 16]},"
                                 "{'shape': 'box', 'at': [0, -16, 8], 'size': [36, 4, 16]}]}");
    assert_near(crossing(model, (ElVector){0, 0, 40}, -1), 10, 0.5);
    el_model_free(model);
}

/* The hull's roof stands 18 tan 35 = 12.6 texels above the lid. */
static void matching_colours_flattens_a_lid_without_depth(void **state) {
    (void)state;
    ElModel *model = carve_scene(
        "{'layers': ['diffuse'], " PLACED "'materials': [{'name': 'm', 'pattern': 'blotches', 'wear': 0.5}],"
        "'parts': [{'shape': 'box', 'at': [0, 0, 8], 'size': [36, 44, 16], 'material': 'm'}]}");
    assert_near(crossing(model, (ElVector){0, 0, 40}, -1), 16, 1.5);
    el_model_free(model);
}

/* The hull's wedge reaches 11 texels under the table, 9 from its edge. */
static void the_wedge_under_a_table_is_cut_away(void **state) {
    (void)state;
    ElModel *model = carve_scene("{'camera': {'tilt': 45}, " PLACED "'parts': [" POST ","
                                 "{'shape': 'box', 'at': [0, 0, 32], 'size': [40, 40, 4]}]}");
    assert_near(crossing(model, (ElVector){9, 9, 32}, -1), 30, 3);
    assert_near(crossing(model, (ElVector){9, 9, 32}, 1), 34, 0.5);
    el_model_free(model);
}

static void a_sole_meets_the_ground_and_has_no_cone(void **state) {
    (void)state;
    ElModel *model =
        carve_scene("{" PLACED "'parts': [{'shape': 'box', 'at': [0, 0, 15], 'size': [16, 24, 30]}]}");
    for (int x = -6; x <= 6; x += 6) {
        assert_near(crossing(model, (ElVector){(float)x, -11, 10}, -1), 0, 0.6);
        assert_true(el_model_distance(model, (ElVector){(float)x, 0, -0.5F}) > 0);
    }
    el_model_free(model);
}

/* Whether there is some of the model near the axis at every height between two. */
static bool rises_unbroken(const ElModel *model, int low, int high) {
    for (int z = low; z <= high; z++) {
        float nearest = 1;
        for (int x = -7; x <= 7; x++) {
            for (int y = -7; y <= 7; y++) {
                nearest =
                    el_minf(nearest, el_model_distance(model, (ElVector){(float)x, (float)y, (float)z}));
            }
        }
        if (nearest > 0) {
            return false;
        }
    }
    return true;
}

/* The slab hides the top half of the post from every view. */
static void a_limb_with_a_hidden_root_stays_joined(void **state) {
    (void)state;
    ElModel *model = carve_scene("{'camera': {'tilt': 45}, " PLACED "'parts': [" POST ","
                                 "{'shape': 'box', 'at': [0, 0, 32], 'size': [40, 40, 4]}]}");
    assert_true(rises_unbroken(model, 3, 32));
    el_model_free(model);
}

/* Each post shows nearer to the other, across a gap that the views see, than to the slab. */
static void two_limbs_are_joined_to_the_body_and_not_to_each_other(void **state) {
    (void)state;
    ElModel *model = carve_scene("{'camera': {'tilt': 45}, " PLACED "'parts': ["
                                 "{'shape': 'cylinder', 'from': [4, 0, 0], 'to': [4, 0, 30], 'radius': 2.5},"
                                 "{'shape': 'cylinder', 'from': [-4, 0, 3], 'to': [-4, 0, 30], 'radius': 2},"
                                 "{'shape': 'box', 'at': [0, 0, 32], 'size': [44, 44, 4]}]}");
    assert_true(rises_unbroken(model, 5, 32));
    assert_true(el_model_distance(model, (ElVector){0, 0, 7}) > 0);
    el_model_free(model);
}

static void a_part_that_really_floats_stays_loose(void **state) {
    (void)state;
    ElModel *model = carve_scene("{" PLACED "'parts': [" POST
                                 ", {'shape': 'ellipsoid', 'at': [14, 0, 24], 'size': [8, 8, 8]}]}");
    assert_true(el_model_distance(model, (ElVector){14, 0, 24}) < -1);
    assert_true(el_model_distance(model, (ElVector){6.5F, 0, 24}) > 1);
    el_model_free(model);
}

static void a_rod_one_texel_thick_is_unbroken(void **state) {
    (void)state;
    ElModel *model =
        carve_scene("{" PLACED "'parts': [" POST ","
                    "{'shape': 'cylinder', 'from': [0, 0, 20], 'to': [7, 21, 27], 'radius': 0.6}]}");
    for (int step = 1; step < 20; step++) {
        ElVector point = el_along((ElVector){0, 0, 20}, (ElVector){7, 21, 7}, (float)step / 21);
        assert_true(el_model_distance(model, point) < 0.25F);
    }
    el_model_free(model);
}

static void a_lifted_ball_has_its_front_where_the_depth_says(void **state) {
    (void)state;
    ElError error = {0};
    Specimen specimen = make_specimen("{" PLACED BALL "}");
    ElModel *model = el_model_lift(specimen.sprite, &specimen.survey, 0, &error);
    assert_non_null(model);
    for (int latitude = 0; latitude <= 70; latitude += 14) {
        ElVector point = el_along((ElVector){3, -2, 16}, el_axes(0, latitude).away, -16);
        assert_near(el_model_distance(model, point), 0, 0.4);
    }
    el_model_free(model);
    free_specimen(&specimen);
}

static void the_stored_weights_suit_the_network(void **state) {
    (void)state;
    assert_int_equal(EL_STORED_WEIGHTS_SIZE, 2 * el_weights_before(EL_STAGE_TOTAL));
}

static void the_silhouettes_regrow_a_part_that_was_lost(void **state) {
    (void)state;
    ElModel *model = carve_scene("{" PLACED "'parts': [" POST
                                 ", {'shape': 'box', 'at': [0, 9, 24], 'size': [3, 16, 3]}]}");
    const ElSolid *solid = &model->solid;
    ElVector root = el_to_cells(solid, (ElVector){0, 11, 0});
    for (int x = 0; x < solid->size_x; x++) {
        memset(el_column(solid, x, (int)root.y), 0,
               (size_t)(solid->size_y - (int)root.y) * (size_t)solid->size_z);
    }
    assert_true(el_model_distance(model, (ElVector){0, 14, 24}) > 3);
    assert_true(el_fit_silhouettes(solid, &model->views, &(ElError){0}));
    assert_true(el_model_distance(model, (ElVector){0, 14, 24}) < 0);
    assert_true(el_model_distance(model, (ElVector){0, 14, 20}) > 1);
    el_model_free(model);
}

/* Nearly all of a grille is edge. */
static void a_carved_grille_reproduces_its_frames(void **state) {
    (void)state;
    ElModel *model = carve_scene(
        "{'parts': [{'shape': 'box', 'at': [3, 0, 20], 'size': [1.2, 3, 40], 'mirror': true},"
        "{'shape': 'box', 'at': [9, 4, 20], 'size': [2, 0.8, 40], 'turn': [10, 5, 0], 'mirror': true},"
        "{'shape': 'box', 'at': [0, 2, 28], 'size': [40, 1, 2], 'turn': [0, 12, 20]}]}");
    ElFit fit;
    assert_true(el_model_fit(model, 0, &fit, &(ElError){0}));
    print_message("IoU %.3f\n", fit.iou);
    assert_true(fit.iou > 0.82);
    el_model_free(model);
}

static void a_speck_is_removed_and_a_loose_part_is_not(void **state) {
    (void)state;
    ElModel *model = carve_scene("{" PLACED "'parts': [" POST
                                 ", {'shape': 'ellipsoid', 'at': [14, 0, 24], 'size': [8, 8, 8]}]}");
    ElVector cell = el_to_cells(&model->solid, (ElVector){12.5F, 0.5F, 8.5F});
    el_solid_set(&model->solid, (int)cell.x, (int)cell.y, (int)cell.z, -1);
    assert_true(el_model_distance(model, (ElVector){12.5F, 0.5F, 8.5F}) < 0);
    ElPieces pieces;
    assert_true(el_remove_specks(&model->solid, &pieces, &(ElError){0}));
    assert_true(el_model_distance(model, (ElVector){12.5F, 0.5F, 8.5F}) > 0);
    assert_true(el_model_distance(model, (ElVector){14, 0, 24}) < 0);
    free(pieces.runs);
    el_model_free(model);
}

/* The body hides the left wheels from nearly every view of a half turn. */
static void a_truck_keeps_all_four_wheels(void **state) {
    (void)state;
    ElBuffer scene = load_bytes(PROJECT_FOLDER "/data/truck.json");
    ElModel *model = carve_scene((const char *)scene.data);
    for (int wheel = 0; wheel < 4; wheel++) {
        assert_true(el_model_distance(model, (ElVector){wheel % 2 ? 20 : -20, wheel / 2 ? 30 : -28, 7}) < 0);
    }
    assert_true(el_model_distance(model, (ElVector){0, 0, 5}) > 0);
    el_model_free(model);
    el_buffer_free(&scene);
}

/* How far two models' surfaces are apart, on average, on the side where x is negative. */
static float difference_on_the_left(const ElModel *first, const ElModel *second) {
    float sum = 0;
    int count = 0;
    for (int i = 0; i < first->surface.count; i++) {
        ElVector point = {first->surface.x[i], first->surface.y[i], first->surface.z[i]};
        sum += point.x < 0 ? fabsf(el_model_distance(first, point) - el_model_distance(second, point)) : 0;
        count += point.x < 0;
    }
    return sum / (float)count;
}

static void a_part_that_has_not_moved_is_steadied_by_the_first_pose(void **state) {
    (void)state;
    ElError error = {0};
    Specimen specimen = make_specimen(
        "{'layers': ['diffuse'], 'directions': 8, 'materials': [{'name': 'm', 'wear': 0.3}], 'joints': "
        "[{'name': 'arm', 'at': [14, 0, 30]}],"
        "'poses': [{}, {'turn': {'arm': [0, -60, 0]}}], 'parts': [{'shape': 'ellipsoid', 'at': [0, 0, 18], "
        "'size': [36, 44, 36], 'material': 'm'},"
        "{'shape': 'capsule', 'from': [14, 0, 30], 'to': [44, 0, 30], 'radius': 5, 'joint': 'arm'}]}");
    const ElSurvey *survey = &specimen.survey;
    const ElModelOptions options = {0};
    ElModel *first = el_model_carve(specimen.sprite, survey, survey->sets, &options, &error);
    ElModel *alone = el_model_carve(specimen.sprite, survey, survey->sets + 1, &options, &error);
    ElModel *steadied =
        el_model_carve_beside(first, specimen.sprite, survey, survey->sets + 1, &options, &error);
    assert_true(first && alone && steadied);
    assert_true(difference_on_the_left(first, steadied) < 0.8F * difference_on_the_left(first, alone));
    assert_true(el_model_distance(steadied, (ElVector){38, 0, 30}) > 2);
    assert_true(el_model_distance(steadied, (ElVector){26, 0, 51}) < 0);
    el_model_free(first);
    el_model_free(alone);
    el_model_free(steadied);
    free_specimen(&specimen);
}

/* A slab of 40 by 40 texels, whose top is 20 up. */
static ElSolid slab_down_to(float bottom) {
    ElSolid solid;
    assert_true(el_solid_create(&solid, (ElVector){-24, -24, 0}, (ElVector){24, 24, 24}, 1, &(ElError){0}));
    for (int at = 0; at < 48 * 48 * 24; at++) {
        ElCell cell = {
            {at % 48 + EL_SOLID_BORDER, at / 48 % 48 + EL_SOLID_BORDER, at / (48 * 48) + EL_SOLID_BORDER}};
        ElVector point = el_cell_centre(&solid, cell.at[0], cell.at[1], cell.at[2]);
        el_solid_set(
            &solid, cell.at[0], cell.at[1], cell.at[2],
            el_maxf(el_maxf(fabsf(point.x), fabsf(point.y)) - 20, el_maxf(point.z - 20, bottom - point.z)));
    }
    return solid;
}

static void an_underside_follows_the_first_pose_if_what_is_above_it_has_not_moved(void **state) {
    (void)state;
    ElSolid first = slab_down_to(6);
    ElSolid later = slab_down_to(9);
    assert_true(EL_DISPATCH(el_steady_solid)(&later, &first, &(ElError){0}));
    assert_near(EL_DISPATCH(el_solid_distance)(&later, (ElVector){0, 0, 6.9F}), 0, 0.1);
    assert_near(EL_DISPATCH(el_solid_distance)(&later, (ElVector){0, 0, 20}), 0, 0.1);
    el_solid_free(&first);
    el_solid_free(&later);
}

static void a_calibration_that_leaves_nothing_is_refused(void **state) {
    (void)state;
    Specimen specimen = make_specimen("{" PLACED BALL "}");
    ElError error = {0};
    specimen.survey.calibration.ground_dy = -500;
    assert_null(el_model_carve(specimen.sprite, &specimen.survey, specimen.survey.sets, &(ElModelOptions){0},
                               &error));
    assert_says(error.message, "nothing of its pose is left");
    error = (ElError){0};
    specimen.survey.calibration.axis_dx = 30000;
    assert_null(el_model_carve(specimen.sprite, &specimen.survey, specimen.survey.sets, &(ElModelOptions){0},
                               &error));
    assert_says(error.message, "from its axis");
    free_specimen(&specimen);
}

static void assert_carves_to(const Specimen *specimen, const ElSolid *wanted, int entries) {
    ElError error = {0};
    ElModel *model = el_model_carve(specimen->sprite, &specimen->survey, specimen->survey.sets,
                                    &(ElModelOptions){.cache_folder = "cache"}, &error);
    assert_non_null(model);
    assert_int_equal(model->solid.size_x * model->solid.size_y * model->solid.size_z,
                     wanted->size_x * wanted->size_y * wanted->size_z);
    assert_memory_equal(model->solid.cells, wanted->cells,
                        el_column_index(wanted, wanted->size_x, 0) * (size_t)wanted->size_z);
    el_model_free(model);
    ElPaths paths = {0};
    assert_true(el_folder_list("cache", &paths, &error));
    assert_int_equal(paths.count, entries);
    el_paths_free(&paths);
}

static void the_cache_is_read_and_a_damaged_entry_is_rebuilt(void **state) {
    (void)state;
    ElError error = {0};
    Specimen ball = make_specimen("{" PLACED BALL "}");
    Specimen walker = make_specimen("{" WALKER "}");
    ElModel *ball_model = carve_scene("{" PLACED BALL "}");
    ElModel *walker_model = carve_scene("{" WALKER "}");
    assert_carves_to(&ball, &ball_model->solid, 1);
    ElPaths paths = {0};
    assert_true(el_folder_list("cache", &paths, &error));
    ElBuffer entry = load_bytes(paths.items[0]);

    entry.data[entry.size / 2] ^= 1;
    save_bytes(paths.items[0], entry.data, entry.size);
    assert_carves_to(&ball, &ball_model->solid, 1);
    entry.data[entry.size / 2] ^= 1;

    /* With the ball's entry under its name, the walker comes out as the ball: so nothing was carved. */
    assert_carves_to(&walker, &walker_model->solid, 2);
    assert_true(el_folder_list("cache", &paths, &error));
    save_bytes(paths.items[1], entry.data, entry.size);
    save_bytes(paths.items[2], entry.data, entry.size);
    assert_carves_to(&walker, &ball_model->solid, 2);

    el_buffer_free(&entry);
    el_paths_free(&paths);
    el_model_free(ball_model);
    el_model_free(walker_model);
    free_specimen(&ball);
    free_specimen(&walker);
}

/* At a spacing of 10, art 800 texels tall loses 2 dB, and larger art takes minutes to regrow. */
static void the_nodes_of_very_large_art_stay_close(void **state) {
    (void)state;
    assert_int_equal((int)el_node_spacing(&(ElViews){.size = 60}), 2);
    assert_int_equal((int)el_node_spacing(&(ElViews){.size = 400}), 5);
    assert_int_equal((int)el_node_spacing(&(ElViews){.size = 1000}), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_is_round_wherever_it_was_seen),
        cmocka_unit_test(the_nodes_of_very_large_art_stay_close),
        cmocka_unit_test(clipped_depth_leaves_a_ball_neither_pointed_nor_flat),
        cmocka_unit_test(depth_carves_a_hollow_that_no_silhouette_shows),
        cmocka_unit_test(matching_colours_flattens_a_lid_without_depth),
        cmocka_unit_test(the_wedge_under_a_table_is_cut_away),
        cmocka_unit_test(a_sole_meets_the_ground_and_has_no_cone),
        cmocka_unit_test(a_limb_with_a_hidden_root_stays_joined),
        cmocka_unit_test(two_limbs_are_joined_to_the_body_and_not_to_each_other),
        cmocka_unit_test(a_part_that_really_floats_stays_loose),
        cmocka_unit_test(a_rod_one_texel_thick_is_unbroken),
        cmocka_unit_test(a_lifted_ball_has_its_front_where_the_depth_says),
        cmocka_unit_test(the_stored_weights_suit_the_network),
        cmocka_unit_test(the_silhouettes_regrow_a_part_that_was_lost),
        cmocka_unit_test(a_carved_grille_reproduces_its_frames),
        cmocka_unit_test(a_speck_is_removed_and_a_loose_part_is_not),
        cmocka_unit_test(a_truck_keeps_all_four_wheels),
        cmocka_unit_test(a_part_that_has_not_moved_is_steadied_by_the_first_pose),
        cmocka_unit_test(an_underside_follows_the_first_pose_if_what_is_above_it_has_not_moved),
        cmocka_unit_test(a_calibration_that_leaves_nothing_is_refused),
        cmocka_unit_test_setup_teardown(the_cache_is_read_and_a_damaged_entry_is_rebuilt, enter_scratch,
                                        leave_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
