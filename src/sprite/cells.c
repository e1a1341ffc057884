/* Cells from a picture's projection profiles. A grid fits if it cuts no frame. Of those that fit, the most
 * regular wins, and then the one whose neighbouring cells agree best. */
#include "sprite/cells.h"

#include "core/memory.h"
#include "core/vector.h"

#include <stdio.h>
#include <string.h>

enum {
    WIDEST_MARGIN = 64,  /* pixels */
    WIDEST_SPACING = 32, /* pixels */
    MOST_CELLS = 256,    /* along an axis, where their size is not given */
    FEWEST_CELLS = 4,    /* fewer are more likely the parts of one picture */
    MOST_SUGGESTIONS = 3,
};

/* Cover on a boundary, as a share of the mean line's. */
static const double STRAY_COVER = 0.1;  /* a few frames that touch their neighbours */
static const double LIKELY_COVER = 0.6; /* still a valley, and worth a suggestion */

/* How far cover must move, on average, to turn a line of cells into the next; as a share of the cell. A flyer
 * and its shadow, or a frame's two halves, are further apart. */
static const double MOST_UNLIKE = 0.15;

/* Pixels of disagreement. Grids of one pitch differ by less, and the one with even margins is taken. */
static const double TIE = 1e-6;
static const double CLEAR_DRIFT =
    0.25; /* pixels from cell to cell; frames of unlike widths hide part of a whole one */

/* The covered pixels on each line across an axis. */
typedef struct Profile {
    int length;
    int64_t *before; /* running totals, from 0 to `length` inclusive */
} Profile;

static bool measure(ElImage image, Profile profiles[2], ElError *error) {
    int64_t *sums = el_allocate((size_t)image.width + (size_t)image.height + 2, sizeof *sums, error);
    if (!sums) {
        return false;
    }
    profiles[0] = (Profile){image.width, sums};
    profiles[1] = (Profile){image.height, sums + image.width + 1};
    const ElPixel *pixel = image.pixels;
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++, pixel++) {
            profiles[0].before[x + 1] += pixel->a > 0;
            profiles[1].before[y + 1] += pixel->a > 0;
        }
    }
    for (const Profile *profile = profiles; profile < profiles + 2; profile++) {
        for (int i = 0; i < profile->length; i++) {
            profile->before[i + 1] += profile->before[i];
        }
    }
    return true;
}

static double cover(const Profile *profile, int start, int length) {
    return (double)(profile->before[start + length] - profile->before[start]);
}

static int start_of(ElCellAxis axis, int cell) {
    return axis.margin + cell * (axis.size + axis.spacing);
}

static bool holds_all(const Profile *profile, ElCellAxis axis) {
    if (axis.count < 1 || start_of(axis, axis.count) - axis.spacing > profile->length) {
        return false;
    }
    double held = 0;
    for (int i = 0; i < axis.count; i++) {
        held += cover(profile, start_of(axis, i), axis.size);
    }
    return held > 0 && held == cover(profile, 0, profile->length);
}

static bool cuts_at_most(const Profile *profile, ElCellAxis axis, double share) {
    double most = share * cover(profile, 0, profile->length) / profile->length;
    for (int i = 1; i < axis.count; i++) {
        int start = start_of(axis, i);
        if (fmin(cover(profile, start - 1, 1), cover(profile, start, 1)) > most) {
            return false;
        }
    }
    return true;
}

static bool fits(const Profile *profile, ElCellAxis axis) {
    return holds_all(profile, axis) && cuts_at_most(profile, axis, STRAY_COVER);
}

/* The mean earth mover's distance, in pixels, between neighbouring lines of cells. A blank one is `blank`
 * away. */
static double disagreement(const Profile *profile, ElCellAxis axis, double blank) {
    double sum = 0;
    for (int i = 1; i < axis.count; i++) {
        int starts[2] = {start_of(axis, i - 1), start_of(axis, i)};
        double totals[2] = {cover(profile, starts[0], axis.size), cover(profile, starts[1], axis.size)};
        if (totals[0] == 0 || totals[1] == 0) {
            sum += blank;
            continue;
        }
        for (int x = 1; x < axis.size; x++) {
            sum += fabs(cover(profile, starts[0], x) / totals[0] - cover(profile, starts[1], x) / totals[1]);
        }
    }
    return sum / el_max(axis.count - 1, 1);
}

/* The finest division of `span` into at most `most` like cells, with the margin and spacing of `axis`. */
static ElCellAxis finest(const Profile *profile, ElCellAxis axis, int span, int most, double share_cut) {
    for (axis.count = most; axis.count > 0; axis.count--) {
        axis.size = span / axis.count - axis.spacing;
        if (span % axis.count == 0 && axis.size >= EL_SMALLEST_CELL && holds_all(profile, axis) &&
            cuts_at_most(profile, axis, share_cut) &&
            disagreement(profile, axis, INFINITY) <= MOST_UNLIKE * axis.size) {
            return axis;
        }
    }
    return (ElCellAxis){0};
}

