#include "core/parallel.h"
#include "formats/sprites/anim.h"
#include "formats/sprites/atlas.h"

#include <math.h>
#include <string.h>

enum {
    FIRST_TEXTURE_AT = 12 + EL_ANIM_NAME_SLOTS * EL_ANIM_NAME_SIZE + 12 + 12 * EL_LAYER_COUNT
};

typedef struct Writer {
    const ElSprite *sprite;
    ElAnimKind kind;
    ElAtlas atlas;
    int texel_size;    /* of the file */
    int width, height; /* of its textures */
    ElTexels textures[EL_LAYER_COUNT];
} Writer;

/* Bytes with the DDS header; 0 for a layer that the sprite lacks. */
static size_t texture_size(const Writer *writer, ElLayer layer) {
    if (!(writer->sprite->layers & EL_LAYER_BIT(layer))) {
        return 0;
    }
    return EL_DDS_HEADER_SIZE + el_texture_size(el_stock_encoding(layer), writer->width, writer->height);
}

static size_t texture_offset(const Writer *writer, ElLayer layer) {
    size_t offset = FIRST_TEXTURE_AT;
    for (ElLayer before = 0; before < layer; before++) {
        offset += texture_size(writer, before);
    }
    return offset;
}

static void add_header(const Writer *writer, double stored_tilt, ElBuffer *file) {
    el_buffer_add(file, "ANIM", 4);
    el_buffer_u8(file, EL_ANIM_HD / (uint32_t)writer->texel_size);
    el_buffer_u8(file, EL_ANIM_ONE_SPRITE);
    el_buffer_u16(file, 0);
    el_buffer_u16(file, EL_LAYER_COUNT);
    el_buffer_u16(file, 1);
    for (int slot = 0; slot < EL_ANIM_NAME_SLOTS; slot++) {
        const char *name = slot < EL_LAYER_COUNT ? el_layer_name((ElLayer)slot) : "";
        el_buffer_add(file, name, strlen(name));
        el_buffer_extend(file, EL_ANIM_NAME_SIZE - strlen(name));
    }
    el_buffer_u16(file, (uint32_t)writer->sprite->frame_count);
    el_buffer_u16(file, stored_tilt > 0 ? (uint32_t)lround(stored_tilt * EL_ANIM_TILT_UNITS)
                                        : EL_ANIM_NO_REFERENCE);
    el_buffer_u16(file, (uint32_t)writer->sprite->box_width);
    el_buffer_u16(file, (uint32_t)writer->sprite->box_height);
    el_buffer_u32(file, (uint32_t)texture_offset(writer, EL_LAYER_COUNT));
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (texture_size(writer, layer) == 0) {
            el_buffer_extend(file, 12);
            continue;
        }
        el_buffer_u32(file, (uint32_t)texture_offset(writer, layer));
        el_buffer_u32(file, (uint32_t)texture_size(writer, layer));
        el_buffer_u16(file, (uint32_t)writer->width);
        el_buffer_u16(file, (uint32_t)writer->height);
    }
}

/* The buffer has room for the whole file, so the texture stays where it is. */
static void add_blank_texture(Writer *writer, ElLayer layer, ElBuffer *file) {
    ElEncoding encoding = el_stock_encoding(layer);
    size_t size = texture_size(writer, layer) - EL_DDS_HEADER_SIZE;
    uint8_t *dds = el_buffer_extend(file, EL_DDS_HEADER_SIZE);
    el_store_u32(dds, el_load_u32((const uint8_t *)"DDS "));
    el_store_u32(dds + 4, EL_DDS_HEADER_SIZE - 4);
    el_store_u32(dds + 8, 0x81007); /* caps, height, width, pixel format and linear size are given */
    el_store_u32(dds + 12, (uint32_t)writer->height);
    el_store_u32(dds + 16, (uint32_t)writer->width);
    el_store_u32(dds + 20, (uint32_t)size);
    if (writer->sprite->store->origin.eye_level) {
        memcpy(dds + EL_DDS_SPARE_AT, EL_EYE_LEVEL_MARK, sizeof EL_EYE_LEVEL_MARK);
    }
    el_store_u32(dds + 76, 32); /* the pixel format's size */
    el_store_u32(dds + 80, 5);  /* compressed, with alpha, as stock files say */
    el_store_u32(dds + 84, el_load_u32((const uint8_t *)(encoding == EL_DXT1 ? "DXT1" : "DXT5")));
    el_store_u32(dds + 108, 0x1000); /* a plain texture */
    writer->textures[layer] = el_texture(encoding, file->data + file->size, writer->width);
    file->size += size;
    el_texels_clear(layer, writer->textures[layer], writer->width / EL_BLOCK_SIDE,
                    writer->height / EL_BLOCK_SIDE);
}

