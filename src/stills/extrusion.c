#include "stills/extrusion.h"

#include "core/parallel.h"
#include "stills/relief.h"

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

static bool in_relief(const ElView *view, int at) {
    return el_outline_at(view, at) < EL_RELIEF_MARGIN;
}

/* Whether a part ends here: against the backdrop, or well in front of another. */
static bool is_rim(const ElExtrusion *extrusion, int at, float step) {
    const ElView *view = extrusion->view;
    if (el_outline_at(view, at) > -1) {
        return true;
    }
    const float *depth = extrusion->front + at;
    int aside = 2 * view->height;
    return el_maxf(depth[2], el_maxf(depth[-aside], depth[aside])) > *depth + step;
}

static void thicken(const ElExtrusion *extrusion, float most, float step) {
    const ElView *view = extrusion->view;
    int area = el_view_area(view);
    float *thickness = extrusion->back;
    for (int at = 0; at < area; at++) {
        thickness[at] = is_rim(extrusion, at, step) ? RIM_THICKNESS : el_maxf(most, RIM_THICKNESS);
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
        extrusion->back[at] = extrusion->front[at] + thickness[at];
    }
}

/* What shows below an overhang goes on behind it. `bridges` is scratch. */
static void bridge_steps(const ElExtrusion *extrusion, float longest, float *bridges) {
    const ElView *view = extrusion->view;
    int area = el_view_area(view);
    float below = -EL_FAR;
    for (int at = area - 1; at >= 0; at--) {
        bool covered = view->coverage[at] > 127;
        below = covered ? el_maxf(below - BRIDGE_FADE, extrusion->front[at] + RIM_THICKNESS) : -EL_FAR;
        bridges[at] = covered && below - extrusion->front[at] < longest ? below : -EL_FAR;
    }
    int aside = BRIDGE_REACH * view->height;
    for (int at = aside; at < area - aside; at++) {
        float shared = EL_FAR;
        for (int other = at - aside; other <= at + aside; other += view->height) {
            shared = el_minf(shared, bridges[other]);
        }
        extrusion->back[at] = el_maxf(extrusion->back[at], shared);
    }
}

/* Visits the points, about a texel apart, on each ray's way through the solid and a little beyond. */
static void walk_rays(const ElExtrusion *extrusion, void (*visit)(void *context, ElVector point),
                      void *context) {
    const ElView *view = extrusion->view;
    for (int x = 0, at = 0; x < view->width; x++) {
        for (int y = 0; y < view->height; y++, at++) {
            if (!in_relief(view, at)) {
                continue;
            }
            float start = extrusion->front[at] - EL_RELIEF_MARGIN;
            float end = el_minf(extrusion->back[at], el_ground_distance(view, y)) + EL_RELIEF_MARGIN;
            for (int step = 0; start + (float)step <= end; step++) {
                ElVector place = {(float)x + 0.5F, (float)y + 0.5F, start + (float)step};
                visit(context, el_from_image(&view->camera, place));
            }
        }
    }
}

static void widen_box(void *context, ElVector point) {
    ElVector *corners = context;
    corners[0] = el_lowest(corners[0], point);
    corners[1] = el_highest(corners[1], point);
}

static void widen_span(void *context, ElVector point) {
    const ElSolid *solid = context;
    ElVector cell = el_to_cells(solid, point);
    el_solid_reach(solid, (int)(cell.x + 0.5F), (int)(cell.y + 0.5F), (int)cell.z, 2);
}

static bool enclose(const ElExtrusion *extrusion, ElError *error) {
    ElVector corners[2] = {{EL_FAR, EL_FAR, EL_FAR}, {-EL_FAR, -EL_FAR, -EL_FAR}};
    walk_rays(extrusion, widen_box, corners);
    corners[0] = el_lowest(corners[0], el_highest(corners[1], (ElVector){0}));
    corners[1] = el_highest(corners[0], corners[1]);
    if (!el_solid_create(extrusion->solid, corners[0], corners[1], 1, error)) {
        return false;
    }
    walk_rays(extrusion, widen_span, extrusion->solid);
    return true;
}

static bool fill_slice(void *context, int x, ElError *error) {
    (void)error;
    EL_DISPATCH(el_extrude_slice)(context, x);
    return true;
}

bool el_lift_solid(ElSolid *solid, const ElViews *views, ElError *error) {
    ElPool pool = {0};
    const ElView *view = &views->view[0];
    ElExtrusion extrusion = {solid, view, el_view_map(view, sizeof(float), &pool, error),
                             el_view_map(view, sizeof(float), &pool, error)};
    float *bridges = el_view_map(view, sizeof(float), &pool, error);
    bool ok = !pool.failed && el_complete_relief(views, extrusion.front, error);
    if (ok) {
        float size = sqrtf((float)el_view_area(view));
        thicken(&extrusion, size * MOST_THICKNESS, size * LONGEST_BRIDGE);
        bridge_steps(&extrusion, size * LONGEST_BRIDGE, bridges);
        ok = enclose(&extrusion, error) && el_parallel_for(solid->size_x, fill_slice, &extrusion, error);
    }
    el_pool_free(&pool);
    return ok;
}
