#include "app/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* A handler has nowhere else to put it, and may run on any thread. */
static atomic_int noted_signal;

static void note_signal(int number) {
    noted_signal = number;
}

void interrupt_defer(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        /* What nohup ignores stays ignored. */
        if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL) continue;
        action.sa_handler = note_signal;
        action.sa_flags = (int)SA_RESETHAND;
        sigaction(numbers[i], &action, NULL);
    }
}

bool interrupt_check(tw_error *error) {
    return !noted_signal || TW_FAIL(error, TW_ERROR_SYSTEM, "interrupted");
}

void interrupt_deliver(void) {
    if (!noted_signal) return;
    signal(noted_signal, SIG_DFL);
    raise(noted_signal);
}
