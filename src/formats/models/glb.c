#include "formats/models/glb.h"

#include "core/vector.h"
#include "formats/json.h"
#include "formats/png.h"

/* The specification's numbers. */
enum {
    GLB_VERSION = 2,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    NEAREST = 9728,
    LINEAR = 9729,
    CLAMP_TO_EDGE = 33071,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
};

/* The parts of the binary chunk, in order. Each but the last has an accessor of the same number. */
enum {
    POSITIONS,
    NORMALS,
    TEXCOORDS,
    INDICES,
    TEXTURE,
    VIEW_COUNT
};

typedef struct Body {
    ElBuffer bytes;
    size_t ends[VIEW_COUNT];
    ElVector low, high; /* of the positions */
    size_t vertex_count;
} Body;

void el_mesh_free(ElMesh *mesh) {
    el_buffer_free(&mesh->vertices);
    el_buffer_free(&mesh->indices);
    el_image_free(&mesh->texture);
}

static ElVector y_up(ElVector vector) {
    return (ElVector){vector.x, vector.z, 0 - vector.y};
}

static void add_vector(ElBuffer *bytes, ElVector vector) {
    el_buffer_f32(bytes, vector.x);
    el_buffer_f32(bytes, vector.y);
    el_buffer_f32(bytes, vector.z);
}

static void add_positions(Body *body, const ElVertex *vertices) {
    ElVector low = {INFINITY, INFINITY, INFINITY};
    ElVector high = el_scale(low, -1);
    for (size_t i = 0; i < body->vertex_count; i++) {
        ElVector point = y_up(vertices[i].position);
        low = (ElVector){el_minf(low.x, point.x), el_minf(low.y, point.y), el_minf(low.z, point.z)};
        high = (ElVector){el_maxf(high.x, point.x), el_maxf(high.y, point.y), el_maxf(high.z, point.z)};
        add_vector(&body->bytes, point);
    }
    body->low = low;
    body->high = high;
}

static bool fill_body(Body *body, const ElMesh *mesh, ElError *error) {
    const ElVertex *vertices = (const ElVertex *)mesh->vertices.data;
    add_positions(body, vertices);
    body->ends[POSITIONS] = body->bytes.size;
    for (size_t i = 0; i < body->vertex_count; i++) {
        add_vector(&body->bytes, y_up(vertices[i].normal));
    }
    body->ends[NORMALS] = body->bytes.size;
    for (size_t i = 0; i < body->vertex_count; i++) {
        el_buffer_f32(&body->bytes, vertices[i].u / (float)mesh->texture.width);
        el_buffer_f32(&body->bytes, vertices[i].v / (float)mesh->texture.height);
    }
    body->ends[TEXCOORDS] = body->bytes.size;
    for (size_t i = 0; i < mesh->indices.size / sizeof(uint32_t); i++) {
        el_buffer_u32(&body->bytes, ((const uint32_t *)mesh->indices.data)[i]);
    }
    body->ends[INDICES] = body->bytes.size;
    bool ok = el_png_encode(&mesh->texture, NULL, &body->bytes, error);
    body->ends[TEXTURE] = body->bytes.size;
    return ok;
}

