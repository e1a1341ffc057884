/* Numbering the colours of voxels. */
#ifndef EL_EXPORT_PALETTE_H
#define EL_EXPORT_PALETTE_H

#include "shape/voxels.h"

/* Gives the list its palette, and each run its number. Keeps every colour if there are at most `most`, up to
 * 255; otherwise picks that many of them, favouring those in view. */
bool el_voxels_index(ElVoxelList *list, int most, ElError *error);

#endif
