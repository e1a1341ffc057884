#include "formats/sprites/anim.h"

#include <string.h>

/* Texels in all frames: several times the game's largest units. */
static const size_t LARGEST_AREA = (size_t)1 << 28;

enum {
    STEEPEST_TILT = 90 * EL_ANIM_TILT_UNITS,
    DDS_SIZE_AT = 12,
    DDS_FORMAT_AT = 80,
    DDS_COMPRESSED = 0x4,
};

typedef struct Texture {
    ElTexels texels;
    int width, height;
    bool eye_level;
} Texture;

typedef struct Header {
    int texel_size;
    int frame_count, reference, box_width, box_height;
    size_t table;
    ElLayerSet layers;
    Texture textures[EL_LAYER_COUNT];
} Header;

/* A frame's record, in box pixels. */
typedef struct Record {
    ElRectangle atlas;
    int left, top;
    uint32_t flags;
} Record;

static bool check_magic(const ElBuffer *file, ElError *error) {
    if (el_starts_with(file->data, file->size, "%YAML")) {
        return EL_FAIL(error, EL_ERROR_INPUT, "is a Unity animation clip (YAML text), not a StarCraft .anim");
    }
    return el_starts_with(file->data, file->size, "ANIM") ||
           EL_FAIL(error, EL_ERROR_INPUT, "is not a StarCraft .anim: it does not start with \"ANIM\"");
}

/* Reorders 32-bit texels in place by the header's channel masks. */
static bool unpack_raw(const uint8_t *masks, uint8_t *texels, size_t count) {
    int sources[4] = {-1, -1, -1, -1};
    for (int i = 0; i < 4 * 4; i++) {
        if (el_load_u32(masks + (ptrdiff_t)(i / 4) * 4) == 0xFFU << i % 4 * 8) {
            sources[i / 4] = i % 4;
        }
    }
    if (sources[0] < 0 || sources[1] < 0 || sources[2] < 0) {
        return false;
    }
    for (uint8_t *texel = texels; texel < texels + 4 * count; texel += 4) {
        ElPixel pixel = {texel[sources[0]], texel[sources[1]], texel[sources[2]],
                         sources[3] < 0 ? UINT8_MAX : texel[sources[3]]};
        memcpy(texel, &pixel, sizeof pixel);
    }
    return true;
}

static bool read_dds_encoding(const uint8_t *dds, const Texture *texture, ElEncoding *encoding,
                              ElError *error) {
    uint32_t height = el_load_u32(dds + DDS_SIZE_AT);
    uint32_t width = el_load_u32(dds + DDS_SIZE_AT + 4);
    if (width != (uint32_t)texture->width || height != (uint32_t)texture->height) {
        return EL_FAIL(error, EL_ERROR_INPUT, "its DDS header says %u x %u, but its record says %d x %d",
                       width, height, texture->width, texture->height);
    }
    const uint8_t *format = dds + DDS_FORMAT_AT;
    bool compressed = el_load_u32(format) & DDS_COMPRESSED;
    if (compressed && memcmp(format + 4, "DXT1", 4) == 0) {
        *encoding = EL_DXT1;
    } else if (compressed && memcmp(format + 4, "DXT5", 4) == 0) {
        *encoding = EL_DXT5;
    } else if (!compressed && el_load_u32(format + 8) == 32) {
        *encoding = EL_RGBA;
    } else {
        return EL_FAIL(error, EL_ERROR_INPUT, "its texture is not DXT1, DXT5 or 32-bit RGBA");
    }
    return true;
}

static bool read_texture(uint8_t *data, size_t size, Texture *texture, ElError *error) {
    ElEncoding encoding = EL_MASK;
    size_t header_size = 4;
    if (size >= EL_DDS_HEADER_SIZE && memcmp(data, "DDS ", 4) == 0) {
        header_size = EL_DDS_HEADER_SIZE;
        texture->eye_level = memcmp(data + EL_DDS_SPARE_AT, EL_EYE_LEVEL_MARK, sizeof EL_EYE_LEVEL_MARK) == 0;
        if (!read_dds_encoding(data, texture, &encoding, error)) {
            return false;
        }
    } else if (size < header_size || memcmp(data, "BMP ", 4) != 0) {
        return EL_FAIL(error, EL_ERROR_INPUT, "its texture is neither DDS nor BMP data");
    }
    uint64_t needed =
        (uint64_t)el_texture_size(encoding, texture->width, 1) * el_cells_across(encoding, texture->height);
    if (needed > size - header_size) {
        return EL_FAIL(error, EL_ERROR_INPUT, "its texture of %d x %d is larger than the file holds",
                       texture->width, texture->height);
    }
    texture->texels = el_texture(encoding, data + header_size, texture->width);
    return encoding != EL_RGBA ||
           unpack_raw(data + DDS_FORMAT_AT + 12, data + header_size,
                      el_area(texture->width, texture->height)) ||
           EL_FAIL(error, EL_ERROR_INPUT, "its texture does not have a byte for each of red, green and blue");
}

