#include "runner/frame_time.h"

tw_gpu gpu_as_run(const GpuOptions *gpu) {
    tw_gpu chip = gpu->preset;
    chip.settings = gpu->settings;
    return chip;
}

const char *bottleneck_name(Bottleneck bottleneck) {
    return bottleneck.uncounted ? NULL : gpu_stage_name(bottleneck.stage);
}

const char *bottleneck_title(Bottleneck bottleneck) {
    return bottleneck.uncounted ? "unknown" : gpu_stage_title(bottleneck.stage);
}

const char *bottleneck_doubt(Bottleneck bottleneck) {
    static const char *const doubts[] = {
        [UNCOUNTED_BUFFERS] = "The memory traffic of compute shaders' buffers is not modeled.",
        [UNCOUNTED_RAYS] = "The time that rays take is not modeled.",
        [UNCOUNTED_SHADER] = "A C shader does not report its operations, so its cost is unknown.",
    };
    return doubts[bottleneck.uncounted];
}

static Uncounted uncounted_in(const PassResult *pass) {
    if (pass->counters.value[TW_COUNTER_RAYS]) return UNCOUNTED_RAYS;
    if (pass->counters.value[TW_COUNTER_SHADER_UNKNOWN]) return UNCOUNTED_SHADER;
    return pass->kind == COMMAND_DISPATCH ? UNCOUNTED_BUFFERS : UNCOUNTED_NOTHING;
}

PassTime pass_time_of(const tw_gpu *gpu, const PassResult *pass) {
    const tw_cost work = cost_of_pass(&pass->counters, &pass->traffic);
    const LowerBound bound = lower_bound_of(gpu, &work);
    return (PassTime){bound, {gpu_unit_stage(bound.busiest), uncounted_in(pass)}};
}

FrameTime frame_time_of(const tw_gpu *gpu, const FrameResult *frame) {
    FrameTime time = {0};
    if (!frame->whole.modeled) return time;
    double bounded[GPU_STAGE_COUNT] = {0}, dispatching = 0;
    for (uint32_t i = 0; i < frame->pass_count; i++) {
        const PassTime pass = pass_time_of(gpu, &frame->passes[i]);
        time.seconds += pass.bound.seconds;
        for (GpuStage stage = 0; stage < GPU_STAGE_COUNT; stage++)
            time.stage_seconds[stage] += pass.bound.stage_seconds[stage];
        if (pass.bottleneck.uncounted == UNCOUNTED_BUFFERS) {
            /* Each load or store moves at most a vector, which bounds what the model missed. */
            tw_cost most = cost_of_pass(&frame->passes[i].counters, &frame->passes[i].traffic);
            most.dram_bytes[TW_STREAM_VERTEX] += 16 * most.issued[TW_OPERATION_LOAD_STORE];
            dispatching += lower_bound_of(gpu, &most).seconds;
        } else {
            bounded[pass.bottleneck.stage] += pass.bound.seconds;
        }
    }
    Bottleneck *found = &time.bottleneck;
    for (GpuStage stage = 0; stage < GPU_STAGE_COUNT; stage++) {
        if (bounded[stage] > bounded[found->stage]) found->stage = stage;
    }
    found->uncounted = uncounted_in(&frame->whole);
    if (!found->uncounted && dispatching > bounded[found->stage])
        found->uncounted = UNCOUNTED_BUFFERS;
    return time;
}
