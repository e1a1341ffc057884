#include "core/parallel.h"

#include "core/error.h"

#include <omp.h>
#include <stdatomic.h>

typedef struct Loop {
    ElTask *task;
    void *context;
    int count, width;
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
    for (int helper = 1; helper < omp_get_num_threads() && helper < loop->count && helper < loop->width;
         helper++) {
#pragma omp task firstprivate(loop)
        work(loop);
    }
    work(loop);
#pragma omp taskwait
}

bool el_parallel_for_at_most(int width, int count, ElTask *task, void *context, ElError *error) {
    Loop loop = {.task = task, .context = context, .count = count, .width = width, .failed_index = count};
    if (omp_get_level() > 0) {
        /* Inside a task of its own, the wait covers this loop's helpers and no outer loop's. */
#pragma omp task if (0) shared(loop)
        share_with_idle_threads(&loop);
    } else {
#pragma omp parallel num_threads(el_thread_count())
        if (omp_get_thread_num() < width) {
            work(&loop);
        }
    }
    return loop.failed_index == count || el_error_pass_on(&loop.failure, error);
}

bool el_parallel_for(int count, ElTask *task, void *context, ElError *error) {
    return el_parallel_for_at_most(EL_MAX_THREADS, count, task, context, error);
}

int el_thread_count(void) {
    int asked = omp_get_max_threads();
    return asked < EL_MAX_THREADS ? asked : EL_MAX_THREADS;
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
