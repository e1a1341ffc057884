/* The little that grouping and the camera need to remember of each frame. */
#ifndef EL_CALIBRATE_OUTLINE_H
#define EL_CALIBRATE_OUTLINE_H

#include "calibrate/silhouette.h"

enum {
    EL_ARC_CORNERS = 16, /* keeps a quarter circle of radius 150 texels to within a fifth of one */
};

/* The part of a silhouette's convex hull that faces one side. Spare corners repeat the last. */
typedef struct ElArc {
    float along[EL_ARC_CORNERS];
    float outward[EL_ARC_CORNERS];
} ElArc;

typedef struct ElOutline {
    int visible, covered, opaque; /* texels; the arcs mean nothing unless some are covered */
    int veiled;   /* texels that are not opaque, yet too far from any clear one to be on an edge */
    bool repeats; /* the frame shows the same picture as the one before it */
    ElArc arcs[EL_EDGE_COUNT];
} ElOutline;

/* An outline for each frame. Release them with free. */
ElOutline *el_outlines_trace(const ElSprite *sprite, ElError *error);

/* The greatest dot product of (right, down) with a point of the silhouette. */
float el_outline_reach(const ElOutline *outline, float right, float down);

#endif
