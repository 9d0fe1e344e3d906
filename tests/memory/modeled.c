#include "tests/memory/modeled.h"

#include <stdio.h>
#include <stdlib.h>

const char *const FAMILIES[FAMILY_COUNT] = {"mali-g71", "gtx1080", "vega64", "rx9070xt"};

void use_gpu(Rig *rig, const char *gpu) {
    char words[256], *rest;
    snprintf(words, sizeof words, "%s", gpu);
    tw_gpu preset;
    tw_error error;
    ck_assert_msg(tw_gpu_load(&preset, strtok_r(words, " ", &rest), &error), "%s", error.message);
    for (const char *name; (name = strtok_r(NULL, "=", &rest));) {
        ck_assert_msg(tw_gpu_set(&preset, name, strtok_r(NULL, " ", &rest), &error), "%s",
                      error.message);
    }
    rig->pass.backend = preset.backend;
    rig->settings = preset.settings;
    tw_memory_destroy(rig->pass.memory);
    rig->pass.memory = tw_memory_create(&preset, &error);
    ck_assert_msg(rig->pass.memory, "%s", error.message);
    /* The target may have signatures from another GPU's run, and a write takes them away. */
    ck_assert(tw_texture_write(rig->target, 0, 0,
                               &(tw_pixels){(uint32_t[2]){0}, 8, 1, 1, TW_FORMAT_NONE}, NULL));
}

tw_traffic run_modeled(Rig *rig) {
    rig_run(rig);
    return tw_memory_take_traffic(rig->pass.memory);
}

tw_traffic first_frame(Rig *rig, const char *gpu) {
    use_gpu(rig, gpu);
    return run_modeled(rig);
}

void destroy_modeled(Rig *rig) {
    tw_memory_destroy(rig->pass.memory);
    rig_destroy(rig);
}

Rig *sized_rig(uint32_t width, uint32_t height) {
    return rig_create((RigDesc){.width = width, .height = height});
}

tw_texture *noise_texture(Rig *rig, uint32_t width, uint32_t height) {
    TestRandom random = {8};
    uint32_t *texels = calloc((size_t)width * height, sizeof *texels);
    if (!texels) abort();
    for (uint32_t i = 0; i < width * height; i++) texels[i] = random_bits(&random);
    tw_texture *texture = rig_texture(
        rig,
        (tw_texture_desc){.width = width, .height = height, .levels = {texels}, .level_count = 1});
    free(texels);
    return texture;
}

void add_picture(Rig *rig, const tw_texture *texture, uint32_t texture_side, uint32_t area_side) {
    const float repeats = (float)area_side / (float)texture_side;
    const Corner origin = {0}, right = {.x = area_side, .u = repeats},
                 below = {.y = area_side, .v = repeats},
                 far = {.x = area_side, .y = area_side, .u = repeats, .v = repeats};
    tw_pipeline pipeline = texture_pipeline();
    pipeline.depth_test = TW_COMPARE_ALWAYS;
    pipeline.depth_read_only = true;
    tw_draw *draw =
        rig_triangles(rig, pipeline, (Corner[]){origin, below, far, origin, far, right}, 6);
    rig_bind(rig, draw, texture,
             (tw_sampler){.magnify = TW_FILTER_NEAREST, .minify = TW_FILTER_NEAREST});
}

uint64_t stream_bytes(const tw_traffic *traffic, tw_stream first, tw_stream last) {
    uint64_t bytes = 0;
    for (tw_stream i = first; i <= last; i++)
        bytes += traffic->streams[i].read + traffic->streams[i].written;
    return bytes;
}

void add_tests(TCase *tests) {
    add_cache_tests(tests);
    add_invariant_tests(tests);
    add_layout_tests(tests);
    add_target_tests(tests);
    add_texture_tests(tests);
}
