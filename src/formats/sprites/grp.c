#include "formats/sprites/grp.h"

#include "core/vector.h"

#include <string.h>

/* Pixels in all frames: several times the game's largest .grp. */
static const size_t LARGEST_AREA = (size_t)1 << 25;

enum {
    HEADER_SIZE = 6,
    RECORD_SIZE = 8,
    LONGEST_SIDE = 255,
    LONGEST_BOX_SIDE = 256, /* PyMS refuses a larger one */
    SKIP = 0x80,            /* a row's commands, each with a count in its remaining bits */
    REPEAT = 0x40,
    SHORTEST_REPEAT = 3, /* a shorter one saves nothing */
};

typedef struct Record {
    ElRectangle place;
    size_t offset;
} Record;

static Record read_record(const uint8_t *data, int index) {
    const uint8_t *bytes = data + HEADER_SIZE + (ptrdiff_t)index * RECORD_SIZE;
    return (Record){{bytes[0], bytes[1], bytes[2], bytes[3]}, el_load_u32(bytes + 4)};
}

bool el_grp_check(const uint8_t *data, size_t size, ElError *error) {
    int count = size >= HEADER_SIZE ? (int)el_load_u16(data) : 0;
    size_t table_end = HEADER_SIZE + (size_t)count * RECORD_SIZE;
    if (count == 0 || table_end > size) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "is cut short or is no .grp: its frame table does not fit the file");
    }
    size_t area = 0;
    for (int i = 0; i < count; i++) {
        Record record = read_record(data, i);
        size_t pixels = el_area(record.place.width, record.place.height);
        if (pixels > 0 && (record.offset < table_end || record.offset >= size)) {
            return EL_FAIL(error, EL_ERROR_INPUT,
                           "is cut short or is no .grp: frame %d lies outside the file", i);
        }
        area += pixels;
    }
    return el_check_total_area(area, LARGEST_AREA, error);
}

/* Some files hold plain rows of indices, with no marker. Their last frame ends exactly where they do. */
static bool is_raw(const uint8_t *data, size_t size) {
    Record last = {0};
    for (int i = 0; i < (int)el_load_u16(data); i++) {
        Record record = read_record(data, i);
        last = record.offset > last.offset && record.place.width * record.place.height > 0 ? record : last;
    }
    ElReader reader = {data, size, .at = last.offset};
    return last.offset + el_area(last.place.width, last.place.height) == size &&
           el_read_u16(&reader) != 2 * last.place.height;
}

/* Only a skip is transparent: in a run, the game paints entry 0 too. The entry most like it stands in. */
static uint8_t stand_in_for_zero(const ElPalette *palette) {
    ElPixel zero = palette->colours[0];
    int best = 0;
    int least = INT32_MAX;
    for (int entry = EL_FIRST_TEAM_ENTRY + EL_TEAM_ENTRIES; entry < EL_PALETTE_SIZE; entry++) {
        ElPixel colour = palette->colours[entry];
        int apart = abs(colour.r - zero.r) + abs(colour.g - zero.g) + abs(colour.b - zero.b);
        best = apart < least ? entry : best;
        least = apart < least ? apart : least;
    }
    return (uint8_t)best;
}

typedef struct Coding {
    bool raw;
    uint8_t painted_zero;
} Coding;

static uint8_t read_entry(ElReader *reader, Coding coding) {
    int entry = el_read_u8(reader);
    return entry != 0 ? (uint8_t)entry : coding.painted_zero;
}

/* A run that passes the row's end is clipped, as the game does. */
static bool unpack_row(ElReader *reader, int width, Coding coding, uint8_t *row) {
    for (int x = 0, commands = 0; x < width; commands++) {
        int command = el_read_u8(reader);
        int count = command & (command >= SKIP ? SKIP - 1 : REPEAT - 1);
        count = count < width - x ? count : width - x;
        if (command >= SKIP) {
            memset(row + x, 0, (size_t)count);
        } else if (command >= REPEAT) {
            memset(row + x, read_entry(reader, coding), (size_t)count);
        } else {
            for (int i = 0; i < count; i++) {
                row[x + i] = read_entry(reader, coding);
            }
        }
        x += count;
        if (reader->overrun || commands > 2 * width) { /* counts of zero make no progress */
            return false;
        }
    }
    return true;
}

