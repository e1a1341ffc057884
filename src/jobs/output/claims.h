/* Keeping outputs off the inputs, and off one another. */
#ifndef EL_JOBS_OUTPUT_CLAIMS_H
#define EL_JOBS_OUTPUT_CLAIMS_H

#include "eyelevel/build.h"

/* The files that a job reads and writes. Start it zeroed, and free it with el_claims_free. */
typedef struct ElClaims {
    struct ElClaim *items;
    int count, capacity;
} ElClaims;

/* `owner` names the unit that writes them, or is NULL for files that are only read. It is borrowed. */
bool el_claims_add(ElClaims *claims, const char *path, const char *owner, ElError *error);
bool el_claims_add_all(ElClaims *claims, const ElPaths *paths, const char *owner, ElError *error);

/* Fails if a file that is written is claimed twice. */
bool el_claims_settle(ElClaims *claims, ElError *error);
void el_claims_free(ElClaims *claims);

#endif
