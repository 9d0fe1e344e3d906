#include "app/golden/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/files/frame_path.h"
#include "app/files/interrupt.h"
#include "app/report/text.h"
#include "base/clock.h"
#include "base/require.h"

static const char blanks[] = " \t";

static bool check_bare_word(const char *word, size_t length, tw_error *error) {
    const size_t digits = strspn(word, "012");
    REQUIRE(strspn(word, "|&;") < length && (digits >= length || !strchr("<>", word[digits])),
            "a program runs without a shell, so '%.*s' would only be an argument; quote it if it "
            "is one",
            (int)length, word);
    return true;
}

bool launch_split(Pool *pool, const char *command, char ***words, tw_error *error) {
    const size_t size = strlen(command) + 1;
    char *end = pool_allocate(pool, size),
         **next = pool_allocate(pool, (size / 2 + 1) * sizeof *next);
    if (!end || !next) return TW_OUT_OF_MEMORY(error);
    *words = next;
    for (const char *c = command; *(c += strspn(c, blanks)); end++) {
        if (!check_bare_word(c, strcspn(c, blanks), error)) return false;
        *next++ = end;
        while (*c && !strchr(blanks, *c)) {
            const bool is_quote = *c == '"' || *c == '\'';
            const char *close = is_quote ? strchr(c + 1, *c) : c;
            REQUIRE(close, "the quote at %s is not closed", c);
            end = is_quote ? mempcpy(end, c + 1, (size_t)(close - c - 1)) : mempcpy(end, c, 1);
            c = close + 1;
        }
    }
    char *path = **words;
    REQUIRE(path && *path, "program takes a command, such as ./game --level 2");
    REQUIRE(path[strcspn(path, "=/\\")] != '=', "give a program a variable with 'env = %s'", path);
    for (char *c = path; (c = strchr(c, '\\'));) *c = '/';
    return true;
}

typedef struct SuiteFolder {
    char text[PATH_MAX];
} SuiteFolder;

static SuiteFolder folder_of(const GoldenSuite *suite) {
    SuiteFolder folder = {"."};
    const int length = (int)(basename(suite->path) - suite->path);
    if (length) snprintf(folder.text, sizeof folder.text, "%.*s", length, suite->path);
    return folder;
}

void launch_write_command(FILE *stream, const GoldenSuite *suite, const GoldenCase *test) {
    fputs("env -C ", stream);
    text_write_shell_operand(stream, folder_of(suite).text);
    for (char **variable = test->section->variables; *variable; variable++) {
        fputc(' ', stream);
        text_write_shell_word(stream, *variable);
    }
    fprintf(
        stream,
        " tilewright run --frames %u -o actual.png --capture actual.capture --capture-frame %u --",
        test->frame + 1, test->frame);
    for (char **word = test->section->program; *word; word++) {
        fputc(' ', stream);
        text_write_shell_word(stream, *word);
    }
}

/* The arguments of `tilewright run`; NULL when memory runs out. */
static char **make_arguments(Pool *pool, const Launch *launch, uint32_t threads) {
    const SuiteSection *section = launch->section;
    const FrameList *list = &section->frames;
    const char *frames = "";
    for (uint32_t i = 0; frames && i <= list->last_range; i++)
        frames = pool_print(pool, "%s%s%u-%u", frames, i ? "," : "", list->ranges[i].first,
                            list->ranges[i].last);
    const char *const own[] = {"tilewright",
                               "run",
                               "--threads",
                               pool_print(pool, "%u", threads),
                               "--isa",
                               tw_isa_describe(section->options.run.host.isa).name,
                               "--frames",
                               pool_print(pool, "%u", frame_list_last(list) + 1),
                               "--capture",
                               launch->captures,
                               "--capture-frame",
                               frames,
                               "--"};
    size_t count = 0;
    while (section->program[count]) count++;
    char **arguments = pool_allocate(pool, sizeof own + (count + 1) * sizeof *arguments);
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) arguments = own[i] ? arguments : NULL;
    if (arguments)
        memcpy(mempcpy(arguments, own, sizeof own), section->program, count * sizeof *arguments);
    return arguments;
}

/* It leads a process group of its own, so that all that the program starts can be ended. If the
   worker is killed, `run` gets a signal, which it passes on. */
static _Noreturn void become_run(char **arguments, char **variables, const char *folder,
                                 int output) {
    static const char *const inherited[] = {"TILEWRIGHT_OUTPUT", "TILEWRIGHT_STATS",
                                            "TILEWRIGHT_GPU", "TILEWRIGHT_BACKEND",
                                            "TILEWRIGHT_SET"};
    for (size_t i = 0; i < sizeof inherited / sizeof *inherited; i++) unsetenv(inherited[i]);
    bool ready = setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 &&
                 dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
                 dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
                 chdir(folder) == 0;
    for (; ready && *variables; variables++) ready = putenv(*variables) == 0;
    if (ready) execv("/proc/self/exe", arguments);
    perror("cannot start it");
    _exit(2);
}

