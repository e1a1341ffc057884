/* Point splatting into a z-buffer of the nearest and the farthest distance. */
#include "views/range.h"

#include "views/sampling.h"

enum {
    BORDER = 3 /* texels round the points: one that they reach, and empty ones for rays that miss */
};

static void frame_points(ElRangeMap *map, const ElPoints *points) {
    ElVector low = {EL_FAR, EL_FAR, EL_FAR};
    ElVector high = {-EL_FAR, -EL_FAR, -EL_FAR};
    for (int i = 0; i < 8; i++) {
        ElVector corner = {i & 1 ? points->low.x : points->high.x, i & 2 ? points->low.y : points->high.y,
                           i & 4 ? points->low.z : points->high.z};
        low = el_lowest(low, el_to_image(&map->camera, corner));
        high = el_highest(high, el_to_image(&map->camera, corner));
    }
    map->camera = el_projection_from(map->camera, floorf(low.x) - BORDER, floorf(low.y) - BORDER);
    map->width = (int)(high.x - floorf(low.x)) + 2 * BORDER + 1;
    map->height = (int)(high.y - floorf(low.y)) + 2 * BORDER + 1;
}

/* Each texel takes in the next one, `stride` floats on, and the one after that. */
static void widen(float *values, int count, int stride) {
    Ints nearest = (v_truncate(LANE_NUMBERS) & 1) == 0;
    for (int at = 0; at < count - 2 * stride; at += EL_LANES) {
        const Floats three[] = {v_load(values + at), v_load(values + at + stride),
                                v_load(values + at + 2 * stride)};
        v_store(values + at, v_select(nearest, v_min(three[0], v_min(three[1], three[2])),
                                      v_max(three[0], v_max(three[1], three[2]))));
    }
}

static void splat(const ElRangeMap *shared, const ElPoints *points) {
    const ElRangeMap *map = &(ElRangeMap){shared->camera, shared->width, shared->height,
                                          shared->intervals}; /* which no store changes */
    ElInterval *intervals = map->intervals + map->height + 1; /* widening moves everything back by this */
    for (int i = 0; i < points->count; i += EL_LANES) {
        Vectors places = v_to_image(
            &map->camera, (Vectors){v_load(points->x + i), v_load(points->y + i), v_load(points->z + i)});
        Ints at = v_truncate(v_clamp(places.x, 0, (float)map->width - BORDER)) * map->height +
                  v_truncate(v_clamp(places.y, 0, (float)map->height - BORDER));
        for (int lane = 0; lane < EL_LANES; lane++) {
            ElInterval *interval = &intervals[at[lane]];
            *interval = (ElInterval){el_minf(interval->nearest, places.z[lane]),
                                     el_maxf(interval->farthest, places.z[lane])};
        }
    }
}

bool EL_KERNEL(el_range_map)(ElRangeMap *map, const ElPoints *points, const ElProjection *camera,
                             float spacing, ElError *error) {
    *map = (ElRangeMap){.camera = *camera};
    map->camera.zoom = 1 / spacing;
    frame_points(map, points);
    int area = map->width * map->height;
    map->intervals = el_reallocate(NULL, (size_t)area + EL_MAP_SLACK, sizeof(ElInterval), error);
    if (!map->intervals) {
        return false;
    }
    for (int at = 0; at < area + EL_MAP_SLACK; at++) {
        map->intervals[at] = (ElInterval){EL_FAR, -EL_FAR};
    }
    splat(map, points);
    widen((float *)map->intervals, 2 * area, 2);
    widen((float *)map->intervals, 2 * area, 2 * map->height);
    return true;
}
