/* The numbers here are proportions, chosen for variety. None is fitted to any game's art. */
#include "bodies.h"

#define ANY(low, high) uniform(&builder->shape, low, high)
#define MAYBE(probability) chance(&builder->shape, probability)
#define SOME(first, last) whole(&builder->shape, first, last)

static const ElVector UNTURNED = {0, 0, 0};

static ElVector ball(float radius) {
    return (ElVector){radius, radius, radius};
}

static void add_weapon(Builder *builder, ElVector hand) {
    ElVector way = el_normalise(el_add(scatter(&builder->shape, 1), (ElVector){0, 0.4F, 0.3F}));
    ElVector across = el_normalise(el_cross(way, scatter(&builder->shape, 1)));
    ElVector tip = el_along(hand, way, ANY(0.2F, 0.55F));
    float kind = ANY(0, 1);
    if (kind < 0.3F) { /* a blade */
        add_plate(builder, hand, tip, el_scale(across, ANY(0.02F, 0.08F)));
    } else if (kind < 0.55F) { /* a pole */
        add_bar(builder, el_along(hand, way, -ANY(0, 0.4F)), tip, ANY(0.004F, 0.016F), 1);
        add_plate(builder, tip, el_along(tip, way, ANY(0.04F, 0.15F)), el_scale(across, ANY(0.03F, 0.15F)));
    } else if (kind < 0.7F) { /* a bow */
        Limb end = add_chain(builder, (Limb){el_along(hand, way, -0.25F), way, 0.6F, 0.01F}, 4, 0.35F, 1);
        add_bar(builder, el_along(hand, way, -0.25F), end.start, 0.002F, 1);
    } else if (kind < 0.85F) { /* a gun or a club */
        add_bar(builder, el_along(hand, way, -0.1F), tip, ANY(0.015F, 0.04F), ANY(0.6F, 1.8F));
    } else { /* a shield */
        add_plate(builder, el_along(hand, way, -0.15F), el_along(hand, way, 0.15F),
                  el_scale(across, ANY(0.15F, 0.3F)));
    }
}

static void add_arm(Builder *builder, Limb limb) {
    if (MAYBE(0.4F)) {
        add_lump(builder, limb.start, ball(limb.radius * ANY(1.3F, 2.2F)), scatter(&builder->shape, 30));
    }
    Limb hand = add_chain(builder, limb, 2, 0.55F, 0.85F);
    add_lump(builder, hand.start, ball(hand.radius * ANY(1, 1.8F)), scatter(&builder->shape, 90));
    Random shape = builder->shape;
    builder->shape.state = builder->pose.state++ * 31; /* each hand holds its own */
    if (MAYBE(0.5F)) {
        add_weapon(builder, hand.start);
    }
    builder->shape = shape;
}

/* A leg that stands, with its sole flat on the ground. */
static void add_planted_leg(Builder *builder, Limb limb) {
    float taper = ANY(0.6F, 0.95F);
    float half = el_maxf(limb.radius * taper * taper, 0.015F) * ANY(1, 1.5F);
    ElVector radii = {half, half * ANY(1, 2.4F), half * ANY(0.4F, 1)};
    float stride = uniform(&builder->pose, -1, 1) * builder->asymmetry * limb.length;
    ElVector ankle = {limb.start.x + limb.way.x * limb.length, limb.start.y + stride, radii.z * 1.5F};
    ElVector knee =
        el_add(el_scale(el_add(limb.start, ankle), 0.5F), (ElVector){0, ANY(-0.1F, 0.25F) * limb.length, 0});
    add_bar(builder, limb.start, knee, limb.radius, taper);
    add_lump(builder, knee, ball(limb.radius * taper * 1.1F), UNTURNED);
    add_bar(builder, knee, ankle, limb.radius * taper, taper);
    ElVector sole = {ankle.x, ankle.y + (radii.y - half) * 0.7F, 0};
    if (MAYBE(0.7F)) {
        add_box(builder, el_add(sole, (ElVector){0, 0, radii.z}), radii, (ElVector){0, 0, ANY(-30, 10)});
    } else {
        add_cylinder(builder, sole, (ElVector){ankle.x, sole.y, 2.5F * radii.z}, (radii.x + radii.y) / 2,
                     ANY(0.4F, 0.9F));
    }
}

