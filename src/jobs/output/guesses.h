/* The mask of an output's guessed pixels, kept beside its record for the reports of later runs. */
#ifndef EL_JOBS_OUTPUT_GUESSES_H
#define EL_JOBS_OUTPUT_GUESSES_H

#include "core/file.h"
#include "eyelevel/sprite.h"

/* Release it with free. */
char *el_guesses_path(const char *output, ElError *error);

bool el_guesses_add(const char *output, uint64_t recipe, const ElSprite *mask, ElFiles *files,
                    ElError *error);

/* `*mask` is NULL if the file is missing, damaged or of another recipe. `sprite` is the output, read back.
 * Free the mask with el_sprite_free. */
bool el_guesses_read(const char *output, uint64_t recipe, const ElSprite *sprite, ElSprite **mask,
                     ElError *error);

#endif