static ElLayer layer_named(const uint8_t *name) {
    ElLayer layer = 0;
    while (layer < EL_LAYER_COUNT &&
           strncmp((const char *)name, el_layer_name(layer), EL_ANIM_NAME_SIZE) != 0) {
        layer++;
    }
    return layer;
}

static bool read_layer(const ElBuffer *file, ElReader *reader, ElLayer layer, Header *header,
                       ElError *error) {
    size_t offset = el_read_u32(reader);
    size_t size = el_read_u32(reader);
    Texture texture = {.width = el_read_u16(reader)};
    texture.height = el_read_u16(reader);
    if (layer == EL_LAYER_COUNT || offset == 0 || size == 0 || reader->overrun) {
        return true;
    }
    if (offset > file->size || size > file->size - offset) {
        return EL_FAIL(error, EL_ERROR_INPUT, "is cut short: its %s texture runs past the end of the file",
                       el_layer_name(layer));
    }
    if (!read_texture(file->data + offset, size, &texture, error)) {
        el_error_prefix(error, el_layer_name(layer));
        return false;
    }
    header->textures[layer] = texture;
    header->layers |= EL_LAYER_BIT(layer);
    return true;
}

static bool check_kind(int scale, int kind, int layer_count, int sprite_count, ElError *error) {
    if (scale == 1) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "is an SD .anim, which holds every classic sprite at once; use the unit's HD file, "
                       "anim/main_NNN.anim, or its .grp");
    }
    if ((scale != EL_ANIM_HD && scale != EL_ANIM_HD / 2) || kind != EL_ANIM_ONE_SPRITE || sprite_count != 1) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "is not an HD or HD2 .anim of one sprite (scale %d, kind %d, %d sprites)", scale, kind,
                       sprite_count);
    }
    return layer_count <= EL_ANIM_NAME_SLOTS ||
           EL_FAIL(error, EL_ERROR_INPUT, "claims %d layers; the format has room for %d", layer_count,
                   EL_ANIM_NAME_SLOTS);
}

static bool read_header(const ElBuffer *file, Header *header, ElError *error) {
    ElReader reader = {file->data, file->size, .at = 4};
    int scale = el_read_u8(&reader);
    int kind = el_read_u8(&reader);
    el_read_u16(&reader);
    int layer_count = el_read_u16(&reader);
    int sprite_count = el_read_u16(&reader);
    if (!reader.overrun && !check_kind(scale, kind, layer_count, sprite_count, error)) {
        return false;
    }
    const uint8_t *names = el_read_bytes(&reader, (size_t)EL_ANIM_NAME_SLOTS * EL_ANIM_NAME_SIZE);
    header->texel_size = scale == EL_ANIM_HD ? 1 : 2;
    header->frame_count = el_read_u16(&reader);
    header->reference = el_read_u16(&reader);
    header->box_width = el_read_u16(&reader);
    header->box_height = el_read_u16(&reader);
    header->table = el_read_u32(&reader);
    for (int i = 0; !reader.overrun && i < layer_count; i++) {
        if (!read_layer(file, &reader, layer_named(names + (ptrdiff_t)i * EL_ANIM_NAME_SIZE), header,
                        error)) {
            return false;
        }
    }
    return !reader.overrun || EL_FAIL(error, EL_ERROR_INPUT, "is cut short: it ends inside its header");
}

static bool check_header(const Header *header, size_t file_size, ElError *error) {
    if (!(header->layers & EL_LAYER_BIT(EL_DIFFUSE))) {
        return EL_FAIL(error, EL_ERROR_INPUT, "has no diffuse layer");
    }
    const Texture *diffuse = &header->textures[EL_DIFFUSE];
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        const Texture *other = &header->textures[layer];
        if (other->texels.cells && (other->width != diffuse->width || other->height != diffuse->height)) {
            return EL_FAIL(error, EL_ERROR_INPUT, "its %s texture is %d x %d, but its diffuse one is %d x %d",
                           el_layer_name(layer), other->width, other->height, diffuse->width,
                           diffuse->height);
        }
    }
    int room = header->table < file_size ? (int)((file_size - header->table) / EL_ANIM_FRAME_SIZE) : 0;
    return header->frame_count <= room || EL_FAIL(error, EL_ERROR_INPUT,
                                                  "has too many frames for its size, or is cut short: it "
                                                  "claims %d, and its frame table holds %d",
                                                  header->frame_count, room);
}

static Record read_record(const ElBuffer *file, const Header *header, int index) {
    ElReader reader = {file->data, file->size, .at = header->table + (size_t)index * EL_ANIM_FRAME_SIZE};
    Record record = {.atlas.x = el_read_u16(&reader)};
    record.atlas.y = el_read_u16(&reader);
    record.left = el_read_i16(&reader);
    record.top = el_read_i16(&reader);
    record.atlas.width = el_read_u16(&reader);
    record.atlas.height = el_read_u16(&reader);
    record.flags = el_read_u32(&reader);
    if (record.atlas.width == 0 || record.atlas.height == 0) {
        record.atlas = (ElRectangle){0};
    }
    return record;
}