static void add_leg(Builder *builder, Limb limb) {
    if (MAYBE(0.7F) && !chance(&builder->pose, builder->asymmetry)) {
        add_planted_leg(builder, limb);
        return;
    }
    limb.length *= 0.9F;
    Limb ankle = add_chain(builder, limb, SOME(2, 3), ANY(0.05F, 0.35F), ANY(0.7F, 1));
    float half = el_maxf(ankle.radius, 0.015F) * ANY(1, 1.5F);
    ElVector radii = {half, half * ANY(1, 2.4F), half * ANY(0.4F, 1)};
    ElVector turn = {uniform(&builder->pose, -90, 30) * builder->asymmetry, 0, ANY(-30, 10)};
    (MAYBE(0.7F) ? add_box : add_lump)(
        builder, el_add(ankle.start, (ElVector){0, (radii.y - half) * 0.7F, 0}), radii, turn);
}

/* As an insect's: out from the body, then down to the ground. */
static void add_splayed_leg(Builder *builder, Limb limb) {
    Limb knee = add_chain(builder, limb, 1, 0.4F, 0.9F);
    knee.way = (ElVector){0.4F, knee.way.y / 2, -1};
    knee.length = el_maxf(knee.start.z, 0.05F) * 1.1F;
    add_chain(builder, knee, 2, 0.15F, ANY(0.5F, 0.9F));
}

static void add_wing(Builder *builder, Limb limb) {
    ElVector across =
        el_normalise((ElVector){ANY(-0.2F, 0.2F), 1, MAYBE(0.5F) ? ANY(-0.2F, 0.2F) : ANY(-0.5F, 2)});
    add_membrane(builder, limb, el_scale(across, ANY(0.12F, 0.4F)), ANY(0, 0.4F));
}

static void add_head(Builder *builder, Limb neck, float radius) {
    ElVector centre =
        el_along(add_chain(builder, neck, SOME(1, 2), 0.1F, 0.9F).start, neck.way, radius * 0.6F);
    add_lump(builder, centre, (ElVector){radius, radius * ANY(1, 1.7F), radius * ANY(0.9F, 1.3F)},
             (ElVector){ANY(-30, 10), 0, 0});
    if (MAYBE(0.2F)) { /* a hat */
        ElVector brim = el_add(centre, (ElVector){0, 0, radius * 0.5F});
        add_cylinder(builder, brim, el_add(brim, (ElVector){0, 0, radius * ANY(0.2F, 1.5F)}),
                     radius * ANY(1.2F, 2.4F), ANY(0, 0.7F));
    }
}

static void add_torso(Builder *builder, ElVector hips, float scale) {
    float half_width = log_uniform(&builder->shape, 0.08F, 0.2F) * scale;
    ElVector up = el_normalise((ElVector){0, MAYBE(0.3F) ? ANY(0, 1) : 0, 1});
    ElVector turn = {-atanf(up.y / up.z) / el_radians(1), 0, 0};
    ElVector chest = el_along(hips, up, 0.23F * scale);
    float half_depth = half_width * ANY(0.6F, 1);
    add_lump(builder, hips, (ElVector){half_width * ANY(0.7F, 1), half_depth * 0.9F, 0.09F * scale},
             UNTURNED);
    add_bar(builder, hips, chest, half_depth * ANY(0.7F, 1), 1.1F);
    add_lump(builder, chest, (ElVector){half_width * 1.1F, half_depth, ANY(0.11F, 0.17F) * scale}, turn);
    ElVector shoulder = el_along(chest, up, 0.08F * scale);
    float head = log_uniform(&builder->shape, 0.05F, 0.14F) * scale;
    add_head(builder, (Limb){shoulder, up, 0.08F * scale, head * 0.6F}, head);
    if (MAYBE(0.2F)) { /* a cape */
        add_membrane(
            builder,
            (Limb){el_add(shoulder, (ElVector){0, -half_depth, 0}), {0, -0.3F, -1}, ANY(0.3F, 0.7F), 0.005F},
            (ElVector){2.4F * half_width, 0, 0}, 0.15F);
    }
    shoulder.x = half_width * 1.05F;
    ElVector reach = {ANY(0.2F, 0.8F), ANY(0, 0.8F), ANY(-1, -0.3F)};
    add_pair(builder, add_arm,
             (Limb){shoulder, reach, ANY(0.28F, 0.42F) * scale, half_width * ANY(0.25F, 0.45F)});
}

