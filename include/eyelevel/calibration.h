/* Keeping a survey in a file that users may edit, and showing it as a picture. */
#ifndef EYELEVEL_CALIBRATION_H
#define EYELEVEL_CALIBRATION_H

#include "survey.h"

/* The art that a calibration was found from. */
typedef struct ElArtTag {
    char *file;    /* its path from the calibration's folder; NULL if the calibration does not say */
    char hash[17]; /* of its files' content, in hexadecimal */
} ElArtTag;

typedef struct ElCalibrationFile {
    ElCalibration values; /* all that the file gives; NAN where it is silent */
    ElCalibration edits;  /* those of the values that a user chose; NAN elsewhere */
    ElRuling *rulings;
    int ruling_count;
    char *note;                /* the user's own text; may be NULL */
    ElCorrection *corrections; /* NULL where the file is silent */
    int correction_count;
    bool corrections_edited; /* a user has changed that list */
    ElArtTag art;
    /* The hull that this unit is the turret of: its path from the unit's own folder. NULL where the file is
     * silent, and empty if it denies that a stock turret is one. */
    char *parent;
    /* Where the game puts the centre of the turret's box, from the centre of its hull's: a point that turns
     * with the hull, in box pixels. Only reports use it. NAN where the file is silent. */
    ElVector mount;
} ElCalibrationFile;

/* Fails, naming the file and the key, on an unknown key or an impossible value.
 * Free the result with el_calibration_free. */
EL_API bool el_calibration_read(const char *path, ElCalibrationFile *file, ElError *error);
EL_API void el_calibration_free(ElCalibrationFile *file);

/* The options, with all that they leave open taken from the file. The result borrows from both. */
EL_API ElSurveyOptions el_calibration_apply(const ElCalibrationFile *file, const ElSurveyOptions *options);

/* Surveys the sprite and writes the calibration file at `path`. The edits, rulings and note of a file that is
 * already there are obeyed and kept, and what `options` gives is stored as an edit. Fails, leaving the file
 * as it was, if it cannot be read. Free the survey with el_survey_free. */
EL_API bool el_calibrate(const ElSprite *sprite, const ElSurveyOptions *options, const char *path,
                         ElSurvey *survey, ElError *error);

/* Draws the fit over tilt and axis, and the hull over each silhouette of the best and the worst fitting
 * pose. Fails if no frames could be tried as a turntable. Free the image with el_image_free. */
EL_API bool el_survey_plot(const ElSprite *sprite, const ElSurvey *survey, ElImage *plot, ElError *error);

/* "carve", "lift" or "copy", as calibration files spell it. The text is static. */
EL_API const char *el_treatment_name(ElTreatment treatment);

#endif
