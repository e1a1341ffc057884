/* The camera of every frame of every pose. */
#ifndef EL_CALIBRATE_CAMERAS_H
#define EL_CALIBRATE_CAMERAS_H

#include "calibrate/pose.h"

/* Everything in it is rounded as a calibration file holds it. */
typedef struct ElCameras {
    ElCalibration calibration; /* the tilt, axis and eye; its ground is as yet where the eye looks */
    int correction_count;
    ElCorrection *corrections;
    ElPoses poses; /* with the corrections applied */
} ElCameras;

/* Finds the cameras twice: `natural` from the pixels alone, and `chosen` round the values in `given` and the
 * corrections in the evidence's options. Free both with el_cameras_free, after a failure too. */
bool el_cameras_find(const ElEvidence *evidence, const ElPoses *poses, const ElCalibration *given,
                     ElCameras *natural, ElCameras *chosen, ElError *error);
void el_cameras_free(ElCameras *cameras);

#endif
