/* Getting, storing and copying a sprite's frames. */
#include "core/memory.h"
#include "core/parallel.h"
#include "sprite/store.h"

#include <string.h>

static bool check_index(const ElSprite *sprite, int frame, ElError *error) {
    return (frame >= 0 && frame < sprite->frame_count) ||
           EL_FAIL(error, EL_ERROR_USAGE, "there is no frame %d; the frames are 0 to %d", frame,
                   sprite->frame_count - 1);
}

bool el_sprite_get(const ElSprite *sprite, int frame, ElLayerSet layers, ElPicture *picture, ElError *error) {
    *picture = (ElPicture){0};
    if (!check_index(sprite, frame, error)) {
        return false;
    }
    const ElFrame *place = &sprite->frames[frame];
    if (!el_picture_create(picture, place->width, place->height, layers & sprite->layers, error)) {
        return false;
    }
    picture->left = place->left;
    picture->top = place->top;
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        ElTexels texels = sprite->store->frames[frame].layers[layer];
        if (picture->layers[layer] && texels.cells) {
            el_texels_decode(texels, place->width, place->height, picture->layers[layer]);
        }
    }
    return true;
}

void el_sprite_adopt(ElSprite *sprite, int frame, ElPicture *picture) {
    ElStoredFrame *stored = el_frame_reset(
        sprite, frame, (ElRectangle){picture->left, picture->top, picture->width, picture->height});
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        stored->owned[layer] = picture->layers[layer];
        stored->layers[layer] = el_texture(EL_RGBA, stored->owned[layer], picture->width);
    }
    *picture = (ElPicture){0};
}

static bool own_texture(ElStoredFrame *stored, ElLayer layer, ElEncoding encoding, int width, int height,
                        ElError *error) {
    stored->owned[layer] = el_reallocate(NULL, el_texture_size(encoding, width, height), 1, error);
    if (stored->owned[layer]) {
        stored->layers[layer] = el_texture(encoding, stored->owned[layer], width);
    }
    return stored->owned[layer] != NULL;
}

bool el_frame_copy_layer(ElSprite *sprite, int index, ElLayer layer, ElTexels texels, ElError *error) {
    const ElFrame *frame = &sprite->frames[index];
    ElStoredFrame *stored = &sprite->store->frames[index];
    if (!own_texture(stored, layer, texels.encoding, texels.x + frame->width, texels.y + frame->height,
                     error)) {
        return false;
    }
    stored->layers[layer] = el_texels_at(stored->layers[layer], texels.x, texels.y);
    el_texels_copy(texels, frame->width, frame->height, stored->layers[layer]);
    return true;
}

/* The covered part, widened to an even offset so that a half-size twin needs no rounding. */
static ElRectangle trimmed(const ElPicture *picture, int texel_size) {
    ElRectangle area = el_covered_part(el_layer_image(picture, EL_DIFFUSE),
                                       (ElRectangle){0, 0, picture->width, picture->height});
    if (area.width > 0 && texel_size == 1) {
        int odd_x = (picture->left + area.x) & 1;
        int odd_y = (picture->top + area.y) & 1;
        area = (ElRectangle){area.x - odd_x, area.y - odd_y, area.width + odd_x, area.height + odd_y};
    }
    return area;
}

static bool store_picture(ElSprite *sprite, int frame, const ElPicture *picture, ElError *error) {
    ElFraming framing = sprite->store->framing;
    ElRectangle area = el_framed(framing, sprite->box_width, picture, trimmed(picture, sprite->texel_size));
    if (area.width == 0) {
        el_frame_reset(sprite, frame, (ElRectangle){.y = framing.floor});
        return true;
    }
    if (!el_check_frame_size(frame, area.width, area.height, error)) {
        return false;
    }
    ElRectangle place = {picture->left + area.x * sprite->texel_size,
                         picture->top + area.y * sprite->texel_size, area.width, area.height};
    if (sprite->store->storage == EL_STORE_EXACT) {
        ElPicture part;
        if (!el_picture_crop(picture, area, sprite->layers, &part, error)) {
            return false;
        }
        part.left = place.x;
        part.top = place.y;
        el_sprite_adopt(sprite, frame, &part);
        return true;
    }
    ElStoredFrame *stored = el_frame_reset(sprite, frame, place);
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if ((sprite->layers & EL_LAYER_BIT(layer)) &&
            !own_texture(stored, layer, el_stock_encoding(layer), area.width, area.height, error)) {
            el_frame_reset(sprite, frame, (ElRectangle){0});
            return false;
        }
    }
    el_texels_encode(picture, area, stored->layers);
    return true;
}

/* Marks the entries that it takes in `used`, which may be NULL. */
static bool hold_to_palette(const ElPalette *palette, ElPicture *picture, bool *used, ElError *error) {
    uint8_t *indices = el_allocate(el_area(picture->width, picture->height), 1, error);
    if (!indices) {
        return false;
    }
    el_palette_match(palette, picture, indices);
    for (size_t i = 0; i < el_area(picture->width, picture->height); i++) {
        picture->layers[EL_DIFFUSE][i] = palette->colours[indices[i]];
        if (used) {
            used[indices[i]] = true;
        }
    }
    free(indices);
    return true;
}

