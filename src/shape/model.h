/* What a model is made of. */
#ifndef EL_SHAPE_MODEL_H
#define EL_SHAPE_MODEL_H

#include "eyelevel/model.h"
#include "shape/sight.h"
#include "shape/solid.h"
#include "shape/voxels.h"
#include "stills/veil.h"
#include "views/light.h"

/* A view to paint from, with what it saw of the surface. */
typedef struct ElSource {
    ElView view;
    ElSight *sight;
    bool borrowed; /* it shares its maps with another, and saw a surface that may not be this one */
} ElSource;

/* Either coloured voxels, or a solid with the views that paint it. */
struct ElModel {
    ElVoxels *voxels;
    ElViews views;
    ElSolid solid;
    ElVeil veil; /* a still's smoke */
    /* The rest follows from the solid and the views. */
    ElPoints surface;
    int source_count;
    ElSource sources[EL_MAX_DIRECTIONS]; /* its own views, then the borrowed ones */
    ElLight light;
    double decode_seconds; /* of the wall time that making it took */
};

/* Takes the voxels over, and frees them on failure. Fails on NULL. */
ElModel *el_model_from_voxels(ElVoxels *voxels, ElError *error);

/* A model of a set's views, as yet without a solid. Fails if there is no view. */
ElModel *el_model_load(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set, uint64_t without,
                       ElError *error);

/* Makes a model that is `shaped` ready to paint, or else frees it. `reference`, if any, lends its light. */
ElModel *el_model_finish(ElModel *model, bool shaped, const ElModel *reference, ElError *error);

/* As el_model_carve, for one of a unit's poses. `reference` is the model of another, which lends this one its
 * light and steadies it; it may be NULL. */
ElModel *el_model_carve_beside(const ElModel *reference, const ElSprite *sprite, const ElSurvey *survey,
                               const ElSet *set, const ElModelOptions *options, ElError *error);

#endif
