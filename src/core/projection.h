/* The one camera that the library computes with: the formulas of eyelevel/base.h, with optional perspective.
 * A place in its image is (column, row, distance), and texel (i, j) has its centre at (i + 0.5, j + 0.5). */
#ifndef EL_CORE_PROJECTION_H
#define EL_CORE_PROJECTION_H

#include "core/vector.h"
#include "eyelevel/model.h"

typedef struct ElProjection {
    ElAxes axes;       /* left-handed if it sees the model in a mirror */
    float column, row; /* where the model's origin lands */
    float zoom;        /* texels per model unit, at the origin's distance */
    float perspective; /* 1 over the eye's distance from the origin; 0 if it is orthographic */
    float shear; /* how far the ray through the origin rises for each unit of distance; 0 if it is aimed at */
} ElProjection;

static inline ElProjection el_projection(const ElCamera *camera) {
    return (ElProjection){
        el_axes(camera->heading, camera->elevation), camera->column, camera->row, camera->zoom, 0, 0};
}

/* The same camera, for an image whose corner is at (left, top) of its own. */
static inline ElProjection el_projection_from(ElProjection projection, float left, float top) {
    projection.column -= left;
    projection.row -= top;
    return projection;
}

/* The share of the eye's distance that anything is taken to be from it, at least. A box round a unit may
 * reach behind a near eye. */
#define EL_NEAR_PLANE 0.1F

/* Texels per model unit at a distance. */
static inline float el_magnification(const ElProjection *projection, float distance) {
    return projection->zoom / el_maxf(1 + projection->perspective * distance, EL_NEAR_PLANE);
}

/* Right of the ray through the origin, below it, and away. */
static inline ElVector el_see(const ElProjection *projection, ElVector point) {
    ElVector seen = el_project(&projection->axes, point);
    return (ElVector){seen.x, seen.y + projection->shear * seen.z, seen.z};
}

/* That ray's step for a unit of distance. */
static inline ElVector el_origin_ray(const ElProjection *projection) {
    return el_along(projection->axes.away, projection->axes.down, -projection->shear);
}

static inline ElVector el_to_image(const ElProjection *projection, ElVector point) {
    ElVector seen = el_see(projection, point);
    float scale = el_magnification(projection, seen.z);
    return (ElVector){projection->column + seen.x * scale, projection->row + seen.y * scale, seen.z};
}

static inline ElVector el_from_image(const ElProjection *projection, ElVector place) {
    float scale = 1 / el_magnification(projection, place.z);
    return el_unproject(&projection->axes,
                        (ElVector){(place.x - projection->column) * scale,
                                   (place.y - projection->row) * scale - projection->shear * place.z,
                                   place.z});
}

#endif
