#include "export/mesh.h"

#include "export/cubes.h"
#include "export/shell.h"

/* Cells that a shell is traced on, along its longest side. Finer detail costs many seconds to simplify, and
 * the texture carries it anyway. */
static const float LONGEST_SHELL = 256;

static bool make_shell(const ElModel *model, ElShell *shell, ElError *error) {
    return el_shell_trace(model, LONGEST_SHELL, shell, error) && el_shell_simplify(shell, error);
}

bool el_mesh_height(const ElModel *model, float *height, ElError *error) {
    if (model->voxels) {
        ElCell low;
        ElCell end;
        el_voxels_extent(model->voxels, &low, &end);
        *height = (float)(end.at[2] - low.at[2]);
        return true;
    }
    ElShell shell;
    bool ok = make_shell(model, &shell, error);
    float bottom = INFINITY;
    float top = -INFINITY;
    for (size_t i = 0; ok && i < shell.point_count; i++) {
        bottom = el_minf(bottom, shell.points[i].z);
        top = el_maxf(top, shell.points[i].z);
    }
    *height = top - bottom;
    el_shell_free(&shell);
    return ok;
}

/* A unit faces +y, and a mesh's front is at -y. */
static ElVector facing_front(const ElAxes *seen, ElVector vector) {
    ElVector unturned = el_along(el_scale(seen->right, vector.x), seen->away, vector.y);
    return (ElVector){-unturned.x, -unturned.y, vector.z};
}

static bool mesh_carved(const ElModel *model, float heading, ElMesh *mesh, ElError *error) {
    ElAxes seen = el_axes(heading, 0);
    ElShell shell;
    ElBuffer islands = {0};
    bool ok = make_shell(model, &shell, error) && el_shell_unwrap(&shell, mesh, &islands, error) &&
              el_shell_paint(model, &islands, mesh, error);
    for (size_t i = 0; ok && i < el_mesh_vertex_count(mesh); i++) {
        ElVertex *vertex = &el_mesh_vertices(mesh)[i];
        vertex->position = facing_front(&seen, vertex->position);
        vertex->normal = facing_front(&seen, vertex->normal);
    }
    el_shell_free(&shell);
    el_buffer_free(&islands);
    return ok;
}

bool el_mesh_model(const ElModel *model, float scale, float heading, ElGlbMesh *encoded, ElError *error) {
    *encoded = (ElGlbMesh){0};
    ElMesh mesh = {0};
    bool ok = model->voxels ? el_mesh_cubes(model->voxels, &mesh, error)
                            : mesh_carved(model, heading, &mesh, error);
    for (size_t i = 0; ok && i < el_mesh_vertex_count(&mesh); i++) {
        el_mesh_vertices(&mesh)[i].position = el_scale(el_mesh_vertices(&mesh)[i].position, scale);
    }
    ok = ok && el_glb_mesh_encode(&mesh, encoded, error);
    el_mesh_free(&mesh);
    return ok;
}
