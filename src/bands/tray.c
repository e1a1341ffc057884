/* An open box seen from above. Its rows are the far rim, the contents, the near rim, and perhaps a front. */
#include "bands/building.h"
#include "core/vector.h"

enum {
    LEAST_CONTENTS = 3, /* rows; fewer between two black lines are the top of a double rim */
    LEAST_HEIGHT = 3,   /* voxels: a floor, air and a rim */
};

typedef struct Tray {
    const ElSite *site;
    ElStretch contents;
    int rim;        /* the near rim's row */
    bool has_front; /* else its walls are plain */
    int height;
} Tray;

/* Whether a row is black but for a highlight or two. */
static bool is_rim(const ElSketch *sketch, int row) {
    int black = 0;
    int paint = 0;
    for (int x = 0; x < sketch->image->width; x++) {
        black += el_sketch_is_black(sketch, x, row);
        paint += el_sketch_is_paint(sketch, x, row);
    }
    return black > 4 * paint;
}

/* The first roomy stretch of rows between rims, or else the longest. */
static ElStretch find_contents(const ElSketch *sketch, ElStretch rows) {
    ElStretch best = {0, -1};
    for (int row = rows.first, first = row; row <= rows.last && el_stretch_length(best) < LEAST_CONTENTS;
         row++) {
        if (is_rim(sketch, row) || row == rows.last) {
            best = row - first > el_stretch_length(best) ? (ElStretch){first, row - 1} : best;
            first = row + 1;
        }
    }
    return el_stretch_length(best) > 0 ? best : rows;
}

/* The row that shapes layer z. */
static int row_of(const Tray *tray, int z) {
    return tray->has_front ? tray->rim + tray->height - 1 - z : tray->rim;
}

static ElPixel wall_colour(const Tray *tray, int x, int z, bool on_face) {
    const ElSketch *sketch = tray->site->sketch;
    int row = row_of(tray, z);
    if (!tray->has_front && z < tray->height - 1 && el_sketch_is_inside(sketch, x, row)) {
        return sketch->dark;
    }
    return on_face ? el_sketch_pixel(sketch, x, row) : el_sketch_behind(sketch, x, row);
}

/* The lowest layer down to which column x has a wall on both sides; the height if it is a wall itself. */
static int floor_of(const Tray *tray, int x) {
    const ElSketch *sketch = tray->site->sketch;
    int floor = tray->height;
    while (floor > 0 && el_sketch_is_inside(sketch, x - 1, row_of(tray, floor - 1)) &&
           el_sketch_is_inside(sketch, x, row_of(tray, floor - 1)) &&
           el_sketch_is_inside(sketch, x + 1, row_of(tray, floor - 1))) {
        floor--;
    }
    return floor;
}

/* The contents are spread over the floor, their top row at the far wall. */
static ElPixel floor_colour(const Tray *tray, int x, int y) {
    const ElSketch *sketch = tray->site->sketch;
    int length = tray->site->depth - 2;
    int row = tray->contents.last - (2 * (y - 1) + 1) * el_stretch_length(tray->contents) / (2 * length);
    return el_sketch_is_inside(sketch, x, row) ? el_sketch_pixel(sketch, x, row) : sketch->dark;
}

static void raise_column(const Tray *tray, int x) {
    const ElSite *site = tray->site;
    int floor = floor_of(tray, x);
    for (int z = 0; z < tray->height; z++) {
        for (int y = 0; y < site->depth; y++) {
            bool on_face = y == 0 || y == site->depth - 1;
            if (on_face || z < floor) {
                *el_site_voxel(site, site->depth, x, y, z) = wall_colour(tray, x, z, on_face);
            } else if (z == floor) {
                *el_site_voxel(site, site->depth, x, y, z) = floor_colour(tray, x, y);
            }
        }
    }
}

void el_raise_tray(const ElSite *site) {
    ElStretch rows = el_band_rows(site->band);
    Tray tray = {.site = site, .contents = find_contents(site->sketch, rows)};
    tray.rim = el_min(tray.contents.last + 1, rows.last);
    tray.has_front = rows.last - tray.rim + 1 >= LEAST_HEIGHT;
    /* With no front to go by, a third of its length looks like a box rather than a lid or a well. */
    tray.height =
        tray.has_front ? rows.last - tray.rim + 1 : el_max(LEAST_HEIGHT, el_stretch_length(rows) / 3);
    for (int x = 0; x < site->sketch->image->width; x++) {
        raise_column(&tray, x);
    }
    site->measures->height = tray.height;
}
