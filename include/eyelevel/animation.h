/* The animations that a sprite's file names. */
#ifndef EYELEVEL_ANIMATION_H
#define EYELEVEL_ANIMATION_H

#include "sprite.h"

typedef enum ElLoop {
    EL_LOOP_REPEAT,
    EL_LOOP_ONCE,      /* it stops on its last step */
    EL_LOOP_PING_PONG, /* it runs forwards, then backwards, and repeats; the steps list the way forwards */
} ElLoop;

/* One pose, held for a time. */
typedef struct ElAnimationStep {
    int pose;       /* as in ElFrame: EL_NO_POSE for a frame that does not turn */
    int frame;      /* the pose's first frame, or that frame */
    double seconds; /* more than 0; a tenth where the file gives none */
} ElAnimationStep;

typedef struct ElAnimation {
    char *name; /* UTF-8 */
    ElLoop loop;
    int step_count; /* at least 1 */
    ElAnimationStep *steps;
} ElAnimation;

/* Gives the animations in the file's order, and how many there are: none for an .anim, a .grp or a plain
 * grid. They belong to the sprite. el_rebuild and el_sprite_create_like carry them over. */
EL_API const ElAnimation *el_sprite_animations(const ElSprite *sprite, int *count);

#endif