/* A twin's sizes are even, so that its HD2 frames are whole texels. */
static uint32_t record_side(const Writer *writer, int texels, bool ends_in_half) {
    int side = texels > 0 ? texels * writer->sprite->texel_size - ends_in_half : 0;
    return (uint32_t)(writer->kind == EL_ANIM_ALONE ? side : side + side % 2);
}

static bool add_frame_table(const Writer *writer, ElBuffer *file, ElError *error) {
    for (int i = 0; i < writer->sprite->frame_count; i++) {
        const ElFrame *frame = &writer->sprite->frames[i];
        const ElStoredFrame *stored = &writer->sprite->store->frames[i];
        const ElSlot *slot = &writer->atlas.slots[i];
        if (frame->left < INT16_MIN || frame->left > INT16_MAX || frame->top < INT16_MIN ||
            frame->top > INT16_MAX) {
            return EL_FAIL(error, EL_ERROR_INPUT, "frame %d lies too far from its box's corner for an .anim",
                           i);
        }
        el_buffer_u16(file, (uint32_t)(slot->x + slot->inset_x));
        el_buffer_u16(file, (uint32_t)(slot->y + slot->inset_y));
        el_buffer_u16(file, (uint32_t)frame->left);
        el_buffer_u16(file, (uint32_t)frame->top);
        el_buffer_u16(file, record_side(writer, frame->width, stored->half_column));
        el_buffer_u16(file, record_side(writer, frame->height, stored->half_row));
        el_buffer_u32(file, frame->flags);
    }
    return true;
}

/* The texels of the file's textures that a frame's blocks cover; empty if another frame fills them. */
static ElRectangle area_of(const Writer *writer, int index) {
    const ElFrame *frame = &writer->sprite->frames[index];
    const ElSlot *slot = &writer->atlas.slots[index];
    int from = writer->sprite->texel_size;
    int to = writer->texel_size;
    if (frame->width == 0 || slot->original != index) {
        return (ElRectangle){0};
    }
    return (ElRectangle){slot->x / to, slot->y / to, (slot->inset_x + frame->width * from + to - 1) / to,
                         (slot->inset_y + frame->height * from + to - 1) / to};
}

/* Encodes the layers of a frame that could not be copied. */
static bool encode_frame(const Writer *writer, int index, const ElTexels *targets, ElError *error) {
    ElTexels stored = writer->sprite->store->frames[index].layers[EL_DIFFUSE];
    ElRectangle area = area_of(writer, index);
    ElPicture picture = {0};
    ElPicture half = {0};
    bool ok = el_sprite_get(writer->sprite, index, EL_ALL_LAYERS, &picture, error);
    if (ok && writer->kind == EL_ANIM_HD2_TWIN) {
        ok = el_picture_halve(&picture, -stored.x, -stored.y, &half, error);
        if (ok) {
            el_texels_encode(&half, (ElRectangle){0, 0, area.width, area.height}, targets);
        }
    } else if (ok) {
        el_texels_encode(&picture, (ElRectangle){-stored.x, -stored.y, area.width, area.height}, targets);
    }
    el_picture_free(&picture);
    el_picture_free(&half);
    return ok;
}

static bool draw_frame(void *context, int index, ElError *error) {
    const Writer *writer = context;
    const ElFrame *frame = &writer->sprite->frames[index];
    const ElTexels *stored = writer->sprite->store->frames[index].layers;
    ElRectangle area = area_of(writer, index);
    ElTexels uncopied[EL_LAYER_COUNT] = {0};
    bool all_copied = true;
    for (ElLayer layer = 0; area.width > 0 && layer < EL_LAYER_COUNT; layer++) {
        if (!writer->textures[layer].cells || !stored[layer].cells) {
            continue;
        }
        ElTexels target = el_texels_at(writer->textures[layer], area.x, area.y);
        if (writer->kind != EL_ANIM_HD2_TWIN && stored[layer].encoding == target.encoding &&
            stored[layer].x == stored[EL_DIFFUSE].x && stored[layer].y == stored[EL_DIFFUSE].y) {
            el_texels_copy(stored[layer], frame->width, frame->height, target);
        } else {
            uncopied[layer] = target;
            all_copied = false;
        }
    }
    return all_copied || encode_frame(writer, index, uncopied, error);
}

