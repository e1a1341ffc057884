/* The walker as artists ship it: with a shadow, an outline and the like painted on. Any error fails the test.
 * Free the sprites with el_sprite_free. */
#ifndef TESTS_SUPPORT_RETOUCH_H
#define TESTS_SUPPORT_RETOUCH_H

#include "eyelevel/rebuild.h"
#include "sprite/store.h"

/* The walker's box, and where it stands in it. */
enum {
    WALKER_WIDTH = 96,
    WALKER_HEIGHT = 80,
    WALKER_AXIS = 48,
    WALKER_GROUND = 60,
    WALKER_TOP = 23,
    WALKER_TILT = 35,
};

/* A pixel of a new frame, from the old one as an image of the whole box. */
typedef ElPixel Brush(ElImage frame, float heading, int x, int y);

/* Colours alone, in one pose. `keys` are more of the scene's, each with its comma. */
ElSprite *plain_walker(const char *keys);

/* Paints every frame anew, in the colours alone. It takes the sprite. */
ElSprite *retouched(ElSprite *sprite, Brush *brush);

/* Saves the sprite as "art.png" with its description, as a user's sheet, and reads that. */
ElSprite *shipped(const ElSprite *sprite);

/* The staged calls of the manual. They are given the true camera, so that two results differ only by their
 * art: a walker that may be enlarged, and then moved by (dx, dy). */
ElSprite *rebuilt(const ElSprite *sprite, int scale, int dx, int dy);

/* A frame's colours as an image of the whole box. Free it with el_image_free. */
ElImage box_image(const ElSprite *sprite, int frame);

/* How far the sprites' coverage differs, as a percentage of all that `wanted` has. */
double coverage_error(const ElSprite *wanted, const ElSprite *got);

ElPixel laid_over(ElPixel top, ElPixel under);

/* Brushes: the frame with hard edges, and with a black line round them. */
ElPixel hard_edges(ElImage frame, float heading, int x, int y);
ElPixel black_outline(ElImage frame, float heading, int x, int y);

#endif
