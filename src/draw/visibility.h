/* How clearly a source shows points of the surface, by a z-buffer test. For *_kernel.c files. */
#ifndef EL_DRAW_VISIBILITY_H
#define EL_DRAW_VISIBILITY_H

#include "shape/model.h"
#include "views/sampling.h"

/* Texels behind a z-buffer at which a point starts to be hidden; and the further texels, times the number of
 * views, at which it is: with few views the surface is rough, and the next view is lit otherwise. On a slope
 * the z-buffer is nearer by the run of a splat's radius, which is allowed for down to a cosine. */
static const float HIDING = 1.0F;
static const float HIDING_SPREAD = 45;
static const float SPLAT_RADIUS = 1.2F;
static const float STEEPEST_FACING = 0.25F;

/* Cosine at which a view stops seeing a surface: just past the edge, since normals are rough. */
static const float GRAZING = -0.1F;

/* Texels: a part that is thinner is a plate. It is taken to look alike on both sides, so its seen side paints
 * the other, with this weight against a square view's 1. */
static const float PLATE_THICKNESS = 2.5F;
static const float FAR_SIDE_WEIGHT = 0.33F;

/* Texels, across the surface, within which a borrowed view must have seen this very surface. */
static const float SAME_SURFACE = 1.0F;

/* Texels from the outline. A view's fringe, which is dark or mixed with its backdrop, fades to a small weight
 * between the first two; that is enough for parts that are all fringe, and is gone a texel further out. */
static const float FRINGE_START = -0.6F;
static const float FRINGE_END = 0.3F;
static const float FRINGE_WEIGHT = 0.1F;

enum {
    MANY_VIEWS = 17 /* more make the surface no surer */
};

typedef struct Surface {
    Vectors points, normals;
    Floats thinness; /* 1 on a plate, else 0 */
} Surface;

/* As el_range_at, for the nearest distance. */
static inline Floats z_buffer_at(const ElSource *source, Vectors places) {
    const ElRangeMap *map = &source->z_buffer;
    const ElProjection *camera = &source->view.camera;
    float scale = map->camera.zoom / camera->zoom;
    Floats x = v_clamp((places.x - camera->column) * scale + map->camera.column, 0, (float)map->width - 1);
    Floats y = v_clamp((places.y - camera->row) * scale + map->camera.row, 0, (float)map->height - 1);
    return v_gather(&map->intervals->nearest, 2 * (v_truncate(x) * map->height + v_truncate(y)));
}

static inline Floats away_from_fringe(const ElView *view, Vectors places) {
    Floats outline = v_outline(view, places);
    Floats weight = v_ramp(outline, FRINGE_END, FRINGE_START) +
                    FRINGE_WEIGHT * v_ramp(outline, FRINGE_END + 1, FRINGE_END);
    ElVector half = {(float)view->width / 2, (float)view->height / 2, 0};
    Ints in_frame = (v_abs(places.x - half.x) < half.x - EL_VIEW_MARGIN + 1) &
                    (v_abs(places.y - half.y) < half.y - EL_VIEW_MARGIN + 1);
    return v_select(in_frame, v_min(weight, v_all(1)), v_all(0));
}

/* From 0 to 1. `places` are the points in the source's image. */
static inline Floats visibility(const ElSource *source, int view_count, const Surface *surface,
                                Vectors places) {
    Floats facing = -v_dot(surface->normals, source->view.camera.axes.away);
    Floats squareness = v_ramp(facing, GRAZING, 1);
    Floats far_side = surface->thinness * v_ramp(-facing, 0, 1);
    if (!v_any(squareness + far_side > 0)) {
        return v_all(0);
    }
    facing = v_abs(facing);
    Floats slope = v_sqrt(v_max(1 - facing * facing, v_all(0))) / v_max(facing, v_all(STEEPEST_FACING));
    Floats behind = places.z - z_buffer_at(source, places) - slope * SPLAT_RADIUS;
    Floats clarity = v_ramp(behind, HIDING + HIDING_SPREAD / (float)el_min(view_count, MANY_VIEWS), HIDING) *
                     squareness * squareness;
    if (source->borrowed) {
        clarity *= v_ramp(facing, STEEPEST_FACING, 2 * STEEPEST_FACING) *
                   v_ramp(v_abs(behind) * facing, SAME_SURFACE, SAME_SURFACE / 2);
    } else {
        clarity += FAR_SIDE_WEIGHT * far_side *
                   v_ramp(behind * facing, PLATE_THICKNESS + 0.5F, PLATE_THICKNESS - 0.5F);
    }
    return clarity * away_from_fringe(&source->view, places);
}

#endif
