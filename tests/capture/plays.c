#include "tests/capture/plays.h"

GpuOptions tested_gpu(int index) {
    static const char *const presets[] = {"mali-g71", "gtx1080", "vega64"};
    if (index < TW_BACKEND_COUNT)
        return (GpuOptions){.backend = (tw_backend)index, .settings = tw_settings_default()};
    GpuOptions gpu = {.name = presets[index - TW_BACKEND_COUNT]};
    ck_assert(tw_gpu_load(&gpu.preset, gpu.name, NULL));
    gpu.backend = gpu.preset.backend;
    gpu.settings = gpu.preset.settings;
    return gpu;
}

tw_context *new_context(void) {
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 2}, NULL);
    ck_assert_ptr_nonnull(context);
    return context;
}

Capture *load_capture(const char *path, const tw_context *context) {
    tw_error error;
    Capture *capture = capture_load(path, context, capture_limits(1), &error);
    EXPECT(capture, "%s", error.message);
    return capture;
}

Outcome play_capture(Capture *capture, tw_context *context, GpuOptions gpu) {
    tw_error error;
    FrameResult frame;
    PassRunner *runner = runner_create(context, capture_source(capture), &error);
    EXPECT(runner && runner_configure(runner, &gpu, &error) && runner_play(runner, NULL, &error),
           "%s", error.message);
    runner_take(runner, &frame);
    const Outcome outcome = {pixels_hash(frame.whole.pixels), frame.whole.counters,
                             frame.whole.traffic};
    runner_destroy(runner);
    return outcome;
}
