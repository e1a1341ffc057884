/* Telling files apart by their content. */
#ifndef EL_JOBS_HASH_H
#define EL_JOBS_HASH_H

#include "eyelevel/base.h"

enum {
    EL_HASH_TEXT = 17 /* bytes: 64 bits in hexadecimal, and a terminator */
};

/* Hashes a file's content, with `*hash` as the seed. */
bool el_hash_file(const char *path, uint64_t *hash, ElError *error);

void el_hash_print(uint64_t hash, char text[EL_HASH_TEXT]);

#endif
