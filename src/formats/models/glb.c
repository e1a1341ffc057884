/* Each mesh has a node of the same number. glTF cannot hide a node, so a clip shrinks all but one. */
#include "formats/models/glb.h"

#include "formats/json.h"

#include <math.h>

/* The specification's numbers. */
enum {
    GLB_VERSION = 2,
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    NEAREST = 9728,
    LINEAR = 9729,
    CLAMP_TO_EDGE = 33071,
    NO_TARGET = 0,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
};

/* The scale of a hidden node. Engines cannot invert a scale of 0, and this is far less than a pixel. */
static const float HIDDEN = 1.0F / 65536;

typedef struct Writer {
    json_t *document;
    ElBuffer body; /* the binary chunk; it is marked as failed if the document is */
} Writer;

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

static void set(Writer *writer, json_t *object, const char *key, json_t *value) {
    writer->body.failed |= json_object_set_new(object, key, value) != 0;
}

/* Adds an item to one of an object's lists, and returns its number. */
static int add_to(Writer *writer, json_t *object, const char *list, json_t *item) {
    if (!json_object_get(object, list)) {
        set(writer, object, list, json_array());
    }
    writer->body.failed |= json_array_append_new(json_object_get(object, list), item) != 0;
    return (int)json_array_size(json_object_get(object, list)) - 1;
}

static int add(Writer *writer, const char *list, json_t *item) {
    return add_to(writer, writer->document, list, item);
}

static int add_view(Writer *writer, const ElBuffer *bytes, int target) {
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)writer->body.size,
                             "byteLength", (json_int_t)bytes->size);
    if (target != NO_TARGET) {
        set(writer, view, "target", json_integer(target));
    }
    writer->body.failed |= bytes->failed;
    el_buffer_add(&writer->body, bytes->data, bytes->size);
    el_buffer_extend(&writer->body, padded(bytes->size) - bytes->size);
    return add(writer, "bufferViews", view);
}

static json_t *accessor(int view, int component, size_t count, const char *type) {
    return json_pack("{si si sI ss}", "bufferView", view, "componentType", component, "count",
                     (json_int_t)count, "type", type);
}

static json_t *vector(ElVector value) {
    return json_pack("[fff]", value.x, value.y, value.z);
}

static json_t *add_attributes(Writer *writer, const ElGlbMesh *mesh) {
    size_t count = mesh->vertex_count;
    json_t *positions = accessor(add_view(writer, &mesh->positions, ARRAY_BUFFER), FLOAT, count, "VEC3");
    set(writer, positions, "min", vector(mesh->low));
    set(writer, positions, "max", vector(mesh->high));
    json_t *normals = accessor(add_view(writer, &mesh->normals, ARRAY_BUFFER), FLOAT, count, "VEC3");
    json_t *texcoords =
        accessor(add_view(writer, &mesh->texcoords, ARRAY_BUFFER), UNSIGNED_SHORT, count, "VEC2");
    set(writer, texcoords, "normalized", json_true());
    json_t *attributes = json_object();
    set(writer, attributes, "POSITION", json_integer(add(writer, "accessors", positions)));
    set(writer, attributes, "NORMAL", json_integer(add(writer, "accessors", normals)));
    set(writer, attributes, "TEXCOORD_0", json_integer(add(writer, "accessors", texcoords)));
    return attributes;
}

static json_t *named(Writer *writer, json_t *object, const ElGlbMesh *mesh, const char *ending) {
    if (mesh->name[0]) {
        set(writer, object, "name", json_sprintf("%s%s", mesh->name, ending));
    }
    return object;
}

static json_t *add_texture(Writer *writer, const ElGlbMesh *mesh, const ElBuffer *png, const char *ending) {
    json_t *image =
        json_pack("{si ss}", "bufferView", add_view(writer, png, NO_TARGET), "mimeType", "image/png");
    int source = add(writer, "images", named(writer, image, mesh, ending));
    return json_pack("{si}", "index",
                     add(writer, "textures", json_pack("{si si}", "sampler", 0, "source", source)));
}

static int add_material(Writer *writer, const ElGlbMesh *mesh) {
    json_t *shading = json_pack("{so sf}", "baseColorTexture", add_texture(writer, mesh, &mesh->texture, ""),
                                "metallicFactor", 0.0);
    if (mesh->team_mask.size > 0) {
        set(writer, shading, "metallicRoughnessTexture",
            add_texture(writer, mesh, &mesh->team_mask, "-team"));
    }
    return add(writer, "materials",
               named(writer, json_pack("{so}", "pbrMetallicRoughness", shading), mesh, ""));
}

static int add_node(Writer *writer, const ElGlbMesh *mesh, bool shown) {
    json_t *attributes = add_attributes(writer, mesh);
    int indices = add(writer, "accessors",
                      accessor(add_view(writer, &mesh->indices, ELEMENT_ARRAY_BUFFER),
                               el_glb_has_short_indices(mesh) ? UNSIGNED_SHORT : UNSIGNED_INT,
                               mesh->index_count, "SCALAR"));
    json_t *shape = json_pack("{s[{so si si}]}", "primitives", "attributes", attributes, "indices", indices,
                              "material", add_material(writer, mesh));
    json_t *node = json_pack("{si}", "mesh", add(writer, "meshes", named(writer, shape, mesh, "")));
    if (!shown) {
        set(writer, node, "scale", vector((ElVector){HIDDEN, HIDDEN, HIDDEN}));
    }
    return add(writer, "nodes", named(writer, node, mesh, ""));
}