static int covered_length(const Profile *profile) {
    int end = profile->length;
    while (end > 0 && cover(profile, end - 1, 1) == 0) {
        end--;
    }
    return end;
}

/* The finest cells that tile the axis, though frames touch; or finer ones that leave some of it over. */
static ElCellAxis finest_likely(const Profile *profile, int most) {
    ElCellAxis best = finest(profile, (ElCellAxis){0}, profile->length, most, LIKELY_COVER);
    int end = covered_length(profile);
    double least = 0;
    for (int size = el_max(EL_SMALLEST_CELL, end / MOST_CELLS); size < end; size++) {
        ElCellAxis axis = {.size = size, .count = (end - 1) / size + 1};
        double score = axis.count >= best.count && axis.count <= most && fits(profile, axis)
                           ? disagreement(profile, axis, INFINITY)
                           : INFINITY;
        if (score <= MOST_UNLIKE * size && (axis.count > best.count || score < least)) {
            best = axis;
            least = score;
        }
    }
    return best;
}

/* Cells with this margin and spacing that fill the axis. Its far margin may be like the near one, or have a
 * spacing more, or be missing. */
static ElCellAxis filling(const Profile *profile, ElCellAxis axis) {
    const int far_margins[] = {axis.margin, axis.margin + axis.spacing, 0};
    for (size_t i = 0; i < sizeof far_margins / sizeof *far_margins; i++) {
        axis.far_margin = far_margins[i];
        int span = profile->length - axis.margin - axis.far_margin + axis.spacing;
        if (axis.size == 0) {
            return finest(profile, axis, span, MOST_CELLS, STRAY_COVER);
        }
        axis.count = span / (axis.size + axis.spacing);
        if (span % (axis.size + axis.spacing) == 0 && fits(profile, axis)) {
            return axis;
        }
    }
    return (ElCellAxis){0};
}

static int count_of(const ElCellAxis axes[2]) {
    return axes[0].count * axes[1].count;
}

/* Most sheets have no gaps, and a unit that turns can seem to drift along one axis. So it takes a drift along
 * both to overrule cells that tile the picture. */
static bool drifts(const Profile profiles[2], const ElCellAxis plain[2], const ElCellAxis other[2]) {
    return disagreement(&profiles[0], plain[0], 0) > disagreement(&profiles[0], other[0], 0) + CLEAR_DRIFT &&
           disagreement(&profiles[1], plain[1], 0) > disagreement(&profiles[1], other[1], 0) + CLEAR_DRIFT;
}

/* Tools give both axes one margin and one spacing, which rules out most grids that merely fit. Without a
 * size, spacing is only told from the cells' own empty room where it is more than the margins allow. */
static void find_regular(const Profile profiles[2], const int size[2], ElCellAxis axes[2]) {
    const ElCellAxis known[2] = {axes[0], axes[1]};
    ElCellAxis plain[2] = {0};
    double least = INFINITY;
    for (int spacing = 0; spacing <= WIDEST_SPACING; spacing++) {
        for (int margin = 0; margin <= (size[0] == 0 && spacing > 1 ? 0 : WIDEST_MARGIN); margin++) {
            ElCellAxis trial[2];
            double score = 0;
            for (int i = 0; i < 2; i++) {
                trial[i] = known[i].count > 0
                               ? known[i]
                               : filling(&profiles[i],
                                         (ElCellAxis){.margin = margin, .size = size[i], .spacing = spacing});
                score +=
                    disagreement(&profiles[i], trial[i], 0) + (trial[i].far_margin == margin ? 0 : 2 * TIE);
            }
            if (margin == 0 && spacing == 0) {
                memcpy(plain, trial, sizeof trial);
            }
            int gain = size[0] > 0 ? 0 : count_of(trial) - count_of(axes);
            if (count_of(trial) > 0 && (gain > 0 || (gain == 0 && score < least - TIE))) {
                least = score;
                memcpy(axes, trial, sizeof trial);
            }
        }
    }
    if (count_of(plain) >= count_of(axes) && !drifts(profiles, plain, axes) && count_of(plain) > 0) {
        memcpy(axes, plain, sizeof plain);
    }
}

/* For uneven margins, as in a sheet that was padded to a power of two. The margin is none if that fits, and
 * otherwise centres the frames in their cells. */
