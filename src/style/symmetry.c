/* Over opposite directions, whatever turns is as much left of the axis as right of it, on every row. A shadow
 * pulls the lower rows to one side. The unlit side of a dark unit does not, but taking it away would. */
#include "style/symmetry.h"

#include "sprite/meaning.h"

/* Texels by which the rows' centres must stray with the shade, and the share of that left without it. */
static const double LEAST_LEAN = 0.5;
static const double LEAN_LEFT = 0.6;

/* A lopsided unit leans by itself over a half turn. Then shade is aside if the rest is within this many
 * texels of the unit's position, and the shade moves its centre as far again. */
static const double NEAR_PIVOT = 2;

typedef struct Row {
    double texels, columns; /* the number covered, and the sum of their columns */
} Row;

int el_likely_heading(const ElSprite *sprite, int frame) {
    float heading = sprite->frames[frame].pose != EL_NO_POSE
                        ? sprite->frames[frame].heading
                        : el_run_heading(sprite, frame % sprite->run_length);
    return (int)lroundf(heading) % 360;
}

typedef struct Balance {
    double centre; /* the mean column, in texels right of the box's centre */
    double lean;   /* the standard deviation of the rows' own centres */
} Balance;

static Balance balance_of(const Row *rows, int count) {
    Row all = {0};
    double squares = 0;
    for (const Row *row = rows; row < rows + count; row++) {
        all.texels += row->texels;
        all.columns += row->columns;
        squares += row->texels > 0 ? row->columns * row->columns / row->texels : 0;
    }
    double centre = all.columns / fmax(all.texels, 1);
    return (Balance){centre, sqrt(fmax(squares / fmax(all.texels, 1) - centre * centre, 0))};
}

static void add_frame(const ElSprite *sprite, int index, const ElShade *shade, int top, Row *with,
                      Row *without) {
    const ElFrame *frame = &sprite->frames[index];
    ElImage image = el_sprite_colours(sprite, index);
    for (int y = 0; y < image.height; y++) {
        int row = (frame->top - top) / sprite->texel_size + y;
        for (int x = 0; x < image.width; x++) {
            double column = (frame->left - sprite->box_width / 2.0) / sprite->texel_size + x + 0.5;
            double coverage = (double)el_pixel_at(image, x, y).a / UINT8_MAX;
            double unshaded = el_is_shade(shade, image, x, y) ? 0 : coverage;
            with[row] = (Row){with[row].texels + coverage, with[row].columns + coverage * column};
            without[row] = (Row){without[row].texels + unshaded, without[row].columns + unshaded * column};
        }
    }
}

bool el_shade_is_aside(const ElSprite *sprite, const ElShade *shade, bool *aside, ElError *error) {
    ElExtent extent = el_frames_extent(sprite);
    int count = (extent.bottom - extent.top) / sprite->texel_size + 1;
    Row *rows = el_allocate(2 * (size_t)count, sizeof *rows, error);
    if (!rows) {
        return false;
    }
    bool shown[360] = {false};
    bool any_opposite = false;
    for (int i = 0; i < sprite->frame_count; i++) {
        shown[el_likely_heading(sprite, i)] = true;
        any_opposite |= shown[(el_likely_heading(sprite, i) + 180) % 360];
    }
    /* Of a half turn only the two ends count. An odd number of directions has no opposites, but is balanced.
     */
    for (int i = 0; i < sprite->frame_count; i++) {
        if (!any_opposite || shown[(el_likely_heading(sprite, i) + 180) % 360]) {
            add_frame(sprite, i, shade, extent.top, rows, rows + count);
        }
    }
    Balance with = balance_of(rows, count);
    Balance without = balance_of(rows + count, count);
    *aside = (with.lean > LEAST_LEAN && without.lean < LEAN_LEFT * with.lean) ||
             (fabs(without.centre) < NEAR_PIVOT && fabs(with.centre) > fabs(without.centre) + NEAR_PIVOT);
    free(rows);
    return true;
}
