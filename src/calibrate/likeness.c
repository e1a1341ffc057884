#include "calibrate/likeness.h"

#include "calibrate/silhouette.h"
#include "core/vector.h"
#include "eyelevel/files.h"

#include <stdlib.h>

/* Levels, as a mean over covered texels. DXT moves a copied picture by less, and turning by more. */
static const int TOLERANCE = 4;
static const int NOISY_TOLERANCE = 16; /* JPEG moves a mirror image by about 7 */

static ElPixel texel_at(const ElPicture *picture, int column, int row) {
    bool inside = column >= 0 && row >= 0 && column < picture->width && row < picture->height;
    return inside ? picture->layers[EL_DIFFUSE][row * picture->width + column] : (ElPixel){0};
}

/* Compares each texel (i, j) of the first picture with texel (left + way i, top + j) of the second. */
static bool look_alike(const ElPicture *first, const ElPicture *second, int left, int top, int way,
                       int tolerance) {
    int64_t difference = 0;
    int64_t allowed = 0;
    for (int row = 0; row < first->height; row++) {
        for (int column = 0; column < first->width; column++) {
            ElPixel a = texel_at(first, column, row);
            ElPixel b = texel_at(second, left + way * column, top + row);
            if (el_max(a.a, b.a) >= EL_HALF_COVERED) {
                difference += abs(a.a - b.a) + (abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b)) / 3;
                allowed += tolerance;
            }
        }
    }
    return difference < allowed;
}

bool el_find_repeat(const ElSprite *sprite, int frame, const ElPicture *picture, bool *repeats,
                    ElError *error) {
    const ElFrame *now = &sprite->frames[frame];
    const ElFrame *before = frame > 0 ? now - 1 : NULL;
    if (!before || now->left != before->left || now->top != before->top || now->width != before->width ||
        now->height != before->height) {
        return true;
    }
    ElPicture previous = {0};
    if (!el_sprite_get(sprite, frame - 1, EL_LAYER_BIT(EL_DIFFUSE), &previous, error)) {
        return false;
    }
    *repeats = look_alike(&previous, picture, 0, 0, 1, TOLERANCE);
    el_picture_free(&previous);
    return true;
}

/* As a column and a row of texels. */
static ElPoint centroid(const ElPicture *picture) {
    double sums[3] = {0};
    for (int row = 0; row < picture->height; row++) {
        for (int column = 0; column < picture->width; column++) {
            if (texel_at(picture, column, row).a >= EL_HALF_COVERED) {
                sums[0] += column;
                sums[1] += row;
                sums[2]++;
            }
        }
    }
    return (ElPoint){(float)(sums[0] / sums[2]), (float)(sums[1] / sums[2])};
}

bool el_find_flip(const ElSprite *sprite, int original, int copy, ElFlip *flip, ElError *error) {
    ElPicture first = {0};
    ElPicture second = {0};
    bool ok = el_sprite_get(sprite, original, EL_LAYER_BIT(EL_DIFFUSE), &first, error) &&
              el_sprite_get(sprite, copy, EL_LAYER_BIT(EL_DIFFUSE), &second, error);
    if (ok) {
        ElPoint from = centroid(&first);
        ElPoint to = centroid(&second);
        int left = (int)lroundf(from.x + to.x);
        int top = (int)lroundf(to.y - from.y);
        int tolerance = el_sprite_origin(sprite).noisy ? NOISY_TOLERANCE : TOLERANCE;
        *flip = (ElFlip){look_alike(&first, &second, left, top, -1, tolerance),
                         first.left + second.left + (left + 1) * sprite->texel_size,
                         second.top - first.top + top * sprite->texel_size};
    }
    el_picture_free(&first);
    el_picture_free(&second);
    return ok;
}
