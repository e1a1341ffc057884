/* The poses that a file declares or implies, whatever its pixels say. */
#ifndef EL_SPRITE_POSES_H
#define EL_SPRITE_POSES_H

#include "eyelevel/survey.h"

/* The frames, with their headings, that the file's order puts in one pose with `first`, which is the earliest
 * of them. None, if no pose is declared and no whole run starts there. */
ElSet el_pose_in_file_order(const ElSprite *sprite, int first);

#endif
