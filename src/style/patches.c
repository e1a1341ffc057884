#include "style/patches.h"

#include "sprite/flood.h"

bool el_patches_find(ElImage image, ElTexelTest *test, const void *context, ElPool *pool, ElPatches *patches,
                     ElError *error) {
    size_t area = el_area(image.width, image.height);
    *patches = (ElPatches){image.width, image.height, 0, el_pool_allocate(pool, area, sizeof(int), error)};
    int *patch = el_pool_allocate(pool, area, sizeof *patch, error);
    bool *open = el_pool_allocate(pool, area, sizeof *open, error);
    if (!patches->numbers || !patch || !open) {
        return false;
    }
    for (int y = 0, at = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++, at++) {
            open[at] = image.pixels[at].a > 0 && test(context, image, x, y);
        }
    }
    for (int at = 0; at < (int)area; at++) {
        int size = open[at] ? el_flood(open, image.width, image.height, EL_BY_CORNERS_TOO, at, patch) : 0;
        patches->count += size > 0;
        for (int i = 0; i < size; i++) {
            patches->numbers[patch[i]] = patches->count;
        }
    }
    return true;
}
