/* One pose as a painted solid. Lengths are in the texels of el_sprite_bare, with z = 0 on the ground. */
#ifndef EYELEVEL_MODEL_H
#define EYELEVEL_MODEL_H

#include "survey.h"

typedef struct ElModel ElModel;

typedef struct ElCamera {
    float heading, elevation; /* degrees */
    float zoom;               /* output texels per model unit */
    float column, row;        /* where the model's origin lands, in output texels */
} ElCamera;

typedef struct ElModelOptions {
    uint64_t without;         /* bit d: direction d neither carves nor paints */
    const char *cache_folder; /* where shapes are kept between runs; NULL for nowhere */
} ElModelOptions;

/* How a drawing's covered texels came by their colour. */
typedef struct ElDrawCounts {
    int64_t covered, unseen; /* unseen ones are filled from their surroundings */
} ElDrawCounts;

/* The camera that drew a sprite, at heading 0, with the box's corner at texel (0, 0). It cannot fail. */
EL_API ElCamera el_source_camera(const ElSprite *sprite, const ElCalibration *calibration);

/* Carves a turntable. The model borrows nothing. Fails if no direction, or nothing above the ground, is left,
 * past the size limit, and if the cache cannot be written. Free it with el_model_free. */
EL_API ElModel *el_model_carve(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                               const ElModelOptions *options, ElError *error);

/* Lifts one frame by its own depth, as seen at heading 0. Fails on a frame that is empty or out of range, and
 * past the size limit. Free the model with el_model_free. */
EL_API ElModel *el_model_lift(const ElSprite *sprite, const ElSurvey *survey, int frame, ElError *error);
EL_API void el_model_free(ElModel *model);

/* Draws every layer that the model has. The picture's left and top are in output texels.
 * Fails on a camera that is not finite or has no zoom. `counts` may be NULL. Threads may share a model. Free
 * the picture with el_picture_free. */
EL_API bool el_model_draw(const ElModel *model, const ElCamera *camera, ElPicture *picture,
                          ElDrawCounts *counts, ElError *error);

/* The corners of a box that holds the whole model. */
EL_API void el_model_bounds(const ElModel *model, ElVector *low, ElVector *high);

/* The distance to the surface: negative inside, and held to a few texels either way. */
EL_API float el_model_distance(const ElModel *model, ElVector point);

/* The diffuse colour of a point on the surface; transparent if no direction sees it. */
EL_API ElPixel el_model_colour(const ElModel *model, ElVector point);

#endif
