/* Silhouette consistency. The model is drawn through each view's camera, and wherever a ray's coverage is not
 * the frame's, the surface is moved at that ray's closest approach: a relaxed Kaczmarz iteration, as in
 * algebraic reconstruction (Gordon, Bender and Herman, 1970). */
#ifndef EL_SHAPE_REPROJECTION_H
#define EL_SHAPE_REPROJECTION_H

#include "shape/rays.h"

/* Corrects the solid until it reproduces the views' silhouettes. */
bool el_fit_silhouettes(const ElSolid *solid, const ElViews *views, ElError *error);

typedef struct ElLostPart {
    float distance; /* from the camera */
    float hull;     /* texels outside the hull; EL_FAR if the ray misses that */
} ElLostPart;

/* Where on the ray through a place in a view a lost part most likely is: in the hull, and near the solid. */
EL_DECLARE_KERNEL(ElLostPart, el_find_lost_part,
                  (const ElSolid *solid, const ElViews *views, const ElView *view, ElVector place));

/* Texels outside the visual hull, for each point. */
EL_DECLARE_KERNEL(void, el_hull_distances,
                  (const ElViews *views, const ElVector *points, int count, float *distances));

#endif
