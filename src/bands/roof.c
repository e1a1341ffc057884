/* A roof seen from above, laid flat as a slab. Its lowest eave rests at the top of the wall, and a gable
 * fills the space under the rest, so that it hides no row of the wall. */
#include "bands/building.h"
#include "core/vector.h"
#include "sprite/palette.h"

#include <stdlib.h>

/* A period's share of mismatched pixels may be this much above the best; the shortest such period wins. */
#define PERIOD_SLACK 0.01

/* What one column of the picture says of the roof. Rows count from the band's top. */
typedef struct Column {
    int x;             /* where its pixels come from */
    int outline;       /* its top row; -1 if the column has no roof */
    ElStretch surface; /* its rows below that outline */
} Column;

typedef struct Roof {
    const ElSite *site;
    int rows, width;
    Column columns[EL_MAX_ART_SIDE];
    ElStretch wall;       /* the columns of the band below */
    int ridge, eave;      /* the least and the greatest outline */
    int length;           /* voxels from front to back */
    int period, repeated; /* rows `repeated` to `repeated + period - 1` fill the depth */
    int hem;              /* rows at the bottom that keep to the near edge */
} Roof;

static ElPixel pixel_at(const Roof *roof, int x, int row) {
    return el_sketch_pixel(roof->site->sketch, x, roof->site->band->first + row);
}

static Column read_column(const ElSite *site, int x) {
    int top = site->band->first;
    ElStretch rows = el_sketch_rows(site->sketch, x, el_band_rows(site->band));
    if (el_stretch_length(rows) <= 0) {
        return (Column){x, -1, {0, -1}};
    }
    int line = el_max(1, el_sketch_steps_to_paint(site->sketch, x, rows.first, 0, 1));
    return (Column){x, rows.first - top, {el_min(rows.first + line, rows.last) - top, rows.last - top}};
}

/* A roof that is drawn narrower than its wall is widened to cover it. */
static void read_outline(Roof *roof, ElStretch drawn) {
    const ElSite *site = roof->site;
    roof->wall =
        site->below ? el_sketch_columns(site->sketch, el_band_rows(site->below)) : (ElStretch){0, -1};
    bool must_cover =
        site->below && (site->below->kind == EL_BAND_WALL || site->below->kind == EL_BAND_LEDGE);
    roof->ridge = roof->rows;
    for (int x = 0; x < roof->width; x++) {
        bool over_wall = must_cover && x >= roof->wall.first && x <= roof->wall.last;
        Column column = read_column(site, over_wall ? el_clamp(x, drawn.first, drawn.last) : x);
        roof->ridge = column.outline >= 0 ? el_min(roof->ridge, column.outline) : roof->ridge;
        roof->eave = el_max(roof->eave, column.outline);
        roof->columns[x] = column;
    }
}

static void measure_taper(const Roof *roof, ElStretch drawn, ElBandMeasures *measures) {
    bool from_left = roof->columns[drawn.first].outline >= roof->columns[drawn.last].outline;
    int end = from_left ? drawn.first : drawn.last;
    int x = end;
    while (roof->columns[x].outline != roof->ridge) {
        x += from_left ? 1 : -1;
    }
    measures->taper_rows = roof->columns[end].outline - roof->ridge;
    measures->taper_columns = abs(x - end);
}

/* The share of surface pixels in `rows` that differ from the one `lag` rows down; 1 if there are none. */
static double mismatch(const Roof *roof, ElStretch rows, int lag) {
    int pairs = 0;
    int different = 0;
    for (int x = 0; x < roof->width; x++) {
        ElStretch surface = roof->columns[x].surface;
        int last = el_min(rows.last, surface.last - 1 - lag); /* the last row is outline */
        for (int row = el_max(rows.first, surface.first); row <= last; row++, pairs++) {
            ElPixel upper = pixel_at(roof, roof->columns[x].x, row);
            ElPixel lower = pixel_at(roof, roof->columns[x].x, row + lag);
            different += !el_same_pixel(upper, lower);
        }
    }
    return pairs > 0 ? (double)different / pairs : 1;
}

static int find_period(const Roof *roof) {
    int period = 1;
    double least = 1;
    for (int lag = 1; lag <= roof->rows / 2; lag++) {
        double share = mismatch(roof, (ElStretch){0, roof->rows}, lag);
        if (share < least - PERIOD_SLACK) {
            least = share;
            period = lag;
        }
    }
    return period;
}

/* Picks rows that truly repeat, as near the middle as may be, so that a skylight is not multiplied. */
static void find_pattern(Roof *roof) {
    int period = roof->period = find_period(roof);
    int middle = roof->repeated = (roof->rows - period) / 2;
    double least = 1;
    for (int first = 1; first + 2 * period < roof->rows; first++) {
        double share = mismatch(roof, (ElStretch){first, first + period - 1}, period);
        if (share < least || (share == least && abs(first - middle) < abs(roof->repeated - middle))) {
            least = share;
            roof->repeated = first;
        }
    }
    int regular = roof->repeated;
    while (mismatch(roof, (ElStretch){regular, regular}, period) <= PERIOD_SLACK) {
        regular++;
    }
    roof->hem = el_min(el_max(roof->rows - regular - period, 1), roof->length / 2);
}

