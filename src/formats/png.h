/* PNG of every kind, to and from 8-bit RGBA. */
#ifndef EL_FORMATS_PNG_H
#define EL_FORMATS_PNG_H

#include "core/file.h"
#include "sprite/palette.h"

enum {
    EL_MAX_IMAGE_PIXELS = 1 << 27, /* 512 MiB decoded; 8192 x 16384, say */
};

#define EL_LARGEST_PNG (512 * EL_MIB)

/* What a PNG holds besides its pixels. */
typedef struct ElPngExtras {
    ElPalette palette;    /* to write one, every visible pixel must be among its colours */
    const char *text_key; /* names the text chunk to read or write; NULL for none */
    char text[256];       /* empty if the file has no such chunk */
} ElPngExtras;

bool el_is_png(const uint8_t *data, size_t size);

/* Fails on a picture that is past the limits. The error does not name a file. */
bool el_png_check_size(double width, double height, ElError *error);

/* `extras` may be NULL. Errors do not name a file. Free the image with el_image_free. */
bool el_png_decode(const uint8_t *data, size_t size, ElImage *image, ElPngExtras *extras, ElError *error);

/* Adds the file's bytes to `png`. `extras` may be NULL. */
bool el_png_encode(const ElImage *image, const ElPngExtras *extras, ElBuffer *png, ElError *error);

/* The same, on files, which errors name. */
bool el_png_read(const char *path, ElImage *image, ElPngExtras *extras, ElError *error);
bool el_png_write(const ElImage *image, const ElPngExtras *extras, const char *path, ElError *error);

#endif
