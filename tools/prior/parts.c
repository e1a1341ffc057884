#include "parts.h"

/* Pixels: half the thickness that a plate's distances need, for rays to find it wherever it lies in the grid.
 */
static const float LEAST_HALF_THICKNESS = 0.35F;

static ElVector flipped(ElVector a) {
    return (ElVector){-a.x, a.y, a.z};
}

/* The solid is in pixels, and the placement's origin is not. */
static void add(Builder *builder, ElConvex part, ElConvex target, ElPlacement at) {
    at.origin = el_scale(at.origin, builder->size);
    if (builder->mirrored) {
        at = (ElPlacement){flipped(at.x), flipped(at.y), flipped(at.z), flipped(at.origin)};
    }
    part.placement = target.placement = at;
    part.smoothing = part.reach.y > 1 && part.squares.z <= 0 ? builder->smoothing : 0;
    part.material = whole(&builder->shape, 0, MATERIAL_COUNT - 1);
    if (builder->count < MOST_PARTS) {
        builder->parts[builder->count] = part;
        builder->targets[builder->count++] = target;
    }
}

/* Facets it, as a game's model would be. */
static void cut_corners(Builder *builder, ElConvex *solid, int cuts) {
    for (int i = 0; i < cuts; i++) {
        ElVector way = el_normalise(scatter(&builder->shape, 1));
        ElVector reach = {way.x * solid->reach.x, way.y * solid->reach.y, way.z * solid->reach.z};
        solid->planes[solid->plane_count++] =
            (ElHalfSpace){way, el_length(reach) * uniform(&builder->shape, 0.7F, 1)};
    }
}

static ElConvex random_box(Builder *builder, ElVector radii, float taper) {
    float least = el_minf(radii.x, el_minf(radii.y, radii.z)) * el_minf(taper, 1);
    ElConvex box = el_convex_box(
        radii, taper, chance(&builder->shape, 0.5F) ? least * uniform(&builder->shape, 0.2F, 0.8F) : 0);
    bool square_base = chance(&builder->shape, 0.5F);
    for (int i = EL_BOX_SIDES; square_base && i < box.plane_count; i++) {
        box.planes[i].offset += box.planes[i].normal.z < -0.5F ? least : 0;
    }
    return box;
}

void add_box(Builder *builder, ElVector centre, ElVector radii, ElVector turn) {
    float taper = chance(&builder->shape, 0.4F) ? log_uniform(&builder->shape, 0.6F, 1.4F) : 1;
    ElConvex box = random_box(builder, el_scale(radii, builder->size), taper);
    add(builder, box, box, el_placement(turn, centre));
}

void add_frustum(Builder *builder, ElVector centre, ElVector radii, float taper) {
    ElConvex frustum = el_convex_box(el_scale(radii, builder->size), taper, 0);
    add(builder, frustum, frustum, el_placement((ElVector){0}, centre));
}

void add_lump(Builder *builder, ElVector centre, ElVector radii, ElVector turn) {
    if (chance(&builder->shape, builder->boxiness)) {
        add_box(builder, centre, el_scale(radii, 0.85F), turn);
        return;
    }
    ElConvex lump = el_convex_ellipsoid(el_scale(radii, builder->size));
    cut_corners(builder, &lump, whole(&builder->shape, 0, EL_MAX_CUTS));
    if (chance(&builder->shape, 0.35F)) { /* a shell or a helmet, with nothing modelled below it */
        lump.planes[lump.plane_count++] =
            (ElHalfSpace){{0, 0, -1}, lump.reach.z * uniform(&builder->shape, 0.1F, 0.75F)};
    }
    add(builder, lump, lump, el_placement(turn, centre));
}

static ElPlacement between(ElVector from, ElVector to, ElVector across) {
    ElVector z = el_normalise(el_subtract(to, from));
    ElVector y = el_cross(z, across);
    y = el_length(y) > 1e-6F ? el_normalise(y) : el_perpendicular(z);
    return (ElPlacement){el_cross(y, z), y, z, el_scale(el_add(from, to), 0.5F)};
}

static float half_length(const Builder *builder, ElVector from, ElVector to) {
    return el_maxf(el_length(el_subtract(to, from)) * builder->size / 2, 0.3F);
}

void add_cylinder(Builder *builder, ElVector from, ElVector to, float radius, float taper) {
    radius *= builder->size;
    ElConvex cylinder = el_convex_cylinder((ElVector){radius, radius, half_length(builder, from, to)}, taper);
    add(builder, cylinder, cylinder, between(from, to, (ElVector){0}));
}

