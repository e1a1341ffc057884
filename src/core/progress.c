#include "core/progress.h"

/* A thread that finds another one reporting leaves its news to that one. */
void el_tally_add(ElTally *tally, int amount) {
    tally->done += amount;
    tally->unreported = tally->progress.report != NULL;
    while (tally->unreported && !atomic_exchange(&tally->reporting, true)) {
        tally->unreported = false;
        int total = tally->total;
        int done = tally->done;
        tally->progress.report(tally->progress.context, done < total ? (double)done / total : 1);
        tally->reporting = false;
    }
}
