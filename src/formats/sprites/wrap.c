/* A line that holds a whole turn ends one step from its own start. A line of a longer turn ends several steps
 * from its start, and one step from the next line's. */
#include "formats/sprites/wrap.h"

#include "sprite/backdrop.h"

enum {
    SAMPLES = 64 /* along a cell's side, at most */
};

/* In steps, which are differences between neighbouring cells. Differences grow less than angles do. */
static const double OPEN_END = 1.4;  /* from the first line's end to its start, at least */
static const double NEXT_STEP = 1.3; /* to the cell that comes next in the turn, at most */

/* The turn goes on while the next cell differs by under this share of what the first does. So it passes the
 * half turn of a unit that is much the same from behind, and stops at the next pose. */
static const double NEARER = 0.9;

static double difference(ElImage image, ElRectangle a, ElRectangle b) {
    double sum = 0;
    for (int y = 0; y < a.height; y += a.height / SAMPLES + 1) {
        for (int x = 0; x < a.width; x += a.width / SAMPLES + 1) {
            ElPixel first = el_pixel_at(image, a.x + x, a.y + y);
            ElPixel second = el_pixel_at(image, b.x + x, b.y + y);
            sum += el_colour_distance(first, second) * el_min(first.a, second.a) +
                   UINT8_MAX * abs(first.a - second.a);
        }
    }
    return sum;
}

/* From one cell to another, in the steps into the first and out of the second. */
static double steps_between(ElImage image, const ElRectangle *end, const ElRectangle *start) {
    double step = (difference(image, end[-1], *end) + difference(image, *start, start[1])) / 2;
    return difference(image, *end, *start) / fmax(step, 1);
}

int el_turn_length(ElImage image, const ElRectangle *cells, int count, int line_length) {
    if (line_length < 3 || count <= line_length ||
        steps_between(image, cells + line_length - 1, cells) < OPEN_END) {
        return line_length;
    }
    for (int length = line_length; length <= el_min(count, EL_MAX_DIRECTIONS); length++) {
        const ElRectangle *end = cells + length - 1;
        bool last = length == count || el_covered_part(image, end[1]).width == 0;
        if (!last && length % line_length != 0) {
            continue;
        }
        if (last || difference(image, *end, end[1]) >= NEARER * difference(image, *end, *cells)) {
            return steps_between(image, end, cells) < NEXT_STEP ? length : line_length;
        }
        if (length + 1 < count && steps_between(image, end, end + 1) >= NEXT_STEP) {
            break;
        }
    }
    return line_length;
}
