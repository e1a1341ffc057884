/* How clearly a source shows points of the surface, by a z-buffer test. For *_kernel.c files. */
#ifndef EL_DRAW_VISIBILITY_H
#define EL_DRAW_VISIBILITY_H

#include "shape/model.h"
#include "views/sampling.h"

/* Texels behind a z-buffer at which a point starts to be hidden; and the further texels, times the number of
 * views, at which it is: with few views the surface is rough, and the next view is lit otherwise. On a slope
 * the z-buffer is nearer by the run of a splat's radius, which is allowed for down to a cosine. */
static const float HIDING = 1.4F;
static const float HIDING_SPREAD = 45;
static const float SPLAT_RADIUS = 1.2F;
static const float STEEPEST_FACING = 0.25F;

/* Cosine at which a view stops seeing a surface: just past the edge, since normals are rough. */
static const float GRAZING = -0.15F;

/* Texels: a part that is thinner is a plate. It is taken to look alike on both sides, so its seen side paints
 * the other, with this weight against a square view's 1. */
static const float PLATE_THICKNESS = 2.5F;
static const float FAR_SIDE_WEIGHT = 0.33F;

/* Texels, across the surface, within which a borrowed view must have seen this very surface. */
static const float SAME_SURFACE = 1.0F;

enum {
    MANY_VIEWS = 17 /* more make the surface no surer */
};

typedef struct Surface {
    Vectors points, normals;
    Floats thinness; /* 1 on a plate, else 0 */
} Surface;

typedef struct Sight {
    Floats nearest, weight;
} Sight;

static inline Sight sight_at(const ElSource *source, Vectors places) {
    Squares squares = squares_at(&source->view, places);
    Ints words = v_gather_words(source->sight, squares.at);
    Floats weight =
        v_lerp(v_lerp(v_float(words & 15), v_float(words >> 4 & 15), squares.down),
               v_lerp(v_float(words >> 8 & 15), v_float(words >> 12 & 15), squares.down), squares.across);
    return (Sight){v_float(words >> 16) * (1.0F / EL_SIGHT_STEPS), weight * (1.0F / EL_CLEAR_WEIGHT)};
}

/* How a surface is turned to a view. Its visibility is at most the sum of the two weights. */
typedef struct Aspect {
    Floats facing; /* a cosine, without its sign */
    Floats near_side, far_side;
} Aspect;

static inline Aspect aspect_of(const Surface *surface, const ElView *view) {
    Floats facing = -v_dot(surface->normals, view->camera.axes.away);
    Floats squareness = v_ramp(facing, GRAZING, 1);
    return (Aspect){v_abs(facing), squareness * squareness,
                    FAR_SIDE_WEIGHT * surface->thinness * v_ramp(-facing, 0, 1)};
}

/* From 0 to 1. `places` are the points in the source's image. */
static inline Floats visibility(const ElSource *source, int view_count, Aspect aspect, Vectors places) {
    Floats facing = aspect.facing;
    Floats slope = v_sqrt(v_max(1 - facing * facing, v_all(0))) / v_max(facing, v_all(STEEPEST_FACING));
    Sight sight = sight_at(source, places);
    Floats behind = places.z - sight.nearest - slope * SPLAT_RADIUS;
    Floats clarity = v_ramp(behind, HIDING + HIDING_SPREAD / (float)el_min(view_count, MANY_VIEWS), HIDING) *
                     aspect.near_side;
    if (source->borrowed) {
        clarity *= v_ramp(facing, STEEPEST_FACING, 2 * STEEPEST_FACING) *
                   v_ramp(v_abs(behind) * facing, SAME_SURFACE, SAME_SURFACE / 2);
    } else {
        clarity += aspect.far_side * v_ramp(behind * facing, PLATE_THICKNESS + 0.5F, PLATE_THICKNESS - 0.5F);
    }
    return clarity * sight.weight;
}

#endif
