/* Hashes of what an output is made from. */
#ifndef EL_JOBS_RECIPE_H
#define EL_JOBS_RECIPE_H

#include "jobs/kin.h"

enum {
    EL_NO_RECIPE = 0,  /* of a unit that is read from a pipe, which cannot be hashed as well */
    EL_HASH_TEXT = 17, /* bytes: 64 bits in hexadecimal, and a terminator */
};

/* Hashes this build of the library, the options and the content of every input, a relative's too. `retouches`
 * is their hash. */
bool el_recipe(const ElOutcome *outcome, const ElBuildOptions *options, const ElKin *kin, uint64_t retouches,
               uint64_t *recipe, ElError *error);

/* Hashes a file's content, with `*hash` as the seed. */
bool el_hash_file(const char *path, uint64_t *hash, ElError *error);

void el_hash_print(uint64_t hash, char text[EL_HASH_TEXT]);

#endif
