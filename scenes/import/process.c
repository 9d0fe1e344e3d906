#include "scenes/import/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "scenes/allowance.h"
#include "scenes/import/locations.h"

ImportLimits import_limits(const char *model_path, const LoadOptions *options) {
    const uint64_t size = file_size(model_path);
    return (ImportLimits){allowance_of(RESOURCE_IMPORTER_MIB, size, options) << MIB_SHIFT,
                          (uint32_t)allowance_of(RESOURCE_IMPORTER_SECONDS, size, options)};
}

static void lower_limit(unsigned resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur <= value) return;
    limit.rlim_cur = value;
    setrlimit(resource, &limit);
}

void import_confine(ImportLimits limits) {
    lower_limit(RLIMIT_CORE, 0);
    /* The limit is on CPU time, so that a busy machine refuses nothing that an idle one takes. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGXCPU, SIG_DFL);
    lower_limit(RLIMIT_CPU, limits.seconds ? limits.seconds : 1);
    /* Counted from what is mapped already, which under a sanitizer is terabytes. */
    char pages[32] = "";
    FILE *status = fopen("/proc/self/statm", "re");
    if (status) {
        if (!fgets(pages, sizeof pages, status)) pages[0] = 0;
        fclose(status);
    }
    uint64_t mapped = strtoull(pages, NULL, 10);
    lower_limit(RLIMIT_AS, mapped * (uint64_t)getpagesize() + limits.bytes);
}

/* An installed tree may have been moved as a whole. */
static bool find_in_same_prefix(const char *folder, const char *suffix, char path[PATH_MAX]) {
    int length = (int)strlen(folder) - (int)strlen(suffix);
    return length >= 0 && strcmp(folder + length, suffix) == 0 &&
           snprintf(path, PATH_MAX, "%.*s/%s", length, folder, IMPORT_UNDER_PREFIX) < PATH_MAX &&
           access(path, X_OK) == 0;
}

bool import_find_helper(char path[PATH_MAX], tw_error *error) {
    if (!IMPORT_ENABLED) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                       "this build reads no FBX, Collada or 3MF; install libassimp-dev, "
                       "libxml2-dev and libzip-dev, "
                       "and build with -Dassimp=enabled");
    }
    char folder[PATH_MAX], build[PATH_MAX];
    const char *found = IMPORT_INSTALLED;
    if (file_own_folder(folder)) {
        /* Only a program in the build tree trusts that tree, which may since be anybody's. */
        if (realpath(IMPORT_BUILD_ROOT, build) && strncmp(folder, build, strlen(build)) == 0 &&
            folder[strlen(build)] == '/') {
            found = IMPORT_BUILT;
        } else if (find_in_same_prefix(folder, "/" IMPORT_BINDIR "/", path) ||
                   find_in_same_prefix(folder, "/" IMPORT_LIBDIR "/", path)) {
            return true;
        }
    }
    snprintf(path, PATH_MAX, "%s", found);
    return true;
}

/* Returns 0 or an error number. */
static int spawn(const char *const arguments[], int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem) return problem;
    problem = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!problem) {
        problem =
            posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    if (!problem) {
        problem =
            posix_spawn(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static bool collect(int input, ImportLimits limits, ImportReply *reply, tw_error *error) {
    enum { BLOCK_BYTES = 65536 };
    while (reply->size <= limits.bytes) {
        const size_t used = reply->size % BLOCK_BYTES;
        if (!used && !array_make_room(&reply->bytes, reply->size / BLOCK_BYTES, BLOCK_BYTES))
            return TW_OUT_OF_MEMORY(error);
        ssize_t count = read(input, reply->bytes + reply->size, BLOCK_BYTES - used);
        if (count == 0) return true;
        if (count > 0) {
            reply->size += (size_t)count;
        } else if (errno != EINTR) {
            return TW_FAIL(error, TW_ERROR_SYSTEM, "the importer: %s", strerror(errno));
        }
    }
    return TW_FAIL(error, TW_ERROR_MEMORY, "the importer's reply is too large; " ALLOWANCE_HINT);
}

bool import_run_helper(const char *helper, const char *model_path, const LoadOptions *options,
                       ImportLimits limits, ImportReply *reply, tw_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return TW_FAIL(error, TW_ERROR_SYSTEM, "%s", strerror(errno));
    char bytes[24], seconds[16];
    snprintf(bytes, sizeof bytes, "%ju", (uintmax_t)limits.bytes);
    snprintf(seconds, sizeof seconds, "%u", limits.seconds);
    pid_t child;
    int problem = spawn((const char *[]){helper, model_path,
                                         options->allowed_folder ? options->allowed_folder : "",
                                         options->keep_uvs ? "yes" : "", bytes, seconds,
                                         options->animated ? "yes" : "", options->animation, NULL},
                        ends[1], &child);
    close(ends[1]);
    bool done = !problem && collect(ends[0], limits, reply, error);
    close(ends[0]);
    if (problem) {
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot start the importer %s: %s", helper,
                       strerror(problem));
    }
    if (!done) kill(child, SIGKILL);
    /* If the caller ignores SIGCHLD there is no status, and the reply speaks for itself. */
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (!done || status == 0) return done;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                       "the importer was stopped after %u s of CPU time; " ALLOWANCE_HINT,
                       limits.seconds);
    }
    if (WIFSIGNALED(status)) {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "the importer crashed (%s); the file may be damaged",
                       strsignal(WTERMSIG(status)));
    }
    return TW_FAIL(error, TW_ERROR_SYSTEM, "the importer %s ended with status %d", helper,
                   WEXITSTATUS(status));
}
