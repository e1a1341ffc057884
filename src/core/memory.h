/* Checked allocation. */
#ifndef EL_CORE_MEMORY_H
#define EL_CORE_MEMORY_H

#include "core/error.h"

#include <stdlib.h>

/* Zeroed room for `count` items, or NULL and an error. Release it with free. */
void *el_allocate(size_t count, size_t size, ElError *error);

/* Like realloc: new room is not zeroed, and the old block survives a failure. */
void *el_reallocate(void *block, size_t count, size_t size, ElError *error);

/* Allocations that are released together. Start it zeroed; one thread uses it at a time. */
typedef struct ElPool {
    struct ElPoolBlock *newest;
    bool failed; /* some allocation did, so a run of them needs one check at its end */
} ElPool;

/* Zeroed room that lives until el_pool_free, or NULL and an error. */
void *el_pool_allocate(ElPool *pool, size_t count, size_t size, ElError *error);
void el_pool_free(ElPool *pool);

#endif
