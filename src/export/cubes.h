/* A mesh of voxels as they are. */
#ifndef EL_EXPORT_CUBES_H
#define EL_EXPORT_CUBES_H

#include "formats/models/mesh.h"
#include "shape/voxels.h"

/* Meshes the faces in the open, merged into rectangles, with a texel for each. The grid must hold a voxel.
 * Free the mesh with el_mesh_free, after a failure too. */
bool el_mesh_cubes(const ElVoxels *voxels, ElMesh *mesh, ElError *error);

#endif
