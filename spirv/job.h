/* What all the steps of making one pipeline share: its memory, and a way out.

   A module may be wrong at any word, and memory may run out at any node. So a failure jumps
   straight back to spirv_pipeline_create, which frees the two pools; nothing else is ever
   allocated. */
#ifndef SPIRV_JOB_H
#define SPIRV_JOB_H

#include <setjmp.h>

#include "base/pool.h"

typedef struct Job {
    Pool scratch, kept; /* the second becomes the pipeline's */
    size_t kept_bytes;
    tw_error *error;
    jmp_buf failure;
} Job;

#define JOB_FAIL(job, ...) (tw_error_set((job)->error, __VA_ARGS__), longjmp((job)->failure, 1))
#define JOB_REQUIRE(job, condition, ...) \
    ((condition) ? (void)0 : JOB_FAIL(job, TW_ERROR_INVALID, __VA_ARGS__))
#define JOB_REFUSE(job, ...) JOB_FAIL(job, TW_ERROR_UNSUPPORTED, __VA_ARGS__)

static inline void *job_allocate(Job *job, Pool *pool, size_t bytes) {
    void *memory = pool_allocate(pool, bytes + 1);
    if (!memory) JOB_FAIL(job, TW_ERROR_MEMORY, "out of memory");
    if (pool == &job->kept) job->kept_bytes += bytes;
    return memory;
}

/* Zeroed arrays. */
#define JOB_NEW(job, type, count) \
    ((type *)job_allocate(job, &(job)->scratch, sizeof(type) * (count)))
#define JOB_KEEP(job, type, count) ((type *)job_allocate(job, &(job)->kept, sizeof(type) * (count)))

#endif
