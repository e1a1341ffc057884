/* Volumetric fusion (Curless and Levoy, 1996): what all the views say about each site of a lattice, summed up
 * as the features that the shape prior takes. */
#ifndef EL_SHAPE_FUSION_H
#define EL_SHAPE_FUSION_H

#include "prior/network.h"
#include "views/depth_map.h"

typedef struct ElFusion {
    const ElViews *views;
    const ElDepthMaps *depths;
    const ElLattice *lattice;
    float node_spacing;
    const float *guesses; /* for cells, the distance that the nodes give each, in nodes; NULL for nodes */
    int16_t *features;    /* EL_FEATURE_COUNT for each site */
} ElFusion;

/* Fills the features of the sites from `first` up to `end`. */
EL_DECLARE_KERNEL(void, el_fuse_sites, (const ElFusion *fusion, int first, int end));

#endif
