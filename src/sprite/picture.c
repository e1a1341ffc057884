#include "sprite/picture.h"

#include "core/memory.h"
#include "sprite/palette.h"
#include "sprite/texels.h"

#include <math.h>
#include <string.h>

bool el_picture_create(ElPicture *picture, int width, int height, ElLayerSet layers, ElError *error) {
    *picture = (ElPicture){.width = width, .height = height};
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (layers & EL_LAYER_BIT(layer)) {
            picture->layers[layer] = el_allocate(el_area(width, height), sizeof(ElPixel), error);
            if (!picture->layers[layer]) {
                el_picture_free(picture);
                return false;
            }
        }
    }
    return true;
}

void el_picture_free(ElPicture *picture) {
    if (picture) {
        for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
            free(picture->layers[layer]);
        }
        *picture = (ElPicture){0};
    }
}

void el_picture_replace(ElPicture *picture, const ElPicture *successor) {
    el_picture_free(picture);
    *picture = *successor;
}

ElLayerSet el_picture_layers(const ElPicture *picture) {
    ElLayerSet layers = 0;
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        layers |= picture->layers[layer] ? EL_LAYER_BIT(layer) : 0;
    }
    return layers;
}

ElRectangle el_covered_part(ElImage image, ElRectangle area) {
    int left = area.x + area.width;
    int right = area.x;
    int top = -1;
    int bottom = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        const ElPixel *row = image.pixels + (ptrdiff_t)y * image.width;
        int start = area.x;
        int end = area.x + area.width;
        while (start < end && row[start].a == 0) {
            start++;
        }
        if (start == end) {
            continue;
        }
        while (end > right && row[end - 1].a == 0) {
            end--;
        }
        left = start < left ? start : left;
        right = end;
        top = top < 0 ? y : top;
        bottom = y + 1;
    }
    return top < 0 ? (ElRectangle){0} : (ElRectangle){left, top, right - left, bottom - top};
}

void el_image_paste(ElImage from, ElImage to, int x, int y) {
    int first = x < 0 ? -x : 0;
    int end = x + from.width > to.width ? to.width - x : from.width;
    for (int row = y < 0 ? -y : 0; first < end && row < from.height && y + row < to.height; row++) {
        memcpy(to.pixels + (ptrdiff_t)(y + row) * to.width + x + first,
               from.pixels + (ptrdiff_t)row * from.width + first, (size_t)(end - first) * sizeof(ElPixel));
    }
}

bool el_filter_picture(ElPicture *picture, ElFilter *filter, const void *context, ElError *error) {
    ElImage before = el_layer_image(picture, EL_DIFFUSE);
    ElImage after;
    if (!el_image_create(&after, before.width, before.height, error)) {
        return false;
    }
    ElPixel *pixel = after.pixels;
    for (int y = 0; y < before.height; y++) {
        for (int x = 0; x < before.width; x++) {
            *pixel++ = filter(context, before, x, y);
        }
    }
    el_image_free(&before);
    picture->layers[EL_DIFFUSE] = after.pixels;
    return true;
}

bool el_picture_crop(const ElPicture *picture, ElRectangle area, ElLayerSet layers, ElPicture *result,
                     ElError *error) {
    if (!el_picture_create(result, area.width, area.height, layers, error)) {
        return false;
    }
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (picture->layers[layer] && result->layers[layer]) {
            el_image_paste(el_layer_image(picture, layer), el_layer_image(result, layer), -area.x, -area.y);
        }
    }
    return true;
}

bool el_is_hard_edged(ElImage image) {
    for (size_t i = 0; i < el_area(image.width, image.height); i++) {
        if (image.pixels[i].a % UINT8_MAX != 0) {
            return false;
        }
    }
    return true;
}

