/* Convex solids, and what parallel rays see of them. */
#ifndef EL_SYNTH_CONVEX_H
#define EL_SYNTH_CONVEX_H

#include "core/vector.h"

enum {
    EL_BOX_SIDES = 6,
    EL_BOX_EDGES = 12,
    EL_MAX_CUTS = 6,
    EL_CURVED_FACE = EL_BOX_SIDES + EL_BOX_EDGES + EL_MAX_CUTS, /* follows the flat faces' numbers */
    EL_FACES_PER_SOLID,
    EL_NO_SURFACE = -1,
};

/* A rigid move, or its mirror image: where the unit axes and the origin go. */
typedef struct ElPlacement {
    ElVector x, y, z, origin;
} ElPlacement;

/* The points p with normal . p <= offset. */
typedef struct ElHalfSpace {
    ElVector normal;
    float offset;
} ElHalfSpace;

/* What lies inside all of some half-spaces and, if it is curved, inside a quadric:
 * squares . (x^2, y^2, z^2) + linear_z z + constant <= 0. */
typedef struct ElConvex {
    ElPlacement placement;
    ElVector reach; /* half the sides of a box around it, on its own axes */
    int plane_count;
    ElHalfSpace planes[EL_CURVED_FACE];
    bool curved;
    ElVector squares;
    float linear_z, constant;
    float
        smoothing; /* 0 to 1: how far it is shaded as if round, as a game's model is by its vertex normals */
    int joint, material;
} ElConvex;

typedef struct ElRange {
    float low, high;
} ElRange;

/* Rays along axes.away, one through the centre of each cell of a grid. */
typedef struct ElRays {
    ElAxes axes;
    float left, top, step;
    int width, height;
    float *distances;  /* to the first hit; INFINITY for a miss */
    int32_t *surfaces; /* solid * EL_FACES_PER_SOLID + face, or EL_NO_SURFACE */
} ElRays;

/* Turns about x, then y, then z, by degrees and right-handedly, and then moves to `origin`. */
ElPlacement el_placement(ElVector turn, ElVector origin);
ElPlacement el_placement_within(const ElPlacement *outer, const ElPlacement *inner);

static inline ElVector el_turn_out(const ElPlacement *placement, ElVector own) {
    return el_along(el_along(el_scale(placement->x, own.x), placement->y, own.y), placement->z, own.z);
}

static inline ElVector el_turn_in(const ElPlacement *placement, ElVector outer) {
    return (ElVector){el_dot(placement->x, outer), el_dot(placement->y, outer), el_dot(placement->z, outer)};
}

/* A unit vector square to another, and level unless that one is nearly upright. */
static inline ElVector el_perpendicular(ElVector unit) {
    return el_normalise(el_cross(fabsf(unit.z) < 0.9F ? (ElVector){0, 0, 1} : (ElVector){0, 1, 0}, unit));
}

/* Shapes about the origin. `taper` is the width at the top (+z) over that at the bottom. */
ElConvex el_convex_ellipsoid(ElVector radii);
ElConvex el_convex_cylinder(ElVector radii, float taper);
ElConvex el_convex_box(ElVector radii, float taper, float bevel);

/* The shading normal at a point of a face, both on the solid's own axes. */
ElVector el_convex_normal(const ElConvex *solid, int face, ElVector point);

/* A range of direction . p that holds all the solids, with some to spare. */
ElRange el_convex_range(const ElConvex *solids, int count, ElVector direction);

/* The least z that the solids reach. */
float el_convex_lowest(const ElConvex *solids, int count);

/* Fills the rays' distances and surfaces. */
void el_convex_cast(const ElConvex *solids, int count, const ElRays *rays);

#endif
