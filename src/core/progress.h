/* Counting a job's finished work for its listener. */
#ifndef EL_CORE_PROGRESS_H
#define EL_CORE_PROGRESS_H

#include "eyelevel/base.h"

typedef struct ElTally {
    ElProgress progress;
    int total, done;
} ElTally;

/* Adds to what is done, and reports the new share. Threads may call it at once. */
void el_tally_add(ElTally *tally, int amount);

#endif
