/* Depth by matching neighbouring views, where the depth layer is clipped or missing: a plane sweep through
 * the visual hull, then semi-global matching (Hirschmueller, 2008). */
#ifndef EL_VIEWS_STEREO_H
#define EL_VIEWS_STEREO_H

#include "views/depth_map.h"
#include "views/range.h"

enum {
    EL_HYPOTHESES = 32,   /* distances that each texel tries */
    EL_MATCHED_VIEWS = 4, /* a near and a far neighbour on each side */
    EL_WORST_MATCH = 105, /* the cost where a neighbour shows something else altogether: more says no more */
};

/* One texel's part of the cost volume. */
typedef struct ElCosts {
    int16_t matching[EL_HYPOTHESES];
    int16_t aggregated[EL_HYPOTHESES];
    float nearest, farthest; /* the first hypothesis, and the last that is possible */
    float slopes[2];         /* how the distance is expected to change, down a column and across a row */
    int at;                  /* the texel */
} ElCosts;

/* A view with its descriptors: what should look alike from all sides, as four bytes at every half texel. */
typedef struct ElDescribedView {
    const ElView *view;
    uint32_t *descriptors;
} ElDescribedView;

/* One view's search. */
typedef struct ElCostVolume {
    ElDescribedView reference, neighbours[EL_MATCHED_VIEWS];
    const ElDepthMap *map;
    float spacing;  /* texels between hypotheses */
    ElCosts *costs; /* in the order of their texels */
    int count;
    ElCosts **costs_at; /* for each texel; NULL where it is not searched */
} ElCostVolume;

/* Fills in the maps where the depth layer gave nothing. `hull` outlines the visual hull by points that are
 * `spacing` apart. */
bool el_match_views(const ElViews *views, const ElPoints *hull, float spacing, const ElDepthMaps *maps,
                    ElError *error);

EL_DECLARE_KERNEL(void, el_describe_view, (const ElDescribedView *described, ElLayerSet layers));

/* Fills the matching costs. */
EL_DECLARE_KERNEL(void, el_sweep_planes, (const ElCostVolume *volume));

/* Chooses each texel's hypothesis, and writes its distance and confidence to the map. */
EL_DECLARE_KERNEL(bool, el_aggregate_costs, (const ElCostVolume *volume, ElError *error));

#endif
