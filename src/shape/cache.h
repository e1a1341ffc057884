/* Solids kept on disk between runs, each under a hash of the views that it was carved from. */
#ifndef EL_SHAPE_CACHE_H
#define EL_SHAPE_CACHE_H

#include "shape/solid.h"

/* The path of the entry for these views, steadied by another pose's solid unless that is NULL. Release it
 * with free. */
char *el_cache_entry(const char *folder, const ElViews *views, const ElSolid *steady, ElError *error);

/* False if the entry is missing or damaged, which is no error: the solid is then left empty. */
bool el_cache_load(const char *entry, ElSolid *solid);
bool el_cache_store(const char *entry, const ElSolid *solid, ElError *error);

#endif
