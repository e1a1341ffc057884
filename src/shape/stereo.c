#include "shape/stereo.h"

#include "core/parallel.h"

/* Degrees to the views that are matched: near ones see the same parts, far ones measure more finely. */
static const float NEAR_TURN = 20.0F;
static const float FAR_TURN = 36.0F;

/* The ladder's length as a share of the unit's size. */
static const float LADDER_SHARE = 0.2F;

/* With less of the inside lacking depth than this, the other views make up for it. */
static const float LACKING_SHARE = 0.05F;

typedef struct Stereo {
    ElViews *views;
    uint32_t *features[EL_MAX_DIRECTIONS];
    float rung_length;
} Stereo;

static bool lacks_depth(const ElView *view, size_t at) {
    return view->coverage[at] > 0.5F && view->trust[at] == 0 && view->front[at] < EL_FAR;
}

bool el_views_lack_depth(const ElViews *views) {
    int inside = 0;
    int lacking = 0;
    for (const ElView *view = views->view; view < views->view + views->count; view++) {
        for (size_t at = 0; at < el_view_area(view); at++) {
            inside += view->outline[at] < -2;
            lacking += view->outline[at] < -2 && view->trust[at] == 0;
        }
    }
    return views->count > 2 && (float)lacking > LACKING_SHARE * (float)inside;
}

/* The other view that is nearest to `turn` degrees from this one. */
static int neighbour_at(const ElViews *views, int index, float turn) {
    int nearest = index;
    float least = INFINITY;
    for (int i = 0; i < views->count; i++) {
        float apart = fabsf(remainderf(views->view[i].heading - views->view[index].heading - turn, 360));
        if (i != index && apart < least) {
            least = apart;
            nearest = i;
        }
    }
    return nearest;
}

static bool find_features(void *context, int index, ElError *error) {
    Stereo *stereo = context;
    const ElView *view = &stereo->views->view[index];
    stereo->features[index] = el_allocate(4 * el_view_area(view), sizeof(uint32_t), error);
    if (stereo->features[index]) {
        EL_DISPATCH(el_find_features)(view, stereo->views->layers, stereo->features[index]);
    }
    return stereo->features[index] != NULL;
}

static bool match_view(void *context, int index, ElError *error) {
    const Stereo *stereo = context;
    ElViews *views = stereo->views;
    ElView *view = &views->view[index];
    ElPool pool = {0};
    ElMatching matching = {
        .views = views,
        .view = view,
        .features = stereo->features,
        .neighbours = {neighbour_at(views, index, -NEAR_TURN), neighbour_at(views, index, -FAR_TURN),
                       neighbour_at(views, index, NEAR_TURN), neighbour_at(views, index, FAR_TURN)},
        .rung_length = stereo->rung_length,
        .ladder = el_pool_allocate(&pool, el_view_area(view), sizeof(int), error),
    };
    int ladders = 1;
    for (size_t at = 0; matching.ladder && at < el_view_area(view); at++) {
        matching.ladder[at] = lacks_depth(view, at) ? ladders++ : 0;
    }
    matching.costs = el_pool_allocate(&pool, (size_t)ladders, sizeof(ElRungs), error);
    matching.totals = el_pool_allocate(&pool, (size_t)ladders, sizeof(ElRungs), error);
    bool ok = matching.ladder && matching.costs && matching.totals;
    if (ok) {
        EL_DISPATCH(el_match_view)(&matching);
    }
    el_pool_free(&pool);
    return ok;
}

bool el_match_views(ElViews *views, ElError *error) {
    float size = 0;
    for (int i = 0; i < views->count; i++) {
        size += sqrtf((float)el_view_area(&views->view[i])) / (float)views->count;
    }
    Stereo stereo = {.views = views, .rung_length = size * LADDER_SHARE / EL_RUNGS};
    bool ok = el_parallel_for(views->count, find_features, &stereo, error) &&
              el_parallel_for(views->count, match_view, &stereo, error);
    for (int i = 0; i < views->count; i++) {
        free(stereo.features[i]);
    }
    return ok;
}
