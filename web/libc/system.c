/* The calls of Linux that the program makes and Emscripten lacks. */
#include <emscripten/threading.h>
#include <errno.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

/* Each is a worker with its own instance of the module, and a laptop gains little from more. */
enum { MOST_CORES = 8 };

/* A new thread starts only when the runtime's own thread is idle. That one must therefore never
   wait for a helper, and is told of one core. A page that is not isolated has no other thread. */
int sched_getaffinity(pid_t process, size_t size, cpu_set_t *cores) {
    (void)process;
    const int count = emscripten_is_main_runtime_thread() ? 1 : emscripten_num_logical_cores();
    memset(cores, 0, size);
    for (int core = 0; core < count && core < MOST_CORES; core++) CPU_SET_S(core, size, cores);
    return 0;
}

int __sched_cpucount(size_t size, const cpu_set_t *cores) {
    int count = 0;
    for (size_t core = 0; core < 8 * size; core++) count += CPU_ISSET_S(core, size, cores);
    return count;
}

void *reallocarray(void *array, size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(array, bytes);
}

ssize_t getrandom(void *bytes, size_t size, unsigned flags) {
    (void)flags;
    return getentropy(bytes, size) == 0 ? (ssize_t)size : -1;
}

// NOLINTNEXTLINE(readability-non-const-parameter): POSIX fixes the types
int posix_spawnp(pid_t *child, const char *program, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const *arguments,
                 char *const *environment) {
    (void)child, (void)program, (void)actions, (void)attributes, (void)arguments, (void)environment;
    return ENOSYS;
}
