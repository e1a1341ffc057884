/* Conditional replenishment (Mounts, 1969). Compression gives a wall slightly different depths in each frame,
 * and lifting would turn those into movement. */
#include "stills/key_frame.h"

#include "sprite/picture.h"

#include <stdlib.h>

/* Levels by which DXT may move depth, which is smooth, and the other channels. */
enum {
    DEPTH_NOISE = 3,
    CHANNEL_NOISE = 24,
};

int el_stills_with_depth(const ElSurvey *survey, int stride, int *frames, int room) {
    int count = 0;
    for (int i = 0; i < survey->set_count; i++) {
        const ElSet *set = &survey->sets[i];
        for (int k = 0; set->treatment == EL_LIFT && k < set->count; k++) {
            bool has_depth = !(set->depthless >> k & 1);
            if (has_depth && count % stride == 0 && count / stride < room) {
                frames[count / stride] = set->frames[k];
            }
            count += has_depth;
        }
    }
    return count;
}

static void hold(uint8_t *level, uint8_t key, int noise) {
    *level = abs(*level - key) <= noise ? key : *level;
}

static void hold_texel(const ElPicture *picture, size_t at, const ElPicture *key, int x, int y) {
    hold(&picture->layers[EL_DIFFUSE][at].a, el_pixel_at(el_layer_image(key, EL_DIFFUSE), x, y).a,
         CHANNEL_NOISE);
    hold(&picture->layers[EL_AO_DEPTH][at].a, el_pixel_at(el_layer_image(key, EL_AO_DEPTH), x, y).a,
         DEPTH_NOISE);
    if (picture->layers[EL_NORMAL]) {
        ElPixel normal = el_pixel_at(el_layer_image(key, EL_NORMAL), x, y);
        hold(&picture->layers[EL_NORMAL][at].r, normal.r, CHANNEL_NOISE);
        hold(&picture->layers[EL_NORMAL][at].a, normal.a, CHANNEL_NOISE);
    }
}

bool el_hold_to_key_frame(const ElSprite *sprite, const ElSurvey *survey, int frame, ElPicture *picture,
                          ElError *error) {
    int key_frame = 0;
    if (el_stills_with_depth(survey, 1, &key_frame, 1) == 0 || key_frame == frame) {
        return true;
    }
    ElPicture key = {0};
    ElLayerSet shape = EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(EL_AO_DEPTH) | EL_LAYER_BIT(EL_NORMAL);
    if (!el_sprite_get(sprite, key_frame, shape, &key, error)) {
        return false;
    }
    int dx = (picture->left - key.left) / sprite->texel_size;
    int dy = (picture->top - key.top) / sprite->texel_size;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            hold_texel(picture, el_area(picture->width, y) + (size_t)x, &key, x + dx, y + dy);
        }
    }
    el_picture_free(&key);
    return true;
}