/* Keys a node's scale at the clip's start, wherever it changes, and at the end. With a mesh that the clip
 * never shows, that hides any node. */
static int add_sampler(Writer *writer, json_t *animation, const ElGlbClip *clip, int mesh) {
    ElBuffer times = {0};
    ElBuffer scales = {0};
    double elapsed = 0;
    float time = 0;
    for (int i = 0; i <= clip->key_count; i++) {
        const ElGlbKey *key = &clip->keys[i < clip->key_count ? i : i - 1];
        /* Times must rise, even where a step is too short for a float to tell. */
        time = i > 0 ? fmaxf((float)elapsed, nextafterf(time, INFINITY)) : 0;
        if (i == 0 || i == clip->key_count || (key->mesh == mesh) != (key[-1].mesh == mesh)) {
            el_buffer_f32(&times, time);
            for (int axis = 0; axis < 3; axis++) {
                el_buffer_f32(&scales, key->mesh == mesh ? 1 : HIDDEN);
            }
        }
        elapsed += key->seconds;
    }
    size_t count = times.size / sizeof time;
    json_t *timing = accessor(add_view(writer, &times, NO_TARGET), FLOAT, count, "SCALAR");
    set(writer, timing, "min", json_pack("[f]", 0.0));
    set(writer, timing, "max", json_pack("[f]", time));
    int input = add(writer, "accessors", timing);
    int output =
        add(writer, "accessors", accessor(add_view(writer, &scales, NO_TARGET), FLOAT, count, "VEC3"));
    el_buffer_free(&times);
    el_buffer_free(&scales);
    return add_to(writer, animation, "samplers",
                  json_pack("{si si ss}", "input", input, "output", output, "interpolation", "STEP"));
}

static bool shows(const ElGlbClip *clip, int mesh) {
    for (int i = 0; i < clip->key_count; i++) {
        if (clip->keys[i].mesh == mesh) {
            return true;
        }
    }
    return false;
}

/* Every node is keyed, so that none is left showing from the clip before. */
static void add_clip(Writer *writer, const ElGlbClip *clip, int mesh_count) {
    json_t *animation = json_pack("{ss s{sb}}", "name", clip->name, "extras", "loop", clip->loops);
    int hiding = -1;
    for (int mesh = 0; mesh < mesh_count; mesh++) {
        bool shown = shows(clip, mesh);
        int sampler = shown || hiding < 0 ? add_sampler(writer, animation, clip, mesh) : hiding;
        hiding = shown ? hiding : sampler;
        add_to(writer, animation, "channels",
               json_pack("{si s{si ss}}", "sampler", sampler, "target", "node", mesh, "path", "scale"));
    }
    add(writer, "animations", animation);
}

static void describe(Writer *writer, const ElGlbScene *scene) {
    int filter =
        scene->meshes->crisp ? NEAREST : LINEAR; /* no mipmaps, which would mix neighbouring charts */
    add(writer, "samplers",
        json_pack("{si si si si}", "magFilter", filter, "minFilter", filter, "wrapS", CLAMP_TO_EDGE, "wrapT",
                  CLAMP_TO_EDGE));
    int root = 0;
    if (scene->clip_count == 0) {
        add_node(writer, scene->meshes, true);
    } else {
        json_t *parent = json_pack("{ss}", "name", "unit");
        for (int i = 0; i < scene->mesh_count; i++) {
            add_to(writer, parent, "children", json_integer(add_node(writer, &scene->meshes[i], i == 0)));
        }
        root = add(writer, "nodes", parent);
    }
    add(writer, "scenes", json_pack("{s[i]}", "nodes", root));
    for (int i = 0; i < scene->clip_count; i++) {
        add_clip(writer, &scene->clips[i], scene->mesh_count);
    }
    add(writer, "buffers", json_pack("{sI}", "byteLength", (json_int_t)writer->body.size));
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

bool el_glb_encode(const ElGlbScene *scene, ElBuffer *file, ElError *error) {
    Writer writer = {.document = json_pack("{s{ss ss} si}", "asset", "version", "2.0", "generator",
                                           "eyelevel", "scene", 0)};
    describe(&writer, scene);
    /* Not el_json_print, which rounds: the bounds must be the positions' own, to the last bit. */
    ElBuffer text = {0};
    text.failed |= json_dump_callback(writer.document, add_text, &text, JSON_COMPACT) != 0;
    json_decref(writer.document);
    size_t size = HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + padded(text.size) + writer.body.size;
    bool ok =
        el_buffer_check(&text, error) && el_buffer_check(&writer.body, error) &&
        (size <= UINT32_MAX || EL_FAIL(error, EL_ERROR_INPUT, "it would be past a .glb's limit of 4 GiB"));
    if (ok) {
        el_buffer_add(file, "glTF", 4);
        el_buffer_u32(file, GLB_VERSION);
        el_buffer_u32(file, (uint32_t)size);
        add_chunk(file, "JSON", &text, ' ');
        add_chunk(file, "BIN", &writer.body, 0);
    }
    el_buffer_free(&text);
    el_buffer_free(&writer.body);
    return ok && el_buffer_check(file, error);
}
