/* A ruled line is a row or column of one colour that is not the backdrop, in an evenly spaced series, with
 * something else beside it. */
#include "core/memory.h"
#include "core/vector.h"
#include "sprite/backdrop.h"
#include "sprite/cells.h"

enum {
    PEN = 3, /* pixels by which cells differ, where lines were drawn over them or JPEG has blurred them */
    SAMPLES = 31,       /* along a line, which vote for its colour */
    LEAST_BACKDROP = 4, /* a backdrop has one in so many of the picture's pixels, which an outline has not */
};

static const double LINE_SHARE = 0.9; /* of a line's length has its colour; frames may overlap the rest */

typedef struct Line {
    ElPixel colour; /* of most of it, if any is */
    int alike;      /* pixels that have that colour */
    bool plain;     /* nearly all do */
    bool ruled;
} Line;

/* Axis 0 has the columns, and axis 1 the rows. */
typedef struct Lines {
    ElImage image;
    int tolerance;
    int counts[2];
    Line *of[2];
} Lines;

static ElPixel *pixel_of(const Lines *lines, int axis, int line, int along) {
    return lines->image.pixels + el_area(lines->image.width, axis == 0 ? along : line) +
           (axis == 0 ? line : along);
}

static void find_colours(const Lines *lines, int axis) {
    for (int line = 0; line < lines->counts[axis]; line++) {
        ElVote vote = {.tolerance = lines->tolerance};
        for (int i = 0; i < SAMPLES; i++) {
            el_vote(&vote,
                    *pixel_of(lines, axis, line, (2 * i + 1) * lines->counts[1 - axis] / (2 * SAMPLES)));
        }
        lines->of[axis][line].colour = vote.leader;
    }
}

