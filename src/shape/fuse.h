/* From silhouettes and depths to distances. */
#ifndef EL_SHAPE_FUSE_H
#define EL_SHAPE_FUSE_H

#include "core/dispatch.h"
#include "shape/solid.h"

/* Columns between key ones. Cells between keys that are all deep inside are not worked out, so that the cost
 * follows the surface. No hole can pass this near to the keys unnoticed. */
enum {
    EL_KEY_SPACING = 3
};

/* Fills a solid's spans with what is above the ground, inside every silhouette, and not in front of the
 * depths that the views agree on. */
bool el_fuse(ElSolid *solid, const ElViews *views, ElError *error);

/* Does so at one x, for the key columns or, once all those are done, for the others. */
EL_DECLARE_KERNEL(void, el_fuse_slice, (ElSolid * solid, const ElViews *views, int x, bool keys));

/* Fills the cells at one x with what is above the ground, inside one view's silhouette, and between its depth
 * and `back`. */
EL_DECLARE_KERNEL(void, el_extrude_slice, (ElSolid * solid, const ElView *view, const float *back, int x));

#endif
