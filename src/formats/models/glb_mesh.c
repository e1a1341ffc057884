/* A mesh's part of a .glb's binary chunk. */
#include "formats/models/glb.h"

#include "core/vector.h"
#include "formats/png.h"

static ElVector y_up(ElVector vector) {
    return (ElVector){vector.x, vector.z, 0 - vector.y};
}

static void add_vector(ElBuffer *bytes, ElVector vector) {
    el_buffer_f32(bytes, vector.x);
    el_buffer_f32(bytes, vector.y);
    el_buffer_f32(bytes, vector.z);
}

static void add_share(ElBuffer *bytes, float part, int whole) {
    el_buffer_u16(bytes, (uint32_t)lrintf(part / (float)whole * UINT16_MAX));
}

static void add_vertex(ElGlbMesh *encoded, const ElVertex *vertex, const ElImage *texture) {
    ElVector point = y_up(vertex->position);
    encoded->low = el_lowest(encoded->low, point);
    encoded->high = el_highest(encoded->high, point);
    add_vector(&encoded->positions, point);
    add_vector(&encoded->normals, y_up(vertex->normal));
    add_share(&encoded->texcoords, vertex->u, texture->width);
    add_share(&encoded->texcoords, vertex->v, texture->height);
}

/* glTF has no slot for a mask, and importers drop a picture that no material uses. So it rides in the
 * metallic-roughness texture, whose red is free; green and blue say fully rough, and no metal. */
static bool encode_team_mask(const ElMesh *mesh, ElBuffer *png, ElError *error) {
    ElImage image;
    if (!el_image_create(&image, mesh->texture.width, mesh->texture.height, error)) {
        return false;
    }
    for (size_t i = 0; i < (size_t)image.width * (size_t)image.height; i++) {
        image.pixels[i] = (ElPixel){mesh->team_mask[i], UINT8_MAX, 0, UINT8_MAX};
    }
    bool ok = el_png_encode(&image, NULL, png, error);
    el_image_free(&image);
    return ok;
}

bool el_glb_mesh_encode(const ElMesh *mesh, ElGlbMesh *encoded, ElError *error) {
    *encoded = (ElGlbMesh){.vertex_count = el_mesh_vertex_count(mesh),
                           .index_count = el_mesh_index_count(mesh),
                           .low = {INFINITY, INFINITY, INFINITY},
                           .high = {-INFINITY, -INFINITY, -INFINITY},
                           .crisp = mesh->crisp};
    for (size_t i = 0; i < encoded->vertex_count; i++) {
        add_vertex(encoded, &el_mesh_vertices(mesh)[i], &mesh->texture);
    }
    for (size_t i = 0; i < encoded->index_count; i++) {
        (el_glb_has_short_indices(encoded) ? el_buffer_u16 : el_buffer_u32)(&encoded->indices,
                                                                            el_mesh_indices(mesh)[i]);
    }
    return el_buffer_check(&encoded->positions, error) && el_buffer_check(&encoded->normals, error) &&
           el_buffer_check(&encoded->texcoords, error) && el_buffer_check(&encoded->indices, error) &&
           el_png_encode(&mesh->texture, NULL, &encoded->texture, error) &&
           (!mesh->team_mask || encode_team_mask(mesh, &encoded->team_mask, error));
}

void el_glb_mesh_free(ElGlbMesh *mesh) {
    el_buffer_free(&mesh->positions);
    el_buffer_free(&mesh->normals);
    el_buffer_free(&mesh->texcoords);
    el_buffer_free(&mesh->indices);
    el_buffer_free(&mesh->texture);
    el_buffer_free(&mesh->team_mask);
}
