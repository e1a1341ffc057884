/* Adding to a unit's warnings. */
#ifndef EL_REBUILD_WARNINGS_H
#define EL_REBUILD_WARNINGS_H

#include "eyelevel/fit.h"

/* Of each kind, the first is kept. */
void el_warn(ElWarnings *warnings, ElWarningKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void el_warnings_add(ElWarnings *warnings, const ElWarnings *more);

#endif