bool el_sprite_choose_palette(ElSprite *sprite, const ElPalette *earlier, ElError *error) {
    ElPalette *palette = &sprite->store->palette;
    *palette = *earlier;
    memset(palette->used, 0, sizeof palette->used);
    bool ok = true;
    bool fits = sprite->hard_edged;
    for (int i = 0; ok && i < sprite->frame_count; i++) {
        ElImage image = el_sprite_colours(sprite, i);
        ElPicture view = {.width = image.width, .height = image.height, .layers[EL_DIFFUSE] = image.pixels};
        if (earlier->count > 0) {
            ok = hold_to_palette(earlier, &view, palette->used, error);
        } else if (fits) {
            el_palette_gather(palette, &view, 1);
            fits = palette->count > 0;
        }
    }
    return ok;
}

/* Holds the picture to the palette and the hard edges of `model`. */
static bool store_like(ElSprite *sprite, int frame, const ElPicture *picture, const ElSprite *model,
                       ElError *error) {
    const ElPalette *palette = &model->store->palette;
    if (!model->hard_edged && palette->count == 0) {
        return store_picture(sprite, frame, picture, error);
    }
    ElPicture held;
    if (!el_picture_crop(picture, (ElRectangle){0, 0, picture->width, picture->height}, sprite->layers, &held,
                         error)) {
        return false;
    }
    held.left = picture->left;
    held.top = picture->top;
    if (model->hard_edged) {
        el_picture_harden(&held);
    }
    bool ok = (palette->count == 0 || hold_to_palette(palette, &held, NULL, error)) &&
              store_picture(sprite, frame, &held, error);
    el_picture_free(&held);
    return ok;
}

bool el_sprite_put(ElSprite *sprite, int frame, const ElPicture *picture, ElError *error) {
    if (!check_index(sprite, frame, error)) {
        return false;
    }
    if (!picture->layers[EL_DIFFUSE] && el_area(picture->width, picture->height) > 0) {
        return EL_FAIL(error, EL_ERROR_USAGE, "the picture for frame %d has no diffuse layer", frame);
    }
    return store_like(sprite, frame, picture, sprite, error);
}

static bool copy_enlarged(ElSprite *sprite, int frame, const ElSprite *source, int source_frame,
                          ElError *error) {
    int scale = sprite->store->scale;
    const ElFrame *from = &source->frames[source_frame];
    bool smooth = !source->hard_edged && sprite->store->style.enlargement.factor == 1;
    ElPicture small = {0};
    ElPicture large = {0};
    bool ok = el_check_frame_size(frame, from->width * scale, from->height * scale, error) &&
              el_sprite_get(source, source_frame, EL_ALL_LAYERS, &small, error) &&
              el_picture_enlarge(&small, scale, smooth, &large, error);
    int growth = scale * sprite->texel_size / source->texel_size;
    large.left = from->left * growth;
    large.top = from->top * growth;
    ok = ok && store_like(sprite, frame, &large, source, error);
    el_picture_free(&small);
    el_picture_free(&large);
    return ok;
}

bool el_sprite_copy(ElSprite *sprite, int frame, const ElSprite *source, int source_frame, ElError *error) {
    if (!check_index(sprite, frame, error) || !check_index(source, source_frame, error)) {
        return false;
    }
    source = source->store->shadowed ? source->store->shadowed : source;
    if (sprite->store->scale > 1) {
        return copy_enlarged(sprite, frame, source, source_frame, error);
    }
    const ElFrame *place = &source->frames[source_frame];
    const ElStoredFrame *from = &source->store->frames[source_frame];
    ElStoredFrame *to =
        el_frame_reset(sprite, frame, (ElRectangle){place->left, place->top, place->width, place->height});
    to->half_column = from->half_column;
    to->half_row = from->half_row;
    for (ElLayer layer = 0; place->width > 0 && layer < EL_LAYER_COUNT; layer++) {
        ElTexels texels = from->layers[layer];
        if (texels.cells && (sprite->layers & EL_LAYER_BIT(layer)) &&
            !el_frame_copy_layer(sprite, frame, layer, texels, error)) {
            el_frame_reset(sprite, frame, (ElRectangle){0});
            return false;
        }
    }
    return true;
}

typedef struct Mapping {
    const ElSprite *source;
    ElSprite *result;
    ElChange *change;
    const void *context;
} Mapping;

static bool map_frame(void *context, int frame, ElError *error) {
    const Mapping *mapping = context;
    if (mapping->source->frames[frame].width == 0) {
        return true;
    }
    ElPicture picture;
    bool ok = el_sprite_get(mapping->source, frame, EL_ALL_LAYERS, &picture, error) &&
              mapping->change(mapping->context, frame, &picture, error) &&
              store_picture(mapping->result, frame, &picture, error);
    el_picture_free(&picture);
    return ok;
}

ElSprite *el_sprite_map(const ElSprite *sprite, int texel_size, ElChange *change, const void *context,
                        ElError *error) {
    ElSprite *result = el_sprite_create_like(sprite, sprite->frame_count, 1, EL_STORE_EXACT, error);
    if (!result) {
        return NULL;
    }
    result->texel_size = texel_size;
    result->store->style = EL_PLAIN_STYLE;
    result->store->palette = (ElPalette){0};
    if (!el_parallel_for(sprite->frame_count, map_frame, &(Mapping){sprite, result, change, context},
                         error)) {
        el_sprite_free(result);
        return NULL;
    }
    result->hard_edged = true;
    for (int i = 0; result->hard_edged && i < result->frame_count; i++) {
        result->hard_edged = el_is_hard_edged(el_sprite_colours(result, i));
    }
    return result;
}
