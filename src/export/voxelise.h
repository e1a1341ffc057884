/* Listing any model's voxels. */
#ifndef EL_EXPORT_VOXELISE_H
#define EL_EXPORT_VOXELISE_H

#include "shape/model.h"

/* A voxel to each texel, as yet with no palette. Fails if there is none, or more than EL_MAX_VOXELS.
 * Release `list->runs` with free, after a failure too. */
bool el_voxelise(const ElModel *model, ElVoxelList *list, ElError *error);

#endif