static bool read_row(ElReader *reader, Record record, int y, Coding coding, uint8_t *row) {
    int width = record.place.width;
    if (coding.raw) {
        reader->at = record.offset + el_area(width, y);
        for (int x = 0; x < width; x++) {
            row[x] = (uint8_t)el_read_u8(reader);
        }
        return !reader->overrun;
    }
    reader->at = record.offset + 2 * (size_t)y;
    reader->at = record.offset + (size_t)el_read_u16(reader);
    return unpack_row(reader, width, coding, row);
}

static bool read_frame(ElReader reader, int index, Coding coding, ElSprite *sprite, ElError *error) {
    Record record = read_record(reader.data, index);
    ElPalette *palette = &sprite->store->palette;
    ElPicture picture;
    if (!el_picture_create(&picture, record.place.width, record.place.height, sprite->layers, error)) {
        return false;
    }
    picture.left = record.place.x;
    picture.top = record.place.y;
    for (int y = 0; picture.width > 0 && y < picture.height; y++) {
        uint8_t row[LONGEST_SIDE] = {0};
        if (!read_row(&reader, record, y, coding, row)) {
            el_picture_free(&picture);
            return EL_FAIL(error, EL_ERROR_INPUT, "is cut short or damaged, in row %d of frame %d", y, index);
        }
        for (int x = 0; x < picture.width; x++) {
            if (!palette->used[row[x]]) {
                el_palette_set_apart(palette, row[x]);
                palette->used[row[x]] = true;
            }
            picture.layers[EL_DIFFUSE][y * picture.width + x] =
                row[x] ? palette->colours[row[x]] : (ElPixel){0};
            picture.layers[EL_TEAMCOLOR][y * picture.width + x] =
                el_is_team_entry(row[x]) ? EL_TEAM_WHITE : (ElPixel){0};
        }
    }
    el_sprite_adopt(sprite, index, &picture);
    return true;
}

ElSprite *el_grp_decode(const uint8_t *data, size_t size, const ElPalette *palette, ElError *error) {
    if (!el_grp_check(data, size, error)) {
        return NULL;
    }
    ElSprite *sprite =
        el_sprite_create((int)el_load_u16(data + 2), (int)el_load_u16(data + 4), EL_LAYER_BIT(EL_TEAMCOLOR),
                         (int)el_load_u16(data), EL_STORE_EXACT, error);
    if (!sprite) {
        return NULL;
    }
    sprite->hard_edged = true;
    sprite->store->indexed = true;
    sprite->store->palette = *palette;
    el_palette_make_classic(&sprite->store->palette);
    Coding coding = {is_raw(data, size), stand_in_for_zero(palette)};
    for (int i = 0; i < sprite->frame_count; i++) {
        if (!read_frame((ElReader){.data = data, .size = size}, i, coding, sprite, error)) {
            el_sprite_free(sprite);
            return NULL;
        }
    }
    for (int entry = 0; entry < EL_PALETTE_SIZE;
         entry++) { /* a PNG tells only colours, not which were used */
        if (!sprite->store->palette.used[entry]) {
            el_palette_set_apart(&sprite->store->palette, entry);
        }
    }
    return sprite;
}

static int run_length(const uint8_t *row, int width, int longest) {
    int length = 1;
    while (length < width && length < longest && row[length] == row[0]) {
        length++;
    }
    return length;
}

static bool starts_run(const uint8_t *row, int width) {
    return row[0] == 0 || run_length(row, width, SHORTEST_REPEAT) == SHORTEST_REPEAT;
}

static void pack_row(const uint8_t *row, int width, ElBuffer *file) {
    for (int length = 0; width > 0; row += length, width -= length) {
        if (row[0] == 0) {
            length = run_length(row, width, SKIP - 1);
            el_buffer_u8(file, (uint32_t)(SKIP | length));
        } else if (starts_run(row, width)) {
            length = run_length(row, width, REPEAT - 1);
            el_buffer_u8(file, (uint32_t)(REPEAT | length));
            el_buffer_u8(file, row[0]);
        } else {
            for (length = 1;
                 length < width && length < REPEAT - 1 && !starts_run(row + length, width - length);) {
                length++;
            }
            el_buffer_u8(file, (uint32_t)length);
            el_buffer_add(file, row, (size_t)length);
        }
    }
}

