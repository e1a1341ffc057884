#include "bands/sketch.h"

#include "core/vector.h"

enum {
    DARK_GREY = 80,      /* luminance; a handheld's second shade starts here, and is never outline */
    OUTLINE_SPREAD = 16, /* luminance above the darkest colour that still reads as outline */
    OUTLINE_WIDTH = 3,   /* pixels, at most */
};

static ElPixel darkest_above(const ElImage *image, int floor, ElPixel otherwise) {
    ElPixel darkest = otherwise;
    int least = UINT8_MAX + 1;
    for (int i = 0; i < image->width * image->height; i++) {
        int luminance = el_luminance(image->pixels[i]);
        if (image->pixels[i].a && luminance > floor && luminance < least) {
            darkest = image->pixels[i];
            least = luminance;
        }
    }
    return darkest;
}

ElSketch el_sketch(const ElImage *image) {
    ElPixel black = darkest_above(image, -1, (ElPixel){0});
    int lightest_outline = el_luminance(black) < DARK_GREY ? el_luminance(black) + OUTLINE_SPREAD : -1;
    return (ElSketch){image, black, darkest_above(image, lightest_outline, black), lightest_outline};
}

ElPixel el_sketch_pixel(const ElSketch *sketch, int x, int row) {
    const ElImage *image = sketch->image;
    bool in_picture = x >= 0 && x < image->width && row >= 0 && row < image->height;
    return in_picture ? image->pixels[row * image->width + x] : (ElPixel){0};
}

bool el_sketch_is_inside(const ElSketch *sketch, int x, int row) {
    return el_sketch_pixel(sketch, x, row).a != 0;
}

bool el_sketch_is_black(const ElSketch *sketch, int x, int row) {
    ElPixel pixel = el_sketch_pixel(sketch, x, row);
    return pixel.a && el_luminance(pixel) <= sketch->lightest_outline;
}

bool el_sketch_is_paint(const ElSketch *sketch, int x, int row) {
    return el_sketch_is_inside(sketch, x, row) && !el_sketch_is_black(sketch, x, row);
}

int el_sketch_steps_to_paint(const ElSketch *sketch, int x, int row, int step_x, int step_row) {
    for (int steps = 0; steps <= OUTLINE_WIDTH; steps++, x += step_x, row += step_row) {
        if (!el_sketch_is_black(sketch, x, row)) {
            return el_sketch_is_inside(sketch, x, row) ? steps : -1;
        }
    }
    return -1;
}

/* +1 or -1: the way to the middle of the stretch of silhouette that holds the pixel. */
static int inward(const ElSketch *sketch, int x, int row) {
    for (int reach = 1;; reach++) {
        if (!el_sketch_is_inside(sketch, x - reach, row)) {
            return 1;
        }
        if (!el_sketch_is_inside(sketch, x + reach, row)) {
            return -1;
        }
    }
}

/* Whether the pixel is in the line along the very top, but not at one of its ends. */
static bool is_skyline(const ElSketch *sketch, int x, int row) {
    return el_sketch_rows(sketch, x, (ElStretch){0, row}).first == row &&
           el_sketch_is_inside(sketch, x - 1, row) && el_sketch_is_inside(sketch, x + 1, row);
}

ElPixel el_sketch_behind(const ElSketch *sketch, int x, int row) {
    if (!el_sketch_is_black(sketch, x, row)) {
        return el_sketch_pixel(sketch, x, row);
    }
    int way = inward(sketch, x, row);
    int steps = el_sketch_steps_to_paint(sketch, x, row, way, 0);
    if (steps >= 0) {
        return el_sketch_pixel(sketch, x + way * steps, row);
    }
    /* A line right across goes on round the sides. Only as a lid would it be a slab. */
    steps = is_skyline(sketch, x, row) ? el_sketch_steps_to_paint(sketch, x, row, 0, 1) : 0;
    return el_sketch_pixel(sketch, x, row + el_max(steps, 0));
}

ElStretch el_sketch_rows(const ElSketch *sketch, int x, ElStretch rows) {
    while (rows.first <= rows.last && !el_sketch_is_inside(sketch, x, rows.first)) {
        rows.first++;
    }
    while (rows.first <= rows.last && !el_sketch_is_inside(sketch, x, rows.last)) {
        rows.last--;
    }
    return rows;
}

ElStretch el_sketch_columns(const ElSketch *sketch, ElStretch rows) {
    ElStretch columns = {0, sketch->image->width - 1};
    while (columns.first <= columns.last &&
           el_stretch_length(el_sketch_rows(sketch, columns.first, rows)) <= 0) {
        columns.first++;
    }
    while (columns.first <= columns.last &&
           el_stretch_length(el_sketch_rows(sketch, columns.last, rows)) <= 0) {
        columns.last--;
    }
    return columns;
}
