#include "support/testing.h"

#include "bands/art.h"
#include "bands/building.h"
#include "draw/blocks.h"
#include "formats/project/band_table.h"
#include "sprite/palette.h"
#include "sprite/picture.h"

#include <stdio.h>
#include <string.h>

typedef struct Building {
    ElArt art;
    ElBandTable table;
    ElArtMeasures measures;
    ElVoxels *voxels;
    ElSketch sketch;
} Building;

static const char *const EXAMPLES[] = {"inn", "barrel", "crate", "sign"};
static const ElPixel WHITE = {255, 255, 255, 255};

static void raise_it(Building *building) {
    ElError error = {0};
    building->voxels = el_raise_building(&building->art, &building->table, &building->measures, &error);
    assert_string_equal(error.message, "");
    building->sketch = el_sketch(&building->art.image);
}

static Building example(const char *name) {
    Building building;
    ElError error = {0};
    char path[1024];
    snprintf(path, sizeof path, PROJECT_FOLDER "/data/bands/%s.png", name);
    assert_true(el_art_read(path, NULL, &building.art, &error));
    snprintf(path, sizeof path, PROJECT_FOLDER "/data/bands/%s.json", name);
    assert_true(el_band_table_read(path, &building.art, &building.table, &error));
    raise_it(&building);
    return building;
}

/* Lines of equal length, each ended by a newline. # + - and . are four greys, and a space is transparent. */
static ElImage drawing(const char *text) {
    ElError error = {0};
    ElImage image;
    int width = (int)strcspn(text, "\n");
    assert_true(el_image_create(&image, width, (int)strlen(text) / (width + 1), &error));
    for (int i = 0; i < width * image.height; i++) {
        char mark[] = {text[i + i / width], 0};
        uint8_t grey = (uint8_t)(85 * strcspn("#+-.", mark));
        image.pixels[i] = mark[0] == ' ' ? (ElPixel){0} : (ElPixel){grey, grey, grey, 255};
    }
    return image;
}

static Building drawn(const char *text, ElBandTable table) {
    Building building = {.art = {.image = drawing(text)}, .table = table};
    raise_it(&building);
    return building;
}

static void demolish(Building *building) {
    el_voxels_free(building->voxels);
    el_art_free(&building->art);
}

static ElPixel voxel(const Building *building, int x, int y, int z) {
    ElCell cell = {{x, y, z}};
    return el_voxel_is_solid(building->voxels, cell) ? *el_voxel(building->voxels, cell) : (ElPixel){0};
}

static int top_of(const Building *building, int x, int y) {
    int z = building->measures.height - 1;
    while (z >= 0 && !voxel(building, x, y, z).a) {
        z--;
    }
    return z;
}

static void assert_colour(ElPixel found, ElPixel wanted) {
    assert_memory_equal(&found, &wanted, sizeof found);
}

static void assert_same_image(ElImage found, ElImage wanted) {
    assert_int_equal(found.width, wanted.width);
    assert_int_equal(found.height, wanted.height);
    assert_memory_equal(found.pixels, wanted.pixels, el_area(found.width, found.height) * sizeof(ElPixel));
}

static void assert_on_palette(const Building *building) {
    const ElImage *image = &building->art.image;
    for (size_t cell = 0; cell < el_cell_total(building->voxels->size); cell++) {
        ElPixel colour = building->voxels->cells[cell];
        int i = 0;
        while (colour.a && i < image->width * image->height && !el_same_pixel(colour, image->pixels[i])) {
            i++;
        }
        assert_true(i < image->width * image->height);
    }
}

static void every_voxel_has_a_colour_of_the_sprite(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof EXAMPLES / sizeof *EXAMPLES; i++) {
        Building building = example(EXAMPLES[i]);
        assert_on_palette(&building);
        demolish(&building);
    }
}

static void assert_front_is_the_sprite(const char *name, int first_row) {
    Building building = example(name);
    const ElImage *sprite = &building.art.image;
    ElCamera camera = {.zoom = 1, .column = (float)sprite->width / 2, .row = (float)sprite->height};
    ElError error = {0};
    ElPicture picture;
    ElImage front;
    assert_true(el_blocks_draw(building.voxels, &camera, &picture, NULL, &error));
    assert_true(el_image_create(&front, sprite->width, sprite->height - first_row, &error));
    el_image_paste(el_layer_image(&picture, EL_DIFFUSE), front, picture.left, picture.top - first_row);
    assert_same_image(front,
                      (ElImage){front.width, front.height, sprite->pixels + first_row * sprite->width});
    el_image_free(&front);
    el_picture_free(&picture);
    demolish(&building);
}