static void add_biped(Builder *builder) {
    float hips = ANY(0.3F, 0.52F);
    float thigh = log_uniform(&builder->shape, 0.035F, 0.09F);
    add_torso(builder, (ElVector){0, 0, hips}, 1);
    add_pair(builder, add_leg, (Limb){{thigh * ANY(1, 1.5F), 0, hips}, {ANY(0, 0.3F), 0, -1}, hips, thigh});
    float hem = MAYBE(0.4F) ? 0 : ANY(0, hips * 0.7F);
    if (MAYBE(0.2F)) { /* a robe */
        add_cylinder(builder, (ElVector){0, 0, hem}, (ElVector){0, 0, hips}, thigh * ANY(2.5F, 3.5F),
                     ANY(0.5F, 0.8F));
    }
    for (int flaps = MAYBE(0.3F) ? SOME(2, 6) : 0, i = 0; i < flaps; i++) {
        ElAxes side = el_axes(360.0 * i / flaps, 0);
        add_plate(builder, el_along((ElVector){0, 0, hips}, side.away, thigh * 1.6F),
                  el_along((ElVector){0, 0, hem + 0.05F}, side.away, thigh * 2.8F),
                  el_scale(side.right, thigh * 3));
    }
    if (MAYBE(0.15F)) {
        add_chain(builder, (Limb){{0, 0, hips}, {0, -1, -0.5F}, ANY(0.3F, 0.6F), thigh}, 4, 0.25F, 0.7F);
    }
    if (MAYBE(0.12F)) {
        add_pair(builder, add_wing,
                 (Limb){{0.05F, -0.08F, hips + 0.3F}, {1, -0.3F, ANY(-0.3F, 0.8F)}, 0.5F, 0.015F});
    }
}

static void add_beast(Builder *builder) {
    float radius = log_uniform(&builder->shape, 0.07F, 0.2F);
    bool crawls = MAYBE(0.4F);
    float height = radius + (crawls ? ANY(0.02F, 0.15F) : ANY(0.1F, 0.45F));
    float half = ANY(0.12F, 0.28F);
    float flatness = crawls ? ANY(0.55F, 1) : ANY(0.9F, 1.3F);
    for (int i = -1; i <= 1; i++) {
        ElVector radii =
            el_scale((ElVector){radius, el_maxf(radius, half * 0.9F), radius * flatness}, ANY(0.8F, 1.2F));
        add_lump(builder, (ElVector){0, (float)i * half * 0.8F, height + ANY(-0.03F, 0.03F)}, radii,
                 (ElVector){ANY(-15, 15), 0, 0});
    }
    for (int pairs = crawls ? SOME(2, 4) : 2, i = 0; i < pairs; i++) {
        float along = 2 * (float)i / (float)(pairs - 1) - 1;
        ElVector root = {radius * 0.7F, along * half, height - radius * 0.3F};
        float thickness = radius * ANY(0.2F, 0.5F);
        add_pair(builder, crawls ? add_splayed_leg : add_leg,
                 crawls ? (Limb){root, {1, along * 0.7F, 0.4F}, ANY(0.12F, 0.3F), thickness * 0.6F}
                        : (Limb){root, {0.05F, 0, -1}, root.z, thickness});
    }
    add_head(builder,
             (Limb){{0, half * 1.2F, height},
                    el_normalise((ElVector){0, 1, ANY(-0.3F, 1.2F)}),
                    ANY(0.05F, 0.3F),
                    radius * 0.55F},
             radius * ANY(0.4F, 0.8F));
    add_chain(
        builder,
        (Limb){{0, -half * 1.3F, height}, {0, -1, ANY(-1, 0.5F)}, ANY(0.1F, 0.5F), radius * ANY(0.1F, 0.7F)},
        4, 0.2F, 0.7F);
    if (MAYBE(0.2F)) {
        add_torso(builder, (ElVector){0, 0, height + radius}, 0.7F);
    } else if (MAYBE(0.4F)) {
        add_pair(builder, add_wing,
                 (Limb){{radius * 0.6F, half / 2, height + radius * 0.6F},
                        {1, 0, ANY(-0.5F, 1)},
                        ANY(0.4F, 0.7F),
                        0.02F});
    }
}

