#include "calibrate/contour.h"

#include "core/memory.h"

enum {
    SHORTEST_LOOP = 20,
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
    return silhouette->values[row * silhouette->width + column];
}

static ElEdgePoint point_on(const ElRaster *silhouette, Crack crack) {
    float out = el_half_covered_at(
        alpha_at(silhouette, crack.column, crack.row),
        alpha_at(silhouette, crack.column + ACROSS[crack.side], crack.row + DOWN[crack.side]));
    return (ElEdgePoint){silhouette->left + (float)crack.column + out * (float)ACROSS[crack.side],
                         silhouette->top + (float)crack.row + out * (float)DOWN[crack.side]};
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
                           .points = el_allocate(room, sizeof(ElEdgePoint), error)};
    bool *passed = el_allocate((size_t)width * silhouette->height, sizeof *passed, error);
    bool ok = contour->loop_ends && contour->points && passed;
    const uint8_t *alpha = silhouette->values;
    for (int i = width; ok && i < width * silhouette->height; i++) {
        if (alpha[i] >= EL_HALF_COVERED && alpha[i - width] < EL_HALF_COVERED && !passed[i]) {
            trace_loop(silhouette, (Crack){i % width, i / width, 0}, passed, room, contour);
        }
    }
    free(passed);
    return ok;
}

void el_contour_free(ElContour *contour) {
    free(contour->loop_ends);
    free(contour->points);
}
