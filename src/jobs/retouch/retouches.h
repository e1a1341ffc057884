/* A unit's edited frames, and laying them over its build. */
#ifndef EL_JOBS_RETOUCH_RETOUCHES_H
#define EL_JOBS_RETOUCH_RETOUCHES_H

#include "eyelevel/fit.h"
#include "jobs/retouch/folder.h"

/* Start it zeroed, and free it with el_retouches_free, after a failure too. */
typedef struct ElRetouches {
    ElRetouchFolder folder;
    ElOverpaint *overpaints; /* one for each note; without pictures unless it was edited and can be used */
    ElWarnings warnings;     /* of those that cannot */
    uint64_t hash;           /* of all that bears on a build; 0 if nothing does */
} ElRetouches;

/* Fails on damaged notes, and on a picture that cannot be read. */
bool el_retouches_read(const char *root, const char *input, const ElReadOptions *read, ElRetouches *retouches,
                       ElError *error);
void el_retouches_free(ElRetouches *retouches);

/* `vantage` is the sprite's. Adds to the count of frames and to the warnings. */
bool el_retouches_lay(const ElRetouches *retouches, ElSprite *sprite, const ElVantage *vantage, int *count,
                      ElWarnings *warnings, ElError *error);

#endif
