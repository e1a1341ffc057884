/* Drawing through any camera that a frame may have. */
#ifndef EL_DRAW_DRAW_H
#define EL_DRAW_DRAW_H

#include "core/projection.h"

/* As el_model_draw, for a carved or lifted model. Of `camera`, only the heading and the elevation are read.
 * Unless `guessed` is NULL, it gets a mask of the texels that no view sees, which is the caller's after a
 * failure too. */
bool el_draw_through(const ElModel *model, const ElProjection *projection, const ElCamera *camera,
                     ElPicture *picture, ElPicture *guessed, ElDrawCounts *counts, ElError *error);

#endif
