/* MagicaVoxel's .vox, written. */
#ifndef EL_FORMATS_MODELS_VOX_H
#define EL_FORMATS_MODELS_VOX_H

#include "core/bytes.h"
#include "shape/voxels.h"

enum {
    EL_VOX_COLOURS = 255
};

/* Adds the file's bytes to `file`. A grid over 256 a side becomes a scene of several parts. */
bool el_vox_encode(const ElVoxelList *voxels, ElBuffer *file, ElError *error);

#endif
