/* Animations: a list of cues, shown one after another. */
#ifndef EL_PREVIEW_CLIP_H
#define EL_PREVIEW_CLIP_H

#include "formats/webp.h"
#include "preview/show.h"

typedef struct ElClip {
    const ElShow *show;
    int columns; /* copies of a turning unit, evenly spread round the turn, with a row for each side */
    int count;
    ElCue *cues;
    ElBounds cell;
} ElClip;

/* Starts an empty clip, with room for each kind of addition below. It lives as long as the show. */
bool el_clip_start(ElClip *clip, ElShow *show, ElError *error);

/* The show's first pose, once round. */
void el_clip_add_turn(ElClip *clip);

/* The poses in order. It may be called EL_CLIP_PLAYS times. */
enum {
    EL_CLIP_PLAYS = 3
};
void el_clip_add_poses(ElClip *clip, float heading);
void el_clip_add_stills(ElClip *clip);

/* Describes a clip that is not empty. With one column, before is left of after. The result borrows the clip.
 */
bool el_clip_finish(ElClip *clip, ElWebpAnimation *animation, ElError *error);

#endif
