#include "shape/lift.h"

#include "core/parallel.h"
#include "shape/fuse.h"
#include "shape/relief.h"

/* Texels along the ray: a part's thickness at its outline, and what each texel further in adds. */
static const float RIM_THICKNESS = 4.0F;
static const float THICKENING = 2.6F;

/* As shares of the frame's size. Only the front is ever drawn, so more thickness would only cost time. A
 * step in depth up to the longest bridge is closed, as under a chin or an eave; a longer one would drip. */
static const float MOST_THICKNESS = 0.25F;
static const float LONGEST_BRIDGE = 0.22F;

/* Texels by which a bridge draws forward for each row that it rises. */
static const float BRIDGE_FADE = 2.0F;

/* Columns to either side that must share a bridge: a narrower one would hang like a drip. */
enum {
    BRIDGE_REACH = 2
};

typedef struct Lifting {
    ElSolid *solid;
    const ElView *view;
    float *back; /* the distance at which each ray leaves the solid */
} Lifting;

static bool in_relief(const ElView *view, int at) {
    return view->outline[at] < EL_RELIEF_MARGIN;
}

/* Whether a part ends here: against the backdrop, or well in front of another. */
static bool is_rim(const ElView *view, int at, float step) {
    if (view->outline[at] > -1) {
        return true;
    }
    const float *depth = view->depth + at;
    int aside = 2 * view->height;
    return el_maxf(depth[2], el_maxf(depth[-aside], depth[aside])) > *depth + step;
}

static void thicken(const Lifting *lifting, float most, float step) {
    const ElView *view = lifting->view;
    int area = (int)el_view_area(view);
    float *thickness = lifting->back;
    for (int at = 0; at < area; at++) {
        thickness[at] = is_rim(view, at, step) ? RIM_THICKNESS : el_maxf(most, RIM_THICKNESS);
    }
    for (int at = view->height; at < area; at++) {
        thickness[at] =
            el_minf(thickness[at], el_minf(thickness[at - 1], thickness[at - view->height]) + THICKENING);
    }
    for (int at = area - view->height - 1; at >= 0; at--) {
        thickness[at] =
            el_minf(thickness[at], el_minf(thickness[at + 1], thickness[at + view->height]) + THICKENING);
    }
    for (int at = 0; at < area; at++) {
        lifting->back[at] = view->depth[at] + thickness[at];
    }
}

/* What shows below an overhang goes on behind it. `bridges` is scratch. */
static void bridge_steps(const Lifting *lifting, float longest, float *bridges) {
    const ElView *view = lifting->view;
    int area = (int)el_view_area(view);
    float below = -EL_FAR;
    for (int at = area - 1; at >= 0; at--) {
        bool covered = view->coverage[at] > 0.5F;
        below = covered ? el_maxf(below - BRIDGE_FADE, view->depth[at] + RIM_THICKNESS) : -EL_FAR;
        bridges[at] = covered && below - view->depth[at] < longest ? below : -EL_FAR;
    }
    int aside = BRIDGE_REACH * view->height;
    for (int at = aside; at < area - aside; at++) {
        float shared = EL_FAR;
        for (int other = at - aside; other <= at + aside; other += view->height) {
            shared = el_minf(shared, bridges[other]);
        }
        lifting->back[at] = el_maxf(lifting->back[at], shared);
    }
}

/* The first and last y of a texel's stretch of ray, with room for the distances about it. */
static void ray_extent(const Lifting *lifting, int at, int *first, int *last) {
    const ElView *view = lifting->view;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a view that has texel `at` has rows */
    float start = ((float)(at % view->height) - view->row) * view->axes.down.y;
    float back = el_minf(lifting->back[at], el_ground_distance(view, at % view->height));
    *first = (int)floorf(start + view->depth[at] * view->axes.away.y - EL_SPAN_MARGIN);
    *last = (int)ceilf(start + back * view->axes.away.y + EL_SPAN_MARGIN);
}

static void add_ray(const Lifting *lifting, int at, const ElFootprint *footprint) {
    const ElView *view = lifting->view;
    ElSpan *spans = footprint->spans + (ptrdiff_t)(at / view->height) * footprint->size_y;
    int first = 0;
    int last = 0;
    ray_extent(lifting, at, &first, &last);
    for (int y = first; y <= last; y++) {
        int cell = (int)floorf((float)(at % view->height) - view->row - (float)y * view->axes.down.y);
        ElSpan *span = &spans[y - footprint->first_y];
        bool empty = span->first == span->end;
        span->first = (int16_t)(empty ? cell : el_min(span->first, cell));
        span->end = (int16_t)(empty ? cell + 2 : el_max(span->end, cell + 2));
    }
}

static bool enclose(const Lifting *lifting, float tilt, ElPool *pool, ElError *error) {
    const ElView *view = lifting->view;
    int area = (int)el_view_area(view);
    int nearest = INT16_MAX;
    int farthest = -INT16_MAX;
    for (int at = 0; at < area; at++) {
        if (in_relief(view, at)) {
            int first = 0;
            int last = 0;
            ray_extent(lifting, at, &first, &last);
            nearest = el_min(nearest, first);
            farthest = el_max(farthest, last);
        }
    }
    ElFootprint footprint = {-(int)lroundf(view->column), nearest, view->width,
                             el_max(farthest - nearest + 1, 0), NULL};
    footprint.spans =
        el_pool_allocate(pool, (size_t)footprint.size_x * (size_t)footprint.size_y, sizeof(ElSpan), error);
    for (int at = 0; footprint.spans && at < area; at++) {
        if (in_relief(view, at)) {
            add_ray(lifting, at, &footprint);
        }
    }
    return footprint.spans && el_solid_create(lifting->solid, &footprint, tilt, error);
}

static bool fill_slice(void *context, int x, ElError *error) {
    (void)error;
    const Lifting *lifting = context;
    EL_DISPATCH(el_extrude_slice)(lifting->solid, lifting->view, lifting->back, x);
    return true;
}

bool el_lift_solid(ElSolid *solid, ElViews *views, ElError *error) {
    ElPool pool = {0};
    const ElView *view = &views->view[0];
    Lifting lifting = {solid, view, el_view_map(view, &pool, error)};
    bool ok = lifting.back && el_complete_relief(views, error);
    if (ok) {
        float size = sqrtf((float)el_view_area(lifting.view));
        thicken(&lifting, size * MOST_THICKNESS, size * LONGEST_BRIDGE);
        bridge_steps(&lifting, size * LONGEST_BRIDGE, view->front);
        ok = enclose(&lifting, views->tilt, &pool, error) &&
             el_parallel_for(solid->size_x, fill_slice, &lifting, error);
    }
    el_pool_free(&pool);
    return ok;
}
