#include "vulkan/environment.h"

#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "base/require.h"
#include "base/text.h"
#include "base/values.h"

static bool read_gpu(Environment *environment, const char *text, tw_error *error) {
    GpuOptions *gpu = &environment->gpu;
    gpu->name = gpu->preset.name;
    return tw_gpu_load(&gpu->preset, text, error);
}

static bool read_backend(Environment *environment, const char *text, tw_error *error) {
    return names_find(&backend_names, text, strlen(text), &environment->gpu.backend, error);
}

static bool read_setting(tw_gpu *preset, char *text, tw_error *error) {
    char *value = strchr(text, '=');
    REQUIRE(value, "expected NAME=VALUE, not '%s'", text);
    *value++ = 0;
    return tw_gpu_set(preset, text_trim(text), text_trim(value), error);
}

static bool read_settings(Environment *environment, const char *text, tw_error *error) {
    char *copy = strdup(text), *rest;
    bool read = copy || TW_OUT_OF_MEMORY(error);
    for (char *each = read ? strtok_r(copy, ",", &rest) : NULL; read && each;
         each = strtok_r(NULL, ",", &rest))
        read = read_setting(&environment->gpu.preset, each, error);
    free(copy);
    return read;
}

static bool read_count(const char *text, uint32_t least, uint32_t most, uint32_t *count,
                       tw_error *error) {
    REQUIRE(value_count(text, least, most, count), "expected a number from %u to %u, not '%s'",
            least, most, text);
    return true;
}

static bool read_threads(Environment *environment, const char *text, tw_error *error) {
    return read_count(text, 1, TW_MAX_THREADS, &environment->host.threads, error);
}

static bool read_frames(Environment *environment, const char *text, tw_error *error) {
    return read_count(text, 1, UINT32_MAX, &environment->frames, error);
}

static bool read_capture_frame(Environment *environment, const char *text, tw_error *error) {
    FrameList *list = &environment->capture_frames;
    REQUIRE(frame_list_parse(list, text), "expected " FRAME_LIST_SYNTAX ", not '%s'", text);
    REQUIRE(!environment->frames || frame_list_last(list) < environment->frames,
            "the program is ended before frame %u, which counts from 0", frame_list_last(list));
    return true;
}

static bool read_isa(Environment *environment, const char *text, tw_error *error) {
    return names_find(&isa_names, text, strlen(text), &environment->host.isa, error);
}

/* The paths are copied, since a program may change its environment before the files are written. */
static bool read_output(Environment *environment, const char *text, tw_error *error) {
    return (environment->output = strdup(text)) || TW_OUT_OF_MEMORY(error);
}

static bool read_stats(Environment *environment, const char *text, tw_error *error) {
    return (environment->stats = strdup(text)) || TW_OUT_OF_MEMORY(error);
}

static bool read_capture(Environment *environment, const char *text, tw_error *error) {
    return (environment->capture = strdup(text)) || TW_OUT_OF_MEMORY(error);
}

static bool read_variable(Environment *environment, const char *name,
                          bool (*read)(Environment *, const char *, tw_error *), tw_error *error) {
    const char *text = getenv(name);
    if (!text || !*text || read(environment, text, error)) return true;
    tw_error_prefix(error, "%s", name);
    return false;
}

bool environment_read(Environment *environment, tw_error *error) {
    free(environment->output);
    free(environment->stats);
    free(environment->capture);
    *environment = (Environment){.gpu.preset.settings = tw_settings_default()};
    GpuOptions *gpu = &environment->gpu;
    if (!read_variable(environment, "TILEWRIGHT_GPU", read_gpu, error) ||
        !read_variable(environment, "TILEWRIGHT_SET", read_settings, error))
        return false;
    gpu->backend = gpu->preset.backend;
    gpu->settings = gpu->preset.settings;
    return read_variable(environment, "TILEWRIGHT_BACKEND", read_backend, error) &&
           read_variable(environment, "TILEWRIGHT_THREADS", read_threads, error) &&
           read_variable(environment, "TILEWRIGHT_ISA", read_isa, error) &&
           read_variable(environment, "TILEWRIGHT_FRAMES", read_frames, error) &&
           read_variable(environment, "TILEWRIGHT_OUTPUT", read_output, error) &&
           read_variable(environment, "TILEWRIGHT_STATS", read_stats, error) &&
           read_variable(environment, "TILEWRIGHT_CAPTURE", read_capture, error) &&
           read_variable(environment, "TILEWRIGHT_CAPTURE_FRAME", read_capture_frame, error);
}
