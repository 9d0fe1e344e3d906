/* The choices that reach the driver as environment variables. `tilewright run` sets them too. */
#ifndef VULKAN_ENVIRONMENT_H
#define VULKAN_ENVIRONMENT_H

#include "base/frame_list.h"
#include "runner/runner.h"

typedef struct Environment {
    GpuOptions gpu;
    tw_context_desc host;
    char *output, *stats, *capture; /* or NULL */
    uint32_t frames;                /* after which the program is ended; 0 is never */
    FrameList capture_frames;
} Environment;

/* A variable that is empty counts as unset. The message names the variable. */
TW_MUST_CHECK bool environment_read(Environment *environment, tw_error *error);

#endif