static void add_wheel(Builder *builder, Limb limb) {
    add_cylinder(builder, limb.start, el_along(limb.start, limb.way, limb.length), limb.radius, 1);
    add_bar(builder, (ElVector){0, limb.start.y, limb.start.z},
            el_along(limb.start, limb.way, limb.length + 0.015F), limb.radius * 0.2F, 1);
}

static void add_track(Builder *builder, Limb limb) {
    add_box(builder, limb.start, (ElVector){limb.radius * ANY(0.6F, 1.2F), limb.length, limb.radius},
            UNTURNED);
}

static void add_beam(Builder *builder, Limb limb) {
    ElVector end = el_along(limb.start, el_normalise(limb.way), limb.length);
    add_bar(builder, limb.start, end, limb.radius, 1);
    if (MAYBE(0.5F)) {
        add_bar(builder, end, (ElVector){0, end.y, end.z}, limb.radius, 1);
    }
}

/* With its sails or flags, and the stays that hold it. */
static void add_mast(Builder *builder, ElVector deck) {
    float height = ANY(0.3F, 0.7F);
    ElVector top = {0, deck.y * ANY(-0.7F, 0.7F), deck.z + height};
    add_bar(builder, (ElVector){0, top.y, deck.z - 0.05F}, top, ANY(0.004F, 0.012F), 0.7F);
    for (int sails = SOME(0, 2); sails > 0; sails--) {
        ElVector across = el_scale(el_axes(ANY(-110, 110), 0).right, ANY(0.1F, 0.45F));
        ElVector head = el_along(top, across, MAYBE(0.5F) ? 0.5F : 0);
        head.z -= height * ANY(0, 0.3F);
        add_membrane(builder, (Limb){head, {0, 0.2F, -1}, height * ANY(0.2F, 0.7F), 0.005F}, across, 0.2F);
    }
    for (int stays = SOME(0, 5); stays > 0; stays--) {
        ElVector foot = {deck.x * (float)SOME(-1, 1), deck.y * ANY(-1.2F, 1.2F), deck.z};
        add_bar(builder, foot, top, log_uniform(&builder->shape, 0.001F, 0.005F), 1);
    }
}

static void add_superstructure(Builder *builder, ElVector deck) {
    for (int frames = MAYBE(0.5F) ? SOME(1, 4) : 0; frames > 0; frames--) {
        add_pair(builder, add_beam,
                 (Limb){{deck.x * ANY(0.5F, 1), deck.y * ANY(-1, 1), deck.z},
                        {ANY(-0.2F, 0), ANY(-1, 1), 1},
                        ANY(0.15F, 0.5F),
                        ANY(0.008F, 0.045F)});
    }
    for (int tiers = SOME(-1, 3); tiers > 0; tiers--) {
        ElVector radii = {deck.x * ANY(0.3F, 1), deck.y * ANY(0.2F, 0.7F), ANY(0.03F, 0.12F)};
        ElVector centre = {MAYBE(0.2F) ? ANY(-0.1F, 0.1F) : 0, deck.y * ANY(-0.5F, 0.5F),
                           deck.z + radii.z * 0.6F};
        add_lump(builder, centre, radii, UNTURNED);
        if (MAYBE(0.4F)) {
            add_bar(builder, centre, el_add(centre, (ElVector){0, ANY(0.3F, 0.6F), ANY(0, 0.15F)}),
                    ANY(0.008F, 0.035F), 1);
        }
        deck.z += MAYBE(0.5F) ? radii.z : 0;
    }
    for (int masts = MAYBE(0.15F) ? SOME(1, 2) : 0; masts > 0; masts--) {
        add_mast(builder, deck);
    }
}

