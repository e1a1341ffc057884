/* Finding what a turning unit's depth levels mean. */
#ifndef EL_CALIBRATE_DEPTH_H
#define EL_CALIBRATE_DEPTH_H

#include "calibrate/pose.h"

typedef struct ElDepthFit {
    /* The camera must be known. A depth scale or centre level that is NAN is found, if the views agree on
     * one. */
    ElCalibration calibration;
    bool tilt_open;          /* the tilt may be refined too */
    bool outline_tells_tilt; /* it then counts too */
    int clip_level;          /* a result */
    double agreement;        /* a result: the share of matched texels whose levels agree; NAN if few match */
} ElDepthFit;

bool el_depth_fit(const ElSprite *sprite, const ElPoseFit *pose, ElDepthFit *fit, ElError *error);

#endif
