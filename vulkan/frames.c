/* Counts the process's frames, and keeps the last picture for the files that were asked for. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runner/display.h"
#include "vulkan/api.h"
#include "vulkan/frame_files.h"
#include "vulkan/gpu.h"
#include "vulkan/modules.h"

enum { EXIT_TROUBLE = 2 };

static struct {
    Gpu *gpu;
    const FrameFiles *files; /* NULL if none are asked for */
    pid_t process;
    uint32_t presented;
    bool worked, drew;
    uint32_t picture_pixels; /* of the last picture, even if it was not kept */
    tw_pixels picture;
} frames;

static bool keep_picture(Gpu *gpu, const tw_region *image, bool opaque, tw_error *error) {
    const size_t bytes = (size_t)image->width * image->height * 4;
    uint8_t *rgba = realloc(frames.picture.data, bytes);
    if (!rgba) return TW_OUT_OF_MEMORY(error);
    frames.picture = (tw_pixels){rgba, (size_t)image->width * 4, image->width, image->height,
                                 TW_FORMAT_RGBA8_SRGB};
    if (!display_convert(gpu->context, image, rgba, error)) return false;
    for (size_t alpha = 3; opaque && alpha < bytes; alpha += 4) rgba[alpha] = 255;
    return true;
}

static bool add_frame(Gpu *gpu, tw_error *error) {
    PassResult frame = {
        .counters = gpu->counters, .modeled = gpu->memory, .pixels = frames.picture};
    if (gpu->memory) frame.traffic = tw_memory_take_traffic(gpu->memory);
    gpu->counters = (tw_counters){0};
    return frames.files->add(&frame, frames.presented, error);
}

/* A file that was asked for and is missing must not look like success. */
static void commit_or_exit(Gpu *gpu) {
    tw_error error;
    fflush(stdout);
    if (!frames.files || ((frames.presented || add_frame(gpu, &error)) &&
                          frames.files->commit(&frames.picture, &error)))
        return;
    report(&error);
    _exit(EXIT_TROUBLE);
}

/* A process that only made a device, or was forked from one that drew, leaves the files alone. */
static void commit_at_exit(void) {
    if (getpid() != frames.process) return;
    pthread_mutex_lock(&frames.gpu->lock);
    if (frames.worked) commit_or_exit(frames.gpu);
    frames.files = NULL;
    pthread_mutex_unlock(&frames.gpu->lock);
}

bool frames_begin(Gpu *gpu, tw_error *error) {
    if (!gpu->environment.output && !gpu->environment.stats) return true;
    const FrameFiles *files = module_load("frame-files", error);
    if (!files || !files->open(&gpu->environment, error)) return false;
    if (atexit(commit_at_exit) != 0) return TW_OUT_OF_MEMORY(error);
    frames.gpu = gpu;
    frames.files = files;
    frames.process = getpid();
    return true;
}

/* A tiny image is rather a pixel on its way to being read back, or an average. */
static bool picture_may_follow(uint32_t pixels, uint32_t earlier_pixels) {
    return pixels > 16 || pixels >= earlier_pixels;
}

void picture_offer(tw_region *last, tw_texture *texture, uint32_t layer) {
    const tw_extent extent = tw_texture_extent(texture, 0);
    if (extent.samples == 1 && !tw_format_describe(tw_texture_format(texture)).holds_integers &&
        picture_may_follow(extent.width * extent.height, last->width * last->height))
        *last = (tw_region){texture, .layer = layer, .width = extent.width, .height = extent.height,
                            .layers = 1};
}

bool frames_note_batch(Gpu *gpu, const BatchImages *images, tw_error *error) {
    frames.worked = true;
    frames.drew |= images->drawn.texture != NULL;
    const tw_region *image = frames.drew ? &images->drawn : &images->read_back;
    if (!frames.files || frames.presented || !image->texture ||
        !picture_may_follow(image->width * image->height, frames.picture_pixels))
        return true;
    frames.picture_pixels = image->width * image->height;
    return keep_picture(gpu, image, false, error);
}

bool frames_present(Gpu *gpu, const tw_region *image, bool opaque, tw_error *error) {
    frames.worked = true;
    if (frames.files && !(keep_picture(gpu, image, opaque, error) && add_frame(gpu, error)))
        return false;
    if (++frames.presented != gpu->environment.frames) return true;
    commit_or_exit(gpu);
    /* The program's own exit handlers might call back into Vulkan, in the middle of this call. */
    _exit(0);
}