static void add_vehicle(Builder *builder) {
    builder->boxiness = ANY(0.6F, 1);
    builder->asymmetry = 0;
    float wheel = ANY(0.05F, 0.15F);
    ElVector radii = {ANY(0.12F, 0.32F), ANY(0.3F, 0.48F), log_uniform(&builder->shape, 0.02F, 0.13F)};
    float middle = wheel * ANY(0.5F, 1.6F) + radii.z;
    if (MAYBE(0.35F)) { /* an open frame */
        add_pair(builder, add_beam,
                 (Limb){{radii.x, -radii.y, middle}, {0, 1, 0}, 2 * radii.y, ANY(0.015F, 0.05F)});
        for (int bars = SOME(1, 3); bars > 0; bars--) {
            float y = radii.y * ANY(-1, 1);
            add_bar(builder, (ElVector){-radii.x, y, middle}, (ElVector){radii.x, y, middle},
                    ANY(0.015F, 0.05F), 1);
        }
        radii.z = 0;
    } else {
        add_lump(builder, (ElVector){0, 0, middle}, el_scale(radii, 1.15F), UNTURNED);
    }
    float kind = ANY(0, 1);
    float side = radii.x * ANY(0.7F, 1.1F);
    float tread = ANY(0.02F, 0.11F);
    for (int axles = kind < 0.6F ? SOME(2, 3) : 0, i = 0; i < axles; i++) {
        float y = radii.y * 0.7F * (2 * (float)i / (float)(axles - 1) - 1);
        add_pair(builder, add_wheel, (Limb){{side, y, wheel}, {1, 0, 0}, tread, wheel});
    }
    if (kind > 0.65F) {
        add_pair(builder, add_track, (Limb){{side, 0, wheel}, {0, 1, 0}, radii.y, wheel});
    }
    add_superstructure(builder, (ElVector){radii.x, radii.y, middle + radii.z});
}

/* Its hull ends flat at the waterline. */
static void add_ship(Builder *builder) {
    builder->asymmetry = 0;
    ElVector deck = {ANY(0.08F, 0.2F), ANY(0.25F, 0.42F), ANY(0.06F, 0.16F)};
    add_frustum(builder, (ElVector){0, 0, deck.z / 2}, (ElVector){deck.x * 0.8F, deck.y * 0.8F, deck.z / 2},
                ANY(1, 1.4F));
    add_cylinder(builder, (ElVector){0, deck.y * 0.8F, 0}, (ElVector){0, deck.y * 0.8F, deck.z},
                 deck.x * 0.7F, ANY(1, 1.5F));
    add_superstructure(builder, deck);
    add_mast(builder, deck);
}

static void add_aircraft(Builder *builder) {
    builder->asymmetry = 0;
    float radius = log_uniform(&builder->shape, 0.04F, 0.16F);
    add_lump(builder, UNTURNED, (ElVector){radius * ANY(1, 1.8F), ANY(0.2F, 0.5F), radius}, UNTURNED);
    add_bar(builder, UNTURNED, (ElVector){0, -0.45F, ANY(0, 0.08F)}, radius * 0.7F, 0.3F);
    for (int wings = SOME(1, 3); wings > 0; wings--) {
        ElVector root = {0, ANY(-0.4F, 0.15F), MAYBE(0.3F) ? ANY(0.1F, 0.25F) : 0};
        add_bar(builder, (ElVector){0, root.y / 2, -0.01F}, root, 0.01F, 1);
        add_pair(
            builder, add_wing,
            (Limb){
                root, {1, ANY(-0.6F, 0.1F), MAYBE(0.8F) ? ANY(-0.3F, 0.4F) : 2}, ANY(0.15F, 0.55F), 0.01F});
    }
    for (int struts = SOME(0, 6); struts > 0; struts--) {
        ElVector way = el_add(scatter(&builder->shape, 1), (ElVector){0.5F, 0, 0});
        add_pair(builder, add_beam,
                 (Limb){{radius * 0.6F, ANY(-0.2F, 0.2F), 0},
                        way,
                        ANY(0.1F, 0.4F),
                        log_uniform(&builder->shape, 0.003F, 0.03F)});
    }
}