static void from_the_front_walls_ledges_and_cards_are_the_sprite(void **state) {
    (void)state;
    assert_front_is_the_sprite("inn", 15);
    assert_front_is_the_sprite("sign", 0);
}

static void ledges_stand_proud_and_sides_are_not_outline(void **state) {
    (void)state;
    Building inn = example("inn");
    assert_int_equal(inn.measures.depth, 30);
    for (int y = 0; y < 30; y++) {
        assert_int_equal(voxel(&inn, 4, y, 6).a != 0, y >= 3 && y < 27);
        assert_int_equal(voxel(&inn, 4, y, 18).a != 0, y >= 1 && y < 29);
    }
    assert_colour(voxel(&inn, 3, 3, 6), inn.sketch.black);
    assert_colour(voxel(&inn, 3, 26, 6), inn.sketch.black);
    assert_colour(voxel(&inn, 3, 15, 6), el_sketch_pixel(&inn.sketch, 4, 39));
    demolish(&inn);
}

static void panes_are_recessed_and_siding_is_not(void **state) {
    (void)state;
    Building inn = example("inn");
    assert_int_equal(inn.measures.panes, 6); /* five windows and a door */
    assert_false(voxel(&inn, 11, 3, 9).a);
    assert_false(voxel(&inn, 22, 3, 5).a);
    assert_true(voxel(&inn, 11, 26, 9).a);
    assert_true(voxel(&inn, 17, 3, 10).a); /* black seals this siding off, between a window and the door */
    demolish(&inn);

    static const char SHED[] = "#########\n#-------#\n#-#####-#\n#-#...#-#\n#-#####-#\n#########\n";
    for (int depth = 1; depth <= 2; depth++) {
        Building shed = drawn(SHED, (ElBandTable){depth, 1, {{EL_BAND_WALL, 0, 5, 0}}});
        assert_int_equal(shed.measures.voxels, depth == 1 ? 54 : 2 * 54 - 3);
        demolish(&shed);
    }
}

static void the_roof_is_level_follows_its_taper_and_covers_the_walls(void **state) {
    (void)state;
    Building inn = example("inn");
    assert_int_equal(inn.measures.bands[0].taper_rows, 6);
    assert_int_equal(inn.measures.bands[0].taper_columns, 12);
    for (int x = 0; x < inn.measures.width; x++) {
        int top = inn.measures.height - 1 - el_sketch_rows(&inn.sketch, x, (ElStretch){0, 14}).first;
        for (int y = 0; y < inn.measures.depth; y++) {
            assert_int_equal(top_of(&inn, x, y), top); /* so no wall stands above it, or beside it */
        }
        ElPixel rim[] = {inn.sketch.black, inn.sketch.dark, inn.sketch.dark, inn.sketch.black, {0}};
        for (int down = 0; down <= EL_ROOF_THICKNESS; down++) {
            assert_colour(voxel(&inn, x, 0, top - down), rim[down]);
        }
        assert_colour(voxel(&inn, x, 1, top - 3), x == 0 || x == 47 ? inn.sketch.black : inn.sketch.dark);
    }
    demolish(&inn);
}

static void the_roof_repeats_at_its_own_period_from_the_far_edge(void **state) {
    (void)state;
    Building inn = example("inn");
    assert_int_equal(inn.measures.bands[0].period, 3);
    for (int x = 1; x < 47; x++) { /* the tapered ends too, whose first rows are not in the picture */
        for (int row = 1; row < 29; row++) {
            assert_colour(voxel(&inn, x, 29 - row, top_of(&inn, x, 0)),
                          el_sketch_pixel(&inn.sketch, x, 9 + row % 3));
        }
    }
    demolish(&inn);
}

static void a_narrow_roof_is_widened_and_a_chimney_reaches_its_slope(void **state) {
    (void)state;
    static const char HUT[] = "  ++       \n"
                              "     ###   \n"
                              "   ##---#  \n"
                              " ##------# \n"
                              " ######### \n"
                              "#---------#\n";
    Building hut = drawn(
        HUT,
        (ElBandTable){4, 3, {{EL_BAND_THIN, 0, 0, 2}, {EL_BAND_ROOF, 1, 4, 0}, {EL_BAND_WALL, 5, 5, 0}}});
    assert_int_equal(top_of(&hut, 0, 2), EL_ROOF_THICKNESS);
    assert_int_equal(top_of(&hut, 10, 2), EL_ROOF_THICKNESS);
    for (int z = 0; z < hut.measures.height; z++) {
        assert_true(voxel(&hut, 2, 3, z).a);
    }
    demolish(&hut);
}

