/* Samples of the surface that a sprite's stills show. */
#ifndef EL_CALIBRATE_FACETS_H
#define EL_CALIBRATE_FACETS_H

#include "calibrate/evidence.h"
#include "calibrate/levels.h"

enum {
    EL_MOST_FACETS = 1600,
    EL_MOST_RIM_POINTS = 480,
};

/* A small patch that is nearly flat. Slopes are per texel, to the right and downward. */
typedef struct ElFacet {
    float level;          /* 0 without depth */
    ElPoint level_slope;  /* from the depth layer; NAN without depth */
    ElPoint normal_slope; /* of distance, from the normal layer; NAN where that does not tell it */
} ElFacet;

/* The lowest texel with depth in a column: on a building, mostly the foot of a wall. */
typedef struct ElRimPoint {
    float row; /* texels below the box's centre */
    float level;
    float margin; /* texels from it down to the silhouette's edge */
    float slope;  /* of the level, downward */
} ElRimPoint;

typedef struct ElFacets {
    int count;
    ElFacet items[EL_MOST_FACETS];
    int rim_count;
    ElRimPoint rim[EL_MOST_RIM_POINTS];
    ElLevelCounts level_counts;
    /* The row and level of a point over the middle of the first frame that has depth; level 0 if none has. */
    double middle_row, middle_level;
} ElFacets;

/* Samples a few frames, from all through the sprite. Release the result with free. */
ElFacets *el_facets_gather(const ElEvidence *evidence, ElError *error);

#endif
