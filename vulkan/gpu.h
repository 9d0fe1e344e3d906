/* The process has one GPU, which all its devices share. So its frames are numbered once, and their
   counters hold the work of every device. */
#ifndef VULKAN_GPU_H
#define VULKAN_GPU_H

#include <pthread.h>
#include <signal.h>

#include "tilewright/transfer.h"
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
} Gpu;

/* The first call that succeeds reads the environment. */
Gpu *gpu_acquire(tw_error *error);
void gpu_release(Gpu *gpu);

/* As tw_pass_submit, with the backend, settings, counters and model filled in. */
TW_MUST_CHECK bool gpu_submit(Gpu *gpu, tw_pass_desc *pass, tw_error *error);

/* The driver's threads are started under this, so that a program's signal handlers only run on its
   own. It returns the mask to restore. */
sigset_t signals_block(void);

/* frames.c. The caller of each holds the lock. */

/* Gets ready to write the files that the environment asks for. */
TW_MUST_CHECK bool frames_begin(Gpu *gpu, tw_error *error);

/* Tells of the last color attachment that a batch stored, which has no texture if there was none.
   It is the picture of a program that never presents. */
TW_MUST_CHECK bool frames_note_batch(Gpu *gpu, const tw_region *drawn, tw_error *error);

/* Ends a frame, and after the last one that was asked for, the process. */
TW_MUST_CHECK bool frames_present(Gpu *gpu, const tw_region *image, bool opaque, tw_error *error);

/* Whether an image of so many pixels replaces an earlier one as the picture of a program that never
   presents. A tiny one is rather a pixel on its way to being read back, or an average. */
static inline bool picture_may_follow(uint32_t pixels, uint32_t earlier_pixels) {
    return pixels > 16 || pixels >= earlier_pixels;
}

#endif