/* A frame's colours go on into the free blocks around it. */
static void bleed_around(const Writer *writer, ElRectangle blocks, const bool *taken) {
    int columns = writer->width / EL_BLOCK_SIDE;
    int rows = writer->height / EL_BLOCK_SIDE;
    for (int y = blocks.y - 1; y <= blocks.y + blocks.height; y++) {
        int dy = (y == blocks.y + blocks.height) - (y < blocks.y);
        for (int x = blocks.x - 1; x <= blocks.x + blocks.width; x += dy != 0 ? 1 : blocks.width + 1) {
            int dx = (x == blocks.x + blocks.width) - (x < blocks.x);
            if (x < 0 || x >= columns || y < 0 || y >= rows || taken[y * columns + x]) {
                continue;
            }
            for (ElLayer layer = EL_DIFFUSE; layer <= EL_BRIGHT; layer++) {
                ElTexels texture = writer->textures[layer];
                if (texture.cells && el_load_u16(el_cell(texture, x - dx, y - dy)) != 0) {
                    el_dxt5_bleed(el_cell(texture, x - dx, y - dy), dx, dy, el_cell(texture, x, y));
                }
            }
        }
    }
}

static ElRectangle blocks_of(const Writer *writer, int index) {
    ElRectangle area = area_of(writer, index);
    return (ElRectangle){area.x / EL_BLOCK_SIDE, area.y / EL_BLOCK_SIDE,
                         (int)el_cells_across(EL_DXT5, area.width),
                         (int)el_cells_across(EL_DXT5, area.height)};
}

static bool bleed_into_gaps(const Writer *writer, ElError *error) {
    int columns = writer->width / EL_BLOCK_SIDE;
    bool *taken = el_allocate(el_area(columns, writer->height / EL_BLOCK_SIDE), sizeof *taken, error);
    if (!taken) {
        return false;
    }
    for (int i = 0; i < writer->sprite->frame_count; i++) {
        ElRectangle blocks = blocks_of(writer, i);
        for (int y = blocks.y; y < blocks.y + blocks.height; y++) {
            memset(taken + el_area(columns, y) + blocks.x, true, (size_t)blocks.width);
        }
    }
    for (int i = 0; i < writer->sprite->frame_count; i++) {
        if (blocks_of(writer, i).width > 0) {
            bleed_around(writer, blocks_of(writer, i), taken);
        }
    }
    free(taken);
    return true;
}

static bool check_request(const ElSprite *sprite, ElAnimKind kind, double stored_tilt, ElError *error) {
    if (!(stored_tilt >= 0 && stored_tilt <= 90)) {
        return EL_FAIL(error, EL_ERROR_USAGE, "the tilt to store must be from 0 to 90 degrees");
    }
    if (kind != EL_ANIM_ALONE && sprite->texel_size != 1) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "the sprite is HD2 already; an HD2 twin is made from an HD sprite");
    }
    return true;
}

bool el_anim_encode(const ElSprite *sprite, ElAnimKind kind, double stored_tilt, ElBuffer *file,
                    ElError *error) {
    Writer writer = {sprite, kind, .texel_size = kind == EL_ANIM_HD2_TWIN ? 2 : sprite->texel_size};
    if (!check_request(sprite, kind, stored_tilt, error) || !el_atlas_pack(sprite, &writer.atlas, error)) {
        return false;
    }
    writer.width = writer.atlas.width / writer.texel_size;
    writer.height = writer.atlas.height / writer.texel_size;
    el_buffer_reserve(file, texture_offset(&writer, EL_LAYER_COUNT) +
                                (size_t)sprite->frame_count * EL_ANIM_FRAME_SIZE);
    bool ok = el_buffer_check(file, error);
    if (ok) {
        add_header(&writer, stored_tilt, file);
        for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
            if (sprite->layers & EL_LAYER_BIT(layer)) {
                add_blank_texture(&writer, layer, file);
            }
        }
        ok = add_frame_table(&writer, file, error) &&
             el_parallel_for(sprite->frame_count, draw_frame, &writer, error) &&
             bleed_into_gaps(&writer, error);
    }
    free(writer.atlas.slots);
    return ok;
}
