#include "shape/surface.h"

#include "core/parallel.h"

#include <string.h>

/* Cells count as solid from a third of a texel outside, so that parts thinner than a texel get points. */
enum {
    FAINTEST_CELL = EL_SURFACE_CELL - EL_STEPS_PER_TEXEL / 3
};

typedef struct Slice {
    int count, room;
    ElVector *points;
    int first; /* its place in the surface */
    ElVector low, high;
} Slice;

typedef struct Search {
    const ElSolid *solid;
    Slice *slices;
    ElSurface *surface;
} Search;

/* A cell's centre, moved along the slope of the distances to the surface. */
static ElVector surface_near(const ElSolid *solid, const uint8_t *cell, ElVector centre) {
    ptrdiff_t along_y = solid->size_z;
    ptrdiff_t along_x = along_y * solid->size_y;
    ElVector outward = {(float)(cell[-along_x] - cell[along_x]), (float)(cell[-along_y] - cell[along_y]),
                        (float)(cell[1] - cell[-1]) / solid->cell_height};
    return el_along(centre, el_normalise(outward), -el_clampf(el_cell_distance(*cell), -1, 0));
}

static bool search_column(const ElSolid *solid, int x, int y, Slice *slice, ElError *error) {
    ElSpan span = solid->spans[el_column_index(solid, x, y)];
    if (!slice->points || slice->count + span.end - span.first > slice->room) {
        slice->room = 2 * slice->room + 4 * solid->size_z;
        ElVector *larger = el_reallocate(slice->points, (size_t)slice->room, sizeof *larger, error);
        if (!larger) {
            return false;
        }
        slice->points = larger;
    }
    ptrdiff_t along_y = solid->size_z;
    ptrdiff_t along_x = along_y * solid->size_y;
    for (int z = span.first; z < span.end; z++) {
        const uint8_t *cell = el_column(solid, x, y) + z;
        if (*cell < FAINTEST_CELL) {
            continue;
        }
        int emptiest = el_min(el_min(el_min(cell[-1], cell[1]), el_min(cell[-along_y], cell[along_y])),
                              el_min(cell[-along_x], cell[along_x]));
        if (emptiest < FAINTEST_CELL) {
            slice->points[slice->count++] = surface_near(solid, cell, el_cell_centre(solid, x, y, z));
        }
    }
    return true;
}

static bool search_slice(void *context, int x, ElError *error) {
    const Search *search = context;
    Slice slice = {0};
    bool ok = true;
    for (int y = 0; ok && y < search->solid->size_y; y++) {
        ok = search_column(search->solid, x, y, &slice, error);
    }
    search->slices[x] = slice;
    return ok;
}

static bool copy_slice(void *context, int x, ElError *error) {
    (void)error;
    const Search *search = context;
    const ElSurface *surface = search->surface;
    Slice *slice = &search->slices[x];
    ElVector low = {EL_FAR, EL_FAR, EL_FAR};
    ElVector high = {-EL_FAR, -EL_FAR, -EL_FAR};
    for (int i = 0; i < slice->count; i++) {
        ElVector point = slice->points[i];
        surface->x[slice->first + i] = point.x;
        surface->y[slice->first + i] = point.y;
        surface->z[slice->first + i] = point.z;
        low = el_lowest(low, point);
        high = el_highest(high, point);
    }
    slice->low = low;
    slice->high = high;
    return true;
}

static bool gather(Search *search, ElError *error) {
    ElSurface *surface = search->surface;
    int slice_count = search->solid->size_x;
    for (int x = 0; x < slice_count; x++) {
        search->slices[x].first = surface->count;
        surface->count += search->slices[x].count;
    }
    size_t room = (size_t)surface->count + EL_MAP_SLACK;
    surface->x = el_allocate(room, 3 * sizeof(float), error);
    if (!surface->x) {
        return false;
    }
    surface->y = surface->x + room;
    surface->z = surface->y + room;
    el_parallel_for(slice_count, copy_slice, search, error);
    surface->low = surface->high = (ElVector){surface->x[0], surface->y[0], surface->z[0]};
    for (int x = 0; x < slice_count; x++) {
        surface->low = el_lowest(surface->low, search->slices[x].low);
        surface->high = el_highest(surface->high, search->slices[x].high);
    }
    for (size_t at = (size_t)surface->count; at < room; at++) {
        surface->x[at] = surface->x[0];
        surface->y[at] = surface->y[0];
        surface->z[at] = surface->z[0];
    }
    return true;
}

bool el_surface_find(ElSurface *surface, const ElSolid *solid, ElError *error) {
    *surface = (ElSurface){0};
    Search search = {solid, el_allocate((size_t)solid->size_x, sizeof(Slice), error), surface};
    bool ok = search.slices && el_parallel_for(solid->size_x, search_slice, &search, error) &&
              gather(&search, error);
    for (int x = 0; search.slices && x < solid->size_x; x++) {
        free(search.slices[x].points);
    }
    free(search.slices);
    return ok;
}

void el_surface_free(ElSurface *surface) {
    free(surface->x);
    *surface = (ElSurface){0};
}

typedef struct Showing {
    const ElSurface *surface;
    ElViews *views;
} Showing;

static bool show_to_view(void *context, int index, ElError *error) {
    (void)error;
    const Showing *showing = context;
    const ElView *view = &showing->views->view[index];
    ElRangeMap map = {view->axes, view->column, view->row, view->width, view->height, view->front, NULL};
    EL_DISPATCH(el_surface_range)(showing->surface, &map);
    return true;
}

bool el_surface_show(const ElSurface *surface, ElViews *views, ElError *error) {
    Showing showing = {surface, views};
    return el_parallel_for(views->count, show_to_view, &showing, error);
}
