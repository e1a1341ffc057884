/* What Kayo-b's first-person mod, starcraft-fp, expects of an eye-level file. See docs/starcraft.md. */
#ifndef EL_STARCRAFT_FIRST_PERSON_H
#define EL_STARCRAFT_FIRST_PERSON_H

#include "eyelevel/sprite.h"

#define EL_FIRST_PERSON_ELEVATION 5.0 /* degrees, from which it places a turret on its hull */

/* The scale that makes HD art of a sprite. */
int el_scale_to_hd(const ElSprite *sprite);

/* The box's row that the mod puts on the floor: the upper median of the frames' bottom edges. */
bool el_first_person_floor(const ElSprite *sprite, int *row, ElError *error);

/* Where the mod looks for the unit called `name` in the game's folder: main_NNN.anim, or that inside a skin's
 * folder, which the mod can be given instead. Release it with free. */
char *el_first_person_name(const char *name, ElError *error);

#endif