void el_picture_harden(ElPicture *picture) {
    for (size_t i = 0; i < el_area(picture->width, picture->height); i++) {
        bool covered = picture->layers[EL_DIFFUSE][i].a >= EL_HALF_COVERED;
        for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
            if (picture->layers[layer] && !covered) {
                picture->layers[layer][i] = (ElPixel){0};
            } else if (picture->layers[layer] && el_has_coverage(layer)) {
                picture->layers[layer][i].a = UINT8_MAX;
            }
        }
    }
}

/* Four source texels, each weighted by its share and by its coverage. */
typedef struct Blend {
    size_t at[4];
    float weights[4];
    float coverage;
} Blend;

/* The bilinear blend about a point given in texels. */
static Blend blend_about(const ElPicture *picture, float x, float y) {
    Blend blend = {0};
    for (int i = 0; i < 4; i++) {
        int column = (int)floorf(x - 0.5F) + i % 2;
        int row = (int)floorf(y - 0.5F) + i / 2;
        if (column >= 0 && column < picture->width && row >= 0 && row < picture->height) {
            float share = (1 - fabsf((float)column + 0.5F - x)) * (1 - fabsf((float)row + 0.5F - y));
            blend.at[i] = el_area(picture->width, row) + (size_t)column;
            blend.weights[i] = share * (float)picture->layers[EL_DIFFUSE][blend.at[i]].a;
            blend.coverage += blend.weights[i];
        }
    }
    return blend;
}

static ElPixel blended(const ElPixel *pixels, ElLayer layer, const Blend *blend) {
    float sums[4] = {0.5F, 0.5F, 0.5F, 0.5F};
    for (int i = 0; i < 4; i++) {
        ElPixel pixel = pixels[blend->at[i]];
        float weight = blend->weights[i] / blend->coverage;
        sums[0] += weight * (float)pixel.r;
        sums[1] += weight * (float)pixel.g;
        sums[2] += weight * (float)pixel.b;
        sums[3] += weight * (float)pixel.a;
    }
    if (layer == EL_TEAMCOLOR) {
        return sums[0] >= EL_HALF_COVERED ? EL_TEAM_WHITE : (ElPixel){0};
    }
    float alpha = el_has_coverage(layer) ? blend->coverage + 0.5F : sums[3];
    return (ElPixel){(uint8_t)sums[0], (uint8_t)sums[1], (uint8_t)sums[2], (uint8_t)alpha};
}

static void blend_into(const ElPicture *picture, float x, float y, ElPicture *result, size_t at) {
    Blend blend = blend_about(picture, x, y);
    for (ElLayer layer = 0; blend.coverage > 0 && layer < EL_LAYER_COUNT; layer++) {
        if (result->layers[layer]) {
            result->layers[layer][at] = blended(picture->layers[layer], layer, &blend);
        }
    }
}

static float source_of(int texel, int scale, bool smooth) {
    int whole = texel / scale;
    return smooth ? ((float)texel + 0.5F) / (float)scale : (float)whole + 0.5F;
}

bool el_picture_enlarge(const ElPicture *picture, int scale, bool smooth, ElPicture *result, ElError *error) {
    if (!el_picture_create(result, picture->width * scale, picture->height * scale,
                           el_picture_layers(picture), error)) {
        return false;
    }
    size_t at = 0;
    for (int y = 0; y < result->height; y++) {
        for (int x = 0; x < result->width; x++) {
            blend_into(picture, source_of(x, scale, smooth), source_of(y, scale, smooth), result, at++);
        }
    }
    return true;
}

bool el_picture_halve(const ElPicture *picture, int x, int y, ElPicture *result, ElError *error) {
    if (!el_picture_create(result, (picture->width - x + 1) / 2, (picture->height - y + 1) / 2,
                           el_picture_layers(picture), error)) {
        return false;
    }
    size_t at = 0;
    for (int row = 0; row < result->height; row++) {
        for (int column = 0; column < result->width; column++) {
            blend_into(picture, (float)(x + 2 * column + 1), (float)(y + 2 * row + 1), result, at++);
        }
    }
    return true;
}
