/* Numbering a grid's colours. */
#ifndef EL_EXPORT_PALETTE_H
#define EL_EXPORT_PALETTE_H

#include "shape/voxels.h"

/* Keeps every colour if there are at most `most`, up to 255; otherwise picks that many of them, favouring
 * those in view. Release `indexed->cells` with free. */
bool el_voxels_index(const ElVoxels *voxels, int most, ElIndexedVoxels *indexed, ElError *error);

#endif