/* Keeps the end of what comes from the pipe. Returns false once that is closed. */
static bool read_output(Launch *launch, int pipe) {
    char fresh[PROGRAM_OUTPUT_BYTES];
    const ssize_t count = read(pipe, fresh, sizeof fresh);
    if (count <= 0) return false;
    const size_t length = strlen(launch->output), room = PROGRAM_OUTPUT_BYTES - (size_t)count,
                 kept = length < room ? length : room;
    memmove(launch->output, launch->output + length - kept, kept);
    for (size_t i = 0; i < (size_t)count; i++)
        launch->output[kept + i] = (char)(fresh[i] ? fresh[i] : ' ');
    launch->output[kept + (size_t)count] = 0;
    return true;
}

/* It leaves the process unreaped, so that its number still names its group. */
static bool has_ended(pid_t process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* Returns false at the timeout. What the program has started may keep the pipe open after it has
   ended, and the program may close the pipe early, so the two are watched apart. */
static bool await(Launch *launch, pid_t process, int pipe) {
    enum { OPEN_MILLISECONDS = 50, CLOSED_MILLISECONDS = 2, MOST_LATE_READS = 64 };
    const double deadline = clock_milliseconds() + 1e3 * launch->section->timeout_seconds;
    struct pollfd output = {pipe, .events = POLLIN};
    while (!has_ended(process)) {
        if (clock_milliseconds() > deadline) return false;
        if (poll(&output, 1, output.fd < 0 ? CLOSED_MILLISECONDS : OPEN_MILLISECONDS) > 0 &&
            !read_output(launch, pipe))
            output.fd = -1;
    }
    for (int i = 0; i < MOST_LATE_READS && poll(&output, 1, 0) > 0 && read_output(launch, pipe);)
        i++;
    return true;
}

static void kill_group(const void *leader) {
    kill(-*(const pid_t *)leader, SIGKILL);
}

static bool check_status(Launch *launch, int status, tw_error *error) {
    /* `run` gives a signal as a shell would. */
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    if (!code) return true;
    size_t end = strlen(launch->output);
    while (end && strchr(" \t\r\n", launch->output[end - 1])) end--;
    const char *newline = memrchr(launch->output, '\n', end),
               *last = newline ? newline + 1 : launch->output;
    /* `run` and the driver say why the program did not start or a capture is missing, but the
       capture's temporary path helps nobody. */
    static const char own[] = "tilewright: error: ", missing[] = ".capture was not written: ";
    const char *cause = strstr(last, missing);
    if (cause) {
        cause += strlen(missing);
    } else if (code == 2 && strncmp(last, own, strlen(own)) == 0) {
        cause = last + strlen(own);
    }
    if (cause) return TW_FAIL(error, TW_ERROR_SYSTEM, "%.*s", (int)strcspn(cause, "\n"), cause);
    /* A program may print any bytes, and the message goes to a terminal. */
    char line[sizeof error->message] = "", shown[sizeof line] = "";
    snprintf(line, sizeof line, "%.*s", (int)(launch->output + end - last), last);
    FILE *stream = fmemopen(shown, sizeof shown - 1, "w");
    if (!stream) return TW_OUT_OF_MEMORY(error);
    text_write(stream, TEXT_PLAIN, line);
    fclose(stream);
    const bool was_killed = code > 128 && code < 128 + SIGRTMIN;
    return TW_FAIL(error, TW_ERROR_SYSTEM, "the program ended with status %d%s%s%s%s%s", code,
                   was_killed ? " (" : "", was_killed ? strsignal(code - 128) : "",
                   was_killed ? ")" : "", end ? ", after printing: " : "", shown);
}

static bool run_to_end(Launch *launch, char **arguments, const char *folder, tw_error *error) {
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot make a pipe: %s", strerror(errno));
    const pid_t process = fork();
    if (process == 0) become_run(arguments, launch->section->variables, folder, ends[1]);
    bool done = process > 0 ||
                TW_FAIL(error, TW_ERROR_SYSTEM, "cannot start a process: %s", strerror(errno));
    close(ends[1]);
    if (done) {
        setpgid(process, process); /* in case this side is the quicker */
        Cleanup cleanup = {kill_group, .user = &process};
        interrupt_add(&cleanup);
        done = await(launch, process, ends[0]) ||
               TW_FAIL(error, TW_ERROR_SYSTEM, "stopped at its timeout of %u s",
                       launch->section->timeout_seconds);
        kill_group(&process);
        interrupt_drop(&cleanup);
        waitpid(process, &status, 0);
    }
    close(ends[0]);
    return done && check_status(launch, status, error);
}

void launch_program(Launch *launch, const GoldenSuite *suite, const SuiteSection *section,
                    const char *temporary, uint32_t threads) {
    *launch = (Launch){.section = section};
    snprintf(launch->captures, sizeof launch->captures, "%s/%d-%u-{frame}.capture", temporary,
             getpid(), section->line);
    Pool pool = {0};
    char **arguments = make_arguments(&pool, launch, threads);
    if (arguments) {
        run_to_end(launch, arguments, folder_of(suite).text, &launch->error);
    } else {
        (void)TW_OUT_OF_MEMORY(&launch->error);
    }
    pool_free(&pool);
}

void launch_forget(Launch *launch) {
    if (!launch->section) return;
    const FrameList *frames = &launch->section->frames;
    for (uint32_t frame = frame_list_next(frames, 0); frame != FRAME_LIST_END;
         frame = frame_list_next(frames, frame + 1)) {
        char path[PATH_MAX];
        if (frame_path(launch->captures, frame, path, NULL)) unlink(path);
    }
    launch->section = NULL;
}
