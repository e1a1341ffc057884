/* Black lines cut a wall into patches. Those that reach the building's sides are the wall itself. So is a
 * patch that carries one of their courses on, between two windows, say. The rest are panes. */
#include "bands/panes.h"

#include "bands/table.h"
#include "core/memory.h"
#include "core/vector.h"
#include "sprite/flood.h"
#include "sprite/palette.h"

/* The share of its band's width from which a patch is the wall between corner posts, unless wall frames it.
 */
#define WALL_WIDE 0.75

typedef struct Patch {
    ElStretch columns, rows;
    ElPixel colour;   /* of its first pixel */
    int start, count; /* its stretch of the pixel list */
    bool is_wall;
} Patch;

typedef struct Patches {
    Patch *items; /* walls first, once sorted */
    int count, walls;
    int *pixels;
} Patches;

static bool has_panes(const ElBandTable *table, int row) {
    ElBandKind kind = table->bands[el_band_at(table, row)].kind;
    return kind == EL_BAND_WALL || kind == EL_BAND_LEDGE;
}

/* Whether no frame of its own parts a pixel from the outside. A door may stand on the bottom line. */
static bool is_unframed(const ElSketch *sketch, int x, int row) {
    bool framed = el_sketch_is_inside(sketch, x, row - 1) && el_sketch_is_inside(sketch, x, row + 1);
    for (int offset = -2; offset <= 2; offset++) {
        framed &= el_sketch_is_inside(sketch, x + offset, row);
    }
    return !framed;
}

static Patch describe(const ElSketch *sketch, const ElBandTable *table, const int *pixels, int start,
                      int count) {
    int width = sketch->image->width;
    Patch patch = {{width, 0}, {sketch->image->height, 0}, sketch->image->pixels[pixels[start]], start, count,
                   false};
    for (int i = start; i < start + count; i++) {
        int x = pixels[i] % width;
        int row = pixels[i] / width;
        patch.columns = (ElStretch){el_min(patch.columns.first, x), el_max(patch.columns.last, x)};
        patch.rows = (ElStretch){el_min(patch.rows.first, row), el_max(patch.rows.last, row)};
        patch.is_wall |= is_unframed(sketch, x, row) || !has_panes(table, row);
    }
    return patch;
}

static void find_patches(const ElSketch *sketch, const ElBandTable *table, bool *open, Patches *patches) {
    const ElImage *image = sketch->image;
    for (int i = 0; i < image->width * image->height; i++) {
        open[i] = el_sketch_is_paint(sketch, i % image->width, i / image->width);
    }
    for (int i = 0, listed = 0; i < image->width * image->height; i++) {
        int count = el_flood(open, image->width, image->height, EL_BY_SIDES, i, patches->pixels + listed);
        if (count == 0) {
            continue;
        }
        Patch patch = describe(sketch, table, patches->pixels, listed, count);
        int place = patch.is_wall ? patches->walls++ : patches->count;
        patches->items[patches->count++] = patches->items[place];
        patches->items[place] = patch;
        listed += count;
    }
}

static bool holds(ElStretch outer, ElStretch inner) {
    return outer.first <= inner.first && inner.last <= outer.last;
}

static bool is_pane(const Patches *patches, const Patch *patch, int band_width) {
    bool framed_by_wall = false;
    for (const Patch *wall = patches->items; wall < patches->items + patches->walls; wall++) {
        if (holds(wall->rows, patch->rows) && holds(patch->rows, wall->rows) &&
            el_same_pixel(wall->colour, patch->colour)) {
            return false;
        }
        framed_by_wall |= holds(wall->rows, patch->rows) && holds(wall->columns, patch->columns);
    }
    return framed_by_wall || el_stretch_length(patch->columns) < WALL_WIDE * band_width;
}

bool *el_find_panes(const ElSketch *sketch, const ElBandTable *table, ElArtMeasures *measures,
                    ElError *error) {
    size_t total = (size_t)sketch->image->width * (size_t)sketch->image->height;
    bool *flags = el_allocate(total, sizeof *flags, error);
    Patches patches = {.items = el_allocate(total / 2 + 1, sizeof(Patch), error),
                       .pixels = el_allocate(total, sizeof(int), error)};
    if (flags && patches.items && patches.pixels) {
        find_patches(sketch, table, flags, &patches); /* which leaves every flag clear */
        for (const Patch *patch = patches.items + patches.walls; patch < patches.items + patches.count;
             patch++) {
            ElBandMeasures *band = &measures->bands[el_band_at(table, patch->rows.first)];
            bool pane = is_pane(&patches, patch, band->width);
            band->panes += pane;
            measures->panes += pane;
            for (int i = 0; i < patch->count; i++) {
                flags[patches.pixels[patch->start + i]] = pane;
            }
        }
    } else {
        free(flags);
        flags = NULL;
    }
    free(patches.items);
    free(patches.pixels);
    return flags;
}
