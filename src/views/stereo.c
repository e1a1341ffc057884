#include "views/stereo.h"

#include "core/parallel.h"

/* Degrees to the near neighbours, which see the same parts; the far ones, which measure more finely, are
 * twice as far. Normals still match where colours, which the light changes, no longer do. */
static const float NORMAL_TURN = 20.0F;
static const float COLOUR_TURN = 10.5F;

/* The least length of the sweep, as a share of the unit's size: about as far as a hull bulges. */
static const float SWEEP_SHARE = 0.5F;

/* Texels that a far neighbour's sample moves from one hypothesis to the next: any finer adds nothing. */
static const float DISPARITY_STEP = 0.55F;

/* With less of the opaque area lacking depth than this share, the other views make up for it. */
static const float LACKING_SHARE = 0.05F;

/* Texels per texel: steeper slopes are edges, at which normals say little. */
static const float STEEPEST = 4.0F;

typedef struct Stereo {
    const ElViews *views;
    const ElDepthMaps *maps;
    const ElPoints *hull;
    float hull_spacing;
    ElDescribedView chosen[EL_MAX_DIRECTIONS]; /* at least `turn` apart: more cost time and add nothing */
    int count;
    float turn;
} Stereo;

static bool lack_depth(const ElViews *views, const ElDepthMaps *maps) {
    int opaque = 0;
    int lacking = 0;
    for (int i = 0; i < views->count; i++) {
        for (int at = 0; at < el_view_area(&views->view[i]); at++) {
            opaque += views->view[i].coverage[at] == 255;
            lacking += (views->view[i].coverage[at] == 255) & (maps->map[i].facets[at].measured == 0);
        }
    }
    return (float)lacking > LACKING_SHARE * (float)opaque;
}

static float turn_between(const ElView *from, const ElView *to) {
    return remainderf(to->heading - from->heading, 360);
}

/* The other chosen view that is nearest to `turn` degrees from this one. */
static ElDescribedView neighbour_at(const Stereo *stereo, const ElView *view, float turn) {
    ElDescribedView nearest = stereo->chosen[0];
    float least = INFINITY;
    for (int i = 0; i < stereo->count; i++) {
        float apart = fabsf(turn_between(view, stereo->chosen[i].view) - turn);
        if (stereo->chosen[i].view != view && apart < least) {
            least = apart;
            nearest = stereo->chosen[i];
        }
    }
    return nearest;
}

static bool describe(void *context, int index, ElError *error) {
    Stereo *stereo = context;
    ElDescribedView *described = &stereo->chosen[index];
    described->descriptors = el_allocate(el_view_area(described->view), 4 * sizeof(uint32_t), error);
    if (described->descriptors) {
        EL_DISPATCH(el_describe_view)(described, stereo->views->layers);
    }
    return described->descriptors != NULL;
}

static bool is_searched(const ElCostVolume *volume, int at) {
    return el_is_covered(volume->reference.view, at) && volume->map->facets[at].measured == 0;
}

/* The surface is expected to follow its normals, or else to face the view. */
static void start_costs(const ElViews *views, const ElCostVolume *volume, ElInterval hull, ElCosts *costs) {
    const ElView *view = volume->reference.view;
    costs->nearest = floorf(hull.nearest / volume->spacing) * volume->spacing;
    costs->farthest = el_is_clipped(views, view, costs->at)
                          ? el_minf(hull.farthest, volume->map->distances[costs->at] + volume->spacing)
                          : hull.farthest;
    if (views->layers & EL_LAYER_BIT(EL_NORMAL)) {
        ElVector normal = el_texel_normal(&view->texels[costs->at]);
        costs->slopes[0] = normal.y / el_maxf(-normal.z, 1 / STEEPEST);
        costs->slopes[1] = normal.x / el_maxf(-normal.z, 1 / STEEPEST);
    }
}

static bool start_volume(const Stereo *stereo, ElCostVolume *volume, ElPool *pool, ElError *error) {
    const ElView *view = volume->reference.view;
    size_t most = 0;
    for (int at = 0; at < el_view_area(view); at++) {
        most += is_searched(volume, at);
    }
    volume->costs = el_pool_allocate(pool, most, sizeof(ElCosts), error);
    volume->costs_at = (ElCosts **)el_view_map(view, sizeof(ElCosts *), pool, error);
    ElRangeMap range;
    if (pool->failed ||
        !EL_DISPATCH(el_range_map)(&range, stereo->hull, &view->camera, stereo->hull_spacing, error)) {
        return false;
    }
    for (int x = 0, at = 0; x < view->width; x++) {
        for (int y = 0; y < view->height; y++, at++) {
            if (!is_searched(volume, at)) {
                continue;
            }
            ElInterval hull = el_range_at(&range, &view->camera, (float)x + 0.5F, (float)y + 0.5F);
            if (hull.nearest < EL_FAR) {
                volume->costs_at[at] = &volume->costs[volume->count++];
                volume->costs_at[at]->at = at;
                start_costs(stereo->views, volume, hull, volume->costs_at[at]);
            }
        }
    }
    free(range.intervals);
    return true;
}

static bool match_view(void *context, int index, ElError *error) {
    const Stereo *stereo = context;
    const ElViews *views = stereo->views;
    const ElView *view = stereo->chosen[index].view;
    ElCostVolume volume = {.reference = stereo->chosen[index], .map = &stereo->maps->map[view - views->view]};
    const float turns[EL_MATCHED_VIEWS] = {-1, -2, 1, 2};
    float baseline = 0;
    for (int i = 0; i < EL_MATCHED_VIEWS; i++) {
        volume.neighbours[i] = neighbour_at(stereo, view, turns[i] * stereo->turn);
        ElVector ray = el_project(&volume.neighbours[i].view->camera.axes, view->camera.axes.away);
        baseline = el_maxf(baseline, el_hypot(ray.x, ray.y));
    }
    volume.spacing = el_maxf(DISPARITY_STEP / baseline, SWEEP_SHARE * views->size / EL_HYPOTHESES);
    ElPool pool = {0};
    bool ok = start_volume(stereo, &volume, &pool, error);
    if (ok) {
        EL_DISPATCH(el_sweep_planes)(&volume);
        ok = EL_DISPATCH(el_aggregate_costs)(&volume, error);
    }
    for (int i = 0; ok && i < volume.count; i++) {
        el_orient_facet(views, view, volume.map, volume.costs[i].at);
    }
    el_pool_free(&pool);
    return ok;
}

bool el_match_views(const ElViews *views, const ElPoints *hull, float spacing, const ElDepthMaps *maps,
                    ElError *error) {
    Stereo stereo = {.views = views,
                     .maps = maps,
                     .hull = hull,
                     .hull_spacing = spacing,
                     .turn = views->layers & EL_LAYER_BIT(EL_NORMAL) ? NORMAL_TURN : COLOUR_TURN};
    for (const ElView *view = views->view; view < views->view + views->count; view++) {
        if (stereo.count == 0 ||
            fabsf(turn_between(stereo.chosen[stereo.count - 1].view, view)) >= stereo.turn) {
            stereo.chosen[stereo.count++].view = view;
        }
    }
    bool ok = stereo.count < 2 || !lack_depth(views, maps) ||
              (el_parallel_for(stereo.count, describe, &stereo, error) &&
               el_parallel_for(stereo.count, match_view, &stereo, error));
    for (int i = 0; i < stereo.count; i++) {
        free(stereo.chosen[i].descriptors);
    }
    return ok;
}
