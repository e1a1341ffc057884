/* Giving each face of a mesh its own patch of one texture. */
#ifndef EL_EXPORT_CHARTS_H
#define EL_EXPORT_CHARTS_H

#include "eyelevel/base.h"

typedef struct ElChart {
    int width, height; /* texels, with whatever margin it wants */
    int left, top;     /* its place, once packed */
} ElChart;

/* Places the charts, which lie `stride` bytes apart, and makes an opaque black texture that holds them.
 * Free it with el_image_free. */
bool el_charts_pack(ElChart *first, size_t count, size_t stride, ElImage *texture, ElError *error);

#endif
