/* A capture's stream, since zstd's checksum would hide all of it from the fuzzer. Whatever loads is
   played, under limits that keep the frame tiny. */
#include "capture/capture.h"

#include <string.h>

#include "tests/fuzz/targets.h"

static GpuOptions gpu_for(size_t choice) {
    static const char *const presets[] = {"mali-g71", "gtx1080", "vega64"};
    static GpuOptions modeled[3];
    choice %= TW_BACKEND_COUNT + 3;
    if (choice < TW_BACKEND_COUNT)
        return (GpuOptions){.backend = (tw_backend)choice, .settings = tw_settings_default()};
    GpuOptions *gpu = &modeled[choice - TW_BACKEND_COUNT];
    if (gpu->name) return *gpu;
    gpu->name = presets[choice - TW_BACKEND_COUNT];
    fuzz_require(tw_gpu_load(&gpu->preset, gpu->name, NULL), "a preset loads");
    gpu->backend = gpu->preset.backend;
    gpu->settings = gpu->preset.settings;
    return *gpu;
}

static void check_names(const PassRunner *runner, const CommandList *list) {
    for (const ListedCommand *each = list->commands; each < list->commands + list->count; each++) {
        const tw_pass_desc *pass = &each->command.pass;
        for (uint32_t i = 0; each->command.kind == COMMAND_PASS && i < pass->draw_count; i++) {
            const DrawName name = runner_name(runner, &pass->draws[i], 0);
            fuzz_require(*name.object && *name.shader && *name.shader_details, "a draw has names");
        }
    }
}

/* The input's bytes also choose the GPU, and what is watched. */
static bool play(Capture *capture, tw_context *context, size_t choice, tw_error *error) {
    const CaptureContents *contents = capture_contents(capture);
    const uint32_t counted =
        contents->pass_count + contents->dispatch_count + contents->transfer_count;
    const GpuOptions gpu = gpu_for(choice);
    const Watch watch = {
        .pass = (uint32_t)(choice / 8 % (counted + 1)), .count_tiles = true, .itemizes = true};
    PassRunner *runner = runner_create(context, capture_source(capture), error);
    const bool played =
        runner && runner_configure(runner, &gpu, error) && runner_play(runner, &watch, error);
    fuzz_require(played || strstr(error->message, "may never end"), error->message);
    if (played) {
        FrameResult frame;
        runner_take(runner, &frame);
        fuzz_require(frame.pass_count == counted, "each command has a result");
        check_names(runner, &frame.list);
    }
    runner_destroy(runner);
    return played;
}

bool fuzz_capture(const FuzzInput *input, tw_error *error) {
    const CaptureLimits limits = {.memory_bytes = 1 << 23,
                                  .pipelines = 16,
                                  .vertices = 3000,
                                  .invocations = 10000,
                                  .samples = 50000,
                                  .loop_turns = 100};
    tw_context *context =
        tw_context_create(&(tw_context_desc){.threads = 1, .isa = TW_ISA_PORTABLE}, error);
    const CaptureStream stream = {(uint8_t *)input->bytes, input->size};
    Capture *capture = context ? capture_from_stream(&stream, context, limits, error) : NULL;
    size_t choice = 0;
    for (size_t i = 0; i < input->size; i++) choice += input->bytes[i];
    const bool played = capture && play(capture, context, choice, error);
    capture_destroy(capture);
    tw_context_destroy(context);
    return played;
}
