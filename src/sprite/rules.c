/* A ruled line is a row or column of one colour that is not the backdrop, in an evenly spaced series. */
#include "core/memory.h"
#include "core/vector.h"
#include "sprite/backdrop.h"
#include "sprite/cells.h"

enum {
    PEN = 2,            /* pixels by which lines that were drawn over the cells make the outer cells differ */
    SAMPLES = 31,       /* along a line, which vote for its colour */
    LEAST_BACKDROP = 4, /* a backdrop has one in so many of the picture's pixels, which an outline has not */
};

static const double LINE_SHARE = 0.9; /* of a line's length has its colour; frames may overlap the rest */

typedef struct Line {
    ElPixel colour;
    bool plain; /* it has that colour nearly throughout */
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

/* It stops at the first proof that the line is not plain, as most of those with frames on them soon give. */
static bool is_plain(const Lines *lines, int axis, int line, ElPixel colour) {
    int length = lines->counts[1 - axis];
    int spare = (int)((1 - LINE_SHARE) * length);
    for (int along = 0; spare >= 0 && along < length; along++) {
        spare -= !el_is_alike(*pixel_of(lines, axis, line, along), colour, lines->tolerance);
    }
    return spare >= 0;
}

static void find_plain_lines(const Lines *lines, int axis) {
    for (int line = 0; line < lines->counts[axis]; line++) {
        ElVote vote = {.tolerance = lines->tolerance};
        for (int i = 0; i < SAMPLES; i++) {
            el_vote(&vote,
                    *pixel_of(lines, axis, line, (2 * i + 1) * lines->counts[1 - axis] / (2 * SAMPLES)));
        }
        lines->of[axis][line] = (Line){vote.leader, .plain = is_plain(lines, axis, line, vote.leader)};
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
    size_t area = el_area(lines->image.width, lines->image.height);
    size_t covered = 0;
    for (size_t i = 0; i < area; i++) {
        covered += el_is_alike(lines->image.pixels[i], vote.leader, lines->tolerance);
    }
    bool found = (2 * vote.votes > voters ? LEAST_BACKDROP : 2) * covered > area;
    return found ? vote.leader : el_find_colour_key(lines->image, lines->tolerance);
}

/* The stretches between the lines must be alike and evenly spaced, but for empty margins. */
static ElCellAxis cells_between(const Line *lines, int count) {
    ElCellAxis cells = {0};
    int previous = 0;
    for (int start = 0, end = 0; start < count; start = end + 1) {
        bool empty = true;
        for (end = start; end < count && !lines[end].ruled; end++) {
            empty &= lines[end].plain;
        }
        int size = end - start;
        bool outer = start == 0 || end == count;
        if (size == 0 || (empty && (outer || size < EL_SMALLEST_CELL))) {
            continue;
        }
        if (cells.count == 0) {
            cells = (ElCellAxis){.margin = start, .size = size};
        } else if (cells.count == 1 && abs(size - cells.size) <= PEN) {
            int first_end = cells.margin + cells.size;
            cells.size = el_min(size, cells.size);
            cells.spacing = start - first_end;
            previous = cells.margin = first_end - cells.size;
        }
        bool in_step = cells.count == 0 || start == previous + cells.size + cells.spacing;
        if (!in_step || size < cells.size || size > cells.size + PEN || size < EL_SMALLEST_CELL) {
            return (ElCellAxis){0};
        }
        previous = start;
        cells.count++;
    }
    return cells.size < count ? cells : (ElCellAxis){0};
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
    find_plain_lines(&lines, 0);
    find_plain_lines(&lines, 1);
    ElPixel inner = inner_backdrop(&lines);
    for (Line *line = all; line < all + image.width + image.height; line++) {
        line->ruled = line->plain && !el_is_alike(line->colour, inner, tolerance);
    }
    *cells = (ElCells){
        .axes = {cells_between(lines.of[0], image.width), cells_between(lines.of[1], image.height)}};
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
