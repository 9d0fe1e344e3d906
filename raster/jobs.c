#include "raster/jobs.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "raster/allocate.h"

/* A frame's phases follow each other within microseconds, far sooner than a sleeper wakes, so an
   idle thread polls this many times first. It yields each time in case cores are short. */
enum { POLLS_BEFORE_SLEEP = 400 };

typedef struct Thread {
    pthread_t handle;
    JobPool *pool;
    uint32_t number;
} Thread;

struct JobPool {
    /* Taking one from `unclaimed` claims a job, and only then may a thread read `jobs`. So a run
       waits for its jobs alone, never for a thread that has not woken. */
    _Alignas(CACHE_LINE) atomic_int_fast64_t unclaimed;
    atomic_uint unfinished;
    _Alignas(CACHE_LINE) Jobs jobs;
    atomic_bool closing;
    pthread_mutex_t lock;
    pthread_cond_t work_posted, work_finished;
    uint64_t shared_nanoseconds;
    uint32_t helper_count;
    Thread helpers[];
};

static void work(JobPool *pool, uint32_t thread) {
    int_fast64_t left;
    while ((left = atomic_fetch_sub(&pool->unclaimed, 1)) > 0) {
        pool->jobs.run(pool->jobs.data, pool->jobs.count - (uint32_t)left, thread);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1 && thread != 0) {
            pthread_mutex_lock(&pool->lock);
            pthread_cond_signal(&pool->work_finished);
            pthread_mutex_unlock(&pool->lock);
        }
    }
}

static bool has_news(JobPool *pool) {
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->closing);
}

static bool is_finished(JobPool *pool) {
    return atomic_load(&pool->unfinished) == 0;
}

static void wait_until(JobPool *pool, bool (*holds)(JobPool *), pthread_cond_t *signal) {
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP; poll++) {
        if (holds(pool)) return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (!holds(pool)) pthread_cond_wait(signal, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void wake_helpers(JobPool *pool) {
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);
}

static void *helper_main(void *argument) {
    Thread *thread = argument;
    fesetenv(FE_DFL_ENV);
    while (!atomic_load(&thread->pool->closing)) {
        work(thread->pool, thread->number);
        wait_until(thread->pool, has_news, &thread->pool->work_posted);
    }
    return NULL;
}

JobPool *job_pool_create(uint32_t threads, tw_error *error) {
    JobPool *pool = allocate_aligned(sizeof *pool + threads * sizeof(Thread));
    if (!pool) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    *pool = (JobPool){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work_posted = PTHREAD_COND_INITIALIZER,
        .work_finished = PTHREAD_COND_INITIALIZER,
    };
    for (; pool->helper_count < threads - 1; pool->helper_count++) {
        Thread *helper = &pool->helpers[pool->helper_count];
        *helper = (Thread){.pool = pool, .number = pool->helper_count + 1};
        int failure = pthread_create(&helper->handle, NULL, helper_main, helper);
        if (failure) {
            tw_error_set(error, TW_ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure));
            job_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void job_pool_destroy(JobPool *pool) {
    if (!pool) return;
    atomic_store(&pool->closing, true);
    wake_helpers(pool);
    for (uint32_t i = 0; i < pool->helper_count; i++) pthread_join(pool->helpers[i].handle, NULL);
    pthread_cond_destroy(&pool->work_posted);
    pthread_cond_destroy(&pool->work_finished);
    pthread_mutex_destroy(&pool->lock);
    free_aligned(pool);
}

void job_pool_run(JobPool *pool, Jobs jobs) {
    if (jobs.count <= 1) {
        if (jobs.count) jobs.run(jobs.data, 0, 0);
        return;
    }
    const uint64_t start = clock_nanoseconds(CLOCK_MONOTONIC);
    pool->jobs = jobs;
    atomic_store(&pool->unfinished, jobs.count);
    atomic_store(&pool->unclaimed, jobs.count);
    wake_helpers(pool);
    work(pool, 0);
    wait_until(pool, is_finished, &pool->work_finished);
    pool->shared_nanoseconds += clock_nanoseconds(CLOCK_MONOTONIC) - start;
}

double job_pool_shared_seconds(const JobPool *pool) {
    return (double)pool->shared_nanoseconds * 1e-9;
}
