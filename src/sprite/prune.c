#include "sprite/prune.h"

#include "core/memory.h"
#include "sprite/store.h"

static bool copy_out_of_file(ElSprite *sprite, int frame, ElError *error) {
    const ElStoredFrame *stored = &sprite->store->frames[frame];
    bool ok = true;
    for (ElLayer layer = 0; ok && sprite->frames[frame].width > 0 && layer < EL_LAYER_COUNT; layer++) {
        ok = !stored->layers[layer].cells || stored->owned[layer] ||
             el_frame_copy_layer(sprite, frame, layer, stored->layers[layer], error);
    }
    return ok;
}

static bool prune(ElSprite *sprite, const bool *kept, ElError *error) {
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        if (!kept[frame]) {
            el_frame_reset(sprite, frame,
                           (ElRectangle){sprite->frames[frame].left, sprite->frames[frame].top, 0, 0});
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
