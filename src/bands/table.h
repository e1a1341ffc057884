/* What makes a band table fit its art. */
#ifndef EL_BANDS_TABLE_H
#define EL_BANDS_TABLE_H

#include "eyelevel/bands.h"

/* By ElBandKind, and ending with NULL. */
extern const char *const EL_BAND_KIND_NAMES[];

/* Fails, naming the band, unless the bands cover each of `rows` rows once and every figure is in range. */
bool el_band_table_check(const ElBandTable *table, int rows, ElError *error);

/* The index of the first band that holds a row, or -1. */
int el_band_at(const ElBandTable *table, int row);

#endif
