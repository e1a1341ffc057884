#include "style/patches.h"

enum {
    UNNUMBERED = -1
};

static void flood(ElPatches *patches, int start, int *stack) {
    int size = 0;
    stack[size++] = start;
    patches->numbers[start] = ++patches->count;
    while (size > 0) {
        int at = stack[--size];
        for (int i = 0; i < 9; i++) {
            int x = at % patches->width + i % 3 - 1;
            int y = at / patches->width + i / 3 - 1;
            if (el_patch_at(patches, x, y) == UNNUMBERED) {
                stack[size++] = y * patches->width + x;
                patches->numbers[y * patches->width + x] = patches->count;
            }
        }
    }
}

bool el_patches_find(ElImage image, ElTexelTest *test, const void *context, ElPool *pool, ElPatches *patches,
                     ElError *error) {
    size_t area = el_area(image.width, image.height);
    *patches = (ElPatches){image.width, image.height, 0, el_pool_allocate(pool, area, sizeof(int), error)};
    int *stack = el_pool_allocate(pool, area, sizeof *stack, error);
    if (!patches->numbers || !stack) {
        return false;
    }
    for (int y = 0, at = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++, at++) {
            patches->numbers[at] = image.pixels[at].a > 0 && test(context, image, x, y) ? UNNUMBERED : 0;
        }
    }
    for (int at = 0; at < (int)area; at++) {
        if (patches->numbers[at] == UNNUMBERED) {
            flood(patches, at, stack);
        }
    }
    return true;
}
