/* Any model as a textured mesh. */
#ifndef EL_EXPORT_MESH_H
#define EL_EXPORT_MESH_H

#include "formats/models/glb.h"
#include "shape/model.h"

/* The heading of a unit that faces the viewer. A still is taken to, so that its painted side is the front. */
static const float EL_FACING_THE_VIEWER = 180;

/* From the mesh's lowest point to its highest, in texels. Fails on an empty model. */
bool el_mesh_height(const ElModel *model, float *height, ElError *error);

/* Makes the mesh, `scale` units to a texel, and encodes it. A model that shows its unit turned to `heading`
 * is turned back. Fails on an empty model. Free the result with el_glb_mesh_free, after a failure too. */
bool el_mesh_model(const ElModel *model, float scale, float heading, ElGlbMesh *encoded, ElError *error);

#endif
