/* A cloud of points, and the z-buffers that a camera makes of it. */
#ifndef EL_VIEWS_RANGE_H
#define EL_VIEWS_RANGE_H

#include "core/bytes.h"
#include "views/view.h"

/* An array for each coordinate. The arrays end in copies of a point, up to a whole vector. */
typedef struct ElPoints {
    int count;
    float *x, *y, *z;
    ElVector low, high; /* a box round them */
} ElPoints;

/* Copies a buffer of ElVectors, and fails if that has. Free the points with el_points_free. */
bool el_points_make(ElPoints *points, const ElBuffer *vectors, ElError *error);
void el_points_free(ElPoints *points);

typedef struct ElInterval {
    float nearest, farthest;
} ElInterval;

/* The distances of the points within about a texel of each texel's ray; EL_FAR and -EL_FAR if there is none.
 * It is stored column by column. */
typedef struct ElRangeMap {
    ElProjection camera;
    int width, height;
    ElInterval *intervals;
} ElRangeMap;

/* Frames the points as `camera` sees them, with a texel of the map for every `spacing` units that they are
 * apart. Release the intervals with free. */
EL_DECLARE_KERNEL(bool, el_range_map,
                  (ElRangeMap * map, const ElPoints *points, const ElProjection *camera, float spacing,
                   ElError *error));

/* That of the ray through a place in the image of the camera that the map was made for. */
static inline ElInterval el_range_at(const ElRangeMap *map, const ElProjection *camera, float column,
                                     float row) {
    float scale = map->camera.zoom / camera->zoom;
    int x = (int)el_clampf((column - camera->column) * scale + map->camera.column, 0, (float)map->width - 1);
    int y = (int)el_clampf((row - camera->row) * scale + map->camera.row, 0, (float)map->height - 1);
    return map->intervals[x * map->height + y];
}

#endif
