/* The chamfer distance transform (Rosenfeld and Pfaltz, 1966). */
#ifndef EL_STILLS_CHAMFER_H
#define EL_STILLS_CHAMFER_H

#include "views/view.h"

/* Lowers a map of a view until no texel exceeds the one below it by more than `upward`, nor any other
 * neighbour by more than `otherwise`. */
void el_chamfer(const ElView *view, float upward, float otherwise, float *map);

#endif
