/* A captured frame, loaded and ready to be played.

       context -> recorder.h -> stream -> file.h -> stream -> capture.h -> CommandList -> runner

   format.h lists the stream's fields once, for both directions. Nothing in a stream is trusted. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "capture/recorder.h"
#include "runner/runner.h"

/* What a capture may demand (docs/limits.md). */
typedef struct CaptureLimits {
    uint64_t stream_bytes;
    uint64_t memory_bytes; /* of its textures, buffers, meshes and commands */
    uint64_t pipelines;
    uint64_t vertices;    /* that the frame draws, in all instances */
    uint64_t invocations; /* of its compute shaders */
    uint64_t samples;     /* of all its passes and transfers */
    uint64_t loop_turns;  /* of one shader on one batch */
} CaptureLimits;

/* The usual ones, times `allowance`. An allowance of 0 is 1. */
CaptureLimits capture_limits(double allowance);

typedef struct Capture Capture;

/* Its shaders are translated for the context's instruction set, so any context with the same one
   may play it. The message of a failure does not name the path. */
Capture *capture_load(const char *path, const tw_context *context, CaptureLimits limits,
                      tw_error *error);

/* Likewise from a stream, which it does not keep. */
Capture *capture_from_stream(const CaptureStream *stream, const tw_context *context,
                             CaptureLimits limits, tw_error *error);

/* No pass of it may still wait in a context. */
void capture_destroy(Capture *capture);

/* Every play starts from the same contents, and so gives the same picture. Plays write the
   capture's textures and buffers, so several runners may share it only if they take turns. */
FrameSource capture_source(Capture *capture);

typedef struct CapturedTexture {
    const tw_texture *texture; /* no view. Its label is never empty */
    uint64_t bytes;            /* of all its texels, tightly packed */
    uint64_t stored_bytes;     /* those that the file holds, before compression */
} CapturedTexture;

enum { USED_AS_VERTICES = 1, USED_AS_INDICES = 2, USED_BY_SHADERS = 4 };

/* Ranges of memory that overlap make one buffer. */
typedef struct CapturedBuffer {
    uint64_t bytes, stored_bytes;
    uint32_t uses; /* USED_ bits */
} CapturedBuffer;

/* A vertex shader with its fragment shader, or a compute shader. */
typedef struct CapturedShader {
    const char *name, *details; /* as in DrawName */
    uint64_t bytes;             /* of SPIR-V */
    uint32_t uses;              /* the draws or dispatches */
} CapturedShader;

/* What it points to lasts as long as the capture. */
typedef struct CaptureContents {
    uint32_t width, height; /* of the picture */
    CommandList list;
    uint32_t pass_count, draw_count, dispatch_count, transfer_count, mesh_count;
    const CapturedTexture *textures;
    const CapturedBuffer *buffers;
    const CapturedShader *shaders;
    uint32_t texture_count, buffer_count, shader_count;
} CaptureContents;

const CaptureContents *capture_contents(const Capture *capture);

#endif
