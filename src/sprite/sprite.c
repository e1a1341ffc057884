/* Making and freeing a sprite, and its limits. frames.c moves pictures into it and out of it. */
#include "core/memory.h"
#include "sprite/store.h"

#include <math.h>

static bool check_shape(int64_t box_width, int64_t box_height, int frame_count, ElError *error) {
    if (box_width < 1 || box_width > EL_MAX_BOX_SIDE || box_height < 1 || box_height > EL_MAX_BOX_SIDE) {
        return EL_FAIL(error, EL_ERROR_INPUT, "its box is %.0f x %.0f; each side must be from 1 to %d",
                       (double)box_width, (double)box_height, EL_MAX_BOX_SIDE);
    }
    if (frame_count < 1 || frame_count > EL_MAX_FRAMES) {
        return EL_FAIL(error, EL_ERROR_INPUT, "has %d frames; a sprite has from 1 to %d", frame_count,
                       EL_MAX_FRAMES);
    }
    return true;
}

ElSprite *el_sprite_create(int box_width, int box_height, ElLayerSet layers, int frame_count,
                           ElStorage storage, ElError *error) {
    if (!check_shape(box_width, box_height, frame_count, error)) {
        return NULL;
    }
    ElSprite *sprite = el_allocate(1, sizeof *sprite, error);
    ElSpriteStore *store = el_allocate(1, sizeof *store, error);
    ElFrame *frames = el_allocate((size_t)frame_count, sizeof *frames, error);
    ElStoredFrame *stored = el_allocate((size_t)frame_count, sizeof *stored, error);
    if (!sprite || !store || !frames || !stored) {
        free(sprite);
        free(store);
        free(frames);
        free(stored);
        return NULL;
    }
    *store = (ElSpriteStore){.storage = storage,
                             .scale = 1,
                             .frames = stored,
                             .style = EL_PLAIN_STYLE,
                             .form.scale = 1,
                             .ground = {NAN, NAN}};
    *sprite = (ElSprite){.box_width = box_width,
                         .box_height = box_height,
                         .texel_size = 1,
                         .layers = (layers & EL_ALL_LAYERS) | EL_LAYER_BIT(EL_DIFFUSE),
                         .frame_count = frame_count,
                         .frames = frames,
                         .run_length = EL_GAME_DIRECTIONS,
                         .store = store};
    for (int i = 0; i < frame_count; i++) {
        frames[i] = (ElFrame){.flags = EL_ORDINARY_FLAGS, .pose = EL_NO_POSE};
    }
    return sprite;
}

ElSprite *el_sprite_create_like(const ElSprite *source, int frame_count, int scale, ElStorage storage,
                                ElError *error) {
    int growth = scale > 0 && source->texel_size % scale == 0 ? 1 : scale;
    if (!check_shape((int64_t)source->box_width * growth, (int64_t)source->box_height * growth, frame_count,
                     error)) {
        return NULL;
    }
    ElSprite *sprite = el_sprite_create(source->box_width * growth, source->box_height * growth,
                                        source->layers, frame_count, storage, error);
    if (!sprite) {
        return NULL;
    }
    sprite->texel_size = source->texel_size * growth / scale;
    sprite->hard_edged = source->hard_edged;
    sprite->run_length = source->run_length;
    sprite->turn_unknown = source->turn_unknown;

    ElSpriteStore *store = sprite->store;
    ElStoredFrame *stored = store->frames;
    *store = *source->store;
    store->storage = storage;
    store->scale = scale;
    store->frames = stored;
    store->file = NULL;
    store->shadowed = NULL;
    store->bare = NULL;
    store->animations = (ElAnimations){0};
    store->style.enlargement.left *= growth;
    store->style.enlargement.top *= growth;
    store->form.texts = (ElPaths){0};
    store->form.scale *= growth;
    store->ground[0] *= growth;
    store->ground[1] *= growth;
    store->form.renumbered |= frame_count != source->frame_count;
    for (int i = 0; i < frame_count; i++) {
        if (frame_count == source->frame_count) {
            const ElFrame *model = &source->frames[i];
            sprite->frames[i] =
                (ElFrame){.flags = model->flags, .pose = model->pose, .heading = model->heading};
            stored[i].source = i;
            stored[i].label = source->store->frames[i].label;
            stored[i].cell = source->store->frames[i].cell;
        } else {
            sprite->frames[i].flags = source->frames[0].flags;
        }
    }
    bool ok =
        frame_count != source->frame_count || el_sprite_animate(sprite, &source->store->animations, error);
    for (int i = 0; ok && i < source->store->form.texts.count; i++) {
        ok = el_paths_add(&store->form.texts, source->store->form.texts.items[i], error);
    }
    if (!ok) {
        el_sprite_free(sprite);
        return NULL;
    }
    return sprite;
}

