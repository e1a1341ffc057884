/* The parts that random units are built from. Lengths are shares of the unit's size. */
#ifndef PRIOR_PARTS_H
#define PRIOR_PARTS_H

#include "random.h"
#include "synth/convex.h"

enum {
    MOST_PARTS = 400,
    MATERIAL_COUNT = 6,
};

typedef struct Builder {
    Random shape;    /* runs the same for both of a pair of limbs */
    Random pose;     /* does not */
    float size;      /* pixels */
    float asymmetry; /* how far the two of a pair are posed apart */
    float boxiness;  /* the chance that a part has flat faces */
    float smoothing; /* of the solid parts' normals */
    bool is_building;
    bool mirrored;
    int count;
    ElConvex parts[MOST_PARTS];   /* as they are drawn */
    ElConvex targets[MOST_PARTS]; /* as the model should have them: a plate needs some thickness */
} Builder;

typedef struct Limb {
    ElVector start, way;
    float length, radius;
} Limb;

/* A rounded or boxy lump with these half-lengths. */
void add_lump(Builder *builder, ElVector centre, ElVector radii, ElVector turn);
void add_box(Builder *builder, ElVector centre, ElVector radii, ElVector turn);
void add_frustum(Builder *builder, ElVector centre, ElVector radii, float taper);
void add_cylinder(Builder *builder, ElVector from, ElVector to, float radius, float taper);

/* A limb's segment, round or flat-sided. */
void add_bar(Builder *builder, ElVector from, ElVector to, float radius, float taper);

/* A thin polygon that runs from `from` to `to`, and half of `across` to either side. */
void add_plate(Builder *builder, ElVector from, ElVector to, ElVector across);

/* Segments that bend at random by about `bend` radians, and taper. Returns what would follow them. */
Limb add_chain(Builder *builder, Limb limb, int segments, float bend, float taper);

/* Plates that follow one another: a wing, a cape or a sail. */
void add_membrane(Builder *builder, Limb limb, ElVector across, float bend);

/* A spike, stud, rod or fin on one of the first `hosts` parts. */
void add_detail(Builder *builder, int hosts);

/* Adds something, and then its mirror image, posed a little otherwise. */
void add_pair(Builder *builder, void (*add)(Builder *builder, Limb limb), Limb limb);

#endif
