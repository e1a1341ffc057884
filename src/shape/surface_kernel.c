#include "shape/surface.h"

#include "shape/sampling.h"

/* Points were put on the texel right of and below them; this hands them to the other three. */
static inline void share_with_neighbours(float *map, int area, int height, Floats (*pick)(Floats, Floats)) {
    for (int at = 0; at < area - height - 1; at += EL_LANES) {
        const float *from = map + at;
        v_store(map + at, pick(pick(v_load(from), v_load(from + 1)),
                               pick(v_load(from + height), v_load(from + height + 1))));
    }
}

void EL_KERNEL(el_surface_range)(const ElSurface *surface, const ElRangeMap *map) {
    int area = map->width * map->height;
    float *nearest = map->nearest;
    float *farthest = map->farthest;
    for (int at = 0; at < area + EL_MAP_SLACK; at++) {
        nearest[at] = EL_FAR;
    }
    for (int at = 0; farthest && at < area + EL_MAP_SLACK; at++) {
        farthest[at] = -EL_FAR;
    }
    for (int i = 0; i < surface->count; i += EL_LANES) {
        Vectors points = {v_load(surface->x + i), v_load(surface->y + i), v_load(surface->z + i)};
        Floats column = v_clamp(v_dot(points, map->axes.right) + (map->column + 1), 1, (float)map->width - 2);
        Floats row = v_clamp(v_dot(points, map->axes.down) + (map->row + 1), 1, (float)map->height - 2);
        Ints at = v_truncate(column) * map->height + v_truncate(row);
        Floats distances = v_dot(points, map->axes.away);
        for (int lane = 0; lane < EL_LANES; lane++) {
            nearest[at[lane]] = el_minf(nearest[at[lane]], distances[lane]);
        }
        for (int lane = 0; farthest && lane < EL_LANES; lane++) {
            farthest[at[lane]] = el_maxf(farthest[at[lane]], distances[lane]);
        }
    }
    share_with_neighbours(nearest, area, map->height, v_min);
    if (farthest) {
        share_with_neighbours(farthest, area, map->height, v_max);
    }
}

float EL_KERNEL(el_solid_distance)(const ElSolid *solid, ElVector point) {
    Vectors points = {v_all(point.x), v_all(point.y), v_all(point.z)};
    return solid_distances(solid, points_to_cells(solid, points))[0];
}
