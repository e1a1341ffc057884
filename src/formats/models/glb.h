/* Binary glTF 2.0, written. */
#ifndef EL_FORMATS_MODELS_GLB_H
#define EL_FORMATS_MODELS_GLB_H

#include "core/bytes.h"

typedef struct ElVertex {
    ElVector position, normal; /* z is up and the front at -y; the normal has unit length */
    float u, v;                /* texels */
} ElVertex;

/* Start it zeroed, and free it with el_mesh_free. */
typedef struct ElMesh {
    ElBuffer vertices; /* of ElVertex */
    ElBuffer indices;  /* of uint32_t: three a triangle, counter-clockwise from outside */
    ElImage texture;
    bool crisp; /* texels are squares, and not to be blended */
} ElMesh;

void el_mesh_free(ElMesh *mesh);

/* Adds the file's bytes to `file`. The mesh is turned y up. */
bool el_glb_encode(const ElMesh *mesh, ElBuffer *file, ElError *error);

#endif
