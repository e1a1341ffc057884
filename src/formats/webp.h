/* WebP, still and animated, written only. */
#ifndef EL_FORMATS_WEBP_H
#define EL_FORMATS_WEBP_H

#include "core/bytes.h"

/* Frames are drawn as they are needed, by any thread, so that only compressed ones pile up. */
typedef struct ElWebpAnimation {
    int frame_count;
    int milliseconds; /* of each frame */
    int width, height;
    bool (*draw)(const void *context, int frame, ElImage *image, ElError *error);
    const void *context;
} ElWebpAnimation;

/* Adds a lossless file that loops for ever to `webp`. Fails on a side past the format's 16,383 pixels. */
bool el_webp_encode(const ElWebpAnimation *animation, ElBuffer *webp, ElError *error);

typedef struct ElWebpStill {
    ElImage image;
    int width, height; /* it is resampled to this, which must be within that limit */
    bool lossy;        /* in its colours; alpha is always exact */
} ElWebpStill;

/* Adds a file to `webp`, as quickly as the format allows. */
bool el_webp_encode_still(const ElWebpStill *still, ElBuffer *webp, ElError *error);

#endif
