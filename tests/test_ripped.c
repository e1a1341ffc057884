/* Grids and pictures as people rip them. */
#include "sprite/picture.h"
#include "support/ripped.h"
#include "support/samples.h"
#include "support/shell.h"

#include <math.h>

static const ElPixel MAGENTA = {255, 0, 255, 255};
static const ElPixel BLACK = {0, 0, 0, 255};

typedef struct Rip {
    int cell[2], count[2];
    int margin, spacing, slack; /* the last is further room at the right and the bottom */
    ElPixel backdrop, between;
} Rip;

/* An ellipse that is as wide as its column says, with a black spot. It is not symmetric about the cell's
 * centre. */
static ElPixel figure(const Rip *rip, int column, int row, int x, int y) {
    double across = (x - 0.5 * rip->cell[0] + 1) / (rip->cell[0] * (0.25 + 0.05 * (column % 3)));
    double down = (y - 0.5 * rip->cell[1]) / (0.35 * rip->cell[1]);
    ElPixel colour = {(uint8_t)(60 + 9 * column + x), (uint8_t)(120 + 9 * row + y), 60, 255};
    return hypot(across, down) < 0.3 ? BLACK : hypot(across, down) < 1 ? colour : rip->backdrop;
}

static void save_rip(const char *path, const Rip *rip) {
    int size[2];
    for (int i = 0; i < 2; i++) {
        size[i] = 2 * rip->margin + rip->count[i] * (rip->cell[i] + rip->spacing) - rip->spacing + rip->slack;
    }
    ElImage image;
    assert_true(el_image_create(&image, size[0], size[1], &(ElError){0}));
    for (int i = 0; i < size[0] * size[1]; i++) {
        div_t x = div(i % size[0] - rip->margin, rip->cell[0] + rip->spacing);
        div_t y = div(i / size[0] - rip->margin, rip->cell[1] + rip->spacing);
        bool inside = x.rem >= 0 && x.rem < rip->cell[0] && x.quot < rip->count[0] && y.rem >= 0 &&
                      y.rem < rip->cell[1] && y.quot < rip->count[1] && i % size[0] >= rip->margin &&
                      i / size[0] >= rip->margin;
        image.pixels[i] = inside ? figure(rip, x.quot, y.quot, x.rem, y.rem) : rip->between;
    }
    save_picture(path, image);
    el_image_free(&image);
}

static ElSprite *read_rip(const char *path, const Rip *rip, bool with_size) {
    save_rip(path, rip);
    ElGrid grid = {with_size ? rip->cell[0] : 0, with_size ? rip->cell[1] : 0, .directions = 0};
    return read_sprite(path, &(ElReadOptions){.grid = grid, .keep_shadows = true});
}

static void margins_spacing_and_lines_are_no_part_of_the_unit(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 60; trial++) {
        Rip rip = {{20 + 2 * (int)random_below(&seed, 12), 20 + 2 * (int)random_below(&seed, 12)},
                   {4 + (int)random_below(&seed, 6), 2 + (int)random_below(&seed, 4)},
                   .margin = 0};
        ElSprite *clean = read_rip("clean.png", &rip, true);
        rip.margin = (int)random_below(&seed, 5);
        rip.spacing = 1 + (int)random_below(&seed, 4);
        rip.backdrop = trial % 2 ? MAGENTA : (ElPixel){0};
        rip.between = trial % 3 == 0 ? BLACK : rip.backdrop;
        ElSprite *ripped = read_rip("ripped.png", &rip, true);
        assert_int_equal(ripped->frame_count, clean->frame_count);
        assert_int_equal(sprite_difference(clean, ripped, EL_DIFFUSE), 0);
        ElSprite *found = read_rip("ripped.png", &rip, false);
        ElCellAxis across = el_sprite_origin(found).cells.axes[0];
        assert_int_equal(across.size + across.spacing, rip.cell[0] + rip.spacing);
        assert_int_equal(found->frame_count, clean->frame_count);
        el_sprite_free(clean);
        el_sprite_free(ripped);
        el_sprite_free(found);
    }
}

static void a_grid_is_written_with_its_margins(void **state) {
    (void)state;
    const Rip RIPS[] = {{{24, 30}, {8, 3}, .margin = 3, .spacing = 2}, {{24, 30}, {8, 3}, .slack = 83}};
    for (const Rip *rip = RIPS; rip < RIPS + 2; rip++) {
        ElSprite *sprite = read_rip("in.png", rip, true);
        write_sprite(sprite, "out.png");
        ElImage images[2];
        assert_true(el_image_read("in.png", &images[0], &(ElError){0}) &&
                    el_image_read("out.png", &images[1], &(ElError){0}));
        assert_true(images[0].width == images[1].width && images[0].height == images[1].height);
        assert_memory_equal(images[0].pixels, images[1].pixels,
                            el_area(images[0].width, images[0].height) * 4);
        assert_int_equal(sprite->frame_count, 24);
        el_image_free(&images[0]);
        el_image_free(&images[1]);
        el_sprite_free(sprite);
    }
}

