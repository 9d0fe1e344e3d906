/* The process has one GPU, which all its devices share. So its frames are numbered once, and their
   counters hold the work of every device. */
#ifndef VULKAN_GPU_H
#define VULKAN_GPU_H

#include <pthread.h>
#include <signal.h>

#include "capture/recorder.h"
#include "vulkan/environment.h"

typedef struct Gpu {
    pthread_mutex_t lock; /* held for any use of what follows, but `isa` and `environment` */
    uint32_t users;
    tw_isa isa;
    Environment environment;
    tw_settings settings;
    tw_context *context;  /* while it has users */
    tw_memory *memory;    /* or NULL */
    tw_counters counters; /* of the frame under way */
    Recorder *recorder;   /* while that frame is the one to capture */
} Gpu;

/* The first call that succeeds reads the environment. */
Gpu *gpu_acquire(tw_error *error);
void gpu_release(Gpu *gpu);

/* As command_submit, with the backend, settings, counters and model filled in. */
TW_MUST_CHECK bool gpu_submit(Gpu *gpu, GpuCommand *command, tw_error *error);

/* The driver's threads are started under this, so that a program's signal handlers only run on its
   own. It returns the mask to restore. */
sigset_t signals_block(void);

/* frames.c. The caller of each holds the lock. */

/* Gets ready to write the files that the environment asks for. */
TW_MUST_CHECK bool frames_begin(Gpu *gpu, tw_error *error);

/* What may be the picture of a program that never presents: the last color attachment that a batch
   stored, and the last image that it copied to a buffer. Either may have no texture. */
typedef struct BatchImages {
    tw_region drawn, read_back;
} BatchImages;

TW_MUST_CHECK bool frames_note_batch(Gpu *gpu, const BatchImages *images, tw_error *error);

/* Ends a frame, and after the last one that was asked for, the process. */
TW_MUST_CHECK bool frames_present(Gpu *gpu, const tw_region *image, bool opaque, tw_error *error);

/* Makes a layer of the texture, which may be NULL, the `last` of BatchImages if it can be a
   picture. It needs no lock. */
void picture_offer(tw_region *last, tw_texture *texture, uint32_t layer);

#endif
