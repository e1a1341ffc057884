#include "views/range.h"

bool el_points_make(ElPoints *points, const ElBuffer *vectors, ElError *error) {
    if (!el_buffer_check(vectors, error)) {
        return false;
    }
    const ElVector *from = (const ElVector *)vectors->data;
    int count = (int)(vectors->size / sizeof *from);
    size_t room = (size_t)count + EL_MAP_SLACK;
    float *all = el_reallocate(NULL, room, 3 * sizeof(float), error);
    if (!all) {
        return false;
    }
    ElVector first = count > 0 ? from[0] : (ElVector){0};
    *points = (ElPoints){count, all, all + room, all + 2 * room, first, first};
    for (size_t i = 0; i < room; i++) {
        ElVector point = i < (size_t)count ? from[i] : first;
        points->x[i] = point.x;
        points->y[i] = point.y;
        points->z[i] = point.z;
        points->low = el_lowest(points->low, point);
        points->high = el_highest(points->high, point);
    }
    return true;
}

void el_points_free(ElPoints *points) {
    free(points->x);
    *points = (ElPoints){0};
}
