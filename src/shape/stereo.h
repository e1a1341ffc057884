/* Depth by matching neighbouring views, where the depth layer is clipped or missing.
 *
 * Each texel tries a ladder of distances behind the solid's front. A rung costs what the neighbouring views
 * differ by at that point, and semi-global matching then picks rungs that also join up into a surface. */
#ifndef EL_SHAPE_STEREO_H
#define EL_SHAPE_STEREO_H

#include "core/dispatch.h"
#include "shape/view.h"

enum {
    EL_RUNGS = 16,
    EL_MATCHED_VIEWS = 4, /* a near and a far neighbour on each side */
};

typedef struct ElRungs {
    float cost[EL_RUNGS];
} ElRungs;

/* One view's search. */
typedef struct ElMatching {
    const ElViews *views;
    ElView *view;
    /* For each view, what should look alike from all sides: four bytes at every half texel. */
    uint32_t *const *features;
    int neighbours[EL_MATCHED_VIEWS];
    float rung_length; /* texels */
    int *ladder;       /* for each texel, its place in the two arrays below; 0 if it needs none */
    ElRungs *costs, *totals;
} ElMatching;

/* Whether enough of the views lack depth to be worth matching. */
bool el_views_lack_depth(const ElViews *views);

/* Fills `depth` and `trust` where a view has none. Needs the views' `front` maps. */
bool el_match_views(ElViews *views, ElError *error);

EL_DECLARE_KERNEL(void, el_find_features, (const ElView *view, ElLayerSet layers, uint32_t *features));
EL_DECLARE_KERNEL(void, el_match_view, (const ElMatching *matching));

#endif
