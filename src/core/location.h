/* Where a path leads, however it is spelled or linked, and though it may be new. */
#ifndef EL_CORE_LOCATION_H
#define EL_CORE_LOCATION_H

#include "eyelevel/base.h"

/* Tells one file from all others before it exists: its nearest ancestor that does, and the way from there. */
typedef struct ElLocation {
    uint64_t device, number, way;
} ElLocation;

bool el_path_locate(const char *path, ElLocation *location, ElError *error);

/* Whether writing `path` would write in `folder`. */
bool el_path_is_inside(const char *path, const char *folder, bool *inside, ElError *error);

#endif
