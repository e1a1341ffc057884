/* Reading a picture of any kind: PNG, BMP, GIF, JPEG or TGA. */
#ifndef EL_FORMATS_IMAGE_H
#define EL_FORMATS_IMAGE_H

#include "formats/png.h"

typedef struct ElImageFacts {
    ElPalette palette; /* of an indexed PNG */
    bool lossy;
} ElImageFacts;

/* Whether it starts as a BMP, a GIF or a JPEG does. A TGA has no signature. */
bool el_has_image_signature(const uint8_t *data, size_t size);

/* The content tells the kind; `name` only says whether it may be a TGA. Errors do not name a file.
 * Free the image with el_image_free. */
bool el_image_decode(const ElBuffer *file, const char *name, ElImage *image, ElImageFacts *facts,
                     ElError *error);

/* The same, on a file, which errors name. */
bool el_image_load(const char *path, ElImage *image, ElImageFacts *facts, ElError *error);

#endif
