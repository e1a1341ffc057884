#include "core/memory.h"

bool el_image_create(ElImage *image, int width, int height, ElError *error) {
    ElPixel *pixels = el_allocate((size_t)width * (size_t)height, sizeof *pixels, error);
    *image = pixels ? (ElImage){width, height, pixels} : (ElImage){0};
    return pixels != NULL;
}

void el_image_free(ElImage *image) {
    if (image) {
        free(image->pixels);
        *image = (ElImage){0};
    }
}
