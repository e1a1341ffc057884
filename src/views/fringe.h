/* Art that was rendered over black has edges that darken as they fade. That fringe is no part of the surface.
 */
#ifndef EL_VIEWS_FRINGE_H
#define EL_VIEWS_FRINGE_H

#include "views/view.h"

/* Measures the fringe of a view that has its coverage, and divides it out of the diffuse colours. */
bool el_brighten_fringe(const ElView *view, ElTexel *texels, ElError *error);

#endif