/* Columns are counted row by row too, which is how the pixels lie in memory. */
static void find_plain_lines(const Lines *lines) {
    find_colours(lines, 0);
    find_colours(lines, 1);
    int width = lines->image.width;
    int tolerance = lines->tolerance;
    Line *columns = lines->of[0];
    for (int y = 0; y < lines->counts[1]; y++) {
        const ElPixel *row = pixel_of(lines, 1, y, 0);
        lines->of[1][y].alike = el_count_alike(row, width, lines->of[1][y].colour, tolerance);
        for (int x = 0; x < width; x++) {
            columns[x].alike += el_is_alike(row[x], columns[x].colour, tolerance);
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        for (Line *line = lines->of[axis]; line < lines->of[axis] + lines->counts[axis]; line++) {
            line->plain = line->alike >= LINE_SHARE * lines->counts[1 - axis];
        }
    }
}

/* Has the pixels vote that lie just inside the plain lines, and returns how many they are. */
static int64_t poll_inner_edges(const Lines *lines, ElVote *vote) {
    int64_t voters = 0;
    for (int axis = 0; axis < 2; axis++) {
        const Line *own = lines->of[axis];
        for (int line = 1; line + 1 < lines->counts[axis]; line++) {
            bool inner = !own[line].plain && (own[line - 1].plain || own[line + 1].plain);
            for (int along = 0; inner && along < lines->counts[1 - axis]; along++) {
                if (!lines->of[1 - axis][along].plain) {
                    el_vote(vote, *pixel_of(lines, axis, line, along));
                    voters++;
                }
            }
        }
    }
    return voters;
}

/* The picture's border may be a line, so the backdrop is sought inside the lines. */
static ElPixel inner_backdrop(const Lines *lines) {
    ElVote vote = {.tolerance = lines->tolerance};
    poll_inner_edges(lines, &vote);
    vote = (ElVote){.leader = vote.leader, .tolerance = lines->tolerance, .recount = true};
    int64_t voters = poll_inner_edges(lines, &vote);
    int area = lines->image.width * lines->image.height;
    int covered = el_count_alike(lines->image.pixels, area, vote.leader, lines->tolerance);
    bool found = (2 * vote.votes > voters ? LEAST_BACKDROP : 2) * covered > area;
    return found ? vote.leader : el_find_colour_key(lines->image, lines->tolerance);
}

/* Where a unit of one colour nearly fills its cell, the lines through its middle are plain too. But its
 * colour fades out over the lines beside those, and a rule's ends at once. */
static bool end_abruptly(const Lines *lines, int axis) {
    const Line *own = lines->of[axis];
    int count = lines->counts[axis];
    int balance = 0;
    for (int line = 0; line + 1 < count; line++) {
        if (own[line].ruled != own[line + 1].ruled) {
            const Line *rule = &own[line + own[line + 1].ruled];
            const Line *beside = &own[el_clamp(own[line].ruled ? line + PEN : line + 1 - PEN, 0, count - 1)];
            bool fades = !beside->plain && 2 * beside->alike > lines->counts[1 - axis] &&
                         el_is_alike(beside->colour, rule->colour, lines->tolerance);
            balance += fades ? -1 : 1;
        }
    }
    return balance > 0;
}

/* Moves on to the next stretch between ruled lines, past empty margins. `ends` are its first line and the one
 * after its last. */
static bool next_stretch(const Line *lines, int count, int ends[2]) {
    for (ends[0] = ends[1]; ends[0] < count; ends[0] = ends[1] + 1) {
        bool empty = true;
        for (ends[1] = ends[0]; ends[1] < count && !lines[ends[1]].ruled; ends[1]++) {
            empty &= lines[ends[1]].plain;
        }
        if (!empty || (ends[0] > 0 && ends[1] < count && ends[1] - ends[0] >= EL_SMALLEST_CELL)) {
            return true;
        }
    }
    return false;
}

/* The stretches must be alike and evenly spaced. A cell is what they all have. */
static ElCellAxis cells_between(const Line *lines, int count) {
    int stretches = 0;
    int middles[2] = {0}; /* of the first and the last, doubled */
    for (int ends[2] = {0}; next_stretch(lines, count, ends); stretches++) {
        middles[stretches > 0] = ends[0] + ends[1];
    }
    int pitch = stretches > 1 ? (int)lround((middles[1] - middles[0]) / (2.0 * (stretches - 1))) : 0;
    int least[2] = {count, count};
    int most[2] = {0};
    for (int ends[2] = {0}, shift = 0; next_stretch(lines, count, ends); shift += pitch) {
        for (int i = 0; i < 2; i++) {
            least[i] = el_min(least[i], ends[i] - shift);
            most[i] = el_max(most[i], ends[i] - shift);
        }
    }
    int size = least[1] - most[0];
    bool even = most[0] - least[0] <= PEN && most[1] - least[1] <= PEN;
    return stretches > 0 && even && size >= EL_SMALLEST_CELL && size < count
               ? (ElCellAxis){most[0], size, el_max(pitch - size, 0), .count = stretches}
               : (ElCellAxis){0};
}

static void clear_lines(const Lines *lines, int axis) {
    for (int line = 0; line < lines->counts[axis]; line++) {
        for (int along = 0; lines->of[axis][line].ruled && along < lines->counts[1 - axis]; along++) {
            *pixel_of(lines, axis, line, along) = (ElPixel){0};
        }
    }
}

bool el_clear_rules(ElImage image, int tolerance, ElCells *cells, ElPixel *backdrop, ElError *error) {
    Line *all = el_allocate((size_t)image.width + (size_t)image.height, sizeof *all, error);
    if (!all) {
        return false;
    }
    Lines lines = {image, tolerance, {image.width, image.height}, {all, all + image.width}};
    find_plain_lines(&lines);
    ElPixel inner = inner_backdrop(&lines);
    for (Line *line = all; line < all + image.width + image.height; line++) {
        line->ruled = line->plain && !el_is_alike(line->colour, inner, tolerance);
    }
    *cells = (ElCells){0};
    for (int axis = 0; axis < 2; axis++) {
        if (end_abruptly(&lines, axis)) {
            cells->axes[axis] = cells_between(lines.of[axis], lines.counts[axis]);
        }
    }
    cells->ruled = cells->axes[0].count > 1 || cells->axes[1].count > 1;
    for (int axis = 0; axis < 2; axis++) {
        cells->axes[axis] = cells->ruled ? cells->axes[axis] : (ElCellAxis){0};
        if (cells->axes[axis].count > 0) {
            clear_lines(&lines, axis);
        }
    }
    *backdrop = cells->ruled && inner.a == UINT8_MAX ? inner : (ElPixel){0};
    free(all);
    return true;
}
