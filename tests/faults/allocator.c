#include "tests/faults/allocator.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#include "tests/core/harness.h"

/* A sanitizer allocates before it is ready to check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))
#define EXPORTED __attribute__((visibility("default"))) UNCHECKED

/* The function that does the work is a sanitizer's, if there is one, or else the C library's. */
#define DECLARE(result, name, ...) \
    result libc_##name(__VA_ARGS__) __asm__("__libc_" #name); \
    result sanitizer_##name(__VA_ARGS__) __asm__("__interceptor_" #name) __attribute__((weak)); \
    EXPORTED result own_##name(__VA_ARGS__) __asm__(#name)
#define REAL(name) (sanitizer_##name ? sanitizer_##name : libc_##name)

DECLARE(void *, malloc, size_t size);
DECLARE(void *, calloc, size_t count, size_t size);
DECLARE(void *, realloc, void *old, size_t size);
DECLARE(void *, memalign, size_t alignment, size_t size);
DECLARE(void, free, void *block);

typedef int CreateThread(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
CreateThread sanitizer_create_thread __asm__("__interceptor_pthread_create") __attribute__((weak));
EXPORTED CreateThread own_create_thread __asm__("pthread_create");
EXPORTED void *own_aligned_alloc(size_t alignment, size_t size) __asm__("aligned_alloc");
EXPORTED int own_posix_memalign(void **out, size_t alignment,
                                size_t size) __asm__("posix_memalign");

atomic_uint allocations;
static atomic_uint refused; /* the request's number; 0 is none */
static atomic_int live_blocks;
/* False while a thread is being started. That is one request, whatever it allocates. */
static _Thread_local bool is_watched;

static __attribute__((constructor)) void watch_first_thread(void) {
    is_watched = true;
}

static UNCHECKED bool is_granted(void) {
    if (!is_watched || ++allocations != refused) return true;
    errno = ENOMEM;
    return false;
}

static UNCHECKED void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

void *own_malloc(size_t size) {
    return is_granted() ? counted(REAL(malloc)(size)) : NULL;
}

void *own_calloc(size_t count, size_t size) {
    return is_granted() ? counted(REAL(calloc)(count, size)) : NULL;
}

void *own_realloc(void *old, size_t size) {
    if (!is_granted()) return NULL;
    live_blocks -= old != NULL;
    return counted(REAL(realloc)(old, size));
}

void *own_memalign(size_t alignment, size_t size) {
    if (alignment > 1 << 20) abort(); /* as the allocator does that Chromium brings */
    return is_granted() ? counted(REAL(memalign)(alignment, size)) : NULL;
}

void *own_aligned_alloc(size_t alignment, size_t size) {
    return own_memalign(alignment, size);
}

int own_posix_memalign(void **out, size_t alignment, size_t size) {
    *out = own_memalign(alignment, size);
    return *out ? 0 : ENOMEM;
}

void own_free(void *block) {
    live_blocks -= block != NULL;
    REAL(free)(block);
}

typedef struct ThreadStart {
    void *(*run)(void *);
    void *argument;
} ThreadStart;

static void *run_watched(void *block) {
    const ThreadStart start = *(ThreadStart *)block;
    own_free(block);
    is_watched = true;
    return start.run(start.argument);
}

int own_create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                      void *argument) {
    ThreadStart *start = own_malloc(sizeof *start);
    if (!start) return EAGAIN;
    *start = (ThreadStart){run, argument};
    is_watched = false;
    CreateThread *create = sanitizer_create_thread;
    if (!create) create = (CreateThread *)dlsym(RTLD_NEXT, "pthread_create");
    const int failure = create(thread, attributes, run_watched, start);
    is_watched = true;
    if (failure) own_free(start);
    return failure;
}

static bool says_what_it_lacked(const tw_error *error) {
    if (error->status == TW_ERROR_MEMORY) return strstr(error->message, "out of memory");
    return error->status == TW_ERROR_SYSTEM && strstr(error->message, "cannot start a thread");
}

uint32_t refuse_each_request(const char *name, Attempt *attempt, const void *user) {
    tw_error error;
    uint64_t usual = 0;
    EXPECT(attempt(user, &usual, &error), "%s: %s", name, error.message);
    uint32_t failures = 0;
    for (uint32_t request = 1;; request++) {
        const int blocks = live_blocks;
        uint64_t hash = 0;
        error = (tw_error){0};
        refused = allocations + request;
        const bool done = attempt(user, &hash, &error), reached = allocations >= refused;
        refused = 0;
        /* Some of a sanitizer's functions bypass the count, but it finds leaks by itself. */
        const int leaked = sanitizer_malloc ? 0 : live_blocks - blocks;
        EXPECT(leaked == 0, "%s leaks %d blocks without request %u: %s", name, leaked, request,
               error.message);
        EXPECT(!done || hash == usual, "%s silently differs without request %u", name, request);
        EXPECT(done || (reached && says_what_it_lacked(&error)), "%s, without request %u, says: %s",
               name, request, error.message);
        if (!reached) return failures;
        failures += !done;
    }
}
