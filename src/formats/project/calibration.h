/* The calibration file: see docs/calibration.md. */
#ifndef EL_FORMATS_PROJECT_CALIBRATION_H
#define EL_FORMATS_PROJECT_CALIBRATION_H

#include "eyelevel/calibration.h"

bool el_calibration_write(const ElCalibrationFile *file, const char *path, ElError *error);

#endif
