/* What a model is made of. */
#ifndef EL_SHAPE_MODEL_H
#define EL_SHAPE_MODEL_H

#include "eyelevel/model.h"
#include "shape/light.h"
#include "shape/surface.h"
#include "shape/voxels.h"

/* Either coloured voxels, or a solid with the views that paint it. */
struct ElModel {
    ElVoxels *voxels;
    ElViews views;
    ElSolid solid;
    ElSurface surface;
    ElLight light;
    double decode_seconds; /* of the wall time that making it took */
};

/* Takes the voxels over, and frees them on failure. Fails on NULL. */
ElModel *el_model_from_voxels(ElVoxels *voxels, ElError *error);

#endif
