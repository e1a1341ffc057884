/* One unit's part of the report. */
#ifndef EL_REPORT_CARD_H
#define EL_REPORT_CARD_H

#include "core/bytes.h"
#include "eyelevel/report.h"

typedef struct ElCard {
    ElReportState state;
    double doubt; /* how likely it is to look wrong, from 0 */
    ElBuffer html;
} ElCard;

/* Free the card's html with el_buffer_free, after a failure too. */
bool el_card_make(const ElReportUnit *unit, ElCard *card, ElError *error);

#endif
