/* Depth extrusion with a support prior. The relief is thickened into a shell by a distance transform. Behind
 * it, a building has a wall wherever one could stand unseen between the shell and the ground. */
#include "stills/extrusion.h"

#include "core/parallel.h"
#include "stills/chamfer.h"
#include "stills/relief.h"

#include <string.h>

/* Texels along the ray: a part's thickness at its outline, and what each texel further in adds. */
static const float RIM_THICKNESS = 3.5F;
static const float THICKENING = 2.2F;

/* As a share of the unit's size, the most that one part is thick. A longer step in depth is between two. */
static const float MOST_THICKNESS = 0.25F;

/* As a share of the unit's size. A thinner part is an arm and no roof, unless it is as near the ground. */
static const float SLENDER = 0.1F;

/* Degrees by which an unseen back wall may lean in from its foot, as a tent's does. */
static const float WALL_LEAN = 30.0F;

/* As a share of the unit's size, how far to either side an interior must reach: less would hang like a drip.
 */
static const float LEAST_ROOM = 0.03F;

/* Whether a part ends here: against the backdrop, or well in front of another. */
static bool is_rim(const ElExtrusion *extrusion, int at, float step) {
    const ElView *view = extrusion->view;
    if (el_outline_at(view, at) > -1) {
        return true;
    }
    const float *depth = extrusion->shell.front + at;
    int aside = 2 * view->height;
    return el_maxf(depth[2], el_maxf(depth[-aside], depth[aside])) > *depth + step;
}

static void thicken(const ElExtrusion *extrusion, float most) {
    const ElView *view = extrusion->view;
    int area = el_view_area(view);
    float *thickness = extrusion->shell.back;
    for (int at = 0; at < area; at++) {
        thickness[at] = is_rim(extrusion, at, most) ? RIM_THICKNESS : el_maxf(most, RIM_THICKNESS);
    }
    el_chamfer(view, THICKENING, THICKENING, thickness);
    for (int at = 0; at < area; at++) {
        extrusion->shell.back[at] = extrusion->shell.front[at] + thickness[at];
    }
}

/* A back wall's line keeps to one column, and recedes evenly as it drops. Going up, find the nearest line
 * that is hidden all the way from the ground; going down, the farthest that starts in a roof. */
static void support_column(const ElExtrusion *extrusion, int x, float slender) {
    const ElView *view = extrusion->view;
    const ElSlab *shell = &extrusion->shell;
    const ElSlab *interior = &extrusion->interior;
    float tilt = el_asin(-view->camera.axes.away.z);
    float recession = el_tan(el_minf(tilt + el_radians(WALL_LEAN), el_radians(EL_MAX_TILT)));
    int top = x * view->height;
    float nearest = EL_FAR;
    for (int at = top + view->height - 1; at >= top; at--) {
        nearest = el_is_covered(view, at) ? el_maxf(shell->front[at], nearest - recession) : EL_FAR;
        nearest = el_minf(nearest, el_distance_at_height(view, at - top, 0));
        interior->front[at] = nearest;
    }
    float farthest = -EL_FAR;
    for (int at = top; at < top + view->height; at++) {
        float height =
            (el_distance_at_height(view, at - top, 0) - shell->front[at]) * -view->camera.axes.away.z;
        bool roof = shell->back[at] - shell->front[at] > slender || height < slender;
        farthest = el_maxf(farthest + recession, roof ? shell->back[at] : -EL_FAR);
        farthest = el_is_covered(view, at) && farthest >= interior->front[at] ? farthest : -EL_FAR;
        interior->back[at] = farthest;
    }
}

/* What shows below an overhang goes on behind it, as under a chin, unless it is another part altogether. */
static void bridge_column(const ElExtrusion *extrusion, int x, float longest) {
    const ElView *view = extrusion->view;
    const float *front = extrusion->shell.front;
    float below = -EL_FAR;
    for (int at = (x + 1) * view->height - 1; at >= x * view->height; at--) {
        below = el_is_covered(view, at) ? el_maxf(below - THICKENING, front[at] + RIM_THICKNESS) : -EL_FAR;
        extrusion->interior.front[at] = front[at];
        extrusion->interior.back[at] = below - front[at] < longest ? below : -EL_FAR;
    }
}

/* Half of a morphological opening along the rows: an erosion if `sign` is 1, and a dilation if it is -1. */
static void spread_least(const ElView *view, int reach, float sign, const float *from, float *to) {
    int aside = reach * view->height;
    int end = el_view_area(view) - aside;
    for (int at = 0; at < el_view_area(view); at++) {
        to[at] = at >= aside && at < end ? sign * EL_FAR : -EL_FAR;
    }
    for (int shift = -aside; shift <= aside; shift += view->height) {
        for (int at = aside; at < end; at++) {
            to[at] = sign * el_minf(sign * to[at], sign * from[at + shift]);
        }
    }
}

