/* The smooth mesh of a carved model: traced, simplified, then painted. */
#ifndef EL_EXPORT_SHELL_H
#define EL_EXPORT_SHELL_H

#include "export/voxelise.h"
#include "formats/models/glb.h"

/* A closed surface, in which every edge joins exactly two triangles. Free it with el_shell_free. */
typedef struct ElShell {
    ElVector *points;
    uint32_t *indices; /* three a triangle, counter-clockwise from outside */
    size_t point_count, index_count;
} ElShell;

/* `voxels` are the model's, from el_voxelise. Fails if none is solid. Free the shell after a failure too. */
bool el_shell_trace(const ElSubject *subject, const ElVoxels *voxels, ElShell *shell, ElError *error);
void el_shell_free(ElShell *shell);

/* Drops the triangles that the shape does not need. It stays closed. */
bool el_shell_simplify(ElShell *shell, ElError *error);

/* Textures the shell. Free the mesh with el_mesh_free, after a failure too. */
bool el_shell_paint(const ElShell *shell, const ElSubject *subject, const ElVoxels *voxels, ElMesh *mesh,
                    ElError *error);

#endif
