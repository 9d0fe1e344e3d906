/* Runs the program's own main, and stands in for the commands that need processes. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#include "cli/commands.h"
#include "web/page.h"

int main(int argc, char **argv);

static struct {
    int count;
    char **words;
} command_line;

static void *run(void *unused) {
    const int status = main(command_line.count, command_line.words);
    fflush(stdout);
    page_finish(status);
    return unused;
}

/* The runtime's own thread must stay idle to start others, so the command gets one if it can. */
void web_start(int count, char **words) {
    command_line.count = count;
    command_line.words = words;
    program_invocation_short_name = words[0];
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL) == 0) {
        pthread_detach(thread);
    } else {
        run(NULL);
    }
}

void view_execute(char **argv) {
    (void)argv;
}

static ExitStatus refuse(const char *command, tw_error *error) {
    tw_error_set(error, TW_ERROR_UNSUPPORTED,
                 "'%s' does not run in a browser; it needs Tilewright on Linux", command);
    return EXIT_TROUBLE;
}

#define REFUSED(name) \
    ExitStatus command_##name(const Options *options, tw_error *error) { \
        (void)options; \
        return refuse(#name, error); \
    }

REFUSED(diff)
REFUSED(golden)
REFUSED(merge)
REFUSED(run)
