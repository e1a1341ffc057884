/* A rebuild, with what only a job asks of one. */
#ifndef EL_REBUILD_REQUEST_H
#define EL_REBUILD_REQUEST_H

#include "eyelevel/rebuild.h"
#include "sprite/framing.h"

/* All zero is a plain el_rebuild. */
typedef struct ElRebuildRequest {
    double dx, dy; /* the source's box pixels by which drawn frames are moved right and down */
    ElFraming framing;
    int copies_dy;              /* with a framing, the output's box pixels by which copied frames are moved */
    const ElFrameRange *ranges; /* the only output frames to make; NULL for all. The others stay empty. */
    int range_count;
    ElSprite **guessed; /* as in el_rebuild_with_guesses */
} ElRebuildRequest;

/* As el_rebuild. Also fails on a range that the output lacks. */
ElSprite *el_rebuild_as(const ElSprite *sprite, const ElSurvey *survey, const ElRebuildOptions *options,
                        const ElRebuildRequest *request, ElRebuildStats *stats, ElError *error);

#endif
