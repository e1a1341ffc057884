/* Reading views a vector of points at a time, for *_kernel.c files. */
#ifndef EL_VIEWS_SAMPLING_H
#define EL_VIEWS_SAMPLING_H

#include "core/simd.h"
#include "views/range.h"

/* As el_to_image. */
static inline Vectors v_to_image(const ElProjection *camera, Vectors points) {
    Floats distance = v_dot(points, camera->axes.away);
    Floats scale = camera->perspective == 0
                       ? v_all(camera->zoom)
                       : camera->zoom / v_max(1 + camera->perspective * distance, v_all(EL_NEAR_PLANE));
    return (Vectors){camera->column + v_dot(points, camera->axes.right) * scale,
                     camera->row +
                         v_dot(points, el_along(camera->axes.down, camera->axes.away, camera->shear)) * scale,
                     distance};
}

/* As el_from_image. */
static inline Vectors v_from_image(const ElProjection *camera, Vectors places) {
    Floats scale = (1 + camera->perspective * places.z) * (1 / camera->zoom);
    return v_unproject(&camera->axes,
                       (Vectors){(places.x - camera->column) * scale,
                                 (places.y - camera->row) * scale - camera->shear * places.z, places.z});
}

/* As el_view_index. */
static inline Ints v_view_index(const ElView *view, Vectors places) {
    return v_truncate(v_clamp(places.x, 0, (float)view->width - 1)) * view->height +
           v_truncate(v_clamp(places.y, 0, (float)view->height - 1));
}

/* From the steps of a packed outline. */
static inline Floats v_outline_texels(Floats steps) {
    return (steps - 128) * (1.0F / EL_OUTLINE_STEPS);
}

/* As el_outline_at, for the texels from `at` on. */
static inline Floats v_outline_at(const ElView *view, int at) {
    return v_outline_texels(v_byte(v_load_words(view->outline + at), 0));
}

/* Which interval el_range_at takes. */
static inline Ints v_range_index(const ElRangeMap *map, const ElProjection *camera, Floats columns,
                                 Floats rows) {
    float scale = map->camera.zoom / camera->zoom;
    Floats x = v_clamp((columns - camera->column) * scale + map->camera.column, 0, (float)map->width - 1);
    Floats y = v_clamp((rows - camera->row) * scale + map->camera.row, 0, (float)map->height - 1);
    return v_truncate(x) * map->height + v_truncate(y);
}

static inline Floats v_nearest(const ElRangeMap *map, Ints at) {
    return v_gather(&map->intervals->nearest, 2 * at);
}

/* The square of four texels' centres that holds each place. */
typedef struct Squares {
    Ints at; /* the first of them */
    Floats across, down;
} Squares;

static inline Squares squares_at(const ElView *view, Vectors places) {
    Floats x = v_clamp(places.x - 0.5F, 0, (float)view->width - 2);
    Floats y = v_clamp(places.y - 0.5F, 0, (float)view->height - 2);
    return (Squares){v_truncate(x) * view->height + v_truncate(y), x - v_float(v_truncate(x)),
                     y - v_float(v_truncate(y))};
}

/* Takes the squares' words of a view's outline. */
static inline Floats mix_outline(const Squares *squares, Ints four) {
    Floats steps = v_lerp(v_lerp(v_byte(four, 0), v_byte(four, 1), squares->down),
                          v_lerp(v_byte(four, 2), v_byte(four, 3), squares->down), squares->across);
    return v_outline_texels(steps);
}

/* Texels from places in the image to the silhouette's edge. */
static inline Floats v_outline(const ElView *view, Vectors places) {
    Squares squares = squares_at(view, places);
    return mix_outline(&squares, v_gather_words(view->outline, squares.at));
}

/* The distance to the visual hull, which is the greatest that any outline gives. Once all are past `enough`,
 * it stops. `*first` is the view to ask first: the one that last stopped it is the likeliest to again. */
static inline Floats v_hull(const ElViews *views, Vectors points, float enough, int *first) {
    Floats hull = v_all(-EL_VIEW_MARGIN);
    /* Two at a time, so that one's wait for memory is the other's work. */
    for (int asked = 0; asked < views->count; asked += 2) {
        int second = *first + 1 < views->count ? *first + 1 : 0;
        const ElView *pair[] = {&views->view[*first], &views->view[second]};
        hull = v_max(hull, v_max(v_outline(pair[0], v_to_image(&pair[0]->camera, points)),
                                 v_outline(pair[1], v_to_image(&pair[1]->camera, points))));
        if (!v_any(hull < enough)) {
            break;
        }
        *first = second + 1 < views->count ? second + 1 : 0;
    }
    return hull;
}

#endif
