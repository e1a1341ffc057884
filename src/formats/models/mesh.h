/* Triangles with a texture. */
#ifndef EL_FORMATS_MODELS_MESH_H
#define EL_FORMATS_MODELS_MESH_H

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
    uint8_t *team_mask; /* for each texel, how much the player's colour tints it; or NULL */
    bool crisp;         /* texels are squares, and not to be blended */
} ElMesh;

static inline ElVertex *el_mesh_vertices(const ElMesh *mesh) {
    return (ElVertex *)mesh->vertices.data;
}

static inline size_t el_mesh_vertex_count(const ElMesh *mesh) {
    return mesh->vertices.size / sizeof(ElVertex);
}

static inline const uint32_t *el_mesh_indices(const ElMesh *mesh) {
    return (const uint32_t *)mesh->indices.data;
}

static inline size_t el_mesh_index_count(const ElMesh *mesh) {
    return mesh->indices.size / sizeof(uint32_t);
}

static inline void el_mesh_free(ElMesh *mesh) {
    el_buffer_free(&mesh->vertices);
    el_buffer_free(&mesh->indices);
    el_image_free(&mesh->texture);
    free(mesh->team_mask);
    mesh->team_mask = NULL;
}

#endif
