/* Finding what a turning unit's depth levels mean. */
#ifndef EL_CALIBRATE_DEPTH_H
#define EL_CALIBRATE_DEPTH_H

#include "calibrate/pose.h"

#define EL_LEAST_AGREEMENT 0.3 /* of depth that turning explains; unrelated levels reach about half of it */

typedef struct ElDepthFit {
    /* The camera must be known. A depth scale or centre level that is NAN is found, if the views agree on
     * one. */
    ElCalibration calibration;
    bool tilt_open;          /* the tilt may be refined too */
    bool outline_tells_tilt; /* it then counts too */
    int clip_level;          /* a result */
    double agreement;        /* a result: the share of matched texels whose levels agree; NAN if few match */
    double moving_agreement; /* a result: the same for texels that change between views; NAN if few do */
} ElDepthFit;

bool el_depth_fit(const ElSprite *sprite, const ElPoseFit *pose, ElDepthFit *fit, ElError *error);

#endif
