#include "core/memory.h"

/* Bytes. Far above any real sprite's largest array, and low enough that a sum of two cannot overflow. */
static const size_t LARGEST_BLOCK = ((size_t)1 << 31) - 1;

struct ElPoolBlock {
    struct ElPoolBlock *older;
    max_align_t room[];
};

static bool fits(size_t count, size_t size) {
    return size == 0 || count <= LARGEST_BLOCK / size;
}

static void *checked(void *block, ElError *error) {
    if (!block) {
        el_error_set(error, EL_ERROR_MEMORY, "out of memory");
    }
    return block;
}

/* The extra byte keeps an empty request from looking like a failure. */
void *el_allocate(size_t count, size_t size, ElError *error) {
    return checked(fits(count, size) ? calloc(count * size + 1, 1) : NULL, error);
}

void *el_reallocate(void *block, size_t count, size_t size, ElError *error) {
    return checked(fits(count, size) ? realloc(block, count * size + 1) : NULL, error);
}

void *el_pool_allocate(ElPool *pool, size_t count, size_t size, ElError *error) {
    struct ElPoolBlock *block =
        checked(fits(count, size) ? calloc(sizeof *block + count * size, 1) : NULL, error);
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->older = pool->newest;
    pool->newest = block;
    return block->room;
}

void el_pool_free(ElPool *pool) {
    while (pool->newest) {
        struct ElPoolBlock *older = pool->newest->older;
        free(pool->newest);
        pool->newest = older;
    }
}
