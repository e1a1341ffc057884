/* Sampling a carved model. */
#ifndef EL_EXPORT_VOXELISE_H
#define EL_EXPORT_VOXELISE_H

#include "eyelevel/model.h"
#include "shape/voxels.h"

/* Model units outside the surface that count as solid, so that a blade thinner than a voxel is not lost. */
#define EL_SKIN 0.2F

/* A voxel for each texel, in the model's place, with an empty layer all round. What no direction sees takes
 * the colour of its surroundings. Free the result with el_voxels_free. */
ElVoxels *el_voxelise(const ElModel *model, ElError *error);

/* The point at which a cell is sampled. */
ElVector el_voxel_centre(const ElVoxels *voxels, ElCell cell);

/* The colour of the surface next to a point; transparent if no direction sees it. */
ElPixel el_colour_near(const ElModel *model, ElVector point);

#endif
