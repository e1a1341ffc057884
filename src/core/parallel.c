#include "core/parallel.h"

#include "core/error.h"

#include <omp.h>
#include <stdatomic.h>

typedef struct Loop {
    ElTask *task;
    void *context;
    int count;
    atomic_int next;
    int failed_index; /* `count` while none has */
    ElError failure;
} Loop;

static void work(Loop *loop) {
    ElError error = {0};
    for (int index = loop->next++; index < loop->count; index = loop->next++) {
        if (loop->task(loop->context, index, &error)) {
            continue;
        }
        loop->next = loop->count;
#pragma omp critical(el_failure)
        if (index < loop->failed_index) {
            loop->failed_index = index;
            loop->failure = error;
        }
    }
}

static void share_with_idle_threads(Loop *loop) {
    for (int helper = 1; helper < omp_get_num_threads() && helper < loop->count; helper++) {
#pragma omp task firstprivate(loop)
        work(loop);
    }
    work(loop);
#pragma omp taskwait
}

bool el_parallel_for(int count, ElTask *task, void *context, ElError *error) {
    Loop loop = {.task = task, .context = context, .count = count, .failed_index = count};
    if (omp_get_level() > 0) {
        /* Inside a task of its own, the wait covers this loop's helpers and no outer loop's. */
#pragma omp task if (0) shared(loop)
        share_with_idle_threads(&loop);
    } else {
#pragma omp parallel
        work(&loop);
    }
    return loop.failed_index == count || EL_FAIL(error, loop.failure.kind, "%s", loop.failure.message);
}

void el_one_at_a_time(void (*action)(void *context), void *context) {
#pragma omp critical(el_exclusive)
    action(context);
}

double el_seconds(void) {
    return omp_get_wtime();
}

void el_set_thread_count(int count) {
    omp_set_num_threads(count);
}
