/* Captures a test's frame, and replays it with the real program. */
#ifndef TESTS_VULKAN_REPLAYS_H
#define TESTS_VULKAN_REPLAYS_H

#include "tests/cli/run.h"

/* Runs `program` as run_apart does, and has it write "frame.capture" and "live.json" into the
   scratch folder. */
void capture_program(const char *variables, void (*program)(void));

/* Renders the capture with these options. Its hash, and if `counts_too` all its counters and bytes,
   must be those of that frame of the program. */
void expect_replay(const char *options, uint32_t frame, bool counts_too);

#endif
