/* The band table's JSON. */
#ifndef EL_FORMATS_PROJECT_BAND_TABLE_H
#define EL_FORMATS_PROJECT_BAND_TABLE_H

#include "eyelevel/bands.h"
#include "formats/json.h"

/* As el_band_table_read, on a parsed document, for art of `rows` rows. */
bool el_band_table_parse(ElJson root, int rows, ElBandTable *table, ElError *error);

#endif
