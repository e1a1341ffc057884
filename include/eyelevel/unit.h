/* An input file, made ready for any job: a sprite with its survey, or a finished model. */
#ifndef EYELEVEL_UNIT_H
#define EYELEVEL_UNIT_H

#include "files.h"
#include "fit.h"
#include "model.h"

/* A path that does not apply is NULL. */
typedef struct ElUnitOptions {
    ElReadOptions read;
    ElSurveyOptions survey;  /* what it gives overrides the calibration file */
    const char *calibration; /* a file, or a folder that may hold NAME.json under an end of the unit's path */
    const char *bands;       /* a band table, which makes the input a pixel-art building */
    const char *mask;        /* that building's mask */
} ElUnitOptions;

/* What a unit stands by: a turret its hull's survey, and any other its own. */
typedef struct ElFooting {
    ElCalibration camera;
    bool redrawn;   /* else all frames are copied, and the camera is a guess */
    bool is_turret; /* the ground in its own survey is then its underside */
} ElFooting;

/* It has a sprite and its survey, or else a model: from a band table or a voxel PNG. */
typedef struct ElUnit {
    ElSprite *sprite;
    ElSurvey survey;
    ElModel *model;
    char *calibration; /* the calibration file that was used, or NULL */
    double read_seconds, survey_seconds;
    char *name;   /* its file's, or what a pattern's fields leave: "walk.png" of "walk/{heading}.png" */
    char *parent; /* of a turret, its hull's file; else NULL */
    ElFooting footing;
    ElWarnings warnings; /* of a turret that lacks its hull or its camera */
} ElUnit;

/* A unit in brief. */
typedef struct ElFigures {
    ElCalibration calibration;  /* all NAN for a model */
    int frames, poses;          /* poses are turntables */
    int carved, lifted, copied; /* frames */
    /* Of the largest set that is not carved, or the best fitting among those that were tried: */
    double misfit_iou; /* its fit as a turntable; NAN if none was tried */
    char reason[96];   /* why it is not carved; empty if all are */
    /* Of a rebuild, as in ElRebuildStats; zero after a survey alone: */
    ElFit fit;
    int top_down;
    ElCells cells; /* of the input, where a build has just read it */
} ElFigures;

/* Options that leave everything to be found. */
EL_API ElUnitOptions el_unit_defaults(void);

/* Reads and surveys a file as a build does, so a turret's hull is read too. Fails on a file or calibration
 * that cannot be read, on a lone picture with no band table and no given or evident grid, and on a
 * calibration for a model. Free the unit with el_unit_free. */
EL_API bool el_unit_open(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error);
EL_API void el_unit_free(ElUnit *unit);

/* Adds every file that el_unit_open would read to `paths`. Fails on a damaged sheet description. */
EL_API bool el_unit_inputs(const char *path, const ElUnitOptions *options, ElPaths *paths, ElError *error);

/* Whether el_unit_open would make a model of it, and no sprite. */
EL_API bool el_is_model(const char *path, const ElUnitOptions *options);

/* Whether it is a picture with no description beside it: one frame, unless it has a grid or a band table. */
EL_API bool el_is_lone_picture(const char *path);

/* Fails if an option is set and no file of `paths` has a format that takes it. */
EL_API bool el_read_options_check(const ElReadOptions *options, const ElPaths *paths, ElError *error);

EL_API ElFigures el_survey_figures(const ElSurvey *survey);

/* Those of its survey, with the ground that it stands on. */
EL_API ElFigures el_unit_figures(const ElUnit *unit);

#endif
