/* Telling what became of the units of build or calibrate. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "units.h"

int count_state(const ElBatch *batch, ElState state);

/* As name_options, for each unit that failed. */
void name_options_of_units(const Arguments *arguments, ElBatch *batch);

/* Adds a single unit's outcome to `result`, or the counts and the list of a batch. `built` says whether they
 * were built, or only calibrated. */
bool add_batch(json_t *result, const ElBatch *batch, bool built, ElError *error);

/* Lists what was passed over and what failed, and fails if any unit did. */
bool conclude_batch(const ElBatch *batch, ElError *error);

#endif
