/* The connected components of the visible texels that pass a test. A shared corner connects two. */
#ifndef EL_STYLE_PATCHES_H
#define EL_STYLE_PATCHES_H

#include "core/memory.h"
#include "sprite/picture.h"

typedef bool ElTexelTest(const void *context, ElImage image, int x, int y);

typedef struct ElPatches {
    int width, height;
    int count;
    int *numbers; /* of each texel's patch, from 1; 0 for a texel in none */
} ElPatches;

/* The numbers live in `pool`. */
bool el_patches_find(ElImage image, ElTexelTest *test, const void *context, ElPool *pool, ElPatches *patches,
                     ElError *error);

/* 0 outside the image. */
static inline int el_patch_at(const ElPatches *patches, int x, int y) {
    return x >= 0 && x < patches->width && y >= 0 && y < patches->height
               ? patches->numbers[y * patches->width + x]
               : 0;
}

#endif
