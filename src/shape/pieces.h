/* The connected components of a solid, by union-find over runs of cells. */
#ifndef EL_SHAPE_PIECES_H
#define EL_SHAPE_PIECES_H

#include "shape/solid.h"
#include "views/depth_map.h"

/* Drawn cells that follow one another in a column. */
typedef struct ElRun {
    int16_t x, y;
    ElSpan cells;
    int piece;  /* the number of the run that stands for its piece */
    int volume; /* in that run: the piece's solid cells, or 0 once it has been removed */
} ElRun;

typedef struct ElPieces {
    ElRun *runs;
    int count;
} ElPieces;

/* Finds the pieces, and empties the small ones. Release `runs` with free, after a failure too. */
bool el_remove_specks(const ElSolid *solid, ElPieces *pieces, ElError *error);

/* Joins each loose piece to a larger one, where the link would be hidden in every view. A limb whose root no
 * view sees would otherwise float. */
void el_join_limbs(const ElSolid *solid, const ElPieces *pieces, const ElViews *views,
                   const ElDepthMaps *depths);

#endif
