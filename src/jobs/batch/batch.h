/* What building and calibrating many units have in common. */
#ifndef EL_JOBS_BATCH_BATCH_H
#define EL_JOBS_BATCH_BATCH_H

#include "jobs/batch/roster.h"
#include "jobs/output/claims.h"
#include "jobs/unit/kin.h"

/* What one unit of a batch is given. */
typedef struct ElTurnToRun {
    int index;
    size_t memory; /* bytes */
    bool may_wait; /* for a later turn, with more */
    ElProgress progress;
} ElTurnToRun;

/* Does one unit, sets its outcome's state and returns 0; or waits, and returns the bytes that it needs. */
typedef size_t ElUnitTask(void *context, const ElTurnToRun *turn);

/* Finds the units, and gives each an outcome that names its input. `output` may be NULL. */
bool el_batch_start(const ElPaths *inputs, const char *output, const ElRosterOptions *options,
                    ElRoster *roster, ElBatch *batch, ElError *error);

bool el_batch_name_parents(ElBatch *batch, const ElFamily *family, ElError *error);

/* Claims all that a unit is read from. */
bool el_batch_claim_inputs(const ElOutcome *outcome, const ElUnitOptions *options, ElClaims *claims,
                           ElError *error);

/* Runs every unit, a thread to each. Those that need more than a thread's share of `memory` run afterwards,
 * fewer at once. Progress counts each unit by its file's size. */
void el_batch_run(ElBatch *batch, ElUnitTask *task, void *context, size_t memory, ElProgress progress);

#endif
