/* The camera that took each frame. */
#ifndef EL_CALIBRATE_FRAME_CAMERA_H
#define EL_CALIBRATE_FRAME_CAMERA_H

#include "core/projection.h"

/* That of one of a set's directions, in texels from the corner of its frame. A mirrored direction
 * sees the model with its x negated. */
ElProjection el_frame_camera(const ElSprite *sprite, const ElCalibration *calibration, const ElSet *set,
                             int direction);

#endif
