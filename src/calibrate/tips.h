/* Refining the camera from every tip of the silhouettes. */
#ifndef EL_CALIBRATE_TIPS_H
#define EL_CALIBRATE_TIPS_H

#include "calibrate/pose.h"

/* Improves those fields of a nearly right `rig` that are NAN in `given`. */
bool el_tips_refine(const ElSprite *sprite, const ElPoseFit *poses, int count, ElRig given, ElRig *rig,
                    ElError *error);

#endif
