/* Runs a section's program on the driver, which captures the frames to check. Those are then
   checked like any capture, so they have every figure and can be blamed. */
#ifndef APP_GOLDEN_LAUNCH_H
#define APP_GOLDEN_LAUNCH_H

#include "app/golden/suite.h"

/* Splits a command into words at blanks outside quotes, with a NULL after them. Nothing else has a
   meaning, as no shell is involved. */
TW_MUST_CHECK bool launch_split(Pool *pool, const char *command, char ***words, tw_error *error);

enum { PROGRAM_OUTPUT_BYTES = 4096 };

/* All zero is none. */
typedef struct Launch {
    const SuiteSection *section;
    char captures[PATH_MAX]; /* with {frame} in it */
    tw_error error;
    char output[PROGRAM_OUTPUT_BYTES + 1]; /* the end of what it printed */
} Launch;

/* Runs it in the suite's folder until its last checked frame or its timeout, and then ends every
   process that it has started. `temporary` is a folder for the captures. The calling process must
   have no other thread. */
void launch_program(Launch *launch, const GoldenSuite *suite, const SuiteSection *section,
                    const char *temporary, uint32_t threads);

/* Removes the captures. */
void launch_forget(Launch *launch);

/* A line for a shell that leaves the frame's picture and its capture in the suite's folder. */
void launch_write_command(FILE *stream, const GoldenSuite *suite, const GoldenCase *test);

#endif
