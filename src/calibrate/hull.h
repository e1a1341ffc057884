/* The space inside all of a pose's silhouettes, probed ray by ray with no volume in memory.
 * The model's origin is the point of the axis that is drawn on the box's centre row. */
#ifndef EL_CALIBRATE_HULL_H
#define EL_CALIBRATE_HULL_H

#include "calibrate/pose.h"
#include "calibrate/silhouette.h"
#include "core/vector.h"

typedef struct ElHullView {
    ElRaster silhouette;
    float heading;
    ElAxes axes;
} ElHullView;

typedef struct ElHull {
    ElRig rig;
    float bound; /* the alpha of its surface */
    int count;
    ElHullView views[EL_MAX_DIRECTIONS];
} ElHull;

/* Decodes the pose's views. Free the hull with el_hull_free, after a failure too. */
bool el_hull_read(const ElSprite *sprite, const ElPoseFit *pose, ElRig rig, ElHull *hull, ElError *error);
void el_hull_aim(ElHull *hull, ElRig rig);
void el_hull_free(ElHull *hull);

/* The model point that a view shows at a column and row of its silhouette, at some distance. */
static inline ElVector el_hull_unproject(const ElHull *hull, int view, ElVector seen) {
    const ElHullView *from = &hull->views[view];
    ElVector origin = {from->silhouette.left - (float)hull->rig.axis, from->silhouette.top, 0};
    return el_unproject(&from->axes, el_add(seen, origin));
}

/* The reverse: a model point as column, row and distance. */
static inline ElVector el_hull_project(const ElHull *hull, int view, ElVector point) {
    const ElHullView *to = &hull->views[view];
    ElVector origin = {to->silhouette.left - (float)hull->rig.axis, to->silhouette.top, 0};
    return el_subtract(el_project(&to->axes, point), origin);
}

/* The distance at which a view's ray first has an alpha of `inside` in all the others; NAN if it never has.
 */
float el_hull_entry(const ElHull *hull, int view, float column, float row, float inside);

/* The share of the silhouettes that the hull covers, from about `ray_count` rays that stop at an alpha of
 * `inside`. As the hull never shows outside a silhouette, this is their intersection over union. */
double el_hull_iou(const ElHull *hull, int ray_count, float inside);

#endif
