/* The host's threads. They are not modeled units: any thread may take any job. */
#ifndef RASTER_JOBS_H
#define RASTER_JOBS_H

#include <stdint.h>

#include "tilewright/error.h"

typedef struct JobPool JobPool;

/* `count` jobs, each a call of run(data, index, thread). The calling thread is number 0. */
typedef struct Jobs {
    void (*run)(void *data, uint32_t index, uint32_t thread);
    void *data;
    uint32_t count;
} Jobs;

JobPool *job_pool_create(uint32_t threads, tw_error *error);
void job_pool_destroy(JobPool *pool);

/* Starts the jobs in order of their index, and returns when all are done. */
void job_pool_run(JobPool *pool, Jobs jobs);

/* The wall time spent so far in runs of more than one job. */
double job_pool_shared_seconds(const JobPool *pool);

#endif
