/* Hashes of what an output is made from. */
#ifndef EL_JOBS_OUTPUT_RECIPE_H
#define EL_JOBS_OUTPUT_RECIPE_H

#include "jobs/unit/kin.h"

enum {
    EL_NO_RECIPE = 0, /* of a unit that is read from a pipe, which cannot be hashed as well */
};

/* Hashes this build of the library, the options and the content of every input, a relative's too. `retouches`
 * is their hash. */
bool el_recipe(const ElOutcome *outcome, const ElBuildOptions *options, const ElKin *kin, uint64_t retouches,
               uint64_t *recipe, ElError *error);

#endif
