/* What the survey remembers of each frame: its silhouette's convex hull, and a few counts. */
#ifndef EL_CALIBRATE_OUTLINE_H
#define EL_CALIBRATE_OUTLINE_H

#include "calibrate/silhouette.h"

enum {
    EL_ARC_CORNERS = 16, /* keeps a quarter circle of radius 150 texels to within a fifth of one */
};

/* The part of a silhouette's convex hull that faces one side. Spare corners repeat the last. */
typedef struct ElArc {
    float along[EL_ARC_CORNERS + 1];
    float outward[EL_ARC_CORNERS + 1];
} ElArc;

typedef struct ElOutline {
    int visible, covered, opaque; /* texels; the arcs mean nothing unless some are covered */
    int veiled;         /* texels that are not opaque, yet too far from any clear one to be on an edge */
    bool repeats;       /* the frame shows the same picture as the one before it */
    unsigned box_edges; /* bit n: the unit runs into the edge of the box on ElEdge n */
    ElPoint size;       /* of the frame */
    ElArc arcs[EL_EDGE_COUNT];
} ElOutline;

/* An outline for each frame. Release them with free. */
ElOutline *el_outlines_trace(const ElSprite *sprite, ElError *error);

/* The point of the silhouette that lies farthest in a direction. */
ElPoint el_outline_extreme(const ElOutline *outline, ElPoint direction);

/* How far that point of a frame lies in the direction, in texels from the centre of the box. */
float el_outline_reach(const ElSprite *sprite, const ElOutline *outlines, int frame, ElPoint direction);

/* Whether a point of the outline is where the unit runs into the edge of the box. */
static inline bool el_outline_may_be_cut_at(const ElOutline *outline, ElPoint point) {
    return outline->box_edges &&
           outline->box_edges & ((point.y < 1) << EL_TOP | (point.y > outline->size.y - 1) << EL_BOTTOM |
                                 (point.x < 1) << EL_LEFT | (point.x > outline->size.x - 1) << EL_RIGHT);
}

#endif
