/* The command line as words again, for a report to give back. */
#ifndef CLI_RETYPE_H
#define CLI_RETYPE_H

#include "options.h"

/* Leaves out the options that only this run had a use for. The result borrows the inputs.
 * Free it with free_retyped, after a failure too. */
bool retype(const Arguments *arguments, ElReportCommand *command, ElError *error);
void free_retyped(ElReportCommand *command);

#endif
