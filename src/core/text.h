/* Labels on pictures. */
#ifndef EL_CORE_TEXT_H
#define EL_CORE_TEXT_H

#include "eyelevel/base.h"

/* Writes a line about 9 pixels tall, as far as it fits the image. Anything but ASCII shows as '?'. */
void el_image_print(ElImage *image, int left, int top, ElPixel colour, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

#endif
