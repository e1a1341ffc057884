/* Pixel art read as a line drawing: what is outline, what is outside, and where rows and columns end. */
#ifndef EL_BANDS_SKETCH_H
#define EL_BANDS_SKETCH_H

#include "eyelevel/bands.h"

typedef struct ElSketch {
    const ElImage *image;
    ElPixel black, dark;  /* the art's darkest colour, and its darkest that is not outline */
    int lightest_outline; /* luminance; negative if the art has no outline */
} ElSketch;

/* Inclusive, and empty if `last` is below `first`. */
typedef struct ElStretch {
    int first, last;
} ElStretch;

static inline int el_stretch_length(ElStretch stretch) {
    return stretch.last - stretch.first + 1;
}

/* Rec. 601, 0 to 255. */
static inline int el_luminance(ElPixel pixel) {
    return (299 * pixel.r + 587 * pixel.g + 114 * pixel.b + 500) / 1000;
}

/* Borrows the image. */
ElSketch el_sketch(const ElImage *image);

/* All zero outside the silhouette, and beyond the picture. */
ElPixel el_sketch_pixel(const ElSketch *sketch, int x, int row);
bool el_sketch_is_inside(const ElSketch *sketch, int x, int row);
bool el_sketch_is_black(const ElSketch *sketch, int x, int row);

/* Inside, and not black. */
bool el_sketch_is_paint(const ElSketch *sketch, int x, int row);

/* Steps from a pixel to the first paint within an outline's width: 0 on paint, and -1 if there is none. */
int el_sketch_steps_to_paint(const ElSketch *sketch, int x, int row, int step_x, int step_row);

/* The colour behind a pixel, where outline gives way to the paint that it bounds. */
ElPixel el_sketch_behind(const ElSketch *sketch, int x, int row);

/* The columns that the silhouette spans within some rows, and the rows that it spans in one column. */
ElStretch el_sketch_columns(const ElSketch *sketch, ElStretch rows);
ElStretch el_sketch_rows(const ElSketch *sketch, int x, ElStretch rows);

#endif
