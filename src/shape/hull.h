/* The visual hull (Laurentini, 1994): the space inside every silhouette, where alone the unit can be. */
#ifndef EL_SHAPE_HULL_H
#define EL_SHAPE_HULL_H

#include "core/bytes.h"
#include "shape/solid.h"

enum {
    EL_HIGHEST_HULL = INT16_MAX / 2 /* texels: a span then counts its cells with room to spare */
};

typedef struct ElHullNodes {
    float spacing;  /* texels */
    ElBuffer sites; /* ElCells: the nodes in the hull or near it, above the ground */
    ElPoints shell; /* those on its surface */
} ElHullNodes;

static inline int el_site_count(const ElBuffer *sites) {
    return (int)(sites->size / sizeof(ElCell));
}

/* Fails past the size limit. Free the nodes with el_hull_nodes_free, after a failure too. */
EL_DECLARE_KERNEL(bool, el_hull_nodes,
                  (ElHullNodes * nodes, const ElViews *views, float spacing, ElError *error));

static inline void el_hull_nodes_free(ElHullNodes *nodes) {
    el_buffer_free(&nodes->sites);
    el_points_free(&nodes->shell);
}

#endif
