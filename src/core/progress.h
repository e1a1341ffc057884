/* Counting a job's finished work for its listener. */
#ifndef EL_CORE_PROGRESS_H
#define EL_CORE_PROGRESS_H

#include "eyelevel/base.h"

#include <stdatomic.h>

typedef struct ElTally {
    ElProgress progress;
    atomic_int total, done; /* the total may shrink on the way */
    atomic_bool reporting, unreported;
} ElTally;

/* Adds to what is done, and reports the new share. Threads may call it at once, and so may a listener. */
void el_tally_add(ElTally *tally, int amount);

#endif
