/* Animations often share poses: a flinch starts a death, and a swing ends where it began. */
#ifndef EL_REBUILD_REPEATS_H
#define EL_REBUILD_REPEATS_H

#include "rebuild/plan.h"

/* Gives the frames of each pose that repeats an earlier one to that one's step, so that it is carved once. */
bool el_plan_merge_repeats(ElPlan *plan, const ElSprite *sprite, ElError *error);

#endif
