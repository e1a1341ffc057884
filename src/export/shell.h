/* The smooth mesh of a carved model: traced, simplified, unwrapped, then painted. */
#ifndef EL_EXPORT_SHELL_H
#define EL_EXPORT_SHELL_H

#include "export/charts.h"
#include "formats/models/mesh.h"
#include "shape/model.h"

/* A closed surface, in which every edge joins exactly two triangles. Free it with el_shell_free. */
typedef struct ElShell {
    ElVector *points;
    uint32_t *indices; /* three a triangle, counter-clockwise from outside */
    size_t point_count, index_count;
    float spacing; /* texels, of the grid that it was traced on */
} ElShell;

/* Traces on a grid of texels, or on a coarser one if that would be more than `longest` cells across. Fails if
 * no cell is solid. Free the shell after a failure too. */
bool el_shell_trace(const ElModel *model, float longest, ElShell *shell, ElError *error);
void el_shell_free(ElShell *shell);

/* Drops the triangles that the shape does not need. It stays closed. */
bool el_shell_simplify(ElShell *shell, ElError *error);

/* Joined triangles that face one way, and the patch of texture that they are projected onto. */
typedef struct ElIsland {
    ElChart chart;
    size_t first, end; /* in the mesh's indices */
} ElIsland;

/* Makes the mesh, in the model's own axes and with a blank texture, and lists its islands in `islands`. Free
 * both after a failure too. */
bool el_shell_unwrap(const ElShell *shell, ElMesh *mesh, ElBuffer *islands, ElError *error);

/* Fills the texture of an unwrapped mesh, and makes its team mask if the model has one. */
bool el_shell_paint(const ElModel *model, const ElBuffer *islands, ElMesh *mesh, ElError *error);

#endif
