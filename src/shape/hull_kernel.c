#include "shape/hull.h"

#include "prior/lattice.h"
#include "views/sampling.h"

/* Between two views a point can be farther from the axis than either shows: by root 2, if there are four. */
static const float REACH_SLACK = 1.42F;

/* Nodes outside the hull that are kept, so that every point of it has nodes all round; and the thickness of
 * its shell, either way, which a wire cannot slip through. */
static const float NODE_MARGIN = 1.4F;
static const float SHELL = 0.6F;

/* Of a vertical line in each lane. */
typedef struct Heights {
    Floats low, high;
} Heights;

typedef struct Search {
    const ElViews *views;
    ElHullNodes *nodes;
    ElBuffer shell;
    int first_view;
} Search;

/* How far from the origin the unit can reach, sideways or up. */
static float reach_of(const ElViews *views, bool up) {
    float reach = 0;
    for (const ElView *view = views->view; view < views->view + views->count; view++) {
        const ElProjection *camera = &view->camera;
        float across = el_maxf(camera->column, (float)view->width - camera->column) * REACH_SLACK;
        float height = (camera->row - across * camera->axes.away.z) / -camera->axes.down.z;
        reach = el_maxf(reach, (up ? height : across) / camera->zoom);
    }
    return reach;
}

/* Narrows vertical lines to the parts that a view's maps show. Each side of them bounds a half-space. */
static Heights clip_to_view(const ElView *view, Vectors feet, Heights heights) {
    const ElProjection *camera = &view->camera;
    const ElAxes *axes = &camera->axes;
    ElVector down = el_along(axes->down, axes->away, camera->shear);
    const ElVector inward[] = {[EL_TOP] = down,
                               [EL_BOTTOM] = el_scale(down, -1),
                               [EL_LEFT] = axes->right,
                               [EL_RIGHT] = el_scale(axes->right, -1)};
    const float room[] = {[EL_TOP] = camera->row,
                          [EL_BOTTOM] = (float)view->height - camera->row,
                          [EL_LEFT] = camera->column,
                          [EL_RIGHT] = (float)view->width - camera->column};
    for (ElEdge edge = 0; edge < EL_EDGE_COUNT; edge++) {
        ElVector normal =
            el_along(el_scale(inward[edge], camera->zoom), axes->away, room[edge] * camera->perspective);
        Floats inside = view->cut_off >> edge & 1 ? v_all(EL_FAR) : v_dot(feet, normal) + room[edge];
        if (normal.z > 0) {
            heights.low = v_max(heights.low, -inside / normal.z);
        } else if (normal.z < 0) {
            heights.high = v_min(heights.high, -inside / normal.z);
        } else {
            heights.high = v_select(inside < 0, v_all(-EL_FAR), heights.high);
        }
    }
    return heights;
}

static void search_column(Search *search, int x, int y, float low, float high) {
    const ElViews *views = search->views;
    float spacing = search->nodes->spacing;
    ElVector foot = el_site_point((ElCell){{x, y, 0}}, spacing);
    float margin = el_minf(NODE_MARGIN * spacing, EL_VIEW_MARGIN - 1);
    for (int z = (int)floorf(low / spacing); (float)z * spacing < high; z += EL_LANES) {
        Vectors points = {v_all(foot.x), v_all(foot.y), (LANE_NUMBERS + ((float)z + 0.5F)) * spacing};
        Floats hull = v_hull(views, points, margin, &search->first_view);
        for (unsigned kept = v_lane_bits((hull < margin) & (points.z < high + spacing)); kept;
             kept &= kept - 1) {
            int lane = __builtin_ctz(kept);
            el_buffer_add(&search->nodes->sites, &(ElCell){{x, y, z + lane}}, sizeof(ElCell));
            if (fabsf(hull[lane]) < SHELL * spacing || (hull[lane] < 0 && z + lane == 0)) {
                el_buffer_add(&search->shell, &(ElVector){foot.x, foot.y, points.z[lane]}, sizeof(ElVector));
            }
        }
    }
}

/* The columns from y up to `end`, at most a vector of them. */
static void search_columns(Search *search, int x, int y, int end, Heights heights) {
    float spacing = search->nodes->spacing;
    Vectors feet = {v_all(((float)x + 0.5F) * spacing), (LANE_NUMBERS + ((float)y + 0.5F)) * spacing,
                    v_all(0)};
    for (int i = 0; i < search->views->count && v_any(heights.low <= heights.high); i++) {
        heights = clip_to_view(&search->views->view[i], feet, heights);
    }
    for (unsigned lanes = v_lane_bits(v_first(end - y) & (heights.low <= heights.high)); lanes;
         lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        search_column(search, x, y + lane, heights.low[lane], heights.high[lane]);
    }
}

bool EL_KERNEL(el_hull_nodes)(ElHullNodes *nodes, const ElViews *views, float spacing, ElError *error) {
    *nodes = (ElHullNodes){.spacing = spacing};
    float reach = reach_of(views, false);
    if (reach > EL_MAX_FRAME_SIDE * REACH_SLACK) {
        return EL_FAIL(error, EL_ERROR_INPUT, "a pose reaches more than %d texels from its axis",
                       EL_MAX_FRAME_SIDE);
    }
    Search search = {.views = views, .nodes = nodes};
    Heights heights = {v_all(-spacing), v_all(el_minf(reach_of(views, true), (float)EL_HIGHEST_HULL))};
    int side = (int)(reach / spacing) + 1;
    for (int x = -side; x < side; x++) {
        for (int y = -side; y < side; y += EL_LANES) {
            search_columns(&search, x, y, side, heights);
        }
    }
    bool ok = el_buffer_check(&nodes->sites, error) && el_points_make(&nodes->shell, &search.shell, error);
    el_buffer_free(&search.shell);
    return ok;
}
