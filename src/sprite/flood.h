/* Connected components of a picture's pixels, one at a time, by breadth-first search. */
#ifndef EL_SPRITE_FLOOD_H
#define EL_SPRITE_FLOOD_H

#include <stdbool.h>

/* How many neighbours a pixel has. */
typedef enum ElConnection {
    EL_BY_SIDES = 4,
    EL_BY_CORNERS_TOO = 8,
} ElConnection;

/* Takes the patch of `open` pixels that holds pixel `start`: closes them, lists them in `patch`, which has
 * room for every pixel, and returns how many they are. */
int el_flood(bool *open, int width, int height, ElConnection connection, int start, int *patch);

#endif
