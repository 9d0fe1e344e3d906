/* The module that writes a program's pictures, statistics and capture. */
#ifndef VULKAN_FRAME_FILES_H
#define VULKAN_FRAME_FILES_H

#include "capture/recorder.h"
#include "vulkan/environment.h"

typedef struct FrameFiles {
    /* Checks that the files can be written. The environment must last. */
    bool (*open)(const Environment *environment, tw_error *error);
    /* A frame that drew no picture has no pixels. */
    bool (*add)(const PassResult *frame, uint32_t index, tw_error *error);
    /* Writes what waits for the program's end. */
    bool (*commit)(const tw_pixels *last_picture, tw_error *error);
    bool (*save_capture)(const CaptureStream *stream, uint32_t index, tw_error *error);
} FrameFiles;

#endif
