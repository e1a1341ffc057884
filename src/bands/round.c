/* A round body seen from above and in front: an elliptical lid, flanks, and the arc of its foot. */
#include "bands/building.h"
#include "core/vector.h"

enum {
    LID_SEARCH = 2
}; /* rows that the lid's drawn near edge may be from where its far edge implies */

typedef struct Body {
    const ElSite *site;
    ElStretch columns, rows;
    ElStretch flanks; /* rows that are height; those above and below are depth */
    int lid_rows;
} Body;

/* A circle seen edge on. Its centre is in columns, of which column x spans x to x + 1. */
typedef struct Ring {
    float centre, radius;
} Ring;

static Ring ring_at(const Body *body, int row) {
    ElStretch stretch = body->columns;
    while (stretch.first <= stretch.last && !el_sketch_is_inside(body->site->sketch, stretch.first, row)) {
        stretch.first++;
    }
    while (stretch.first <= stretch.last && !el_sketch_is_inside(body->site->sketch, stretch.last, row)) {
        stretch.last--;
    }
    return (Ring){(float)(stretch.first + stretch.last + 1) / 2, (float)el_stretch_length(stretch) / 2};
}

/* The column at `across`, which runs from -1 at a ring's left to 1 at its right. */
static int column_at(Ring ring, float across) {
    return (int)floorf(ring.centre + across * ring.radius);
}

static ElStretch rows_at(const Body *body, int x) {
    return el_sketch_rows(body->site->sketch, x, body->rows);
}

/* The rows from one end before the outline stops widening. */
static int arc_rows(const Body *body, int end, int step) {
    int arc = 0;
    for (int rows = 1; rows < el_stretch_length(body->rows); rows++) {
        arc = ring_at(body, end + step * rows).radius > ring_at(body, end + step * arc).radius ? rows : arc;
    }
    return arc;
}

/* An ellipse here is wider than tall, so an outline that goes on widening for longer is true taper. */
static ElStretch find_flanks(const Body *body) {
    int deepest = el_stretch_length(body->columns) / 3;
    int upper = arc_rows(body, body->rows.first, 1);
    int lower = arc_rows(body, body->rows.last, -1);
    int arc = el_min(el_min(upper, lower), deepest);
    return (ElStretch){body->rows.first + (upper > deepest ? arc : upper),
                       body->rows.last - (lower > deepest ? arc : lower)};
}

/* Fits an ellipse to the upper arc, and looks for its other half among the black lines. */
static int find_lid_rows(const Body *body) {
    Ring ring = ring_at(body, body->flanks.first);
    float drops = 0;
    float shapes = 0;
    for (int x = column_at(ring, -1); x < column_at(ring, 1); x++) {
        float across = ((float)x + 0.5F - ring.centre) / ring.radius;
        float shape = 1 - sqrtf(1 - across * across);
        drops += shape * (float)(rows_at(body, x).first - body->rows.first);
        shapes += shape * shape;
    }
    int fitted = shapes > 0 ? (int)lroundf(2 * drops / shapes) : 0;
    for (int miss = 0; fitted > 0 && miss <= LID_SEARCH; miss++) {
        for (int rows = fitted - miss; rows <= fitted + miss; rows += el_max(2 * miss, 1)) {
            if (rows > 1 &&
                el_sketch_is_black(body->site->sketch, column_at(ring, 0), body->rows.first + rows - 1)) {
                return el_min(rows, el_stretch_length(body->rows));
            }
        }
    }
    return el_clamp(fitted, 1, el_stretch_length(body->rows));
}

/* The rows that the lid takes up in a column. */
static ElStretch lid_at(const Body *body, int x) {
    int drop = rows_at(body, x).first - body->rows.first;
    return (ElStretch){body->rows.first + drop, body->rows.first + el_max(drop, body->lid_rows - 1 - drop)};
}

/* The row `step` of `steps` steps down a stretch. */
static int row_along(ElStretch rows, int step, int steps) {
    return rows.first + (steps > 0 ? (2 * step * (rows.last - rows.first) + steps) / (2 * steps) : 0);
}

static ElPixel colour_at(const Body *body, int x, int row) {
    const ElSketch *sketch = body->site->sketch;
    return el_sketch_is_inside(sketch, x, row) ? el_sketch_pixel(sketch, x, row) : sketch->dark;
}

/* The column at `across`, but within the outline: at the picture's sides, that is no line on the body. */
static int painted_column(Ring ring, float across) {
    float most = el_maxf(1 - 1.5F / el_maxf(ring.radius, 1), 0);
    return column_at(ring, el_clampf(across, -most, most));
}

/* A column's flank runs from the lid's near edge down to the foot's. */
static ElPixel flank_colour(const Body *body, float across, int level) {
    int top = lid_at(body, painted_column(ring_at(body, body->flanks.first), across)).last;
    int foot = rows_at(body, painted_column(ring_at(body, body->flanks.last), across)).last;
    int row = row_along((ElStretch){top, el_max(top, foot)}, level, el_stretch_length(body->flanks) - 1);
    return colour_at(body, painted_column(ring_at(body, body->flanks.first + level), across), row);
}

/* Levels count down from the lid. */
static void raise_layer(const Body *body, int level) {
    int width = el_stretch_length(body->columns);
    int z = el_stretch_length(body->flanks) - 1 - level;
    Ring ring = ring_at(body, body->flanks.first + level);
    for (int x = column_at(ring, -1); x < column_at(ring, 1); x++) {
        float across = ((float)x + 0.5F - ring.centre) / ring.radius;
        float half_chord = ring.radius * sqrtf(1 - across * across);
        int nearest = el_min((int)ceilf((float)width / 2 - half_chord - 0.5F), (width - 1) / 2);
        int farthest = width - 1 - nearest;
        ElStretch lid = lid_at(body, x);
        ElPixel flank = flank_colour(body, across, level);
        for (int y = nearest; y <= farthest; y++) {
            *el_site_voxel(body->site, width, x, y, z) =
                level > 0 ? flank : colour_at(body, x, row_along(lid, farthest - y, farthest - nearest));
        }
    }
}

static void raise_body(const ElSite *site, ElStretch columns, ElStretch rows) {
    Body body = {.site = site, .columns = columns, .rows = rows};
    body.flanks = find_flanks(&body);
    body.lid_rows = find_lid_rows(&body);
    for (int level = 0; level < el_stretch_length(body.flanks); level++) {
        raise_layer(&body, level);
    }
    site->measures->height = el_max(site->measures->height, el_stretch_length(body.flanks));
    site->measures->arc_rows = el_max(site->measures->arc_rows, body.flanks.first - rows.first);
}

/* Bodies that stand apart are revolved each about its own axis. */
void el_raise_round(const ElSite *site) {
    const ElStretch none = {site->band->last + 1, -1};
    ElStretch rows = none;
    for (int x = 0, first = 0; x <= site->sketch->image->width; x++) {
        ElStretch here = el_sketch_rows(site->sketch, x, el_band_rows(site->band));
        if (el_stretch_length(here) > 0) {
            rows = (ElStretch){el_min(rows.first, here.first), el_max(rows.last, here.last)};
            continue;
        }
        if (first < x) {
            raise_body(site, (ElStretch){first, x - 1}, rows);
        }
        first = x + 1;
        rows = none;
    }
}
