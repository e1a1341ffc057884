/* Drawing voxels crisply: each texel takes the colour of the first cube on its ray. */
#ifndef EL_DRAW_BLOCKS_H
#define EL_DRAW_BLOCKS_H

#include "eyelevel/model.h"
#include "shape/voxels.h"

/* As el_model_draw. The picture has the diffuse layer alone, and hard edges. */
bool el_blocks_draw(const ElVoxels *voxels, const ElCamera *camera, ElPicture *picture, ElDrawCounts *counts,
                    ElError *error);

#endif
