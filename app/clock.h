#ifndef APP_CLOCK_H
#define APP_CLOCK_H

#include <time.h>

/* Since some moment in the past. It never goes back. */
static inline double clock_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif
