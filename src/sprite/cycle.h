/* One whole cycle of an animation, with the way back of one that ping-pongs. */
#ifndef EL_SPRITE_CYCLE_H
#define EL_SPRITE_CYCLE_H

#include "eyelevel/animation.h"

static inline int el_cycle_length(const ElAnimation *animation) {
    int steps = animation->step_count;
    return animation->loop == EL_LOOP_PING_PONG && steps > 1 ? 2 * steps - 2 : steps;
}

static inline const ElAnimationStep *el_cycle_step(const ElAnimation *animation, int index) {
    return &animation->steps[index < animation->step_count ? index : el_cycle_length(animation) - index];
}

#endif
