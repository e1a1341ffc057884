/* Animated WebP, written only. */
#ifndef EL_FORMATS_WEBP_H
#define EL_FORMATS_WEBP_H

#include "core/bytes.h"

/* Frames are drawn as they are needed, by any thread, so that only compressed ones pile up. */
typedef struct ElAnimation {
    int frame_count;
    int milliseconds;  /* of each frame */
    int width, height; /* frames of another size are resampled to this */
    bool lossy;
    bool (*draw)(const void *context, int frame, ElImage *image, ElError *error);
    const void *context;
} ElAnimation;

/* Adds a file that loops for ever to `webp`. Fails on a side past the format's 16,383 pixels. */
bool el_webp_encode(const ElAnimation *animation, ElBuffer *webp, ElError *error);

#endif
