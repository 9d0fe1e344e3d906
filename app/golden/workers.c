/* The cases are sorted by scene, and each worker claims a run of them that share one. A worker
   writes its place down in shared memory; if it dies, the next one carries on from there. */
#include "app/golden/workers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/golden/check.h"
#include "app/golden/plan.h"
#include "base/clock.h"
#include "base/threads.h"

/* Each holds a scene of its own, so further cores go to threads within them. */
enum { MAX_WORKERS = 8 };

typedef struct Claim {
    uint32_t next, end;
} Claim;

typedef struct Progress {
    atomic_uint unclaimed, finished;
    Claim claims[MAX_WORKERS];
} Progress;

typedef struct WorkerPool {
    const Results *results;
    const GoldenCase **queue;
    uint32_t case_count, worker_count, threads_each;
    Progress *progress;
    char temporary[PATH_MAX];     /* a folder for the programs' captures, if there are any */
    pid_t processes[MAX_WORKERS]; /* 0 once a worker is done */
} WorkerPool;

/* Runs get shorter toward the end, so that the workers finish together. A program's cases stay
   in one, so that it runs once. */
static bool claim_run(const WorkerPool *pool, Claim *claim) {
    uint32_t first = pool->progress->unclaimed, end;
    do {
        if (first == pool->case_count) return false;
        uint32_t limit = first + (pool->case_count - first - 1) / pool->worker_count + 1;
        if (pool->queue[first]->section->program) limit = pool->case_count;
        const char *key = pool->queue[first]->source;
        for (end = first + 1; end < limit && strcmp(pool->queue[end]->source, key) == 0;) end++;
    } while (!atomic_compare_exchange_weak(&pool->progress->unclaimed, &first, end));
    *claim = (Claim){first, end};
    return true;
}

static void work(const WorkerPool *pool, Claim *claim) {
    Checker checker = {pool->threads_each, .temporary = pool->temporary};
    bool watched = isatty(STDERR_FILENO);
    signal(SIGALRM, SIG_DFL);
    for (; claim->next < claim->end || claim_run(pool, claim); claim->next++) {
        const GoldenCase *test = pool->queue[claim->next];
        double start = clock_milliseconds();
        checker_run_program(&checker, pool->results->suite, test);
        alarm(test->section->timeout_seconds);
        check_case(&checker, test, pool->results);
        alarm(0);
        results_of(pool->results, test)->seconds = (clock_milliseconds() - start) / 1e3;
        if (watched) fprintf(stderr, "%u of %u\r", ++pool->progress->finished, pool->case_count);
    }
    checker_close(&checker);
}

static bool start_worker(WorkerPool *pool, uint32_t worker, tw_error *error) {
    pid_t command = getpid();
    fflush(NULL);
    pid_t process = fork();
    if (process < 0) {
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot start a process: %s", strerror(errno));
    }
    if (process == 0) {
        /* It must live long enough to end its program, if it has one. */
        prctl(PR_SET_PDEATHSIG, *pool->temporary ? SIGTERM : SIGKILL);
        if (getppid() == command) work(pool, &pool->progress->claims[worker]);
        _exit(0);
    }
    pool->processes[worker] = process;
    return true;
}

static void record_death(const WorkerPool *pool, const GoldenCase *test, int status) {
    CaseResult *result = results_of(pool->results, test);
    *result = (CaseResult){0};
    if (!WIFSIGNALED(status)) {
        tw_error_set(&result->error, TW_ERROR_SYSTEM, "rendering ended its process with status %d",
                     WEXITSTATUS(status));
    } else if (WTERMSIG(status) == SIGALRM) {
        result->seconds = test->section->timeout_seconds;
        tw_error_set(&result->error, TW_ERROR_SYSTEM, "stopped at its timeout of %u s",
                     test->section->timeout_seconds);
    } else {
        tw_error_set(&result->error, TW_ERROR_SYSTEM, "rendering crashed: %s",
                     strsignal(WTERMSIG(status)));
    }
}

static bool supervise(WorkerPool *pool, tw_error *error) {
    for (uint32_t running = pool->worker_count; running;) {
        int status;
        pid_t process = wait(&status);
        if (process < 0 && errno == EINTR) continue;
        if (process < 0) return TW_FAIL(error, TW_ERROR_SYSTEM, "lost track of the workers");
        uint32_t worker = 0;
        while (worker < pool->worker_count && pool->processes[worker] != process) worker++;
        if (worker == pool->worker_count) continue;
        pool->processes[worker] = 0;
        Claim *claim = &pool->progress->claims[worker];
        if (claim->next < claim->end) {
            record_death(pool, pool->queue[claim->next++], status);
            if (!start_worker(pool, worker, error)) return false;
        } else {
            running--;
        }
    }
    return true;
}

static bool run_pool(WorkerPool *pool, tw_error *error) {
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no exit status is kept */
    bool done = true;
    for (uint32_t i = 0; done && i < pool->worker_count; i++) done = start_worker(pool, i, error);
    done = done && supervise(pool, error);
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        if (pool->processes[i] && kill(pool->processes[i], SIGKILL) == 0) {
            waitpid(pool->processes[i], NULL, 0);
        }
    }
    return done;
}

/* A signal handler may call this, so it cannot use opendir, which allocates. */
static void remove_temporary(const void *path) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            unlinkat(folder, entry->d_name, 0);
            at += entry->d_reclen;
        }
    }
    close(folder);
    rmdir(path);
}

static bool run_with_folder(WorkerPool *pool, tw_error *error) {
    bool has_programs = false;
    for (uint32_t i = 0; i < pool->case_count; i++)
        has_programs |= pool->queue[i]->section->program != NULL;
    if (!has_programs) return run_pool(pool, error);
    const char *place = getenv("TMPDIR");
    char made[PATH_MAX];
    snprintf(made, sizeof made, "%s/tilewright-XXXXXX", place && *place ? place : "/tmp");
    /* The programs run in another folder, so they need the whole path. */
    if (!mkdtemp(made) || !realpath(made, pool->temporary))
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot make %s: %s", made, strerror(errno));
    Cleanup cleanup = {remove_temporary, .user = pool->temporary};
    interrupt_add(&cleanup);
    const bool done = run_pool(pool, error);
    remove_temporary(pool->temporary);
    interrupt_drop(&cleanup);
    return done;
}

bool workers_run(const Results *results, uint32_t threads, tw_error *error) {
    WorkerPool pool = {results, .case_count = results->suite->case_count};
    if (!pool.case_count) return true;
    threads = threads_to_use(threads);
    pool.worker_count = threads < MAX_WORKERS ? threads : MAX_WORKERS;
    if (pool.worker_count > pool.case_count) pool.worker_count = pool.case_count;
    pool.threads_each = (threads - 1) / pool.worker_count + 1;
    if (pool.threads_each > TW_MAX_THREADS) pool.threads_each = TW_MAX_THREADS;
    pool.progress = mmap(NULL, sizeof *pool.progress, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pool.progress == MAP_FAILED) return TW_OUT_OF_MEMORY(error);
    pool.queue = plan_sort(results->suite, offsetof(GoldenCase, source));
    bool done = pool.queue ? run_with_folder(&pool, error) : TW_OUT_OF_MEMORY(error);
    free(pool.queue);
    munmap(pool.progress, sizeof *pool.progress);
    return done;
}
