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

/* A texel that lacks depth. Pairs are for the steps down a column and across a row. */
typedef struct ElLadder {
    float costs[EL_RUNGS];
    float totals[EL_RUNGS]; /* of the cheapest ways to each rung, from all four sides */
    float top;              /* the distance of the first rung */
    float slopes[2];        /* how the distance is expected to change */
    int at;                 /* the texel */
} ElLadder;

/* One view's search. */
typedef struct ElMatching {
    ElView *view;
    const uint32_t *features; /* the view's own */
    const ElView *neighbours[EL_MATCHED_VIEWS];
    const uint32_t *neighbour_features[EL_MATCHED_VIEWS];
    float rung_length; /* texels */
    float trust;       /* of a good match that faces the view squarely */
    ElLadder *ladders; /* in the order of their texels */
    int ladder_count;
    ElLadder **ladder_at; /* for each texel; NULL where it has none */
} ElMatching;

/* Whether enough of the views lack depth to be worth matching. */
bool el_views_lack_depth(const ElViews *views);

/* Fills `depth` and `trust` where the depth layer gave none. Needs the views' `front` maps. */
bool el_match_views(ElViews *views, ElError *error);

/* What should look alike from all sides, as four bytes at every half texel of the view. */
EL_DECLARE_KERNEL(void, el_find_features, (const ElView *view, ElLayerSet layers, uint32_t *features));

/* Fills the ladders' costs. */
EL_DECLARE_KERNEL(void, el_price_rungs, (const ElMatching *matching));

/* Chooses a rung of each ladder, and writes the view's depth and trust there. `paths` is scratch for
 * EL_PATH_ROOM numbers for each row of the view, and one more. */
EL_DECLARE_KERNEL(void, el_choose_rungs, (const ElMatching *matching, float *paths));

enum {
    EL_PATH_ROOM = 4 * EL_RUNGS /* a path's rungs, between walls wide enough for any shift */
};

/* The cost of a rung at which a neighbour shows something else altogether: differences are cut to this. */
#define EL_WORST_MATCH 105.0F

#endif
