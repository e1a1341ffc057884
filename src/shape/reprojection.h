/* Silhouette consistency. The model is drawn through each view's camera, and wherever a ray's coverage is not
 * the frame's, the surface is moved at that ray's closest approach: a relaxed Kaczmarz iteration, as in
 * algebraic reconstruction (Gordon, Bender and Herman, 1970). */
#ifndef EL_SHAPE_REPROJECTION_H
#define EL_SHAPE_REPROJECTION_H

#include "shape/rays.h"

/* Corrects the solid until it reproduces the views' silhouettes. */
bool el_fit_silhouettes(const ElSolid *solid, const ElViews *views, ElError *error);

/* Where on the ray through a place in a view a lost part most likely is: in the hull, and near the solid.
 * False if the ray misses the hull. */
EL_DECLARE_KERNEL(bool, el_find_lost_part,
                  (const ElSolid *solid, const ElViews *views, const ElView *view, ElVector place,
                   ElVector *point));

/* Texels from a point to the visual hull. */
EL_DECLARE_KERNEL(float, el_hull_distance, (const ElViews *views, ElVector point));

#endif