/* Is given a stretch of a ray, and its length in steps of about a texel. */
typedef void Visit(void *context, ElVector start, ElVector end, int steps);

static void walk_slab(const ElView *view, const ElSlab *slab, Visit *visit, void *context) {
    for (int x = 0, at = 0; x < view->width; x++) {
        for (int y = 0; y < view->height; y++, at++) {
            if (el_outline_at(view, at) >= EL_RELIEF_MARGIN) {
                continue;
            }
            float start = slab->front[at] - EL_RELIEF_MARGIN;
            float end = el_minf(slab->back[at], el_distance_at_height(view, y, 0)) + EL_RELIEF_MARGIN;
            if (start <= end) {
                int steps = (int)(end - start);
                ElVector entry = {(float)x + 0.5F, (float)y + 0.5F, start};
                ElVector exit = {entry.x, entry.y, start + (float)steps};
                visit(context, el_from_image(&view->camera, entry), el_from_image(&view->camera, exit),
                      steps);
            }
        }
    }
}

/* Visits each ray's way through the solid and a little beyond. */
static void walk_rays(const ElExtrusion *extrusion, Visit *visit, void *context) {
    walk_slab(extrusion->view, &extrusion->shell, visit, context);
    walk_slab(extrusion->view, &extrusion->interior, visit, context);
}

static void widen_box(void *context, ElVector start, ElVector end, int steps) {
    (void)steps;
    ElVector *corners = context;
    corners[0] = el_lowest(corners[0], el_lowest(start, end));
    corners[1] = el_highest(corners[1], el_highest(start, end));
}

static void widen_spans(void *context, ElVector start, ElVector end, int steps) {
    const ElSolid *solid = context;
    ElVector first = el_to_cells(solid, start);
    ElVector stride = el_scale(el_subtract(end, start), 1 / (float)el_max(steps, 1));
    for (int step = 0; step <= steps; step++) {
        ElVector cell = el_along(first, stride, (float)step);
        el_solid_reach(solid, (int)(cell.x + 0.5F), (int)(cell.y + 0.5F), (int)cell.z, 2);
    }
}

static bool enclose(const ElExtrusion *extrusion, ElError *error) {
    ElVector corners[2] = {{EL_FAR, EL_FAR, EL_FAR}, {-EL_FAR, -EL_FAR, -EL_FAR}};
    walk_rays(extrusion, widen_box, corners);
    corners[0] = el_lowest(corners[0], el_highest(corners[1], (ElVector){0}));
    corners[1] = el_highest(corners[0], corners[1]);
    if (!el_solid_create(extrusion->solid, corners[0], corners[1], 1, error)) {
        return false;
    }
    walk_rays(extrusion, widen_spans, extrusion->solid);
    return true;
}

static bool fill_slice(void *context, int x, ElError *error) {
    (void)error;
    EL_DISPATCH(el_extrude_slice)(context, x);
    return true;
}

bool el_extrude(ElSolid *solid, const ElView *view, const float *relief, ElPhysique physique,
                ElError *error) {
    ElPool pool = {0};
    ElExtrusion extrusion = {
        solid,
        view,
        {el_view_map(view, sizeof(float), &pool, error), el_view_map(view, sizeof(float), &pool, error)},
        {el_view_map(view, sizeof(float), &pool, error), el_view_map(view, sizeof(float), &pool, error)}};
    float *eroded = el_view_map(view, sizeof(float), &pool, error);
    bool ok = !pool.failed;
    if (ok) {
        int reach = (int)(physique.size * LEAST_ROOM);
        memcpy(extrusion.shell.front, relief, (size_t)el_view_area(view) * sizeof *relief);
        thicken(&extrusion, physique.size * MOST_THICKNESS);
        for (int x = 0; x < view->width; x++) {
            if (physique.walled) {
                support_column(&extrusion, x, physique.size * SLENDER);
            } else {
                bridge_column(&extrusion, x, physique.size * MOST_THICKNESS);
            }
        }
        spread_least(view, reach, 1, extrusion.interior.back, eroded);
        spread_least(view, reach, -1, eroded, extrusion.interior.back);
        ok = enclose(&extrusion, error) && el_parallel_for(solid->size_x, fill_slice, &extrusion, error);
    }
    el_pool_free(&pool);
    return ok;
}
