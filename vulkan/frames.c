/* Counts the process's frames, keeps the last picture for the files that were asked for, and has
   the frames to capture recorded. */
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
    const FrameFiles *files; /* NULL if none are asked for */
    pid_t process;
    uint32_t presented;
    bool worked, drew;
    uint32_t picture_pixels; /* of the last picture, even if it was not kept */
    tw_pixels picture;
} frames;

static bool describes_frames(const Gpu *gpu) {
    return frames.files && (gpu->environment.output || gpu->environment.stats);
}

/* A file that was asked for and is missing must not look like success. */
static _Noreturn void exit_in_trouble(const tw_error *error) {
    fflush(stdout);
    report(error);
    _exit(EXIT_TROUBLE);
}

static bool keep_picture(Gpu *gpu, const tw_region *image, bool opaque, tw_error *error) {
    frames.picture_pixels = image->width * image->height;
    if (gpu->recorder) recorder_mark_picture(gpu->recorder, image, opaque);
    if (!describes_frames(gpu)) return true;
    uint8_t *rgba = realloc(frames.picture.data, (size_t)frames.picture_pixels * 4);
    if (!rgba) return TW_OUT_OF_MEMORY(error);
    frames.picture = (tw_pixels){rgba, (size_t)image->width * 4, image->width, image->height,
                                 TW_FORMAT_RGBA8_SRGB};
    return display_presented(gpu->context, image, opaque, rgba, error);
}

/* Starts to record, if the frame that begins now is one to capture. */
static bool begin_capture(Gpu *gpu, tw_error *error) {
    const Environment *asked = &gpu->environment;
    if (!asked->capture ||
        frame_list_next(&asked->capture_frames, frames.presented) != frames.presented)
        return true;
    if (!(gpu->recorder = recorder_create(error))) return false;
    recorder_attach(gpu->recorder, gpu->context);
    return true;
}

static void end_capture_or_exit(Gpu *gpu) {
    CaptureStream stream = {0};
    tw_error error;
    if (!recorder_finish(gpu->recorder, &stream, &error) ||
        !frames.files->save_capture(&stream, frames.presented, &error)) {
        tw_error_prefix(&error, "%s was not written", gpu->environment.capture);
        exit_in_trouble(&error);
    }
    free(stream.bytes);
    recorder_destroy(gpu->recorder);
    gpu->recorder = NULL;
}

/* A program that never presented has one frame, which ends now. Otherwise what follows its last
   present is no frame. A status of the program's own failure is kept. */
static void conclude_capture(Gpu *gpu, int status) {
    const Environment *asked = &gpu->environment;
    if (gpu->recorder && !frames.presented) end_capture_or_exit(gpu);
    const uint32_t ended = max_uint(frames.presented, 1),
                   awaited = frame_list_next(&asked->capture_frames, ended);
    if (asked->capture && awaited != FRAME_LIST_END) {
        tw_error error;
        tw_error_set(&error, TW_ERROR_INVALID,
                     "%s was not written: the program ended before frame %u; its last was frame %u",
                     asked->capture, awaited, ended - 1);
        if (!status) exit_in_trouble(&error);
        report(&error);
    }
}

static bool add_frame(Gpu *gpu, tw_error *error) {
    PassResult frame = {
        .counters = gpu->counters, .modeled = gpu->memory, .pixels = frames.picture};
    if (gpu->memory) frame.traffic = tw_memory_take_traffic(gpu->memory);
    gpu->counters = (tw_counters){0};
    return frames.files->add(&frame, frames.presented, error);
}

static void commit_or_exit(Gpu *gpu) {
    tw_error error;
    fflush(stdout);
    if (describes_frames(gpu) && !((frames.presented || add_frame(gpu, &error)) &&
                                   frames.files->commit(&frames.picture, &error)))
        exit_in_trouble(&error);
}

/* A process that only made a device, or was forked from one that drew, leaves the files alone. */
static void commit_at_exit(int status, void *user) {
    Gpu *gpu = user;
    if (getpid() != frames.process) return;
    pthread_mutex_lock(&gpu->lock);
    if (frames.worked) {
        commit_or_exit(gpu);
        conclude_capture(gpu, status);
    }
    frames.files = NULL;
    recorder_destroy(gpu->recorder);
    gpu->recorder = NULL;
    pthread_mutex_unlock(&gpu->lock);
}

bool frames_begin(Gpu *gpu, tw_error *error) {
    const Environment *asked = &gpu->environment;
    if (!asked->output && !asked->stats && !asked->capture) return true;
    const FrameFiles *files = module_load("frame-files", error);
    if (!files || !files->open(asked, error)) return false;
    if (on_exit(commit_at_exit, gpu) != 0) return TW_OUT_OF_MEMORY(error);
    frames.files = files;
    frames.process = getpid();
    return begin_capture(gpu, error);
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
    return frames.presented || !image->texture ||
           !picture_may_follow(image->width * image->height, frames.picture_pixels) ||
           keep_picture(gpu, image, false, error);
}

bool frames_present(Gpu *gpu, const tw_region *image, bool opaque, tw_error *error) {
    frames.worked = true;
    if (!keep_picture(gpu, image, opaque, error)) return false;
    if (gpu->recorder) end_capture_or_exit(gpu);
    if (describes_frames(gpu) && !add_frame(gpu, error)) return false;
    if (++frames.presented != gpu->environment.frames)
        return !frames.files || begin_capture(gpu, error);
    commit_or_exit(gpu);
    /* The program's own exit handlers might call back into Vulkan, in the middle of this call. */
    _exit(0);
}
