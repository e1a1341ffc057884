/* How much memory a pose takes while it is carved and drawn. */
#ifndef EL_REBUILD_MEMORY_H
#define EL_REBUILD_MEMORY_H

#include "eyelevel/sprite.h"

/* Bytes. Any machine has this to spare, and it holds dozens of poses of a game's usual units. */
#define EL_WORKING_MEMORY ((size_t)1 << 30)

/* An estimate for the sprite's largest pose, in bytes. */
size_t el_pose_memory(const ElSprite *sprite);

/* At least 1. */
int el_poses_that_fit(const ElSprite *sprite, size_t memory);

#endif
