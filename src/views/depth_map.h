/* Where a view's rays are estimated to meet the unit: by its depth layer, and elsewhere by stereo. */
#ifndef EL_VIEWS_DEPTH_MAP_H
#define EL_VIEWS_DEPTH_MAP_H

#include "views/view.h"

/* The bit of surface that a texel shows. */
typedef struct ElFacet {
    uint8_t right, down;       /* its normal, each as 127.5 (n + 1) */
    uint8_t measured, matched; /* confidence in its distance, out of 255, from one source or the other */
} ElFacet;

typedef struct ElDepthMap {
    float *
        distances; /* 0 where there is no confidence, unless the depth layer clips: then the most it can be */
    ElFacet *facets;
} ElDepthMap;

typedef struct ElDepthMaps {
    ElDepthMap map[EL_MAX_DIRECTIONS];
    ElPool pools[EL_MAX_DIRECTIONS];
} ElDepthMaps;

static inline bool el_has_distance(ElFacet facet) {
    return (facet.measured | facet.matched) != 0;
}

static inline bool el_is_clipped(const ElViews *views, const ElView *view, int at) {
    return view->levels[at] >= views->depth_scale.clip_level;
}

/* Reads every view's depth layer. Free the maps with el_depth_maps_free, after a failure too. */
bool el_depth_maps_measure(ElDepthMaps *maps, const ElViews *views, ElError *error);
void el_depth_maps_free(ElDepthMaps *maps);

/* Gives a texel's facet its normal: the normal layer's, or else one that suits the distances about it. */
void el_orient_facet(const ElViews *views, const ElView *view, const ElDepthMap *map, int at);

#endif
