/* The connected components of some of a frame's texels. A shared corner connects two. */
#ifndef EL_STYLE_PATCHES_H
#define EL_STYLE_PATCHES_H

#include "core/memory.h"
#include "sprite/picture.h"

enum {
    EL_PATCH_BORDER = 2 /* texels round the frame that may be asked about, and are in no patch */
};

typedef struct ElPatches {
    int width, height;
    int count;
    int *numbers; /* of each texel's patch, from 1; 0 for a texel in none */
} ElPatches;

/* Texels from one row to the next, in a plane that has the border. */
static inline int el_patch_stride(const ElPatches *patches) {
    return patches->width + 2 * EL_PATCH_BORDER;
}

static inline size_t el_patch_area(const ElPatches *patches) {
    return el_area(el_patch_stride(patches), patches->height + 2 * EL_PATCH_BORDER);
}

/* A texel's index in such a plane. */
static inline int el_patch_index(const ElPatches *patches, int x, int y) {
    return (y + EL_PATCH_BORDER) * el_patch_stride(patches) + x + EL_PATCH_BORDER;
}

static inline int el_patch_at(const ElPatches *patches, int x, int y) {
    return patches->numbers[el_patch_index(patches, x, y)];
}

/* Gives the patches their numbers, where the caller has put 1 for each texel that is in any. */
bool el_patches_label(ElPatches *patches, ElError *error);

#endif
