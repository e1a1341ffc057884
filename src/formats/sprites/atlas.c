#include "formats/sprites/atlas.h"

#include "core/memory.h"
#include "core/shelves.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum {
    GRID = 8,
    LONGEST_SIDE = 16384 /* what graphics cards take */
};

/* Widths that are tried: from a square's side to half as much again. */
enum {
    WIDTH_TRIALS = 16
};

typedef struct Item {
    int frame;
    int width, height; /* of its slot */
    uint64_t hash;
} Item;

static int slot_side(int length) {
    return (length + EL_FRAME_GAP + GRID - 1) / GRID * GRID;
}

static size_t row_size(ElTexels texels, const ElFrame *frame) {
    return el_texture_size(texels.encoding, texels.x + frame->width, 1);
}

static size_t row_count(ElTexels texels, const ElFrame *frame) {
    return texels.cells ? el_cells_across(texels.encoding, texels.y + frame->height) : 0;
}

static uint64_t hash_of(const ElSprite *sprite, int index) {
    const ElFrame *frame = &sprite->frames[index];
    ElTexels texels = sprite->store->frames[index].layers[EL_DIFFUSE];
    uint64_t hash = 0;
    for (size_t row = 0; row < row_count(texels, frame); row++) {
        hash = XXH3_64bits_withSeed(texels.cells + row * texels.stride, row_size(texels, frame), hash);
    }
    return hash;
}

static bool same_texels(const ElSprite *sprite, int first, int second) {
    const ElFrame *frame = &sprite->frames[first];
    bool same =
        frame->width == sprite->frames[second].width && frame->height == sprite->frames[second].height;
    for (ElLayer layer = 0; same && layer < EL_LAYER_COUNT; layer++) {
        ElTexels a = sprite->store->frames[first].layers[layer];
        ElTexels b = sprite->store->frames[second].layers[layer];
        same = a.encoding == b.encoding && a.x == b.x && a.y == b.y && !a.cells == !b.cells;
        for (size_t row = 0; same && row < row_count(a, frame); row++) {
            same = memcmp(a.cells + row * a.stride, b.cells + row * b.stride, row_size(a, frame)) == 0;
        }
    }
    return same;
}

/* Tallest first, which fills shelves well. Equal frames end up side by side. */
static int compare_items(const void *first, const void *second) {
    const Item *a = first;
    const Item *b = second;
    if (a->height != b->height) {
        return b->height - a->height;
    }
    if (a->width != b->width) {
        return b->width - a->width;
    }
    if (a->hash != b->hash) {
        return a->hash < b->hash ? -1 : 1;
    }
    return a->frame - b->frame;
}

/* Lists the distinct frames that are not empty, in packing order. */
static int list_items(const ElSprite *sprite, ElSlot *slots, Item *items) {
    int count = 0;
    for (int i = 0; i < sprite->frame_count; i++) {
        const ElFrame *frame = &sprite->frames[i];
        ElTexels texels = sprite->store->frames[i].layers[EL_DIFFUSE];
        int size = sprite->texel_size;
        slots[i] = (ElSlot){.inset_x = texels.x * size, .inset_y = texels.y * size, .original = i};
        if (frame->width > 0) {
            items[count++] = (Item){i, slot_side((texels.x + frame->width) * size),
                                    slot_side((texels.y + frame->height) * size), hash_of(sprite, i)};
        }
    }
    qsort(items, (size_t)count, sizeof *items, compare_items);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
        if (distinct > 0 && items[distinct - 1].hash == items[i].hash &&
            same_texels(sprite, items[distinct - 1].frame, items[i].frame)) {
            slots[items[i].frame].original = items[distinct - 1].frame;
        } else {
            items[distinct++] = items[i];
        }
    }
    return distinct;
}

/* Fills shelves of at most `width`, and sets the atlas's size to what they take. */
static void shelve(const Item *items, int count, int width, ElAtlas *atlas) {
    ElShelves shelves = {.longest = width};
    for (const Item *item = items; item < items + count; item++) {
        ElSlot *slot = &atlas->slots[item->frame];
        el_shelves_place(&shelves, item->width, item->height, &slot->x, &slot->y);
    }
    atlas->width = el_max(shelves.width, GRID);
    atlas->height = el_max(shelves.height, GRID);
}

static int best_width(const Item *items, int count, int longest, ElAtlas *atlas) {
    double area = 0;
    for (int i = 0; i < count; i++) {
        area += (double)items[i].width * items[i].height;
    }
    int best = longest;
    double least = INFINITY;
    for (int trial = 0; trial <= WIDTH_TRIALS; trial++) {
        int width = (int)fmin(sqrt(area) * (1 + 0.5 * trial / WIDTH_TRIALS), longest);
        shelve(items, count, width, atlas);
        if ((double)atlas->width * atlas->height < least && atlas->height <= longest) {
            least = (double)atlas->width * atlas->height;
            best = width;
        }
    }
    return best;
}

bool el_atlas_pack(const ElSprite *sprite, ElAtlas *atlas, ElError *error) {
    *atlas = (ElAtlas){.slots = el_allocate((size_t)sprite->frame_count, sizeof *atlas->slots, error)};
    Item *items = el_allocate((size_t)sprite->frame_count, sizeof *items, error);
    bool ok = atlas->slots && items;
    if (ok) {
        int longest = LONGEST_SIDE * sprite->texel_size;
        int count = list_items(sprite, atlas->slots, items);
        shelve(items, count, best_width(items, count, longest, atlas), atlas);
        for (int i = 0; i < sprite->frame_count; i++) {
            atlas->slots[i] = atlas->slots[atlas->slots[i].original];
        }
        ok = atlas->height <= longest ||
             EL_FAIL(error, EL_ERROR_INPUT, "the frames do not fit the largest atlas, %d x %d", LONGEST_SIDE,
                     LONGEST_SIDE);
    }
    free(items);
    if (!ok) {
        free(atlas->slots);
        *atlas = (ElAtlas){0};
    }
    return ok;
}