static void add_building(Builder *builder) {
    builder->boxiness = 0.9F;
    for (int wings = SOME(1, 4), i = 0; i < wings; i++) {
        ElVector radii = {ANY(0.1F, 0.3F), ANY(0.1F, 0.3F), ANY(0.08F, 0.25F)};
        ElVector centre = i == 0 ? UNTURNED : scatter(&builder->shape, 0.25F);
        centre.z = radii.z;
        ElVector eaves = {centre.x, centre.y, 2 * radii.z};
        float rise = ANY(0.08F, 0.25F);
        if (MAYBE(0.25F)) { /* a tower */
            add_cylinder(builder, (ElVector){centre.x, centre.y, 0}, eaves, radii.x * 0.7F, ANY(0.8F, 1));
            add_cylinder(builder, eaves, el_add(eaves, (ElVector){0, 0, rise}), radii.x * 0.8F, ANY(0, 1));
            continue;
        }
        add_box(builder, centre, radii, UNTURNED);
        bool gabled = MAYBE(0.5F) && radii.x < 2 * radii.z;
        if (!gabled && MAYBE(0.7F)) { /* a hipped roof, and on it a chimney or a belfry */
            add_frustum(builder, el_add(eaves, (ElVector){0, 0, rise / 2}),
                        (ElVector){radii.x * 1.15F, radii.y * 1.15F, rise / 2}, ANY(0.02F, 0.4F));
            add_box(builder, el_add(eaves, (ElVector){MAYBE(0.5F) ? 0 : radii.x / 2, 0, rise / 2}),
                    (ElVector){radii.x / 5, radii.x / 5, rise * ANY(0.2F, 1.5F)}, UNTURNED);
        }
        if (gabled) {
            add_bar(builder, el_add(eaves, (ElVector){0, -radii.y, 0}),
                    el_add(eaves, (ElVector){0, radii.y, 0}), radii.x * 0.6F, 1);
        }
        for (int side = -1; gabled && side <= 1; side += 2) {
            add_plate(builder, el_add(eaves, (ElVector){0, 0, radii.x * 0.9F}),
                      el_add(eaves, (ElVector){(float)side * radii.x * 1.15F, 0, -0.02F}),
                      (ElVector){0, 2.2F * radii.y, 0});
        }
    }
}

static void add_details(Builder *builder, Limb limb) {
    add_detail(builder, (int)limb.length);
}

/* Few units stand exactly square on their axis. */
static void displace(Builder *builder) {
    ElVector turn = MAYBE(0.35F) ? (ElVector){0, 0, ANY(-35, 35)} : UNTURNED;
    turn = MAYBE(0.1F) ? el_add(turn, scatter(&builder->shape, 8)) : turn;
    turn.z = builder->is_building && MAYBE(0.7F) ? 45 : turn.z;
    ElVector move = {MAYBE(0.35F) ? ANY(-0.06F, 0.06F) : 0, ANY(-0.1F, 0.1F), 0};
    ElPlacement whole_unit = el_placement(turn, el_scale(move, builder->size));
    for (int i = 0; i < builder->count; i++) {
        builder->parts[i].placement = builder->targets[i].placement =
            el_placement_within(&whole_unit, &builder->parts[i].placement);
    }
}

void build_body(Builder *builder) {
    static void (*const KINDS[])(Builder *) = {
        add_biped,   add_biped,   add_biped,   add_biped,    add_beast,    add_beast, add_beast,
        add_vehicle, add_vehicle, add_vehicle, add_aircraft, add_aircraft, add_ship};
    builder->asymmetry = MAYBE(0.3F) ? 0 : ANY(0, 0.5F);
    builder->boxiness = MAYBE(0.5F) ? ANY(0, 0.25F) : ANY(0, 1);
    builder->smoothing = MAYBE(0.4F) ? 0 : ANY(0.3F, 0.9F);
    (builder->is_building ? add_building : KINDS[SOME(0, sizeof KINDS / sizeof *KINDS - 1)])(builder);
    int hosts = builder->count;
    for (int details = SOME(0, 12); details > 0; details--) {
        if (MAYBE(0.7F)) {
            add_pair(builder, add_details, (Limb){.length = (float)hosts});
        } else {
            add_detail(builder, hosts);
        }
    }
    displace(builder);
}
