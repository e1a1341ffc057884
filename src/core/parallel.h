/* The library's only use of threads. */
#ifndef EL_CORE_PARALLEL_H
#define EL_CORE_PARALLEL_H

#include "eyelevel/base.h"

typedef bool ElTask(void *context, int index, ElError *error);

/* Runs `task` for each index below `count`, starting them in order. Loops nest: a thread that runs out of
 * the outermost loop's work joins any inner one. A failure stops further starts, and the lowest failed index
 * is reported. */
bool el_parallel_for(int count, ElTask *task, void *context, ElError *error);

/* The same, with at most `width` tasks running at once, from 1. The other threads join their inner loops. */
bool el_parallel_for_at_most(int width, int count, ElTask *task, void *context, ElError *error);

/* How many threads a loop has. */
int el_thread_count(void);

/* Runs `action` while no other thread is inside this function. */
void el_one_at_a_time(void (*action)(void *context), void *context);

/* Wall-clock seconds since some fixed moment. */
double el_seconds(void);

#endif