static json_t *describe_view(const Body *body, int view) {
    size_t start = view > 0 ? body->ends[view - 1] : 0;
    json_t *target =
        view == TEXTURE ? NULL : json_integer(view == INDICES ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
    return json_pack(view == TEXTURE ? "{si sI sI}" : "{si sI sI so}", "buffer", 0, "byteOffset",
                     (json_int_t)start, "byteLength", (json_int_t)(body->ends[view] - start), "target",
                     target);
}

static json_t *describe_accessor(int view, int component, size_t count, const char *type) {
    return json_pack("{si si sI ss}", "bufferView", view, "componentType", component, "count",
                     (json_int_t)count, "type", type);
}

static json_t *describe_positions(const Body *body) {
    return json_pack("{si si sI ss s[fff] s[fff]}", "bufferView", POSITIONS, "componentType", FLOAT, "count",
                     (json_int_t)body->vertex_count, "type", "VEC3", "min", body->low.x, body->low.y,
                     body->low.z, "max", body->high.x, body->high.y, body->high.z);
}

static json_t *describe(const ElMesh *mesh, const Body *body) {
    int filter = mesh->crisp ? NEAREST : LINEAR; /* no mipmaps, which would mix neighbouring charts */
    /* clang-format off */
    return json_pack(
        "{s{ss ss} si s[{s[i]}] s[{si}] s[{s[{s{si si si} si si}]}] s[{s{s{si} sf}}] s[{si si}] s[{si si si si}]"
        " s[{si ss}] s[oooo] s[ooooo] s[{sI}]}",
        "asset", "version", "2.0", "generator", "eyelevel",
        "scene", 0,
        "scenes", "nodes", 0,
        "nodes", "mesh", 0,
        "meshes", "primitives", "attributes", "POSITION", POSITIONS, "NORMAL", NORMALS, "TEXCOORD_0", TEXCOORDS,
                                "indices", INDICES, "material", 0,
        "materials", "pbrMetallicRoughness", "baseColorTexture", "index", 0, "metallicFactor", 0.0,
        "textures", "sampler", 0, "source", 0,
        "samplers", "magFilter", filter, "minFilter", filter, "wrapS", CLAMP_TO_EDGE, "wrapT", CLAMP_TO_EDGE,
        "images", "bufferView", TEXTURE, "mimeType", "image/png",
        "accessors", describe_positions(body),
                     describe_accessor(NORMALS, FLOAT, body->vertex_count, "VEC3"),
                     describe_accessor(TEXCOORDS, FLOAT, body->vertex_count, "VEC2"),
                     describe_accessor(INDICES, UNSIGNED_INT, mesh->indices.size / sizeof(uint32_t), "SCALAR"),
        "bufferViews", describe_view(body, POSITIONS), describe_view(body, NORMALS),
                       describe_view(body, TEXCOORDS), describe_view(body, INDICES), describe_view(body, TEXTURE),
        "buffers", "byteLength", (json_int_t)body->bytes.size);
    /* clang-format on */
}

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

static void add_chunk(ElBuffer *file, const char type[4], const ElBuffer *content, char padding) {
    el_buffer_u32(file, (uint32_t)padded(content->size));
    el_buffer_add(file, type, 4);
    el_buffer_add(file, content->data, content->size);
    for (size_t i = content->size; i < padded(content->size); i++) {
        el_buffer_u8(file, (uint32_t)padding);
    }
}

static int add_text(const char *text, size_t size, void *buffer) {
    el_buffer_add(buffer, text, size);
    return 0;
}

bool el_glb_encode(const ElMesh *mesh, ElBuffer *file, ElError *error) {
    Body body = {.vertex_count = mesh->vertices.size / sizeof(ElVertex)};
    ElBuffer text = {0};
    bool ok = fill_body(&body, mesh, error);
    if (ok) {
        /* Not el_json_print, which rounds: the bounds must be the positions' own, to the last bit. */
        json_t *document = describe(mesh, &body);
        text.failed |= json_dump_callback(document, add_text, &text, JSON_COMPACT) != 0;
        json_decref(document);
        el_buffer_add(file, "glTF", 4);
        el_buffer_u32(file, GLB_VERSION);
        el_buffer_u32(
            file, (uint32_t)(12 + 8 + padded(text.size) + 8 + padded(body.bytes.size))); /* with headers */
        add_chunk(file, "JSON", &text, ' ');
        add_chunk(file, "BIN", &body.bytes, 0);
        ok = el_buffer_check(&text, error) && el_buffer_check(file, error);
    }
    el_buffer_free(&text);
    el_buffer_free(&body.bytes);
    return ok;
}
