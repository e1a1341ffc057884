/* One unit's way from its input file to its output files. */
#ifndef EL_JOBS_BUILD_UNIT_H
#define EL_JOBS_BUILD_UNIT_H

#include "eyelevel/build.h"
#include "eyelevel/report.h"

typedef struct ElUnitBuild {
    ElBuildOptions options; /* with this unit's own format, calibration file and progress */
    bool stamped;           /* skip it if it is up to date, and leave a stamp if it is not */
    ElReport *report;       /* may be NULL */
    const char *name;       /* in the report */
} ElUnitBuild;

/* Goes by the outcome's paths, and fills in the rest of it. */
void el_build_unit(const ElUnitBuild *build, ElOutcome *outcome);

#endif
