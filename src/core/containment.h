/* Whether one path lies inside another. */
#ifndef EL_CORE_CONTAINMENT_H
#define EL_CORE_CONTAINMENT_H

#include "eyelevel/base.h"

/* Whether writing `path`, which may be new, would write in `folder`, however either is spelled or linked. */
bool el_path_is_inside(const char *path, const char *folder, bool *inside, ElError *error);

#endif
