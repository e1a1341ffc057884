/* The voxel PNG: each pixel is 32 voxels of one colour, as bits. docs/export.md has the layout. */
#ifndef EL_FORMATS_MODELS_VOXEL_PNG_H
#define EL_FORMATS_MODELS_VOXEL_PNG_H

#include "core/bytes.h"
#include "shape/voxels.h"

enum {
    EL_VOXEL_PNG_COLOURS = 31
};

/* Adds the file's bytes to `file`. */
bool el_voxel_png_encode(const ElVoxelList *voxels, ElBuffer *file, ElError *error);

/* Whether the bytes are a PNG with block counts, or with the shape and the colour row of a voxel PNG. */
bool el_voxel_png_recognise(const uint8_t *data, size_t size);

/* Gives whole blocks, untrimmed. Errors do not name a file. Free the result with el_voxels_free. */
ElVoxels *el_voxel_png_decode(const uint8_t *data, size_t size, ElError *error);

#endif
