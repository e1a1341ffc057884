/* One unit's way from its input file to its output files. */
#ifndef EL_JOBS_BUILD_UNIT_H
#define EL_JOBS_BUILD_UNIT_H

#include "eyelevel/report.h"
#include "jobs/unit/kin.h"

typedef struct ElUnitBuild {
    ElBuildOptions options; /* with this unit's own format, calibration file and progress */
    bool in_folder;         /* it is skipped if it is up to date, and kept if it was changed */
    bool alone;             /* it is the job's only unit */
    bool may_wait;          /* for its turn, if it needs more memory than its options give */
    ElReport *report;       /* may be NULL */
    const char *name;       /* in the report */
    const ElKin *kin;
    const char *parent_name; /* in the report, of a hull that is in the job; else NULL */
} ElUnitBuild;

/* Goes by the outcome's paths, and fills in the rest of it. Returns as an ElUnitTask does. */
size_t el_build_unit(const ElUnitBuild *build, ElOutcome *outcome);

#endif