static bool pack_frame(const ElSprite *sprite, int index, ElBuffer *file, ElError *error) {
    ElPicture picture;
    if (!el_sprite_get(sprite, index, EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(EL_TEAMCOLOR), &picture,
                       error)) {
        return false;
    }
    uint8_t *indices = el_allocate(el_area(picture.width, picture.height), 1, error);
    size_t start = file->size;
    bool ok = indices != NULL;
    if (ok) {
        el_palette_match(&sprite->store->palette, &picture, indices);
        el_buffer_extend(file, 2 * (size_t)picture.height);
    }
    for (int y = 0; ok && y < picture.height && !file->failed; y++) {
        ok = file->size - start <= UINT16_MAX ||
             EL_FAIL(error, EL_ERROR_INPUT, "frame %d takes more than the 64 KiB that a .grp allows", index);
        el_store_u16(file->data + start + 2 * (size_t)y, (uint32_t)(file->size - start));
        pack_row(indices + el_area(picture.width, y), picture.width, file);
    }
    free(indices);
    el_picture_free(&picture);
    return ok && el_buffer_check(file, error);
}

static bool write_record(ElBuffer *file, int index, ElRectangle place, size_t offset, ElError *error) {
    if (place.x > LONGEST_SIDE || place.y > LONGEST_SIDE || place.width > LONGEST_SIDE ||
        place.height > LONGEST_SIDE) {
        return EL_FAIL(
            error, EL_ERROR_INPUT,
            "frame %d is %dx%d at (%d, %d), and a .grp holds no number past %d; write a .png or an .anim",
            index, place.width, place.height, place.x, place.y, LONGEST_SIDE);
    }
    uint8_t *bytes = file->data + HEADER_SIZE + (ptrdiff_t)index * RECORD_SIZE;
    bytes[0] = (uint8_t)place.x;
    bytes[1] = (uint8_t)place.y;
    bytes[2] = (uint8_t)place.width;
    bytes[3] = (uint8_t)place.height;
    el_store_u32(bytes + 4, (uint32_t)offset);
    return true;
}

/* What to add on both sides of the box, whose centre stays put. Offsets cannot be negative, so it grows round
 * the frames; and it gives up empty room to stay within the limit. */
static int box_margin(const ElSprite *sprite, bool across) {
    int side = across ? sprite->box_width : sprite->box_height;
    int margin = side > LONGEST_BOX_SIDE ? (LONGEST_BOX_SIDE - side - 1) / 2 : 0;
    for (const ElFrame *frame = sprite->frames; frame < sprite->frames + sprite->frame_count; frame++) {
        int start = across ? frame->left : frame->top;
        int end = start + (across ? frame->width : frame->height);
        margin = frame->width > 0 ? el_max(margin, el_max(-start, end - side)) : margin;
    }
    return margin;
}

bool el_grp_encode(const ElSprite *sprite, ElBuffer *file, ElError *error) {
    if (!el_palette_is_classic(&sprite->store->palette) || sprite->texel_size != 1) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "only a sprite that came from a .grp has the palette to be written as one; write a "
                       ".png or an .anim");
    }
    int across = box_margin(sprite, true);
    int down = box_margin(sprite, false);
    int width = sprite->box_width + 2 * across;
    int height = sprite->box_height + 2 * down;
    if (width > LONGEST_BOX_SIDE || height > LONGEST_BOX_SIDE) {
        return EL_FAIL(
            error, EL_ERROR_INPUT,
            "the frames need a box of %dx%d, and a .grp's cannot be past %d a side; write a .png or an .anim",
            width, height, LONGEST_BOX_SIDE);
    }
    el_buffer_u16(file, (uint32_t)sprite->frame_count);
    el_buffer_u16(file, (uint32_t)width);
    el_buffer_u16(file, (uint32_t)height);
    el_buffer_extend(file, (size_t)sprite->frame_count * RECORD_SIZE);
    size_t previous = file->size;
    for (int i = 0; i < sprite->frame_count; i++) {
        size_t start = file->size;
        if (!pack_frame(sprite, i, file, error)) {
            return false;
        }
        size_t length = file->size - start;
        if (length == start - previous && memcmp(file->data + previous, file->data + start, length) == 0) {
            file->size = start; /* a view that is stored twice shares its data */
        } else {
            previous = start;
        }
        const ElFrame *frame = &sprite->frames[i];
        ElRectangle place = {frame->left + across, frame->top + down, frame->width, frame->height};
        if (!write_record(file, i, frame->width > 0 ? place : (ElRectangle){0}, previous, error)) {
            return false;
        }
    }
    return true;
}
