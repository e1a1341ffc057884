#include "rebuild/flip.h"

void el_picture_flip(ElPicture *picture) {
    int width = picture->width;
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        for (ptrdiff_t row = 0; picture->layers[layer] && row < picture->height; row++) {
            ElPixel *texels = picture->layers[layer] + row * width;
            for (int column = 0; column < width / 2; column++) {
                ElPixel kept = texels[column];
                texels[column] = texels[width - 1 - column];
                texels[width - 1 - column] = kept;
            }
        }
    }
    ElPixel *normals = picture->layers[EL_NORMAL];
    for (int i = 0; normals && i < width * picture->height; i++) {
        if (picture->layers[EL_DIFFUSE][i].a > 0) {
            normals[i].r = UINT8_MAX - normals[i].r;
        }
    }
    picture->left = -picture->left - width;
}
