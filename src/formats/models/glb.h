/* Binary glTF 2.0, written. It needs no extension. */
#ifndef EL_FORMATS_MODELS_GLB_H
#define EL_FORMATS_MODELS_GLB_H

#include "formats/models/mesh.h"

/* A mesh as the file holds it: y up, and with its pictures compressed. Free it with el_glb_mesh_free. */
typedef struct ElGlbMesh {
    char name[32]; /* may be empty */
    ElBuffer positions, normals, texcoords, indices, texture, team_mask;
    size_t vertex_count, index_count;
    ElVector low, high; /* of the positions */
    bool crisp;
} ElGlbMesh;

static inline bool el_glb_has_short_indices(const ElGlbMesh *mesh) {
    return mesh->vertex_count <= UINT16_MAX;
}

/* Free the result after a failure too. */
bool el_glb_mesh_encode(const ElMesh *mesh, ElGlbMesh *encoded, ElError *error);
void el_glb_mesh_free(ElGlbMesh *mesh);

/* One mesh, shown alone for a time. */
typedef struct ElGlbKey {
    int mesh;       /* negative for none */
    double seconds; /* more than 0 */
} ElGlbKey;

typedef struct ElGlbClip {
    const char *name; /* UTF-8 */
    bool loops;
    int key_count; /* at least 1 */
    const ElGlbKey *keys;
} ElGlbClip;

/* While no clip plays, the first mesh shows. */
typedef struct ElGlbScene {
    int mesh_count, clip_count;
    const ElGlbMesh *meshes;
    const ElGlbClip *clips;
} ElGlbScene;

/* Adds the file's bytes to `file`. Fails past the format's 4 GiB. */
bool el_glb_encode(const ElGlbScene *scene, ElBuffer *file, ElError *error);

#endif