/* Grows a rectangle at (0, 0) until it holds `part`. */
static void reach_over(ElRectangle *reach, ElRectangle part) {
    reach->width = part.x + part.width > reach->width ? part.x + part.width : reach->width;
    reach->height = part.y + part.height > reach->height ? part.y + part.height : reach->height;
}

/* How far right and down the texture has any coverage. */
static bool measure_content(const Texture *atlas, ElRectangle *reach, ElError *error) {
    ElImage strip;
    if (!el_image_create(&strip, atlas->width, EL_BLOCK_SIDE, error)) {
        return false;
    }
    for (int y = 0; y < atlas->height; y += EL_BLOCK_SIDE) {
        int rows = y + EL_BLOCK_SIDE < atlas->height ? EL_BLOCK_SIDE : atlas->height - y;
        el_texels_decode(el_texels_at(atlas->texels, 0, y), strip.width, rows, strip.pixels);
        ElRectangle part = el_covered_part(strip, (ElRectangle){0, 0, strip.width, rows});
        part.y += part.height > 0 ? y : 0;
        reach_over(reach, part);
    }
    el_image_free(&strip);
    return true;
}

/* The first-person mod's files say HD2 but hold a full-size atlas. Their frames fit it as they are, and its
 * content ends where they do, not halfway there. */
static bool mend_scale(const ElBuffer *file, Header *header, ElError *error) {
    const Texture *atlas = &header->textures[EL_DIFFUSE];
    ElRectangle frames = {0};
    ElRectangle content = {0};
    for (int i = 0; i < header->frame_count; i++) {
        reach_over(&frames, read_record(file, header, i).atlas);
    }
    if (header->texel_size == 1 || frames.width > atlas->width || frames.height > atlas->height) {
        return true;
    }
    if (!measure_content(atlas, &content, error)) {
        return false;
    }
    int slack = EL_BLOCK_SIDE; /* a block that is copied with a frame may hold some of its neighbour */
    if (content.width <= frames.width + slack && content.height <= frames.height + slack &&
        (content.width > frames.width / 2 + slack || content.height > frames.height / 2 + slack)) {
        header->texel_size = 1;
    }
    return true;
}

static bool place_frame(ElSprite *sprite, int index, Record record, const Header *header, ElError *error) {
    int size = sprite->texel_size;
    ElRectangle at = record.atlas;
    int x = at.x / size;
    int y = at.y / size;
    int width = (at.x + at.width + size - 1) / size - x;
    int height = (at.y + at.height + size - 1) / size - y;
    const Texture *atlas = &header->textures[EL_DIFFUSE];
    if ((at.x + at.width) / size > atlas->width || (at.y + at.height) / size > atlas->height) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "frame %d, %d x %d at (%d, %d), lies outside the atlas of %d x %d", index, at.width,
                       at.height, at.x, at.y, atlas->width * size, atlas->height * size);
    }
    ElStoredFrame *stored = &sprite->store->frames[index];
    stored->half_column = (at.x + at.width) % size != 0 && x + width <= atlas->width;
    stored->half_row = (at.y + at.height) % size != 0 && y + height <= atlas->height;
    width -= x + width > atlas->width;
    height -= y + height > atlas->height;
    bool empty = width == 0 || height == 0;
    sprite->frames[index] = (ElFrame){record.left - at.x % size,
                                      record.top - at.y % size,
                                      empty ? 0 : width,
                                      empty ? 0 : height,
                                      record.flags,
                                      EL_NO_POSE,
                                      0};
    for (ElLayer layer = 0; !empty && layer < EL_LAYER_COUNT; layer++) {
        if (header->layers & EL_LAYER_BIT(layer)) {
            stored->layers[layer] = el_texels_at(header->textures[layer].texels, x, y);
        }
    }
    return el_check_frame_size(index, width, height, error);
}

ElSprite *el_anim_decode(ElBuffer *file, ElError *error) {
    Header header = {0};
    if (!check_magic(file, error) || !read_header(file, &header, error) ||
        !check_header(&header, file->size, error) || !mend_scale(file, &header, error)) {
        return NULL;
    }
    ElSprite *sprite = el_sprite_create(header.box_width, header.box_height, header.layers,
                                        header.frame_count, EL_STORE_BLOCKS, error);
    if (!sprite) {
        return NULL;
    }
    sprite->texel_size = header.texel_size;
    size_t area = 0;
    for (int i = 0; i < header.frame_count; i++) {
        bool ok = place_frame(sprite, i, read_record(file, &header, i), &header, error);
        area += el_area(sprite->frames[i].width, sprite->frames[i].height);
        if (!ok || !el_check_total_area(area, LARGEST_AREA, error)) {
            el_sprite_free(sprite);
            return NULL;
        }
    }
    if (header.reference <= STEEPEST_TILT) {
        sprite->store->origin.stored_tilt = (double)header.reference / EL_ANIM_TILT_UNITS;
    }
    sprite->store->origin.eye_level = header.textures[EL_DIFFUSE].eye_level;
    sprite->store->packed = true;
    sprite->store->file = file->data;
    *file = (ElBuffer){0};
    return sprite;
}
