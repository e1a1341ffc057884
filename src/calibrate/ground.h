/* Finding the lowest point of a pose. */
#ifndef EL_CALIBRATE_GROUND_H
#define EL_CALIBRATE_GROUND_H

#include "calibrate/hull.h"

/* The ground_dy that is level with the lowest point; not finite if the hull is empty. The hull must be aimed
 * through `camera`. */
float el_ground_find(const ElHull *hull, const ElCalibration *camera);

#endif
