/* A frame's layers as colours that people can read. */
#ifndef EL_PREVIEW_LOOK_H
#define EL_PREVIEW_LOOK_H

#include "eyelevel/preview.h"

/* The options' layer of a frame, with its coverage for alpha. Free the image with el_image_free. */
bool el_look(const ElSprite *sprite, int frame, bool mirrored, const ElPreviewOptions *options,
             ElImage *image, ElError *error);

/* Lays an enlarged image over another, which must hold it at (left, top). */
void el_lay_over(const ElImage *image, int zoom, ElImage *under, int left, int top);

#endif