void add_bar(Builder *builder, ElVector from, ElVector to, float radius, float taper) {
    Random *random = &builder->shape;
    float wide = el_maxf(radius * builder->size, 0.3F);
    ElVector radii = {wide, el_maxf(wide * log_uniform(random, 0.7F, 1.3F), 0.3F),
                      half_length(builder, from, to)};
    bool boxy = chance(random, builder->boxiness);
    ElConvex bar = boxy ? random_box(builder, radii, taper) : el_convex_cylinder(radii, taper);
    add(builder, bar, bar, between(from, to, chance(random, 0.6F) ? (ElVector){0} : scatter(random, 1)));
}

void add_plate(Builder *builder, ElVector from, ElVector to, ElVector across) {
    Random *random = &builder->shape;
    float thickness = chance(random, 0.6F) ? 0.03F : log_uniform(random, 0.2F, 1.5F);
    ElVector radii = {el_length(across) * builder->size / 2, thickness, half_length(builder, from, to)};
    ElConvex plate = el_convex_box(radii, 1, 0);
    radii.y = el_maxf(thickness, LEAST_HALF_THICKNESS);
    ElConvex target = el_convex_box(radii, 1, 0);
    for (int cuts = whole(random, 0, 4); cuts > 0; cuts--) {
        float angle = uniform(random, 0, 2 * (float)EL_PI);
        ElVector way = {cosf(angle), 0, sinf(angle)};
        ElHalfSpace cut = {way,
                           (fabsf(way.x) * radii.x + fabsf(way.z) * radii.z) * uniform(random, 0.6F, 0.95F)};
        plate.planes[plate.plane_count++] = target.planes[target.plane_count++] = cut;
    }
    add(builder, plate, target, between(from, to, across));
}

static ElVector bent(Builder *builder, ElVector way, float bend) {
    way = el_add(el_normalise(way), scatter(&builder->shape, bend));
    return el_normalise(el_add(way, scatter(&builder->pose, builder->asymmetry)));
}

Limb add_chain(Builder *builder, Limb limb, int segments, float bend, float taper) {
    for (int i = 0; i < segments; i++) {
        limb.way = bent(builder, limb.way, bend);
        ElVector end = el_along(limb.start, limb.way, limb.length / (float)segments);
        float narrowing = taper * uniform(&builder->shape, 0.85F, 1.15F);
        add_bar(builder, limb.start, end, limb.radius, narrowing);
        float joint = limb.radius * uniform(&builder->shape, 0.95F, 1.25F);
        add_lump(builder, limb.start, (ElVector){joint, joint, joint}, (ElVector){0});
        limb.start = end;
        limb.radius *= narrowing;
    }
    return limb;
}

void add_membrane(Builder *builder, Limb limb, ElVector across, float bend) {
    int segments = whole(&builder->shape, 1, 4);
    bool boned = chance(&builder->shape, 0.4F);
    for (int i = 0; i < segments; i++) {
        limb.way = bent(builder, limb.way, bend);
        ElVector end = el_along(limb.start, limb.way, limb.length / (float)segments);
        add_plate(builder, limb.start, el_along(end, limb.way, 0.005F), across);
        if (boned) {
            add_bar(builder, el_along(limb.start, across, 0.45F), el_along(end, across, 0.45F), limb.radius,
                    0.8F);
        }
        limb.start = end;
        limb.radius *= 0.8F;
        across = el_scale(across, uniform(&builder->shape, 0.7F, 1.15F));
    }
}

void add_detail(Builder *builder, int hosts) {
    Random *random = &builder->shape;
    const ElConvex *host = &builder->parts[whole(random, 0, hosts - 1)];
    ElVector way = el_normalise(scatter(random, 1));
    ElVector own = {way.x * host->reach.x, way.y * host->reach.y, way.z * host->reach.z};
    ElVector root = el_scale(el_along(host->placement.origin, el_turn_out(&host->placement, own), 0.85F),
                             1 / builder->size);
    way = el_turn_out(&host->placement, way);
    ElVector tip = el_along(root, way, log_uniform(random, 0.04F, 0.25F));
    float size = log_uniform(random, 0.012F, 0.05F);
    float kind = uniform(random, 0, 1);
    if (kind < 0.5F) {
        add_lump(builder, root, el_add((ElVector){size, size, size}, scatter(random, size / 2)),
                 scatter(random, 90));
    } else if (kind < 0.7F) {
        add_bar(builder, root, tip, size * 0.6F, 0.1F);
    } else if (kind < 0.85F) {
        add_bar(builder, root, tip, size * 0.25F, 1);
    } else {
        add_plate(builder, root, tip, el_scale(el_normalise(scatter(random, 1)), 3 * size));
    }
}

void add_pair(Builder *builder, void (*add_one)(Builder *builder, Limb limb), Limb limb) {
    Random shape = builder->shape;
    add_one(builder, limb);
    builder->shape = shape;
    builder->mirrored = !builder->mirrored;
    add_one(builder, limb);
    builder->mirrored = !builder->mirrored;
}
