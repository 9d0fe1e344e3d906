/* The cases are sorted by scene, and each worker claims a run of them that share one. A worker
   writes its place down in shared memory; if it dies, the next one carries on from there. */
#include "app/golden/workers.h"
#include "app/clock.h"

#include <errno.h>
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
#include "app/threads.h"

/* Each holds a scene of its own, so further cores go to threads within them. */
enum { MAX_WORKERS = 8 };

typedef struct Claim {
    uint32_t next, end;
} Claim;

typedef struct Board {
    atomic_uint unclaimed, finished;
    Claim claims[MAX_WORKERS];
} Board;

typedef struct Crew {
    const Results *results;
    const GoldenCase **queue;
    uint32_t case_count, worker_count, threads_each;
    Board *board;
    pid_t processes[MAX_WORKERS]; /* 0 once a worker is done */
} Crew;

/* Runs get shorter toward the end, so that the workers finish together. */
static bool claim_run(const Crew *crew, Claim *claim) {
    uint32_t first = crew->board->unclaimed, end;
    do {
        if (first == crew->case_count) return false;
        uint32_t limit = first + (crew->case_count - first - 1) / crew->worker_count + 1;
        const char *key = crew->queue[first]->scene;
        for (end = first + 1; end < limit && strcmp(crew->queue[end]->scene, key) == 0;) end++;
    } while (!atomic_compare_exchange_weak(&crew->board->unclaimed, &first, end));
    *claim = (Claim){first, end};
    return true;
}

static void work(const Crew *crew, Claim *claim) {
    Checker checker = {.threads = crew->threads_each};
    bool watched = isatty(STDERR_FILENO);
    signal(SIGALRM, SIG_DFL);
    for (; claim->next < claim->end || claim_run(crew, claim); claim->next++) {
        const GoldenCase *test = crew->queue[claim->next];
        double start = clock_milliseconds();
        alarm(test->timeout_seconds);
        check_case(&checker, test, crew->results);
        alarm(0);
        results_of(crew->results, test)->seconds = (clock_milliseconds() - start) / 1e3;
        if (watched) fprintf(stderr, "%u of %u\r", ++crew->board->finished, crew->case_count);
    }
    checker_close(&checker);
}

static bool start_worker(Crew *crew, uint32_t worker, tw_error *error) {
    pid_t command = getpid();
    fflush(NULL);
    pid_t process = fork();
    if (process < 0) {
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot start a process: %s", strerror(errno));
    }
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() == command) work(crew, &crew->board->claims[worker]);
        _exit(0);
    }
    crew->processes[worker] = process;
    return true;
}

static void record_death(const Crew *crew, const GoldenCase *test, int status) {
    CaseResult *result = results_of(crew->results, test);
    *result = (CaseResult){0};
    if (!WIFSIGNALED(status)) {
        tw_error_set(&result->error, TW_ERROR_SYSTEM, "rendering ended its process with status %d",
                     WEXITSTATUS(status));
    } else if (WTERMSIG(status) == SIGALRM) {
        result->seconds = test->timeout_seconds;
        tw_error_set(&result->error, TW_ERROR_SYSTEM, "stopped at its timeout of %u s",
                     test->timeout_seconds);
    } else {
        tw_error_set(&result->error, TW_ERROR_SYSTEM, "rendering crashed: %s",
                     strsignal(WTERMSIG(status)));
    }
}

static bool supervise(Crew *crew, tw_error *error) {
    for (uint32_t running = crew->worker_count; running;) {
        int status;
        pid_t process = wait(&status);
        if (process < 0 && errno == EINTR) continue;
        if (process < 0) return TW_FAIL(error, TW_ERROR_SYSTEM, "lost track of the workers");
        uint32_t worker = 0;
        while (worker < crew->worker_count && crew->processes[worker] != process) worker++;
        if (worker == crew->worker_count) continue;
        crew->processes[worker] = 0;
        Claim *claim = &crew->board->claims[worker];
        if (claim->next < claim->end) {
            record_death(crew, crew->queue[claim->next++], status);
            if (!start_worker(crew, worker, error)) return false;
        } else {
            running--;
        }
    }
    return true;
}

static bool run_crew(Crew *crew, tw_error *error) {
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no exit status is kept */
    bool done = true;
    for (uint32_t i = 0; done && i < crew->worker_count; i++) done = start_worker(crew, i, error);
    done = done && supervise(crew, error);
    for (uint32_t i = 0; i < crew->worker_count; i++) {
        if (crew->processes[i] && kill(crew->processes[i], SIGKILL) == 0) {
            waitpid(crew->processes[i], NULL, 0);
        }
    }
    return done;
}

bool workers_run(const Results *results, uint32_t threads, tw_error *error) {
    Crew crew = {results, .case_count = results->suite->case_count};
    if (!crew.case_count) return true;
    threads = threads_to_use(threads);
    crew.worker_count = threads < MAX_WORKERS ? threads : MAX_WORKERS;
    if (crew.worker_count > crew.case_count) crew.worker_count = crew.case_count;
    crew.threads_each = (threads - 1) / crew.worker_count + 1;
    if (crew.threads_each > TW_MAX_THREADS) crew.threads_each = TW_MAX_THREADS;
    crew.board =
        mmap(NULL, sizeof *crew.board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (crew.board == MAP_FAILED) return TW_OUT_OF_MEMORY(error);
    crew.queue = plan_sort(results->suite, offsetof(GoldenCase, scene));
    bool done = crew.queue ? run_crew(&crew, error) : TW_OUT_OF_MEMORY(error);
    free(crew.queue);
    munmap(crew.board, sizeof *crew.board);
    return done;
}
