/* Draws one case after another, and keeps what the next may need: the loaded scene, the frames of a
   sequence so far, and the captures of a program. */
#ifndef APP_GOLDEN_CHECKER_H
#define APP_GOLDEN_CHECKER_H

#include "app/files/document.h"
#include "app/golden/launch.h"
#include "app/run/session.h"

/* It starts as all zero but for the first two members, and must not move. */
typedef struct Checker {
    uint32_t threads;
    const char *temporary; /* a folder, if the suite has programs */
    Session session;
    const GoldenCase *drawn; /* whose frame the session has just played, or NULL */
    Document warnings;       /* the loaded scene's, as strings one after the other */
    Warnings sink;
    Document inputs; /* of the case at hand, as in CaseResult */
    Launch program;
    char capture[PATH_MAX]; /* of the program's frame at hand */
} Checker;

void checker_close(Checker *checker);

/* Runs the case's program, if it has one that has not run. That keeps to its own timeout. */
void checker_run_program(Checker *checker, const GoldenSuite *suite, const GoldenCase *test);

/* Leaves the case's frame in the session. `request` is the case's, perhaps with a recorded camera.
   `stats` may be NULL. */
TW_MUST_CHECK bool checker_draw(Checker *checker, const GoldenCase *test, RunRequest request,
                                FILE *stats, tw_error *error);

#endif
