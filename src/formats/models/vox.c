#include "formats/models/vox.h"

#include "core/vector.h"

#include <stdio.h>
#include <string.h>

enum {
    VERSION = 150,
    PART_SIDE = 256, /* coordinates are bytes */
    CHUNK_HEADER = 12,
    VOXEL_SIZE = 4,
    MOST_OVERHEAD = 2048, /* bytes: of the palette and the root, or of a part besides its voxels */
    ROOT_NODE = 0,
    GROUP_NODE = 1,
    FIRST_PART_NODE = 2, /* each part has a transform, then a shape */
};

/* Returns where the chunk's content starts. */
static size_t open_chunk(ElBuffer *file, const char *name) {
    el_buffer_add(file, name, 4);
    el_buffer_extend(file, CHUNK_HEADER - 4);
    return file->size;
}

static void patch(ElBuffer *file, size_t at, size_t value) {
    if (!file->failed) {
        el_store_u32(file->data + at, (uint32_t)value);
    }
}

static void close_chunk(ElBuffer *file, size_t content) {
    patch(file, content - 8, file->size - content);
}

static void add_string(ElBuffer *file, const char *text) {
    el_buffer_u32(file, (uint32_t)strlen(text));
    el_buffer_print(file, "%s", text);
}

static ElCell part_size(ElCell whole, ElCell part) {
    ElCell size;
    for (int axis = 0; axis < 3; axis++) {
        size.at[axis] = el_min(PART_SIDE, whole.at[axis] - part.at[axis] * PART_SIDE);
    }
    return size;
}

/* Adds as much of the run as is in the part. */
static void add_run(ElBuffer *file, const ElVoxelRun *run, ElCell part, ElCell size) {
    ElCell top = el_cell_add(run->top, part, -PART_SIDE);
    ElCell cell = {{top.at[0], top.at[1], el_max(top.at[2] + 1 - run->length, 0)}};
    int count = el_min(top.at[2] + 1, size.at[2]) - cell.at[2];
    if (count <= 0 || !el_cell_fits(cell, size)) {
        return;
    }
    uint8_t *entry = el_buffer_extend(file, VOXEL_SIZE * (size_t)count);
    for (int z = cell.at[2]; entry && z < cell.at[2] + count; z++, entry += VOXEL_SIZE) {
        memcpy(entry, (uint8_t[]){(uint8_t)cell.at[0], (uint8_t)cell.at[1], (uint8_t)z, run->number},
               VOXEL_SIZE);
    }
}

static void add_part(ElBuffer *file, const ElVoxelList *voxels, ElCell part) {
    ElCell size = part_size(voxels->size, part);
    size_t content = open_chunk(file, "SIZE");
    for (int axis = 0; axis < 3; axis++) {
        el_buffer_u32(file, (uint32_t)size.at[axis]);
    }
    close_chunk(file, content);

    content = open_chunk(file, "XYZI");
    el_buffer_u32(file, 0);
    for (size_t i = 0; i < voxels->run_count; i++) {
        add_run(file, &voxels->runs[i], part, size);
    }
    patch(file, content, (file->size - content) / VOXEL_SIZE - 1);
    close_chunk(file, content);
}

/* A node's chunk starts with its number and an empty dictionary. */
static size_t open_node(ElBuffer *file, const char *name, uint32_t node) {
    size_t content = open_chunk(file, name);
    el_buffer_u32(file, node);
    el_buffer_u32(file, 0);
    return content;
}

static void add_transform(ElBuffer *file, uint32_t node, ElCell shift) {
    size_t content = open_node(file, "nTRN", node);
    el_buffer_u32(file, node + 1);                           /* its child */
    el_buffer_u32(file, UINT32_MAX);                         /* reserved */
    el_buffer_u32(file, node == ROOT_NODE ? UINT32_MAX : 0); /* layer */
    el_buffer_u32(file, 1);                                  /* frames */
    el_buffer_u32(file, 1);                                  /* entries of that frame's dictionary */
    char text[40];
    snprintf(text, sizeof text, "%d %d %d", shift.at[0], shift.at[1], shift.at[2]);
    add_string(file, "_t");
    add_string(file, text);
    close_chunk(file, content);
}

/* Places each part by its centre, so that the scene's origin is the model's. */
static void add_scene(ElBuffer *file, const ElVoxelList *voxels, ElCell parts) {
    uint32_t count = (uint32_t)el_cell_total(parts);
    add_transform(file, ROOT_NODE, (ElCell){{0}});
    size_t content = open_node(file, "nGRP", GROUP_NODE);
    el_buffer_u32(file, count);
    for (uint32_t i = 0; i < count; i++) {
        el_buffer_u32(file, FIRST_PART_NODE + 2 * i);
    }
    close_chunk(file, content);

    ElCell part = {{0}};
    for (uint32_t i = 0; i < count; i++, el_cell_next(&part, parts)) {
        ElCell size = part_size(voxels->size, part);
        ElCell centre =
            el_cell_add(voxels->corner, (ElCell){{size.at[0] / 2, size.at[1] / 2, size.at[2] / 2}}, 1);
        add_transform(file, FIRST_PART_NODE + 2 * i, el_cell_add(centre, part, PART_SIDE));
        content = open_node(file, "nSHP", FIRST_PART_NODE + 2 * i + 1);
        el_buffer_u32(file, 1); /* models */
        el_buffer_u32(file, i);
        el_buffer_u32(file, 0); /* an empty dictionary */
        close_chunk(file, content);
    }
}

bool el_vox_encode(const ElVoxelList *voxels, ElBuffer *file, ElError *error) {
    ElCell parts = el_cell_blocks(voxels->size, PART_SIDE);
    size_t size = (el_cell_total(parts) + 1) * MOST_OVERHEAD;
    for (size_t i = 0; i < voxels->run_count; i++) {
        size += VOXEL_SIZE * (size_t)voxels->runs[i].length;
    }
    el_buffer_reserve(file, size); /* growing to it would leave half as much again behind */
    el_buffer_add(file, "VOX ", 4);
    el_buffer_u32(file, VERSION);
    size_t children = open_chunk(file, "MAIN");
    ElCell part = {{0}};
    do {
        add_part(file, voxels, part);
    } while (el_cell_next(&part, parts));
    add_scene(file, voxels, parts);

    size_t content = open_chunk(file, "RGBA"); /* its entry n is colour n + 1 */
    el_buffer_add(file, &voxels->colours[1], EL_VOX_COLOURS * sizeof(ElPixel));
    el_buffer_u32(file, 0);
    close_chunk(file, content);
    patch(file, children - 4, file->size - children);
    return el_buffer_check(file, error);
}