static void a_tray_holds_air_over_its_contents(void **state) {
    (void)state;
    Building crate = example("crate");
    assert_int_equal(crate.measures.height, 9);
    for (int x = 0; x < 24; x++) {
        for (int y = 0; y < 14; y++) {
            bool is_wall = x == 0 || x == 23 || y == 0 || y == 13;
            assert_int_equal(top_of(&crate, x, y), is_wall ? 8 : 0);
            assert_colour(voxel(&crate, x, y, is_wall ? 8 : 0),
                          is_wall ? crate.sketch.black : el_sketch_pixel(&crate.sketch, x, 13 - y));
        }
    }
    demolish(&crate);

    Building lid =
        drawn("#####\n#...#\n#...#\n#...#\n#####\n", (ElBandTable){5, 1, {{EL_BAND_TRAY, 0, 4, 0}}});
    assert_int_equal(lid.measures.voxels, 3 * 16 + 9);
    assert_colour(voxel(&lid, 2, 2, 0), WHITE);
    demolish(&lid);
}

static void a_round_band_is_a_cylinder_as_deep_as_wide(void **state) {
    (void)state;
    Building barrel = example("barrel");
    assert_int_equal(barrel.measures.depth, 20);
    assert_int_equal(barrel.measures.height, 26 - 2 * 3);
    ElCell cell = {{0}};
    do {
        int x = 2 * cell.at[0] - 19;
        int y = 2 * cell.at[1] - 19;
        assert_int_equal(el_voxel_is_solid(barrel.voxels, cell), x * x + y * y <= 20 * 20);
    } while (el_cell_next(&cell, barrel.voxels->size));
    assert_colour(voxel(&barrel, 10, 10, 19), el_sketch_pixel(&barrel.sketch, 10, 3));
    assert_colour(voxel(&barrel, 0, 10, 10), el_sketch_pixel(&barrel.sketch, 1, 13));
    demolish(&barrel);
}

static void a_thin_band_has_its_thickness(void **state) {
    (void)state;
    Building sign = example("sign");
    assert_int_equal(sign.measures.voxels, 18 * 11 * 2 + 4 * 9 * 4);
    demolish(&sign);
}

static void any_scribble_builds_as_any_kind(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 1500; trial++) {
        char text[16 * 16] = {0};
        int width = 1 + (int)random_below(&seed, 14);
        int rows = 1 + (int)random_below(&seed, 14);
        for (int i = 0; i < (width + 1) * rows; i++) {
            text[i] = (char)(i % (width + 1) == width ? '\n' : "#+-.   "[random_below(&seed, 4 + trial % 4)]);
        }
        text[0] = '#';
        ElBandTable table = {.depth = 3 + (int)random_below(&seed, 6)};
        for (int first = 0; first < rows; first = table.bands[table.count++].last + 1) {
            table.bands[table.count] =
                (ElBand){(ElBandKind)random_below(&seed, EL_BAND_KIND_COUNT), first,
                         first + (int)random_below(&seed, (uint32_t)(rows - first)), 1 + trial % 10};
        }
        Building scribble = {.art = {.image = drawing(text)}, .table = table};
        ElError error = {0};
        scribble.voxels = el_raise_building(&scribble.art, &table, &scribble.measures, &error);
        if (scribble.voxels) {
            assert_on_palette(&scribble);
        } else {
            assert_string_equal(error.message, "the model is empty");
        }
        demolish(&scribble);
    }
}

static void an_enlargement_and_a_backdrop_are_undone(void **state) {
    (void)state;
    Building inn = example("inn");
    ElError error = {0};
    for (int scale = 1; scale <= 6; scale++) {
        ElImage large; /* with a border that is no whole number of blocks */
        assert_true(el_image_create(&large, 48 * scale + 9, 46 * scale + 8, &error));
        for (int i = 0; i < large.width * large.height; i++) {
            ElPixel pixel = el_sketch_pixel(&inn.sketch, (i % large.width + 5 * scale - 5) / scale - 5,
                                            (i / large.width + 5 * scale - 4) / scale - 5);
            large.pixels[i] = pixel.a ? pixel : WHITE;
        }
        ElArt art;
        assert_true(el_art_cut(&large, NULL, &art, &error));
        assert_int_equal(art.enlargement, scale);
        assert_same_image(art.image, inn.art.image);
        el_art_free(&art);
        el_image_free(&large);
    }
    demolish(&inn);
}

