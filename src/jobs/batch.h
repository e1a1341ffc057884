/* What building and calibrating many units have in common. */
#ifndef EL_JOBS_BATCH_H
#define EL_JOBS_BATCH_H

#include "jobs/outputs.h"
#include "jobs/roster.h"

/* Does one unit, and sets its outcome's state. */
typedef void ElUnitTask(void *context, int index, ElProgress progress);

/* Finds the units, and gives each an outcome that names its input. `output` may be NULL. */
bool el_batch_start(const ElPaths *inputs, const char *output, const ElRosterOptions *options,
                    ElRoster *roster, ElBatch *batch, ElError *error);

/* Claims all that a unit is read from. */
bool el_batch_claim_inputs(const ElOutcome *outcome, const ElUnitOptions *options, ElClaims *claims,
                           ElError *error);

/* Runs every unit, as many at once as there are threads. Progress counts each by its file's size. */
void el_batch_run(ElBatch *batch, ElUnitTask *task, void *context, ElProgress progress);

#endif
