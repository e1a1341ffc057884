/* Surveying a hull and its turret as one unit. */
#ifndef EL_JOBS_UNIT_PAIR_H
#define EL_JOBS_UNIT_PAIR_H

#include "jobs/unit/kin.h"

typedef struct ElPairing {
    const char *path;
    const ElUnitOptions *options; /* with the unit's own calibration file, if any */
    const ElKin *kin;
    const ElSurveyOptions *shared; /* the job's: its camera and `without` serve the relatives too */
    bool afresh;                   /* only the edits in a hull's file count */
} ElPairing;

/* As el_unit_survey, and it sets the unit's footing and warnings. */
bool el_pair_survey(const ElPairing *pairing, ElUnit *unit, ElError *error);

#endif
