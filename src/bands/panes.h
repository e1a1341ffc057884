/* Telling windows and doors from siding. */
#ifndef EL_BANDS_PANES_H
#define EL_BANDS_PANES_H

#include "bands/sketch.h"

/* A flag for each pixel, set in the panes of walls and ledges, which it counts into `measures`.
 * Release the result with free. */
bool *el_find_panes(const ElSketch *sketch, const ElBandTable *table, ElArtMeasures *measures,
                    ElError *error);

#endif
