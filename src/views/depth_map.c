#include "views/depth_map.h"

#include "core/parallel.h"

/* Texels by which a distance may be out of line with its neighbours and keep half its confidence. At a step,
 * a texel mixes two surfaces and lies on neither. */
static const float ROUGHNESS = 2.0F;

typedef struct Measuring {
    ElDepthMaps *maps;
    const ElViews *views;
} Measuring;

static bool is_measured(const ElViews *views, const ElView *view, int at) {
    return view->levels[at] > 1 && !el_is_clipped(views, view, at);
}

/* Levels: the second difference along a row or column, on whichever side is smoother. */
static int kink(const uint8_t *level, int stride) {
    int before = abs(level[0] - 2 * level[-stride] + level[-2 * stride]);
    int after = abs(level[0] - 2 * level[stride] + level[2 * stride]);
    return el_min(before, after);
}

static uint8_t confidence(const ElViews *views, const ElView *view, int at) {
    /* Rounding alone makes a kink of one level. */
    int levels = el_max(kink(view->levels + at, 1) + kink(view->levels + at, view->height) - 1, 0);
    float roughness = (float)levels / (views->depth_scale.per_texel * ROUGHNESS);
    return (uint8_t)(1 + 254 / (1 + roughness * roughness));
}

/* Distance gained for each texel along a row or column. Beside a step, the gentler side is the true one. */
static float slope(const ElDepthMap *map, int at, int stride) {
    const float *distance = map->distances + at;
    bool before = el_has_distance(map->facets[at - stride]);
    bool after = el_has_distance(map->facets[at + stride]);
    float rise_before = before ? distance[0] - distance[-stride] : 0;
    float rise_after = after ? distance[stride] - distance[0] : 0;
    if (!before || !after) {
        return rise_before + rise_after;
    }
    if (fabsf(rise_before - rise_after) < 2 * ROUGHNESS) {
        return (rise_before + rise_after) / 2;
    }
    return fabsf(rise_before) < fabsf(rise_after) ? rise_before : rise_after;
}

void el_orient_facet(const ElViews *views, const ElView *view, const ElDepthMap *map, int at) {
    ElFacet *facet = &map->facets[at];
    if (views->layers & EL_LAYER_BIT(EL_NORMAL)) {
        facet->right = view->texels[at].channels[EL_CHANNEL_NORMAL_RIGHT];
        facet->down = (uint8_t)(255 - view->texels[at].channels[EL_CHANNEL_NORMAL_UP]);
        return;
    }
    ElVector normal = el_normalise((ElVector){slope(map, at, view->height), slope(map, at, 1), -1});
    facet->right = el_to_byte(127.5F * (normal.x + 1));
    facet->down = el_to_byte(127.5F * (normal.y + 1));
}

static bool measure_view(void *context, int index, ElError *error) {
    const Measuring *measuring = context;
    const ElViews *views = measuring->views;
    const ElView *view = &views->view[index];
    ElPool *pool = &measuring->maps->pools[index];
    ElDepthMap map = {el_view_map(view, sizeof(float), pool, error),
                      el_view_map(view, sizeof(ElFacet), pool, error)};
    if (pool->failed) {
        return false;
    }
    float at_origin = el_origin_level(&views->depth_scale, views->tilt);
    for (int at = 0; at < el_view_area(view); at++) {
        if (view->levels[at] > 0) {
            map.distances[at] = ((float)view->levels[at] - at_origin) / views->depth_scale.per_texel;
            map.facets[at].measured = is_measured(views, view, at) ? confidence(views, view, at) : 0;
        }
    }
    for (int at = 0; at < el_view_area(view); at++) {
        if (map.facets[at].measured) {
            el_orient_facet(views, view, &map, at);
        }
    }
    measuring->maps->map[index] = map;
    return true;
}

bool el_depth_maps_measure(ElDepthMaps *maps, const ElViews *views, ElError *error) {
    *maps = (ElDepthMaps){0};
    return el_parallel_for(views->count, measure_view, &(Measuring){maps, views}, error);
}

void el_depth_maps_free(ElDepthMaps *maps) {
    for (int i = 0; i < EL_MAX_DIRECTIONS; i++) {
        el_pool_free(&maps->pools[i]);
    }
}