static void assert_cut(const char *picture_text, const char *mask_text, const char *wanted_text) {
    ElImage picture = drawing(picture_text);
    ElImage mask = mask_text ? drawing(mask_text) : (ElImage){0};
    ElError error = {0};
    ElArt art;
    if (el_art_cut(&picture, mask_text ? &mask : NULL, &art, &error)) {
        ElImage wanted = drawing(wanted_text);
        assert_same_image(art.image, wanted);
        el_image_free(&wanted);
    } else {
        assert_non_null(strstr(error.message, wanted_text));
    }
    el_art_free(&art);
    el_image_free(&picture);
    el_image_free(&mask);
}

static void dark_grey_stops_the_flood_and_a_mask_overrules_it(void **state) {
    (void)state;
    static const char PICTURE[] = ".-.-.\n.##+-\n-#.+.\n.##+-\n";
    assert_cut(PICTURE, NULL, "##+\n#.+\n##+\n");
    assert_cut(PICTURE, "#####\n#####\n##...\n#####\n", ".+.\n");
    assert_cut(PICTURE, ".....\n.....\n..###\n.....\n", ".+.\n");
    assert_cut(PICTURE, "     \n     \n  #.#\n     \n", ".+.\n");
    assert_cut(PICTURE, "#.\n", "is 5 x 4 pixels, but its mask is 2 x 1");
    assert_cut("..\n--\n", NULL, "nothing but backdrop");
}

static void bad_tables_name_the_band(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"[0, 5], \"kind\": \"wall\"", "bands[1] (wall, rows 0-5) overlaps bands[0] (roof, rows 2-4)"},
        {"[5, 10], \"kind\": \"wall\"", "bands[1] (wall, rows 5-10) passes the picture's end"},
        {"[5, 9], \"kind\": \"wall\"", "gap at rows 0-1, above bands[0]"},
        {"[0, 0], \"kind\": \"wall\"", "gap at rows 1-1, between bands[1] (wall, rows 0-0) and bands[0]"},
        {"[0, 1], \"kind\": \"wall\"", "gap at rows 5-9, below bands[0]"},
        {"[9, 5], \"kind\": \"wall\"", "bands[1] (wall, rows 9-5) needs"},
        {"[5, 9], \"kind\": \"tray\"", "bands[1] (tray, rows 5-9) needs a depth of 3"},
        {"[5, 9], \"kind\": \"dome\"", "bands[1].kind"},
        {"[5, 9], \"kind\": \"wall\", \"thickness\": 2", "bands[1].thickness"},
        {"[5, 9], \"kind\": \"thin\", \"thickness\": 11", "bands[1].thickness"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{\"depth\": 2, \"bands\": [{\"rows\": [2, 4], \"kind\": \"roof\"}, {\"rows\": %s}]}",
                 CASES[i][0]);
        ElError error = {0};
        ElJson root;
        ElBandTable table;
        assert_true(el_json_parse(text, strlen(text), "hut.json", &root, &error));
        assert_false(el_band_table_parse(root, 10, &table, &error));
        assert_memory_equal(error.message, "hut.json: ", 10);
        assert_non_null(strstr(error.message, CASES[i][1]));
        el_json_free(&root);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_voxel_has_a_colour_of_the_sprite),
        cmocka_unit_test(from_the_front_walls_ledges_and_cards_are_the_sprite),
        cmocka_unit_test(ledges_stand_proud_and_sides_are_not_outline),
        cmocka_unit_test(panes_are_recessed_and_siding_is_not),
        cmocka_unit_test(the_roof_is_level_follows_its_taper_and_covers_the_walls),
        cmocka_unit_test(the_roof_repeats_at_its_own_period_from_the_far_edge),
        cmocka_unit_test(a_narrow_roof_is_widened_and_a_chimney_reaches_its_slope),
        cmocka_unit_test(a_tray_holds_air_over_its_contents),
        cmocka_unit_test(a_round_band_is_a_cylinder_as_deep_as_wide),
        cmocka_unit_test(a_thin_band_has_its_thickness),
        cmocka_unit_test(any_scribble_builds_as_any_kind),
        cmocka_unit_test(an_enlargement_and_a_backdrop_are_undone),
        cmocka_unit_test(dark_grey_stops_the_flood_and_a_mask_overrules_it),
        cmocka_unit_test(bad_tables_name_the_band),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
