/* A list of animations, as readers make it and a sprite keeps it. */
#ifndef EL_SPRITE_ANIMATIONS_H
#define EL_SPRITE_ANIMATIONS_H

#include "eyelevel/animation.h"

enum {
    EL_NO_FRAME = -1,
    EL_MAX_ANIMATIONS = 4096,
    EL_MAX_STEPS = 1 << 20,       /* in all: animations can share frames, so a small file can ask for many */
    EL_USUAL_STEP = 100,          /* milliseconds, where a file gives none; it is Aseprite's default too */
    EL_SHORTEST_STEP = 1,         /* milliseconds */
    EL_LONGEST_STEP = 3600 * 1000 /* milliseconds */
};

/* Start it zeroed, and free it with el_animations_free, after a failure too. Errors name no file. */
typedef struct ElAnimations {
    int count;
    ElAnimation *items;
    int step_total;
} ElAnimations;

/* Adds one whose steps are zeroed. The pointer lasts until the next is added. */
ElAnimation *el_animations_add(ElAnimations *list, const char *name, ElLoop loop, int step_count,
                               ElError *error);
void el_animations_free(ElAnimations *list);

/* Gives the sprite a copy of the list in place of its own. A step names a frame, or else has EL_NO_FRAME and
 * names a pose; the copy has both. Fails if the sprite has no such frame or pose. */
bool el_sprite_animate(ElSprite *sprite, const ElAnimations *list, ElError *error);

/* Gives the sprite the animations of `source`, by each stored frame's own `source`. */
bool el_sprite_animate_like(ElSprite *sprite, const ElSprite *source, ElError *error);

#endif
