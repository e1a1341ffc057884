/* Mirror views. A half turn never shows the left side, but most units are much like their mirror images. */
#ifndef EL_SHAPE_MIRROR_H
#define EL_SHAPE_MIRROR_H

#include "shape/model.h"

/* Adds to the model's sources the mirror image of each view whose heading no frame has. It keeps the z-buffer
 * of the surface that it really saw, so it paints only the parts that prove symmetric. */
void el_add_mirror_sources(ElModel *model);

#endif
