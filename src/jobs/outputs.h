/* Choosing outputs, and keeping them off the inputs. */
#ifndef EL_JOBS_OUTPUTS_H
#define EL_JOBS_OUTPUTS_H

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

/* The format that a rebuilt `input` has, unless another is asked for. */
ElFormat el_format_after(const char *input);

/* `name` inside `folder`, with the extension of `format`. Release it with free. */
char *el_output_path(const char *folder, const char *name, ElFormat format, ElError *error);

#endif