static void lines_that_are_drawn_over_the_cells_go_but_a_pole_stays(void **state) {
    (void)state;
    Rip rip = {{24, 30}, {8, 3}, .margin = 0};
    ElSprite *clean = read_rip("clean.png", &rip, true);
    for (int offset = 0; offset <= 12; offset += 12) {
        ElImage image;
        assert_true(el_image_read("clean.png", &image, &(ElError){0}));
        for (int i = 0; i < image.width * image.height; i++) {
            image.pixels[i] =
                i % 24 == offset || (offset == 0 && i / image.width % 30 == 0) ? BLACK : image.pixels[i];
        }
        save_picture("ruled.png", image);
        ElSprite *ruled = read_sprite(
            "ruled.png", &(ElReadOptions){.grid = {24, 30, .directions = 8}, .keep_shadows = true});
        assert_true(offset == 0 ? sprite_difference(clean, ruled, EL_DIFFUSE) == 0
                                : ruled->frames[0].height == 30);
        el_sprite_free(ruled);
        el_image_free(&image);
    }
    el_sprite_free(clean);
}

static void a_flat_unit_that_nearly_fills_its_cell_is_no_ruled_line(void **state) {
    (void)state;
    for (int side = 20; side <= 160; side *= 2) {
        ElImage image;
        assert_true(el_image_create(&image, 8 * side, side, &(ElError){0}));
        for (int i = 0; i < 8 * side * side; i++) {
            div_t place = div(i, 8 * side);
            bool inside =
                hypot(place.rem % side + 0.5 - 0.5 * side, place.quot + 0.5 - 0.5 * side) < 0.48 * side;
            image.pixels[i] = inside ? (ElPixel){200, 40, 40, 255} : (ElPixel){0};
        }
        save_picture("ball.png", image);
        ElSprite *ball = read_sprite("ball.png", &(ElReadOptions){.grid = {side, side, .directions = 8}});
        assert_false(el_sprite_origin(ball).cells.ruled);
        assert_pixel(frame_texel(ball, 3, EL_DIFFUSE, side / 2, side / 2), 200, 40, 40, 255);
        el_sprite_free(ball);
        el_image_free(&image);
    }
}

/* A plank that turns, and is a little longer in each pose. Only its colours tell its ends apart. */
static void save_turning_plank(int directions, int poses, int columns) {
    const int SIDE = 48;
    int rows = (directions + columns - 1) / columns;
    ElImage image;
    assert_true(el_image_create(&image, columns * SIDE, poses * rows * SIDE, &(ElError){0}));
    for (int i = 0; i < image.width * image.height; i++) {
        div_t x = div(i % image.width, SIDE);
        div_t y = div(i / image.width, SIDE);
        int direction = y.quot % rows * columns + x.quot;
        int pose = y.quot / rows;
        double turn = 6.28319 * direction / directions;
        double across = x.rem - 23.5;
        double away = 1.4 * (23.5 - y.rem);
        double ahead = across * sin(turn) + away * cos(turn);
        if (direction < directions && fabs(ahead) < 18 + pose &&
            fabs(across * cos(turn) - away * sin(turn)) < 7) {
            image.pixels[i] = (ElPixel){ahead > 6 ? 220 : 60, 90, 60, 255};
        }
    }
    save_picture("plank.png", image);
    el_image_free(&image);
}

static void a_turn_that_wraps_over_rows_is_one_pose(void **state) {
    (void)state;
    static const int SHEETS[][3] = {{36, 1, 8}, {32, 2, 8}, {16, 3, 4}, {8, 4, 8}, {16, 3, 16}, {64, 1, 8}};
    for (size_t i = 0; i < sizeof SHEETS / sizeof *SHEETS; i++) {
        save_turning_plank(SHEETS[i][0], SHEETS[i][1], SHEETS[i][2]);
        ElSprite *plank = read_sprite("plank.png", &(ElReadOptions){.grid = {48, 48, .directions = 0}});
        assert_int_equal(plank->frame_count, SHEETS[i][0] * SHEETS[i][1]);
        assert_near(plank->frames[1].heading, 360.0 / SHEETS[i][0], 0.001);
        assert_int_equal(el_sprite_origin(plank).cells.wrapped,
                         SHEETS[i][0] > SHEETS[i][2] ? SHEETS[i][0] : 0);
        el_sprite_free(plank);
    }
}

static void a_found_grid_is_printed_and_a_doubtful_one_suggested(void **state) {
    (void)state;
    save_rip("plain.png", &(Rip){{24, 30}, {8, 3}, .margin = 0});
    assert_says(expect(0, "eyelevel build plain.png -o out.png").err,
                "a grid of 24x30, 8 cells across and 3 down");
    assert_near(number_at(expect_json(0, "eyelevel info plain.png --json"), "grid.cell.1"), 30, 0);
    ElImage image;
    assert_true(el_image_read("plain.png", &image, &(ElError){0}));
    for (int i = 11 * image.width; i < 19 * image.width; i++) { /* the first row's frames touch */
        image.pixels[i] = (ElPixel){(uint8_t)i, 9, 9, 255};
    }
    save_picture("touching.png", image);
    el_image_free(&image);
    assert_says(expect(1, "eyelevel build touching.png -o out.png").err, "likely 24x30");
    save_rip("padded.png", &(Rip){{24, 30}, {8, 5}, .slack = 83});
    assert_says(expect(1, "eyelevel build padded.png -o out.png").err, "likely 24x30");
    save_rip("pair.png", &(Rip){{24, 30}, {2, 1}, .margin = 0});
    assert_says(expect(1, "eyelevel build pair.png -o out.png").err, "is one picture");
}

