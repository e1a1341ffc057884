#include "sprite/prune.h"

#include "core/memory.h"
#include "sprite/store.h"

static void empty_frame(ElSprite *sprite, int frame) {
    ElStoredFrame *stored = &sprite->store->frames[frame];
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        free(stored->owned[layer]);
        stored->owned[layer] = NULL;
        stored->layers[layer] = (ElTexels){0};
    }
    sprite->frames[frame].width = sprite->frames[frame].height = 0;
}

static bool copy_out_of_file(ElSprite *sprite, int frame, ElError *error) {
    const ElFrame *size = &sprite->frames[frame];
    ElStoredFrame *stored = &sprite->store->frames[frame];
    for (ElLayer layer = 0; size->width > 0 && layer < EL_LAYER_COUNT; layer++) {
        ElTexels from = stored->layers[layer];
        if (!from.cells || stored->owned[layer]) {
            continue;
        }
        int width = from.x + size->width;
        stored->owned[layer] =
            el_allocate(el_texture_size(from.encoding, width, from.y + size->height), 1, error);
        if (!stored->owned[layer]) {
            return false;
        }
        stored->layers[layer] =
            el_texels_at(el_texture(from.encoding, stored->owned[layer], width), from.x, from.y);
        el_texels_copy(from, size->width, size->height, stored->layers[layer]);
    }
    return true;
}

static bool prune(ElSprite *sprite, const bool *kept, ElError *error) {
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        if (!kept[frame]) {
            empty_frame(sprite, frame);
        } else if (!copy_out_of_file(sprite, frame, error)) {
            return false;
        }
    }
    free(sprite->store->file);
    sprite->store->file = NULL;
    return true;
}

bool el_sprite_prune(ElSprite *sprite, const bool *kept, ElError *error) {
    const ElSpriteStore *store = sprite->store;
    return prune(sprite, kept, error) && (!store->bare || prune(store->bare, kept, error)) &&
           (!store->shadowed || prune(store->shadowed, kept, error));
}