static ElPixel surface_colour(const Roof *roof, const Column *column, int y) {
    int row = roof->length - 1 - y;
    if (y < roof->hem) {
        row = roof->rows - 1 - y;
    } else if (row >= roof->repeated) {
        row = roof->repeated + (row - roof->repeated) % roof->period;
    }
    /* Where the outline tapers, the pattern goes on from further down. */
    while (row < column->surface.first) {
        row += roof->period;
    }
    ElPixel colour =
        pixel_at(roof, column->x, el_min(row, el_max(column->surface.first, column->surface.last - 1)));
    return colour.a ? colour : roof->site->sketch->dark;
}

/* The layer of the slab's top, or -1. */
static int top_of(const Roof *roof, int x) {
    bool roofed = x >= 0 && x < roof->width && roof->columns[x].outline >= 0;
    return roofed ? roof->eave - roof->columns[x].outline + EL_ROOF_THICKNESS - 1 : -1;
}

/* On a steep slope, the slab reaches down to its neighbours. */
static int bottom_of(const Roof *roof, int x) {
    int bottom = top_of(roof, x) - EL_ROOF_THICKNESS + 1;
    for (int side = x - 1; side <= x + 1; side += 2) {
        bottom = top_of(roof, side) >= 0 ? el_min(bottom, top_of(roof, side)) : bottom;
    }
    return bottom;
}

static void lay_slab(const Roof *roof, int x) {
    const ElSketch *sketch = roof->site->sketch;
    int top = top_of(roof, x);
    int bottom = bottom_of(roof, x);
    bool at_end = top_of(roof, x - 1) < 0 || top_of(roof, x + 1) < 0;
    for (int y = 0; y < roof->length; y++) {
        bool on_rim = at_end || y == 0 || y == roof->length - 1;
        ElPixel surface = surface_colour(roof, &roof->columns[x], y);
        for (int z = bottom; z <= top; z++) {
            ElPixel rim = z == top || z == bottom ? sketch->black : sketch->dark;
            ElPixel body = z == bottom ? sketch->dark : surface;
            *el_site_voxel(roof->site, roof->length, x, y, z) = on_rim ? rim : body;
        }
    }
}

/* The commonest paint of the band below, by its shade. */
static ElPixel wall_paint(const Roof *roof) {
    const ElSite *site = roof->site;
    int counts[UINT8_MAX + 1] = {0};
    ElPixel commonest = site->sketch->dark;
    for (int row = site->below->first; row <= site->below->last; row++) {
        for (int x = roof->wall.first; x <= roof->wall.last; x++) {
            ElPixel pixel = el_sketch_pixel(site->sketch, x, row);
            if (el_sketch_is_paint(site->sketch, x, row) &&
                ++counts[el_luminance(pixel)] > counts[el_luminance(commonest)]) {
                commonest = pixel;
            }
        }
    }
    return commonest;
}

/* Carries what stands below up to the slab, keeping the lines at its corners. */
static void fill_gable(const Roof *roof) {
    const ElSite *site = roof->site;
    ElPixel paint = wall_paint(roof);
    for (int x = roof->wall.first; x <= roof->wall.last; x++) {
        bool at_end = x == roof->wall.first || x == roof->wall.last;
        for (int y = 0; y < roof->length; y++) {
            ElPixel support = *el_site_voxel(site, roof->length, x, y, -1);
            for (int z = 0; support.a && z < bottom_of(roof, x); z++) {
                bool is_line = at_end && el_luminance(support) <= site->sketch->lightest_outline;
                *el_site_voxel(site, roof->length, x, y, z) = is_line ? support : paint;
            }
        }
    }
}

void el_raise_roof(const ElSite *site) {
    ElStretch drawn = el_sketch_columns(site->sketch, el_band_rows(site->band));
    if (el_stretch_length(drawn) <= 0) {
        return;
    }
    Roof roof = {.site = site,
                 .rows = el_stretch_length(el_band_rows(site->band)),
                 .width = site->sketch->image->width};
    read_outline(&roof, drawn);
    /* As far out at front and back as it is drawn at the sides, and far enough to cover a ledge. */
    int overhang = (el_stretch_length(drawn) - el_stretch_length(roof.wall)) / 2;
    roof.length = site->depth + 2 * el_clamp(overhang, EL_LEDGE_PROUD, EL_MOST_OVERHANG);
    find_pattern(&roof);
    for (int x = 0; x < roof.width; x++) {
        if (top_of(&roof, x) >= 0) {
            lay_slab(&roof, x);
        }
    }
    if (site->below) {
        fill_gable(&roof);
    }
    measure_taper(&roof, drawn, site->measures);
    site->measures->period = roof.period;
    site->measures->height = roof.eave - roof.ridge + EL_ROOF_THICKNESS;
}
