/* Errors, pictures and the conventions that every other header relies on.
 *
 * Failure. A function that can fail takes an ElError last, and returns false or NULL. It has then
 * released all it made, and written no file. Any such function can fail for lack of memory.
 * Ownership. Arguments are borrowed for the call. Each result names the function that frees it;
 * those accept NULL and zeroed structs. Paths are UTF-8.
 *
 * Pixels. Pixel (i, j) has its centre at (i + 0.5, j + 0.5), rows run down, and alpha is straight.
 * Geometry. x is right, y forward and z up. A heading h turns the unit clockwise, seen from above,
 * and 0 faces away. A camera that looks down by t puts a point, in a box of W x H, at
 *
 *     X = x cos h + y sin h            Y = -x sin h + y cos h
 *     column = W/2 + axis_dx + X       row = H/2 + ground_dy - Y sin t - z cos t
 *     distance = Y cos t - z sin t
 *
 * Angles are in degrees.
 */
#ifndef EYELEVEL_BASE_H
#define EYELEVEL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define EL_API __attribute__((visibility("default")))
#elif defined(EL_LIBRARY_BUILD)
#define EL_API __declspec(dllexport)
#else
#define EL_API
#endif

typedef enum ElErrorKind {
    EL_ERROR_NONE,
    EL_ERROR_INPUT,  /* a file's content is wrong, or past a limit */
    EL_ERROR_USAGE,  /* an argument or option is wrong */
    EL_ERROR_FILE,   /* the system could not read or write */
    EL_ERROR_MEMORY, /* an allocation failed */
} ElErrorKind;

/* Start it zeroed. It keeps the first failure, so that later ones cannot hide the cause. */
typedef struct ElError {
    ElErrorKind kind;
    char message[1024]; /* "file: cause", in UTF-8 */
    /* The options to look at, by the names of their fields with spaces between, or NULL. It is static. */
    const char *options;
} ElError;

typedef struct ElPixel {
    uint8_t r, g, b, a;
} ElPixel;

typedef struct ElImage {
    int width, height;
    ElPixel *pixels; /* top row first, no padding */
} ElImage;

typedef struct ElVector {
    float x, y, z;
} ElVector;

/* Hears how much of a long job is done, from 0 to 1. Any thread may call it, but one at a time. */
typedef struct ElProgress {
    void (*report)(void *context, double share_done); /* may be NULL */
    void *context;
} ElProgress;

/* Makes a transparent image. Free it with el_image_free. */
EL_API bool el_image_create(ElImage *image, int width, int height, ElError *error);
EL_API void el_image_free(ElImage *image);

/* Reads an opaque colour from six hexadecimal digits, with or without "#" before them. */
EL_API bool el_colour_parse(const char *text, ElPixel *colour);

/* A copy of `text`, such as a file's name, with U+FFFD for each byte that is not UTF-8. Release it with free.
 */
EL_API char *el_utf8_copy(const char *text, ElError *error);

#define EL_MAX_THREADS 256

/* Sets how many threads the calling thread's later calls use, up to EL_MAX_THREADS. Results never depend on
 * it. */
EL_API void el_set_thread_count(int count);

#endif
