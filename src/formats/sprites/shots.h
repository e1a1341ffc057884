/* A sprite as engines list it: a frame for each animation, step and heading. */
#ifndef EL_FORMATS_SPRITES_SHOTS_H
#define EL_FORMATS_SPRITES_SHOTS_H

#include "sprite/store.h"

typedef struct ElShot {
    int animation, step, frame;
    float heading;
} ElShot;

typedef struct ElShots {
    ElAnimations animations; /* the sprite's, and one more for any poses that they leave out */
    int count;
    ElShot *items;   /* by animation, then by step */
    bool on_compass; /* every heading is one of its eight points */
} ElShots;

/* The further animation is "other", or `sole_name` if the sprite has none. With a NULL name, one animation
 * has every pose. A frame that does not turn serves every heading of the first pose. Fails if there is no
 * pose. Errors name no file. Free the list with el_shots_free, after a failure too. */
bool el_shots_list(const ElSprite *sprite, const char *sole_name, ElShots *shots, ElError *error);
void el_shots_free(ElShots *shots);

/* Orders them by animation, then by heading. */
void el_shots_sort_by_heading(ElShots *shots);

/* The shots from `first` on that have its animation and heading, once they are so ordered. */
int el_shots_run_length(const ElShots *shots, int first);

/* Which of the compass's eight points a heading is, counted from N; or -1. */
int el_compass_point(float heading);

/* "ne", or else degrees. */
void el_shot_name_heading(const ElShots *shots, const ElShot *shot, ElLabel *label);

#endif
