/* Shape completion, coarse to fine. The prior first gives a distance to every node in the visual hull, seen
 * or not. It then corrects the cells in a narrow band about that surface, so the cost follows the surface. */
#ifndef EL_SHAPE_COMPLETION_H
#define EL_SHAPE_COMPLETION_H

#include "shape/fusion.h"
#include "shape/hull.h"

/* All that the views of one pose say about its shape. */
typedef struct ElShapeEvidence {
    const ElViews *views;
    ElHullNodes hull;
    ElDepthMaps depths;
} ElShapeEvidence;

typedef struct ElCompletion {
    const ElShapeEvidence *evidence;
    ElInference inference;
    ElSolid coarse; /* what the nodes say */
    ElPool pool;
} ElCompletion;

enum {
    EL_BAND_HALO = 2 /* columns past a tile that the convolutions of its cells read */
};

/* The columns of cells from `first` up to `end`, along x and along y. */
typedef struct ElTile {
    int first[2], end[2];
} ElTile;

static inline bool el_tile_holds(ElTile tile, int x, int y) {
    return x >= tile.first[0] && x < tile.end[0] && y >= tile.first[1] && y < tile.end[1];
}

/* The cells near the coarse surface, in a tile and its halo. */
typedef struct ElBand {
    ElBuffer sites;   /* ElCells */
    ElBuffer guesses; /* floats: the coarse distance of each, in nodes */
    ElInference inference;
    ElPool pool;
} ElBand;

/* Texels between the nodes of a unit of this size. */
float el_node_spacing(const ElViews *views);

/* Finds the hull and the depth maps. Free the evidence with el_shape_evidence_free, after a failure too. */
bool el_shape_evidence_gather(ElShapeEvidence *evidence, const ElViews *views, float node_spacing,
                              ElError *error);
void el_shape_evidence_free(ElShapeEvidence *evidence);

/* Makes the solid, with the fitted weights. Free it with el_solid_free, after a failure too. */
bool el_complete_shape(const ElShapeEvidence *evidence, ElSolid *solid, ElError *error);

/* Its two steps, which fitting takes by themselves. Each is freed after a failure too. The completion must
 * have its evidence and weights, and be zero otherwise. `solid` is as for el_refine_tile.
 */
bool el_complete_nodes(ElCompletion *completion, ElError *error);
void el_completion_free(ElCompletion *completion);
bool el_complete_band(const ElCompletion *completion, ElTile tile, const ElSolid *solid, ElBand *band,
                      ElError *error);
void el_band_free(ElBand *band);

/* Lists the band's cells. Unless `solid` is NULL, it also fills that tile of it from the coarse one. */
EL_DECLARE_KERNEL(void, el_refine_tile,
                  (const ElSolid *coarse, ElTile tile, ElBand *band, const ElSolid *solid));

#endif
