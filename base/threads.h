/* Threads for work outside a context. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include <pthread.h>
#include <sched.h>

#include "tilewright/context.h"

/* What the user asked for, or if that is 0 every core that the process may use. */
static inline uint32_t threads_to_use(uint32_t asked) {
    cpu_set_t cores;
    if (asked) return asked;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

/* Runs `work` on up to `count` threads, this one among them, and waits for all. A thread that
   cannot be started must be able to leave its share to the others. */
static inline void threads_share(uint32_t count, void *(*work)(void *user), void *user) {
    pthread_t helpers[TW_MAX_THREADS];
    uint32_t started = 0;
    while (started + 1 < count && started + 1 < TW_MAX_THREADS &&
           pthread_create(&helpers[started], NULL, work, user) == 0)
        started++;
    work(user);
    while (started) pthread_join(helpers[--started], NULL);
}

#endif
