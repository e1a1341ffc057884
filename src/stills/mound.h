/* The shape of something that has fallen, from its silhouette. */
#ifndef EL_STILLS_MOUND_H
#define EL_STILLS_MOUND_H

#include "views/view.h"

/* Fills a map with the distances of a mound that lies on the ground under the one view's silhouette. `size`
 * is the unit's, in texels. */
void el_mound(const ElViews *views, float size, float *distances);

#endif
