#include "core/text.h"

#include "core/vector.h"

#include <stdarg.h>
#include <stdio.h>

#include <stb/stb_easy_font.h>

enum {
    LONGEST_LINE = 255,
    MOST_STROKES = 16
}; /* characters; strokes in one of them */

/* As stb_easy_font writes them. The first and third corners are opposite. */
typedef struct Stroke {
    struct {
        float x, y, z;
        ElPixel colour;
    } corners[4];
} Stroke;

static void draw_stroke(ElImage *image, const Stroke *stroke, ElPixel colour) {
    int right = el_min((int)stroke->corners[2].x, image->width);
    int bottom = el_min((int)stroke->corners[2].y, image->height);
    for (int row = el_max((int)stroke->corners[0].y, 0); row < bottom; row++) {
        for (int column = el_max((int)stroke->corners[0].x, 0); column < right; column++) {
            image->pixels[row * image->width + column] = colour;
        }
    }
}

void el_image_print(ElImage *image, int left, int top, ElPixel colour, const char *format, ...) {
    char line[LONGEST_LINE + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (const char *next = line; *next; next++) {
        char letter[2] = {(char)(*next >= ' ' && *next <= '~' ? *next : '?'), 0};
        Stroke strokes[MOST_STROKES];
        int count = stb_easy_font_print((float)left, (float)top, letter, NULL, strokes, sizeof strokes);
        for (int i = 0; i < count; i++) {
            draw_stroke(image, &strokes[i], colour);
        }
        left += stb_easy_font_width(letter);
    }
}
