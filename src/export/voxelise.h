/* Sampling a carved model. */
#ifndef EL_EXPORT_VOXELISE_H
#define EL_EXPORT_VOXELISE_H

#include "eyelevel/model.h"
#include "shape/voxels.h"

/* Voxels outside the surface that count as solid, so that a blade thinner than a voxel is not lost. */
#define EL_SKIN 0.2F

/* A model, seen at a coarser scale. Points and distances below are in voxels. */
typedef struct ElSubject {
    const ElModel *model;
    float voxel_size; /* model units */
} ElSubject;

/* A voxel to each texel, unless the model would then be more than `longest` voxels across. */
ElSubject el_subject(const ElModel *model, float longest);

float el_subject_distance(const ElSubject *subject, ElVector point);

/* The subject's voxels, in the model's place, with an empty layer all round. What no direction sees takes
 * the colour of its surroundings. Free the result with el_voxels_free. */
ElVoxels *el_voxelise(const ElSubject *subject, ElError *error);

/* The point at which a cell is sampled. */
ElVector el_voxel_centre(const ElVoxels *voxels, ElCell cell);

/* The colour of the surface next to a point; transparent if no direction sees it. */
ElPixel el_colour_near(const ElSubject *subject, ElVector point);

#endif
