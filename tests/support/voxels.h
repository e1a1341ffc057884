/* Grids of voxels for tests. Free them with el_voxels_free. */
#ifndef TESTS_SUPPORT_VOXELS_H
#define TESTS_SUPPORT_VOXELS_H

#include "shape/voxels.h"

static const ElPixel RED = {200, 0, 0, 255};
static const ElPixel BLUE = {0, 0, 200, 255};

ElVoxels *empty_voxels(int x, int y, int z);

/* Half of its cells are solid. */
ElVoxels *noisy_voxels(int x, int y, int z, uint32_t colours);

#endif
