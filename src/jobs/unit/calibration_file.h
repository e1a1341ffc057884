/* The steps of el_calibrate, for jobs that survey in their own way. */
#ifndef EL_JOBS_UNIT_CALIBRATION_FILE_H
#define EL_JOBS_UNIT_CALIBRATION_FILE_H

#include "eyelevel/calibration.h"

/* As el_calibration_apply, with only what a user has chosen in the file. */
ElSurveyOptions el_calibration_apply_edits(const ElCalibrationFile *file, const ElSurveyOptions *options);

/* Reads any file that is at `path`, and adds the options to its edits. `*edited` gets them all, and borrows
 * from the file. Free that with el_calibration_free, after a failure too. */
bool el_calibration_open(const char *path, const ElSurveyOptions *options, ElCalibrationFile *file,
                         ElSurveyOptions *edited, ElError *error);

/* Writes that file with what the survey has found. */
bool el_calibration_save(ElCalibrationFile *file, const ElSurvey *survey, const char *path, ElError *error);

#endif
