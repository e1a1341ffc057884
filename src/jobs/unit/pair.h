/* Surveying a hull and its turret as one unit. */
#ifndef EL_JOBS_UNIT_PAIR_H
#define EL_JOBS_UNIT_PAIR_H

#include "jobs/unit/kin.h"

/* What a unit stands by: a turret its hull's survey, and any other its own. */
typedef struct ElFooting {
    ElCalibration camera;
    bool redrawn; /* else all frames are copied, and the camera is a guess */
    bool is_turret;
} ElFooting;

typedef struct ElPairing {
    const char *path;
    const ElUnitOptions *options; /* with the unit's own calibration file, if any */
    const ElKin *kin;
    const ElSurveyOptions
        *shared; /* the job's, whose camera and left-out directions serve the relatives too */
    bool afresh; /* only the edits in a hull's file count */
} ElPairing;

/* As el_unit_survey. Adds to the warnings. */
bool el_pair_survey(const ElPairing *pairing, ElUnit *unit, ElFooting *footing, ElWarnings *warnings,
                    ElError *error);

/* The survey's figures, with the ground that the unit stands on. */
ElFigures el_pair_figures(const ElSurvey *survey, const ElFooting *footing);

#endif
