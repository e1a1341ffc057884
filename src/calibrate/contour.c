/* Crack following, with each point moved to where the coverage is a half. */
#include "calibrate/contour.h"

#include "core/memory.h"

enum {
    PROMINENCE = 5, /* points to either side that an extremum must stand out beyond */
    SHORTEST_LOOP = 4 * PROMINENCE,
    RAGGEDNESS = 4, /* the most points kept, as a multiple of the way round the frame */
};

/* Outward across each side of a texel, clockwise from the top. */
static const int ACROSS[4] = {0, 1, 0, -1};
static const int DOWN[4] = {-1, 0, 1, 0};

/* A side of a covered texel that faces an uncovered one. */
typedef struct Crack {
    int column, row, side;
} Crack;

static int alpha_at(const ElRaster *silhouette, int column, int row) {
    return *el_raster_at(silhouette, column, row);
}

static ElPoint point_on(const ElRaster *silhouette, Crack crack) {
    float out = el_half_covered_at(
        alpha_at(silhouette, crack.column, crack.row),
        alpha_at(silhouette, crack.column + ACROSS[crack.side], crack.row + DOWN[crack.side]));
    ElPoint centre = el_texel_centre(crack.column, crack.row);
    return (ElPoint){centre.x + out * (float)ACROSS[crack.side], centre.y + out * (float)DOWN[crack.side]};
}

static Crack next_crack(const ElRaster *silhouette, Crack crack) {
    int onward = (crack.side + 1) % 4;
    Crack straight = {crack.column + ACROSS[onward], crack.row + DOWN[onward], crack.side};
    Crack left = {straight.column + ACROSS[crack.side], straight.row + DOWN[crack.side],
                  (crack.side + 3) % 4};
    if (alpha_at(silhouette, left.column, left.row) >= EL_HALF_COVERED) {
        return left;
    }
    if (alpha_at(silhouette, straight.column, straight.row) >= EL_HALF_COVERED) {
        return straight;
    }
    return (Crack){crack.column, crack.row, onward};
}

/* Goes round once from the top of a texel, marking the tops that it passes. */
static void trace_loop(const ElRaster *silhouette, Crack crack, bool *passed, int room, ElContour *contour) {
    int start = contour->loop_count > 0 ? contour->loop_ends[contour->loop_count - 1] : 0;
    int end = start;
    for (; crack.side != 0 || !passed[crack.row * silhouette->width + crack.column]; end++) {
        passed[crack.row * silhouette->width + crack.column] |= crack.side == 0;
        if (end < room) {
            contour->points[end] = point_on(silhouette, crack);
        }
        crack = next_crack(silhouette, crack);
    }
    if (end <= room && end - start >= SHORTEST_LOOP) {
        contour->loop_ends[contour->loop_count++] = end;
    }
}

bool el_contour_trace(const ElRaster *silhouette, ElContour *contour, ElError *error) {
    int width = silhouette->width;
    int room = RAGGEDNESS * 2 * (width + silhouette->height);
    *contour = (ElContour){.loop_ends = el_allocate(room / SHORTEST_LOOP, sizeof(int), error),
                           .points = el_allocate(room, sizeof(ElPoint), error)};
    bool *passed = el_allocate((size_t)width * silhouette->height, sizeof *passed, error);
    bool ok = contour->loop_ends && contour->points && passed;
    for (int row = 0; ok && row < silhouette->height; row++) {
        const uint8_t *alpha = el_raster_at(silhouette, 0, row);
        const uint8_t *above = alpha - silhouette->stride;
        for (int column = 0; column < width; column++) {
            if (alpha[column] >= EL_HALF_COVERED && above[column] < EL_HALF_COVERED &&
                !passed[row * width + column]) {
                trace_loop(silhouette, (Crack){column, row, 0}, passed, room, contour);
            }
        }
    }
    free(passed);
    return ok;
}

void el_contour_free(ElContour *contour) {
    free(contour->loop_ends);
    free(contour->points);
}

/* Whether a point is the farthest of its neighbours on one side, on a bulge and not in a notch. */
static bool stands_out(const ElPoint *loop, int length, int index, const ElPencil *pencil, float side) {
    float plane = side * el_plane_of(pencil, loop[index]);
    ElPoint before = loop[index];
    ElPoint after = loop[index];
    for (int i = 1; i <= PROMINENCE; i++) {
        before = loop[index >= i ? index - i : index - i + length];
        after = loop[index + i < length ? index + i : index + i - length];
        if (side * el_plane_of(pencil, before) >= plane || side * el_plane_of(pencil, after) > plane) {
            return false;
        }
    }
    return side * ((after.y - before.y) * pencil->normal.x - (after.x - before.x) * pencil->normal.y) > 0;
}

void el_contour_extrema(const ElContour *contour, const ElPencil *pencil, ElExtrema extrema[2]) {
    extrema[0].count = extrema[1].count = 0;
    for (int loop = 0, start = 0; loop < contour->loop_count; start = contour->loop_ends[loop++]) {
        const ElPoint *points = contour->points + start;
        int length = contour->loop_ends[loop] - start;
        float plane = el_plane_of(pencil, points[0]);
        float rise = plane - el_plane_of(pencil, points[length - 1]);
        for (int i = 0; i < length; i++) {
            float next = el_plane_of(pencil, points[i + 1 < length ? i + 1 : 0]);
            ElExtrema *list = &extrema[rise < 0];
            if (rise * (next - plane) <= 0 && list->count < EL_MOST_EXTREMA &&
                stands_out(points, length, i, pencil, rise < 0 ? -1 : 1)) {
                list->points[list->count] = points[i];
                list->planes[list->count++] = plane;
            }
            rise = next - plane;
            plane = next;
        }
    }
}
