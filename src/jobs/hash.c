#include "jobs/hash.h"

#include "formats/input.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

bool el_hash_file(const char *path, uint64_t *hash, ElError *error) {
    ElBuffer contents;
    if (!el_file_read(path, EL_LARGEST_SPRITE_FILE, &contents, error)) {
        return false;
    }
    *hash = XXH3_64bits_withSeed(contents.data, contents.size, *hash);
    el_buffer_free(&contents);
    return true;
}

void el_hash_print(uint64_t hash, char text[EL_HASH_TEXT]) {
    snprintf(text, EL_HASH_TEXT, "%016" PRIx64, hash);
}