static void other_kinds_of_picture_are_read(void **state) {
    (void)state;
    const ElReadOptions options = {.grid = {8, 8, .directions = 4}, .keep_shadows = true};
    ElSprite *png = read_sprite("grid.png", &options);
    expect(0, "cp keyed.bmp misnamed.png");
    static const char *const FILES[] = {"keyed.bmp", "keyed.tga", "misnamed.png"};
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        ElSprite *other = read_sprite(FILES[i], &options);
        assert_int_equal(sprite_difference(png, other, EL_DIFFUSE), 0);
        el_sprite_free(other);
    }
    el_sprite_free(png);
    ElImage dot;
    assert_true(el_image_read("dot.gif", &dot, &(ElError){0}));
    assert_int_equal(dot.pixels[0].a, 0);
    assert_pixel(dot.pixels[1], 255, 0, 0, 255);
    el_image_free(&dot);
}

static void pictures_that_would_be_misread_are_refused(void **state) {
    (void)state;
    expect(0, "(head -c 42 dot.gif; tail -c +20 dot.gif) >two.gif; head -c 900 keyed.bmp >short.bmp");
    assert_refused("two.gif", NULL, "is an animated GIF");
    assert_refused("short.bmp", NULL, "cut short");
    ElBuffer bmp = load_bytes("keyed.bmp");
    el_store_u32(bmp.data + 18, 20000);
    el_store_u32(bmp.data + 22, 20000);
    save_bytes("huge.bmp", bmp.data, bmp.size);
    assert_refused("huge.bmp", NULL, "past the limit");
    el_buffer_free(&bmp);
    static const char OVERFULL[] = "\xFF\xD8\xFF\xC4\0\x13\x10zzzzzzzzzzzzzzzz\xFF\xD9"; /* a Huffman table */
    save_bytes("overfull.jpg", OVERFULL, sizeof OVERFULL - 1);
    assert_refused("overfull.jpg", NULL, "damaged or cut short");
}

static double coverage(const ElSprite *sprite, double *most_tint) {
    double sum = 0;
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        ElPicture picture = picture_of(sprite, frame);
        for (int i = 0; i < picture.width * picture.height; i++) {
            ElPixel texel = picture.layers[EL_DIFFUSE][i];
            sum += texel.a / 255.0;
            *most_tint = fmax(*most_tint, (fmin(texel.r, texel.b) - texel.g) * texel.a / 255);
        }
        el_picture_free(&picture);
    }
    return sum;
}

static void a_backdrop_with_jpeg_noise_is_still_a_backdrop(void **state) {
    (void)state;
    Rip rip = {{42, 50}, {8, 2}, .margin = 0};
    ElSprite *clean = read_rip("clean.png", &rip, true);
    double area = coverage(clean, &(double){0});
    const ElPixel BACKDROPS[] = {MAGENTA, {255, 255, 255, 255}};
    for (int i = 0; i < 4; i++) {
        rip.backdrop = BACKDROPS[i % 2];
        save_rip("noisy.jpg", &rip);
        ElImage image;
        assert_true(el_image_read("noisy.jpg", &image, &(ElError){0}));
        save_picture("noisy.png", image);
        ElSprite *noisy =
            read_sprite(i < 2 ? "noisy.jpg" : "noisy.png", &(ElReadOptions){.keep_shadows = true});
        double tint = 0;
        assert_int_equal(noisy->frame_count, 16);
        assert_near(coverage(noisy, &tint) / area, 1, 0.04);
        assert_true(tint < 60);
        el_sprite_free(noisy);
        el_image_free(&image);
    }
    el_sprite_free(clean);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(margins_spacing_and_lines_are_no_part_of_the_unit),
        cmocka_unit_test(a_grid_is_written_with_its_margins),
        cmocka_unit_test(lines_that_are_drawn_over_the_cells_go_but_a_pole_stays),
        cmocka_unit_test(a_flat_unit_that_nearly_fills_its_cell_is_no_ruled_line),
        cmocka_unit_test(a_turn_that_wraps_over_rows_is_one_pose),
        cmocka_unit_test(a_found_grid_is_printed_and_a_doubtful_one_suggested),
        cmocka_unit_test(other_kinds_of_picture_are_read),
        cmocka_unit_test(pictures_that_would_be_misread_are_refused),
        cmocka_unit_test(a_backdrop_with_jpeg_noise_is_still_a_backdrop),
    };
    return cmocka_run_group_tests(tests, enter_ripped_samples, leave_scratch);
}
