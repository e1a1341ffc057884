/* Crack following, with each point moved to where the coverage is a half. */
#include "calibrate/contour.h"

#include "core/memory.h"

enum {
    PROMINENCE = 5, /* points to either side that a corner must stand out beyond */
    RAGGEDNESS = 4, /* the longest loop kept, as a multiple of the way round the frame */
};

/* Outward across each side of a texel, clockwise from the top. */
static const int ACROSS[4] = {0, 1, 0, -1};
static const int DOWN[4] = {-1, 0, 1, 0};

/* A side of a covered texel that faces an uncovered one. */
typedef struct Crack {
    int column, row, side;
} Crack;

typedef struct Tracing {
    const ElRaster *silhouette;
    bool *passed; /* by texel: its top is in a loop already */
    int room;
    ElPoint *loop;
} Tracing;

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

/* Positive if `second` points clockwise of `first`, as the picture shows them. */
static float cross(ElPoint first, ElPoint second) {
    return first.x * second.y - first.y * second.x;
}

static ElPoint way_to(ElPoint from, ElPoint to) {
    return (ElPoint){to.x - from.x, to.y - from.y};
}

/* A loop runs clockwise round the unit. `way` is -1 for the points before one, and 1 for those after it. */
static ElPoint flank_of(const ElPoint *loop, int length, int index, int way) {
    ElPoint flank = {0};
    for (int i = 1; i <= PROMINENCE; i++) {
        int at = index + way * i;
        ElPoint step = way_to(loop[index], loop[at < 0 ? at + length : at >= length ? at - length : at]);
        flank = i == 1 || (float)way * cross(flank, step) < 0 ? step : flank;
    }
    return flank;
}

/* Goes round once from the top of a texel, marking the tops that it passes. */
static void trace_loop(const Tracing *tracing, Crack crack, ElContour *contour) {
    const ElRaster *silhouette = tracing->silhouette;
    int length = 0;
    for (; crack.side != 0 || !tracing->passed[crack.row * silhouette->width + crack.column]; length++) {
        tracing->passed[crack.row * silhouette->width + crack.column] |= crack.side == 0;
        if (length < tracing->room) {
            tracing->loop[length] = point_on(silhouette, crack);
        }
        crack = next_crack(silhouette, crack);
    }
    for (int i = 0; length > 2 * PROMINENCE && length <= tracing->room && i < length; i++) {
        ElPoint here = tracing->loop[i];
        ElPoint before = tracing->loop[i > 0 ? i - 1 : length - 1];
        ElPoint after = tracing->loop[i + 1 < length ? i + 1 : 0];
        if (cross(way_to(here, before), way_to(here, after)) >= 0) {
            continue; /* not convex even between its nearest neighbours */
        }
        ElCorner corner = {here,
                           {flank_of(tracing->loop, length, i, -1), flank_of(tracing->loop, length, i, 1)}};
        if (cross(corner.flanks[0], corner.flanks[1]) < 0 && contour->count < tracing->room / RAGGEDNESS) {
            contour->corners[contour->count++] = corner;
        }
    }
}

bool el_contour_trace(const ElRaster *silhouette, ElContour *contour, ElError *error) {
    int width = silhouette->width;
    int room = RAGGEDNESS * 2 * (width + silhouette->height);
    Tracing tracing = {silhouette, el_allocate((size_t)width * silhouette->height, sizeof(bool), error), room,
                       el_allocate(room, sizeof(ElPoint), error)};
    *contour = (ElContour){.corners = el_allocate(room / RAGGEDNESS, sizeof(ElCorner), error)};
    bool ok = tracing.passed && tracing.loop && contour->corners;
    for (int row = 0; ok && row < silhouette->height; row++) {
        const uint8_t *alpha = el_raster_at(silhouette, 0, row);
        const uint8_t *above = alpha - silhouette->stride;
        for (int column = 0; column < width; column++) {
            if ((alpha[column] >= EL_HALF_COVERED) & (above[column] < EL_HALF_COVERED) &&
                !tracing.passed[row * width + column]) {
                trace_loop(&tracing, (Crack){column, row, 0}, contour);
            }
        }
    }
    free(tracing.passed);
    free(tracing.loop);
    return ok;
}

void el_contour_free(ElContour *contour) {
    free(contour->corners);
}

void el_contour_extrema(const ElContour *contour, const ElPencil *pencil, ElExtrema extrema[2]) {
    extrema[0].count = extrema[1].count = 0;
    for (const ElCorner *corner = contour->corners; corner < contour->corners + contour->count; corner++) {
        ElPoint normal = el_pencil_normal_at(pencil, corner->place);
        float before = normal.x * corner->flanks[0].x + normal.y * corner->flanks[0].y;
        float after = normal.x * corner->flanks[1].x + normal.y * corner->flanks[1].y;
        ElExtrema *list = &extrema[before > 0];
        if ((before != 0) & (before * after >= 0) && list->count < EL_MOST_EXTREMA) {
            list->points[list->count] = corner->place;
            list->planes[list->count++] = el_plane_of(pencil, corner->place);
        }
    }
}
