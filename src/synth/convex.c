#include "synth/convex.h"

/* Rays a side, to find a solid's lowest point. Odd, so that one meets the pole of a ball. */
enum {
    PROBE_SIDE = 65
};

static ElVector turned(ElVector v, ElVector degrees) {
    float a = el_radians(degrees.x);
    float b = el_radians(degrees.y);
    float c = el_radians(degrees.z);
    v = (ElVector){v.x, v.y * el_cos(a) - v.z * el_sin(a), v.y * el_sin(a) + v.z * el_cos(a)};
    v = (ElVector){v.x * el_cos(b) + v.z * el_sin(b), v.y, v.z * el_cos(b) - v.x * el_sin(b)};
    return (ElVector){v.x * el_cos(c) - v.y * el_sin(c), v.x * el_sin(c) + v.y * el_cos(c), v.z};
}

ElPlacement el_placement(ElVector turn, ElVector origin) {
    return (ElPlacement){turned((ElVector){1, 0, 0}, turn), turned((ElVector){0, 1, 0}, turn),
                         turned((ElVector){0, 0, 1}, turn), origin};
}

ElPlacement el_placement_within(const ElPlacement *outer, const ElPlacement *inner) {
    return (ElPlacement){el_turn_out(outer, inner->x), el_turn_out(outer, inner->y),
                         el_turn_out(outer, inner->z),
                         el_add(outer->origin, el_turn_out(outer, inner->origin))};
}

static void add_plane(ElConvex *solid, ElVector normal, float offset) {
    float scale = 1 / el_length(normal);
    solid->planes[solid->plane_count++] = (ElHalfSpace){el_scale(normal, scale), offset * scale};
}

ElConvex el_convex_ellipsoid(ElVector radii) {
    return (ElConvex){.reach = radii,
                      .curved = true,
                      .squares = {1 / (radii.x * radii.x), 1 / (radii.y * radii.y), 1 / (radii.z * radii.z)},
                      .constant = -1};
}

/* A solid with a top and a bottom. At height z it is `middle + slope z` times as wide as its bottom. */
static ElConvex slab(ElVector radii, float taper, float *middle, float *slope) {
    float widest = el_maxf(taper, 1);
    ElConvex solid = {.reach = {radii.x * widest, radii.y * widest, radii.z}};
    add_plane(&solid, (ElVector){0, 0, 1}, radii.z);
    add_plane(&solid, (ElVector){0, 0, -1}, radii.z);
    *middle = (taper + 1) / 2;
    *slope = (taper - 1) / (2 * radii.z);
    return solid;
}

ElConvex el_convex_cylinder(ElVector radii, float taper) {
    float middle = 0;
    float slope = 0;
    ElConvex solid = slab(radii, taper, &middle, &slope);
    solid.curved = true;
    solid.squares = (ElVector){1 / (radii.x * radii.x), 1 / (radii.y * radii.y), -slope * slope};
    solid.linear_z = -2 * middle * slope;
    solid.constant = -middle * middle;
    return solid;
}

ElConvex el_convex_box(ElVector radii, float taper, float bevel) {
    float middle = 0;
    float slope = 0;
    ElConvex solid = slab(radii, taper, &middle, &slope);
    add_plane(&solid, (ElVector){1, 0, -radii.x * slope}, radii.x * middle);
    add_plane(&solid, (ElVector){-1, 0, -radii.x * slope}, radii.x * middle);
    add_plane(&solid, (ElVector){0, 1, -radii.y * slope}, radii.y * middle);
    add_plane(&solid, (ElVector){0, -1, -radii.y * slope}, radii.y * middle);
    for (int a = 0; a < EL_BOX_SIDES && bevel > 0; a++) {
        /* Sides come in opposite pairs, and any two from different pairs share an edge. */
        for (int b = a / 2 * 2 + 2; b < EL_BOX_SIDES; b++) {
            add_plane(&solid, el_add(solid.planes[a].normal, solid.planes[b].normal),
                      solid.planes[a].offset + solid.planes[b].offset - bevel);
        }
    }
    return solid;
}

ElVector el_convex_normal(const ElConvex *solid, int face, ElVector point) {
    ElVector normal = face != EL_CURVED_FACE
                          ? solid->planes[face].normal
                          : el_normalise((ElVector){solid->squares.x * point.x, solid->squares.y * point.y,
                                                    solid->squares.z * point.z + solid->linear_z / 2});
    if (solid->smoothing == 0) {
        return normal;
    }
    ElVector round = el_normalise(
        (ElVector){point.x / solid->reach.x, point.y / solid->reach.y, point.z / solid->reach.z});
    return el_normalise(el_along(el_scale(normal, 1 - solid->smoothing), round, solid->smoothing));
}

ElRange el_convex_range(const ElConvex *solids, int count, ElVector direction) {
    ElRange range = {INFINITY, -INFINITY};
    for (const ElConvex *solid = solids; solid < solids + count; solid++) {
        ElVector own = el_turn_in(&solid->placement, direction);
        ElVector corner = {own.x * solid->reach.x, own.y * solid->reach.y, own.z * solid->reach.z};
        bool is_ellipsoid = solid->curved && solid->squares.z > 0;
        float reach = is_ellipsoid ? el_length(corner) : fabsf(corner.x) + fabsf(corner.y) + fabsf(corner.z);
        float centre = el_dot(solid->placement.origin, direction);
        range = (ElRange){el_minf(range.low, centre - reach), el_maxf(range.high, centre + reach)};
    }
    return range;
}

float el_convex_lowest(const ElConvex *solids, int count) {
    float distances[PROBE_SIDE * PROBE_SIDE];
    int32_t surfaces[PROBE_SIDE * PROBE_SIDE];
    const ElAxes from_below = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    float lowest = INFINITY;
    for (const ElConvex *solid = solids; solid < solids + count; solid++) {
        if (el_convex_range(solid, 1, from_below.away).low >= lowest) {
            continue;
        }
        float reach = el_length(solid->reach);
        ElVector centre = solid->placement.origin;
        ElRays rays = {from_below, centre.x - reach, centre.y - reach, 2 * reach / PROBE_SIDE,
                       PROBE_SIDE, PROBE_SIDE,       distances,        surfaces};
        el_convex_cast(solid, 1, &rays);
        for (int i = 0; i < PROBE_SIDE * PROBE_SIDE; i++) {
            lowest = el_minf(lowest, distances[i]);
        }
    }
    return lowest;
}
