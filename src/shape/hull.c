#include "shape/hull.h"

#include "core/parallel.h"

/* Between two views a point can be farther from the axis than either shows: by up to 1 / cos of half the
 * angle between them. */
enum {
    MANY_VIEWS = 8
};
static const float MANY_VIEWS_SLACK = 1.1F;
static const float FEW_VIEWS_SLACK = 1.5F;

/* The rows that a column of a view covers; first > last if none. */
typedef struct Rows {
    float first, last;
} Rows;

typedef struct Outline {
    const ElViews *views;
    Rows *rows[EL_MAX_DIRECTIONS];
    ElFootprint footprint;
} Outline;

/* How far from the axis the unit can reach. */
static int reach_of(const ElViews *views) {
    float reach = 0;
    for (int i = 0; i < views->count; i++) {
        const ElView *view = &views->view[i];
        reach = el_maxf(reach, el_maxf(view->column, (float)view->width - view->column));
    }
    return (int)(el_minf(reach, EL_FAR) * (views->count < MANY_VIEWS ? FEW_VIEWS_SLACK : MANY_VIEWS_SLACK));
}

static bool find_rows(void *context, int index, ElError *error) {
    (void)error;
    const Outline *outline = context;
    const ElView *view = &outline->views->view[index];
    for (int x = 0; x < view->width; x++) {
        const float *column = view->outline + (size_t)x * (size_t)view->height;
        int first = 1;
        int last = view->height - 2;
        while (first <= last && column[first] > EL_SPAN_MARGIN) {
            first++;
        }
        while (first <= last && column[last] > EL_SPAN_MARGIN) {
            last--;
        }
        outline->rows[index][x] = (Rows){(float)first, (float)last};
    }
    return true;
}

static ElSpan span_at(const Outline *outline, ElVector foot) {
    Rows cells = {-INT16_MAX, EL_SPAN_MARGIN};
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
    const ElFootprint *footprint = &outline->footprint;
    for (int y = 0; y < footprint->size_y; y++) {
        ElVector foot = {(float)(footprint->first_x + x), (float)(footprint->first_y + y), 0};
        footprint->spans[x * footprint->size_y + y] = span_at(outline, foot);
    }
    return true;
}

bool el_enclose_hull(ElSolid *solid, const ElViews *views, ElError *error) {
    int reach = reach_of(views);
    if (reach > EL_MAX_FRAME_SIDE) {
        return EL_FAIL(error, EL_ERROR_INPUT, "a pose reaches more than %d texels from its axis",
                       EL_MAX_FRAME_SIDE);
    }
    int side = 2 * reach + 1;
    ElPool pool = {0};
    ElSpan *spans = el_pool_allocate(&pool, (size_t)side * (size_t)side, sizeof *spans, error);
    Outline outline = {.views = views, .footprint = {-reach, -reach, side, side, spans}};
    bool ok = spans != NULL;
    for (int i = 0; ok && i < views->count; i++) {
        outline.rows[i] = el_pool_allocate(&pool, (size_t)views->view[i].width, sizeof(Rows), error);
        ok = outline.rows[i] != NULL;
    }
    ok = ok && el_parallel_for(views->count, find_rows, &outline, error) &&
         el_parallel_for(side, find_spans, &outline, error) &&
         el_solid_create(solid, &outline.footprint, views->tilt, error);
    el_pool_free(&pool);
    return ok;
}
