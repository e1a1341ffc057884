/* A sprite's frames, packed into compressed sheets for the page. */
#ifndef EL_REPORT_ATLAS_H
#define EL_REPORT_ATLAS_H

#include "eyelevel/sprite.h"

#include <jansson.h>

/* An Atlas of viewer/types.js, or NULL and an error. `guessed` may be NULL. Frames that have more than
 * `most_texels` in all are halved until they do not. */
json_t *el_report_atlas(const ElSprite *sprite, const ElSprite *guessed, size_t most_texels, ElError *error);

#endif
