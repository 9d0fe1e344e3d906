#include "renderer/compilation.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

const char *environment_or(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && value[strspn(value, " \t")] ? value : fallback;
}

static bool system_error(tw_error *error, const char *what, const char *name, int number) {
    return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot %s %s: %s", what, name, strerror(number));
}

bool compilation_begin(Compilation *compilation, tw_error *error) {
    const char *parent = environment_or("TMPDIR", "/tmp");
    *compilation = (Compilation){0};
    snprintf(compilation->folder, sizeof compilation->folder, "%s/tilewright-shader-XXXXXX",
             parent);
    return mkdtemp(compilation->folder) || system_error(error, "create a folder in", parent, errno);
}

Path compilation_path(const Compilation *compilation, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", compilation->folder, name);
    return path;
}

bool compilation_write(const Compilation *compilation, const char *name, const void *bytes,
                       size_t size, tw_error *error) {
    const Path path = compilation_path(compilation, name);
    file_make_folders(path.text, 0700);
    FILE *file = fopen(path.text, "wbe");
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    return (file && fclose(file) == 0 && written) || system_error(error, "write", path.text, errno);
}

/* Returns 0 or an errno value. Both of the program's outputs go to the log. */
static int run_logged(char *const *words, const char *log, int *status) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) return failure;
    pid_t process = 0;
    failure =
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT, 0600);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!failure) failure = posix_spawnp(&process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!failure && waitpid(process, status, 0) < 0) {
        if (errno != EINTR) failure = errno;
    }
    return failure;
}

bool compilation_run(Compilation *compilation, CompilerCall call, tw_error *error) {
    const Path log = compilation_path(compilation, "log");
    int status = 0, failure = run_logged((char *const *)call.words, log.text, &status);
    if (failure) {
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot run %s '%s': %s; %s", call.noun,
                       call.words[0], strerror(failure), call.remedy);
    }
    uint8_t *bytes;
    size_t size;
    if (!file_read(log.text, &bytes, &size, error)) return false;
    compilation->log = (char *)bytes;
    compilation->succeeded = status == 0;
    text_scrub(compilation->log, '?', "\n\t");
    return true;
}

/* The line that first says "error", or else the first of all. */
static const char *first_complaint(const char *log) {
    const char *at = strcasestr(log, "error: ");
    while (at && at > log && at[-1] != '\n') at--;
    return at ? at : log;
}

bool compilation_check(const Compilation *compilation, tw_error *error) {
    if (compilation->succeeded) return true;
    const char *line =
        *compilation->log ? first_complaint(compilation->log) : "the compiler gave no reason";
    int length = (int)strcspn(line, "\n");
    while (length && line[length - 1] == ' ') length--;
    return TW_FAIL(error, TW_ERROR_INVALID, "does not compile: %.*s", length, line);
}

/* The compiler lists the files that it read as a Makefile's rule, after the target's colon. */
static void note_inputs(const Compilation *compilation, const FileSink *inputs) {
    uint8_t *rule;
    size_t size;
    if (!file_read(compilation_path(compilation, COMPILATION_RULE).text, &rule, &size, NULL))
        return;
    char *name = (char *)rule, *end = name;
    for (const char *c = strstr(name, ": "); c && *c; c++) {
        const bool escaped =
            c[1] && ((*c == '\\' && strchr(" #", c[1])) || (*c == '$' && c[1] == '$'));
        if (escaped || !strchr(" \n", *c)) {
            *end++ = *(c += escaped);
            continue;
        }
        *end = 0;
        if (access(name, F_OK) == 0) file_note(inputs, name, "part of the shader");
        end = name;
    }
    free(rule);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void compilation_end(const Compilation *compilation, const FileSink *inputs) {
    note_inputs(compilation, inputs);
    nftw(compilation->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
