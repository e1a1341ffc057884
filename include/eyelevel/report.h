/* One self-contained HTML page that shows a batch's units before and after, the worst first. */
#ifndef EYELEVEL_REPORT_H
#define EYELEVEL_REPORT_H

#include "rebuild.h"

typedef struct ElReport ElReport;

typedef enum ElReportState {
    EL_REPORT_BUILT,
    EL_REPORT_SKIPPED, /* it was up to date */
    EL_REPORT_FAILED,
} ElReportState;

/* All but the name may be NULL; the page shows what it is given. */
typedef struct ElReportUnit {
    const char *name;
    ElReportState state;
    const char *message; /* why it failed, or any other remark */
    const ElSprite *before, *after;
    const ElSurvey *survey; /* of `before` */
    const ElRebuildStats *stats;
} ElReportUnit;

/* Makes an empty report. Free it with el_report_free. */
EL_API ElReport *el_report_create(ElError *error);
EL_API void el_report_free(ElReport *report);

/* Keeps the unit's figures and compressed pictures (of bounded size and number), and borrows nothing.
 * Threads may add units at once, and the page does not depend on their order. */
EL_API bool el_report_add(ElReport *report, const ElReportUnit *unit, ElError *error);

/* Fails if `path` is a file that is neither empty nor an earlier report. */
EL_API bool el_report_check_path(const char *path, ElError *error);

/* Writes the page after that check, once no thread is adding to it. */
EL_API bool el_report_write(ElReport *report, const char *path, ElError *error);

#endif
