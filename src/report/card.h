/* One unit's entry in the report. */
#ifndef EL_REPORT_CARD_H
#define EL_REPORT_CARD_H

#include "core/bytes.h"
#include "eyelevel/report.h"

typedef struct ElCard {
    ElReportState state;
    int warnings;
    double doubt;    /* how likely it is to look wrong, from 0 */
    bool unchanged;  /* every frame was copied */
    ElBuffer facts;  /* a Unit of viewer/types.js */
    ElBuffer script; /* its album's, unless that is in a file; empty if it has no pictures */
    char *album;     /* that file, or NULL */
    uint64_t stamp;
    size_t script_size; /* wherever it is */
} ElCard;

/* Free the card with el_card_free, after a failure too. */
bool el_card_make(const ElReportUnit *unit, ElCard *card, ElError *error);
void el_card_free(ElCard *card);

/* For qsort: failures, then warnings, the worst first; then the rest by name, with the unchanged last. */
int el_card_compare(const void *first, const void *second);

#endif