ElStoredFrame *el_frame_reset(ElSprite *sprite, int index, ElRectangle place) {
    ElStoredFrame *stored = &sprite->store->frames[index];
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        free(stored->owned[layer]);
    }
    *stored = (ElStoredFrame){.cell = stored->cell, .label = stored->label, .source = stored->source};
    ElFrame *frame = &sprite->frames[index];
    bool empty = place.width == 0 || place.height == 0;
    frame->left = place.x;
    frame->top = place.y;
    frame->width = empty ? 0 : place.width;
    frame->height = empty ? 0 : place.height;
    return stored;
}

void el_sprite_free(ElSprite *sprite) {
    if (!sprite) {
        return;
    }
    for (int i = 0; i < sprite->frame_count; i++) {
        el_frame_reset(sprite, i, (ElRectangle){0});
    }
    el_sprite_free(sprite->store->shadowed);
    el_sprite_free(sprite->store->bare);
    el_animations_free(&sprite->store->animations);
    el_paths_free(&sprite->store->form.texts);
    free(sprite->store->frames);
    free(sprite->store->file);
    free(sprite->store);
    free(sprite->frames);
    free(sprite);
}

const ElSprite *el_sprite_bare(const ElSprite *sprite) {
    return sprite->store->bare ? sprite->store->bare : sprite;
}

const char *el_layer_name(ElLayer layer) {
    static const char *const NAMES[EL_LAYER_COUNT] = {"diffuse", "bright",   "teamcolor", "emissive",
                                                      "normal",  "specular", "ao_depth"};
    return NAMES[layer];
}

ElOrigin el_sprite_origin(const ElSprite *sprite) {
    ElOrigin origin = sprite->store->origin;
    origin.colour_keyed = sprite->store->key.a > 0;
    origin.palette_size = sprite->store->palette.count;
    origin.enlargement = sprite->store->style.enlargement.factor;
    origin.outline_width = sprite->store->style.outline.width;
    origin.black_edged = sprite->store->style.black_edge > 0;
    return origin;
}

bool el_check_frame_size(int frame, int width, int height, ElError *error) {
    return (width <= EL_MAX_FRAME_SIDE && height <= EL_MAX_FRAME_SIDE) ||
           EL_FAIL(error, EL_ERROR_INPUT, "frame %d is %d x %d, past the limit of %d a side", frame, width,
                   height, EL_MAX_FRAME_SIDE);
}

bool el_check_total_area(size_t area, size_t limit, ElError *error) {
    return area <= limit ||
           EL_FAIL(error, EL_ERROR_INPUT, "its frames add up to more than the limit of %d million pixels",
                   (int)(limit / 1000000));
}

static int worst(int so_far, int start, int length, int side) {
    int over = -start > start + length - side ? -start : start + length - side;
    return length > 0 && over > so_far ? over : so_far;
}

void el_sprite_overhang(const ElSprite *sprite, int *across, int *down) {
    *across = *down = 0;
    for (const ElFrame *frame = sprite->frames; frame < sprite->frames + sprite->frame_count; frame++) {
        *across = worst(*across, frame->left, frame->width * sprite->texel_size, sprite->box_width);
        *down = worst(*down, frame->top, frame->height * sprite->texel_size, sprite->box_height);
    }
}
