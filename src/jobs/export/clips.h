/* Which of a unit's models an animated file shows, and when. */
#ifndef EL_JOBS_EXPORT_CLIPS_H
#define EL_JOBS_EXPORT_CLIPS_H

#include "eyelevel/export.h"
#include "formats/models/glb.h"

typedef struct ElClips {
    int model_count, clip_count;
    int *frames; /* for each model, a frame that it is behind */
    ElGlbClip *clips;
    int missing; /* as in ElAnimatedStats */
    ElPool pool; /* owns the arrays */
} ElClips;

/* Makes a clip of each of the sprite's animations that has a model to show. If it names none, the poses make
 * one and the stills another. The clips borrow their names. Free the pool after a failure too. */
bool el_clips_make(ElClips *clips, const ElUnit *unit, ElError *error);

/* The degrees by which the model behind a frame is turned from its pose: a lifted one is as its frame shows.
 */
float el_model_heading(const ElUnit *unit, int frame);

#endif
