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
} Slice;

typedef struct Search {
    const ElSolid *solid;
    Slice *slices;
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

static bool gather(ElSurface *surface, const Slice *slices, int slice_count, ElError *error) {
    size_t room = EL_MAP_SLACK;
    for (int i = 0; i < slice_count; i++) {
        room += (size_t)slices[i].count;
    }
    surface->x = el_allocate(room, 3 * sizeof(float), error);
    if (!surface->x) {
        return false;
    }
    surface->y = surface->x + room;
    surface->z = surface->y + room;
    ElVector point = {0};
    ElVector low = {EL_FAR, EL_FAR, EL_FAR};
    ElVector high = {-EL_FAR, -EL_FAR, -EL_FAR};
    for (int at = 0, slice = 0, within = 0; at < (int)room; at++, within++) {
        while (slice < slice_count && within == slices[slice].count) {
            slice++;
            within = 0;
        }
        point = slice < slice_count ? slices[slice].points[within] : point;
        surface->x[at] = point.x;
        surface->y[at] = point.y;
        surface->z[at] = point.z;
        low = el_lowest(low, point);
        high = el_highest(high, point);
    }
    surface->count = (int)room - EL_MAP_SLACK;
    surface->low = low;
    surface->high = high;
    return true;
}

bool el_surface_find(ElSurface *surface, const ElSolid *solid, ElError *error) {
    *surface = (ElSurface){0};
    Search search = {solid, el_allocate((size_t)solid->size_x, sizeof(Slice), error)};
    bool ok = search.slices && el_parallel_for(solid->size_x, search_slice, &search, error) &&
              gather(surface, search.slices, solid->size_x, error);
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
