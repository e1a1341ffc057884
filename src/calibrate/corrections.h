/* Giving poses the corrections that were found for them, or that a user gave. */
#ifndef EL_CALIBRATE_CORRECTIONS_H
#define EL_CALIBRATE_CORRECTIONS_H

#include "calibrate/pose.h"

#define EL_MOST_OFFSET (2.0 * EL_MAX_FRAME_SIDE) /* box pixels: beyond any frame, of half-size texels too */

/* The index of the correction that names a direction's frame, or else its heading; -1 if there is none. */
int el_correction_find(const ElCorrection *corrections, int count, const ElPoseFit *pose, int direction);

/* Sets the heading and offsets of each direction that has a correction. */
void el_pose_correct(const ElCorrection *corrections, int count, ElPoseFit *pose);

/* Sets those of the repeated and mirrored directions from the ones that they show again. */
void el_pose_place_copies(const ElSprite *sprite, const ElCalibration *calibration, ElPoseFit *pose);

/* Fails on a given correction or eye distance that cannot be this sprite's. */
bool el_corrections_check(const ElSprite *sprite, const ElSurveyOptions *options, ElError *error);

/* Box pixels: from any nearer, the eye could be inside the unit. */
double el_nearest_eye(const ElSprite *sprite);

#endif
