#include "shape/stereo.h"

#include "core/parallel.h"
#include "shape/maps.h"

/* Degrees to the near neighbours, which see the same parts; the far ones, which measure more finely, are
 * twice as far. Normals still match where colours, which the light changes, no longer do. */
static const float NORMAL_TURN = 20.0F;
static const float COLOUR_TURN = 10.5F;

/* Trust in a match, against 1 for measured depth. Matches are rough, and so seem to face the view less than
 * they do. Colours mislead often enough that more trust would eat into the outlines. */
static const float NORMAL_TRUST = 1.1F;
static const float COLOUR_TRUST = 0.6F;

/* A ladder's length, as a share of the frames' size: about as deep as a hull bulges. */
static const float LADDER_SHARE = 0.2F;

/* Texels before the solid's front at which a ladder starts, so that the front is not its last resort. */
static const float LADDER_LEAD = 1.0F;

/* With less of the inside lacking depth than this share, the other views make up for it. */
static const float LACKING_SHARE = 0.05F;

/* Texels inside the outline that never have trusted depth, and so do not count. */
static const float RIM = 2.0F;

/* Texels per texel: steeper slopes are edges, at which normals and fronts say little. */
static const float STEEPEST = 4.0F;
static const float STEEPEST_FRONT = 2.0F;

typedef struct Stereo {
    ElViews *views;
    ElView *chosen[EL_MAX_DIRECTIONS]; /* at least `turn` apart: more would cost time and add nothing */
    uint32_t *features[EL_MAX_DIRECTIONS];
    int count;
    float turn, trust, rung_length;
} Stereo;

bool el_views_lack_depth(const ElViews *views) {
    int inside = 0;
    int lacking = 0;
    for (const ElView *view = views->view; view < views->view + views->count; view++) {
        for (size_t at = 0; at < el_view_area(view); at++) {
            int deep = view->outline[at] < -RIM;
            inside += deep;
            lacking += deep & (view->trust[at] == 0);
        }
    }
    return views->count > 2 && (float)lacking > LACKING_SHARE * (float)inside;
}

/* The other chosen view that is nearest to `turn` degrees from this one. */
static int neighbour_at(const Stereo *stereo, int index, float turn) {
    int nearest = index;
    float least = INFINITY;
    for (int i = 0; i < stereo->count; i++) {
        float apart =
            fabsf(remainderf(stereo->chosen[i]->heading - stereo->chosen[index]->heading - turn, 360));
        if (i != index && apart < least) {
            least = apart;
            nearest = i;
        }
    }
    return nearest;
}

static bool find_features(void *context, int index, ElError *error) {
    Stereo *stereo = context;
    const ElView *view = stereo->chosen[index];
    stereo->features[index] = el_allocate(4 * el_view_area(view), sizeof(uint32_t), error);
    if (stereo->features[index]) {
        EL_DISPATCH(el_find_features)(view, stereo->views->layers, stereo->features[index]);
    }
    return stereo->features[index] != NULL;
}

/* Without measured depth, all trust comes from an earlier round of matching, and is open to doubt. */
static bool needs_ladder(const ElViews *views, const ElView *view, int at) {
    return view->coverage[at] > 0.5F && view->front[at] < EL_FAR &&
           (view->trust[at] == 0 || !views->depth_scale.measured);
}

/* The surface is expected to follow its normals, or else the solid's front. */
static ElLadder ladder_for(const ElViews *views, const ElView *view, int at) {
    const float *front = view->front + at;
    ElLadder ladder = {.top = *front - LADDER_LEAD, .at = at};
    if (views->layers & EL_LAYER_BIT(EL_NORMAL)) {
        ElVector normal = el_texel_normal(&view->texels[at]);
        ladder.slopes[0] = normal.y / el_maxf(-normal.z, 1 / STEEPEST);
        ladder.slopes[1] = normal.x / el_maxf(-normal.z, 1 / STEEPEST);
    } else {
        ladder.slopes[0] = el_clampf((front[1] - front[-1]) / 2, -STEEPEST_FRONT, STEEPEST_FRONT);
        ladder.slopes[1] =
            el_clampf((front[view->height] - front[-view->height]) / 2, -STEEPEST_FRONT, STEEPEST_FRONT);
    }
    return ladder;
}

static bool set_ladders(ElMatching *matching, const ElViews *views, ElPool *pool, ElError *error) {
    const ElView *view = matching->view;
    int area = (int)el_view_area(view);
    size_t count = 0;
    for (int at = 0; at < area; at++) {
        count += needs_ladder(views, view, at);
    }
    matching->ladders = el_pool_allocate(pool, count, sizeof(ElLadder), error);
    matching->ladder_at = el_pool_allocate(pool, (size_t)area, sizeof(ElLadder *), error);
    for (int at = 0; matching->ladders && matching->ladder_at && at < area; at++) {
        if (needs_ladder(views, view, at)) {
            matching->ladder_at[at] = &matching->ladders[matching->ladder_count++];
            *matching->ladder_at[at] = ladder_for(views, view, at);
        }
    }
    return !pool->failed;
}

static bool match_view(void *context, int index, ElError *error) {
    const Stereo *stereo = context;

    ElMatching matching = {.view = stereo->chosen[index],
                           .features = stereo->features[index],
                           .rung_length = stereo->rung_length,
                           .trust = stereo->trust};
    const float turns[EL_MATCHED_VIEWS] = {-stereo->turn, -2 * stereo->turn, stereo->turn, 2 * stereo->turn};
    for (int i = 0; i < EL_MATCHED_VIEWS; i++) {
        int neighbour = neighbour_at(stereo, index, turns[i]);
        matching.neighbours[i] = stereo->chosen[neighbour];
        matching.neighbour_features[i] = stereo->features[neighbour];
    }
    ElPool pool = {0};
    float *paths =
        el_pool_allocate(&pool, (size_t)matching.view->height + 1, EL_PATH_ROOM * sizeof(float), error);
    bool ok = paths && set_ladders(&matching, stereo->views, &pool, error);
    if (ok) {
        EL_DISPATCH(el_price_rungs)(&matching);
        EL_DISPATCH(el_choose_rungs)(&matching, paths);
        EL_DISPATCH(el_extend_depth)(matching.view);
    }
    el_pool_free(&pool);
    return ok;
}

bool el_match_views(ElViews *views, ElError *error) {
    bool normals = views->layers & EL_LAYER_BIT(EL_NORMAL);
    Stereo stereo = {.views = views,
                     .turn = normals ? NORMAL_TURN : COLOUR_TURN,
                     .trust = normals ? NORMAL_TRUST : COLOUR_TRUST};
    for (ElView *view = views->view; view < views->view + views->count; view++) {
        stereo.rung_length +=
            sqrtf((float)el_view_area(view)) * LADDER_SHARE / (float)(EL_RUNGS * views->count);
        if (stereo.count == 0 ||
            fabsf(remainderf(view->heading - stereo.chosen[stereo.count - 1]->heading, 360)) >= stereo.turn) {
            stereo.chosen[stereo.count++] = view;
        }
    }
    bool ok = el_parallel_for(stereo.count, find_features, &stereo, error) &&
              el_parallel_for(stereo.count, match_view, &stereo, error);
    for (int i = 0; i < stereo.count; i++) {
        free(stereo.features[i]);
    }
    return ok;
}
