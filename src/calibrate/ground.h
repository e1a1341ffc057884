/* Finding the lowest point of a pose. */
#ifndef EL_CALIBRATE_GROUND_H
#define EL_CALIBRATE_GROUND_H

#include "calibrate/hull.h"

/* Gives the texels below the box's centre at which the axis is level with the lowest point. */
bool el_ground_find(const ElHull *hull, float *ground, ElError *error);

#endif
