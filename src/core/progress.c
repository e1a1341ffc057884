#include "core/progress.h"

#include "core/parallel.h"

typedef struct Addition {
    ElTally *tally;
    int amount;
} Addition;

static void add_and_report(void *context) {
    const Addition *addition = context;
    ElTally *tally = addition->tally;
    tally->done += addition->amount;
    tally->progress.report(tally->progress.context, (double)tally->done / tally->total);
}

void el_tally_add(ElTally *tally, int amount) {
    if (tally->progress.report) {
        el_one_at_a_time(add_and_report, &(Addition){tally, amount});
    }
}
