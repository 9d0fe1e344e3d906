/* Records one frame as the commands that a context runs, with all that they read.

   The recorder finds for itself what the host has written to textures and buffers between commands,
   by comparing them with what it saw last. It needs only the core, spirv/ and ISA-L. */
#ifndef CAPTURE_RECORDER_H
#define CAPTURE_RECORDER_H

#include "tilewright/transfer.h"

typedef struct Recorder Recorder;

/* NULL when memory runs out. */
Recorder *recorder_create(tw_error *error);

/* It detaches itself first. */
void recorder_destroy(Recorder *recorder);

/* From now on it records this context's passes, dispatches, transfers and downloads, and no longer
   any other's. Give NULL before the context is destroyed. Recording never makes a command fail. */
void recorder_attach(Recorder *recorder, tw_context *context);

/* Says that one layer of a texture, as it is now, is the frame's picture. The region starts at the
   corner, and has its width and height. With `opaque` its alpha is ignored. It must be attached.
   The last call counts, and later commands still belong to the frame. */
void recorder_mark_picture(Recorder *recorder, const tw_region *image, bool opaque);

/* A recorded frame before it is compressed (capture/file.h). */
typedef struct CaptureStream {
    uint8_t *bytes;
    size_t size;
} CaptureStream;

/* Detaches it, and gives the frame, whose bytes the caller frees. It fails if the frame has no
   picture, or with the first thing that could not be recorded. No object need exist any more. */
TW_MUST_CHECK bool recorder_finish(Recorder *recorder, CaptureStream *stream, tw_error *error);

#endif
