/* Which unit is whose turret: by the game's own pairs, or by the parent that a calibration file names. */
#ifndef EL_JOBS_UNIT_KIN_H
#define EL_JOBS_UNIT_KIN_H

#include "eyelevel/build.h"

typedef struct ElRelative {
    const char *path;        /* NULL if there is none */
    const char *calibration; /* its file, or NULL */
} ElRelative;

/* All zero is a unit on its own. */
typedef struct ElKin {
    bool is_turret;
    ElRelative hull;   /* of a turret; a stock turret's may be missing */
    int hull_index;    /* among the outcomes; -1 if that hull is not in the job */
    bool chained;      /* that hull is itself a turret */
    ElRelative lender; /* the hull's first turret, whose camera it takes if it does not turn itself */
    ElVector mount;    /* as in ElCalibrationFile, and zero where that is not known */
} ElKin;

/* Start it zeroed, and free it with el_family_free, after a failure too. */
typedef struct ElFamily {
    ElKin *kin;    /* one for each outcome */
    ElPaths paths; /* what they point into, where not into the outcomes */
} ElFamily;

/* Goes by the outcomes' inputs and calibrations. A relative need not be in the job: it may lie beside a unit
 * that is, and then has its calibration in the folder that `options` name, or that holds the file they name.
 */
bool el_family_find(const ElOutcome *outcomes, int count, const ElUnitOptions *options, ElFamily *family,
                    ElError *error);
void el_family_free(ElFamily *family);

/* Adds the relatives' files, on which a unit's output depends. */
bool el_kin_inputs(const ElKin *kin, const ElReadOptions *read, ElPaths *paths, ElError *error);

#endif
