#include "shape/solid.h"

#include "core/parallel.h"

#include <string.h>

/* Texels outside a silhouette that still get cells: enough for a soft edge and a normal. */
static const float SPAN_MARGIN = 2;

/* The rows that a column of a view covers; first > last if none. */
typedef struct Rows {
    float first, last;
} Rows;

/* Spans over a square about the axis, in cells below the ground, before the grid is cropped to them. */
typedef struct Outline {
    const ElViews *views;
    Rows *rows[EL_MAX_DIRECTIONS];
    int radius;
    ElSpan *spans;
} Outline;

bool el_solid_allocate(ElSolid *solid, ElError *error) {
    size_t columns = (size_t)solid->size_x * (size_t)solid->size_y;
    solid->cells = el_allocate(columns + 1, (size_t)solid->size_z, error);
    solid->spans = el_allocate(columns, sizeof *solid->spans, error);
    return solid->cells && solid->spans;
}

void el_solid_free(ElSolid *solid) {
    free(solid->cells);
    free(solid->spans);
    *solid = (ElSolid){0};
}

static bool find_rows(void *context, int index, ElError *error) {
    (void)error;
    const Outline *outline = context;
    const ElView *view = &outline->views->view[index];
    for (int x = 0; x < view->width; x++) {
        const float *column = view->outline + (size_t)x * (size_t)view->height;
        int first = 1;
        int last = view->height - 2;
        while (first <= last && column[first] > SPAN_MARGIN) {
            first++;
        }
        while (first <= last && column[last] > SPAN_MARGIN) {
            last--;
        }
        outline->rows[index][x] = (Rows){(float)first, (float)last};
    }
    return true;
}

static ElSpan span_at(const Outline *outline, ElVector foot) {
    Rows cells = {-INT16_MAX, SPAN_MARGIN};
    for (int i = 0; i < outline->views->count && cells.first <= cells.last; i++) {
        const ElView *view = &outline->views->view[i];
        int column =
            el_clamp((int)(el_dot(view->axes.right, foot) + view->column + 0.5F), 0, view->width - 1);
        float ground_row = el_dot(view->axes.down, foot) + view->row;
        cells.first = el_maxf(cells.first, outline->rows[i][column].first - ground_row);
        cells.last = el_minf(cells.last, outline->rows[i][column].last - ground_row);
    }
    return cells.first <= cells.last
               ? (ElSpan){(int16_t)ceilf(cells.first), (int16_t)(floorf(cells.last) + 1)}
               : (ElSpan){0};
}

static bool find_spans(void *context, int x, ElError *error) {
    (void)error;
    const Outline *outline = context;
    int side = 2 * outline->radius + 1;
    for (int y = 0; y < side; y++) {
        ElVector foot = {(float)(x - outline->radius), (float)(y - outline->radius), 0};
        outline->spans[x * side + y] = span_at(outline, foot);
    }
    return true;
}

static bool crop_to_spans(ElSolid *solid, const Outline *outline, ElError *error) {
    int side = 2 * outline->radius + 1;
    int low[3] = {side, side, INT16_MAX};
    int high[3] = {-1, -1, -INT16_MAX};
    for (int at = 0; at < side * side; at++) {
        ElSpan span = outline->spans[at];
        const int first[3] = {at / side, at % side, span.first};
        const int last[3] = {at / side, at % side, span.end - 1};
        for (int axis = 0; axis < 3 && span.first < span.end; axis++) {
            low[axis] = el_min(low[axis], first[axis]);
            high[axis] = el_max(high[axis], last[axis]);
        }
    }
    int size[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = el_min(low[axis], high[axis] + 1) - EL_SOLID_BORDER;
        size[axis] = high[axis] + 1 + EL_SOLID_BORDER - low[axis];
    }
    float cell_height = 1 / cosf(el_radians(outline->views->tilt));
    ElVector corner = {(float)(low[0] - outline->radius), (float)(low[1] - outline->radius),
                       -(float)low[2] * cell_height};
    *solid = (ElSolid){size[0], size[1], size[2] + EL_MAP_SLACK / 2, corner, cell_height, NULL, NULL};
    if (!el_solid_allocate(solid, error)) {
        return false;
    }
    for (int x = low[0] + EL_SOLID_BORDER; x <= high[0]; x++) {
        for (int y = low[1] + EL_SOLID_BORDER; y <= high[1]; y++) {
            ElSpan span = outline->spans[x * side + y];
            if (span.first < span.end) {
                solid->spans[el_column_index(solid, x - low[0], y - low[1])] =
                    (ElSpan){(int16_t)(span.first - low[2]), (int16_t)(span.end - low[2])};
            }
        }
    }
    return true;
}

bool el_solid_enclose(ElSolid *solid, const ElViews *views, float reach, ElError *error) {
    Outline outline = {.views = views, .radius = (int)(reach + SPAN_MARGIN) + 1};
    int side = 2 * outline.radius + 1;
    ElPool pool = {0};
    outline.spans = el_pool_allocate(&pool, (size_t)side * (size_t)side, sizeof(ElSpan), error);
    bool ok = outline.spans != NULL;
    for (int i = 0; ok && i < views->count; i++) {
        outline.rows[i] = el_pool_allocate(&pool, (size_t)views->view[i].width, sizeof(Rows), error);
        ok = outline.rows[i] != NULL;
    }
    ok = ok && el_parallel_for(views->count, find_rows, &outline, error) &&
         el_parallel_for(side, find_spans, &outline, error) && crop_to_spans(solid, &outline, error);
    el_pool_free(&pool);
    return ok;
}