static ElCellAxis find_irregular(const Profile *profile, int size) {
    int end = covered_length(profile);
    ElCellAxis best = {0};
    double least = INFINITY;
    for (int spacing = 0; spacing <= WIDEST_SPACING; spacing++) {
        ElCellAxis fitting[WIDEST_MARGIN + 1];
        int count = 0;
        for (int margin = 0; margin <= WIDEST_MARGIN; margin++) {
            fitting[count] =
                (ElCellAxis){margin, size, spacing, .count = (end - 1 - margin) / (size + spacing) + 1};
            count += holds_all(profile, fitting[count]) && cuts_at_most(profile, fitting[count], 0);
        }
        double score = count > 0 ? disagreement(profile, fitting[count / 2], size) : INFINITY;
        if (score < least && score <= MOST_UNLIKE * size) {
            least = score;
            best = fitting[fitting[0].margin == 0 ? 0 : count / 2];
        }
    }
    return best;
}

/* Lines may have been drawn over the cells' own edges, so a given size can reach into them. */
static ElCellAxis widened(ElCellAxis ruled, int size, int length) {
    int growth = size - ruled.size;
    ElCellAxis axis = {el_max(ruled.margin - (growth + 1) / 2, 0), size, ruled.spacing - growth,
                       .count = ruled.count};
    bool apart = axis.count == 1 || axis.spacing >= 0;
    axis.spacing = el_max(axis.spacing, 0);
    return growth >= 0 && apart && start_of(axis, axis.count) - axis.spacing <= length ? axis
                                                                                       : (ElCellAxis){0};
}

/* Cells that tile the picture are taken at their word, unless they cut frames that others would not. */
static void find_of_size(const Profile profiles[2], const int size[2], ElCellAxis axes[2]) {
    ElCellAxis tiling[2];
    bool clean = true;
    for (int i = 0; i < 2; i++) {
        int length = profiles[i].length;
        axes[i] = widened(axes[i], size[i], length);
        tiling[i] = axes[i].count > 0 ? axes[i]
                                      : (ElCellAxis){.size = size[i],
                                                     .count = length % size[i] == 0 ? length / size[i] : 0};
        clean &= tiling[i].count > 0 && cuts_at_most(&profiles[i], tiling[i], STRAY_COVER);
    }
    if (!clean) {
        find_regular(profiles, size, axes);
    }
    if (count_of(axes) > 0) {
        return;
    }
    for (int i = 0; i < 2; i++) {
        bool tiles = count_of(tiling) > 0 || axes[i].count > 0 || fits(&profiles[i], tiling[i]);
        axes[i] = tiles ? tiling[i] : find_irregular(&profiles[i], size[i]);
    }
}

static bool find_evident(const Profile profiles[2], ElCellAxis axes[2]) {
    const bool ruled[2] = {axes[0].count > 0, axes[1].count > 0};
    find_regular(profiles, (const int[2]){0}, axes);
    bool evident = count_of(axes) >= FEWEST_CELLS;
    for (int i = 0; i < 2; i++) { /* where frames touch, a coarser grid than the true one fits */
        evident &= ruled[i] || finest_likely(&profiles[i], MOST_CELLS).count <= axes[i].count;
    }
    return evident;
}

bool el_find_cells(ElImage image, const int size[2], ElCells *cells, ElError *error) {
    Profile profiles[2];
    if (!measure(image, profiles, error)) {
        return false;
    }
    if (size[0] > 0) {
        find_of_size(profiles, size, cells->axes);
    } else {
        cells->found = find_evident(profiles, cells->axes);
    }
    for (int i = 0; i < 2; i++) {
        ElCellAxis *axis = &cells->axes[i];
        axis->far_margin = profiles[i].length - start_of(*axis, axis->count) + axis->spacing;
    }
    if (count_of(cells->axes) == 0 || (size[0] == 0 && !cells->found)) {
        *cells = (ElCells){0};
    }
    free(profiles[0].before);
    return true;
}

bool el_list_likely_grids(ElImage image, char *text, size_t size, ElError *error) {
    Profile profiles[2];
    if (!measure(image, profiles, error)) {
        return false;
    }
    text[0] = 0;
    ElCellAxis axes[2] = {finest_likely(&profiles[0], MOST_CELLS), finest_likely(&profiles[1], MOST_CELLS)};
    for (int i = 0; i < MOST_SUGGESTIONS && count_of(axes) >= FEWEST_CELLS; i++) {
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%dx%d", i > 0 ? " or " : "", axes[0].size, axes[1].size);
        int finer = axes[0].size > axes[1].size; /* the next is coarser along the cell's shorter side */
        axes[finer] = finest_likely(&profiles[finer], axes[finer].count - 1);
    }
    free(profiles[0].before);
    return true;
}
