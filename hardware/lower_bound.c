#include "hardware/lower_bound.h"

#include <math.h>
#include <string.h>

enum { QUAD_PIXELS = 4 };

static const char *const stage_names[GPU_STAGE_COUNT][2] = {
    {"geometry", "geometry"}, {"raster", "raster"}, {"texture", "texture"},
    {"rop", "ROP"},           {"dram", "DRAM"},     {"shader", "shader"},
};

const char *gpu_stage_name(GpuStage stage) {
    return stage_names[stage][0];
}

const char *gpu_stage_title(GpuStage stage) {
    return stage_names[stage][1];
}

GpuStage gpu_unit_stage(GpuUnit unit) {
    static const GpuStage stages[GPU_UNIT_COUNT] = {
        [GPU_UNIT_CULL] = GPU_STAGE_GEOMETRY,     [GPU_UNIT_SETUP] = GPU_STAGE_GEOMETRY,
        [GPU_UNIT_RASTER] = GPU_STAGE_RASTER,     [GPU_UNIT_TEXTURE] = GPU_STAGE_TEXTURE,
        [GPU_UNIT_ROP] = GPU_STAGE_ROP,           [GPU_UNIT_DRAM] = GPU_STAGE_DRAM,
        [GPU_UNIT_VECTOR] = GPU_STAGE_SHADER,     [GPU_UNIT_SPECIAL] = GPU_STAGE_SHADER,
        [GPU_UNIT_LOAD_STORE] = GPU_STAGE_SHADER,
    };
    return stages[unit];
}

uint64_t cost_bytes(const tw_cost *cost) {
    uint64_t bytes = 0;
    for (int i = 0; i < TW_STREAM_COUNT; i++) bytes += cost->dram_bytes[i];
    return bytes;
}

uint64_t cost_operations(const tw_cost *cost) {
    uint64_t operations = 0;
    for (int i = 0; i < TW_OPERATION_COUNT; i++) operations += cost->issued[i];
    return operations;
}

tw_cost cost_of_pass(const tw_counters *counters, const tw_traffic *traffic) {
    tw_cost cost = {*counters, .bilinear_lookups = traffic->bilinear_lookups};
    for (int i = 0; i < TW_STREAM_COUNT; i++)
        cost.dram_bytes[i] = traffic->streams[i].read + traffic->streams[i].written;
    memcpy(cost.issued, traffic->issued, sizeof cost.issued);
    return cost;
}

static uint32_t count_rasterizers(const tw_gpu *gpu) {
    if (gpu->backend == TW_BACKEND_BIFROST) return gpu->value[TW_GPU_CORES];
    if (gpu->backend == TW_BACKEND_VEGA) return gpu->value[TW_GPU_SHADER_ENGINES];
    return gpu->settings.value[TW_SETTING_RASTER_ENGINES];
}

static uint32_t setup_rate(const tw_gpu *gpu) {
    const uint32_t rate = gpu->value[TW_GPU_SETUP_PER_CLOCK];
    return rate ? rate : count_rasterizers(gpu);
}

static uint32_t cull_rate(const tw_gpu *gpu) {
    const bool culls_early =
        gpu->backend != TW_BACKEND_VEGA || gpu->settings.value[TW_SETTING_PRIMITIVE_SHADER];
    const uint32_t rate = gpu->value[TW_GPU_CULL_PER_CLOCK];
    return rate && culls_early ? rate : setup_rate(gpu);
}

/* The clocks of one core that did all the work. */
static double core_clocks(const tw_gpu *gpu, GpuUnit unit, const uint64_t *issued) {
    const uint32_t *key = gpu->value;
    if (unit == GPU_UNIT_LOAD_STORE)
        return (double)issued[TW_OPERATION_LOAD_STORE] / key[TW_GPU_LOAD_LANES];
    const bool shares_pipe = key[TW_GPU_SPECIAL_PIPE];
    const double special =
        (double)issued[TW_OPERATION_SPECIAL] / (key[TW_GPU_SCHEDULERS] * key[TW_GPU_SPECIAL_LANES]);
    if (unit == GPU_UNIT_SPECIAL) return shares_pipe ? 0 : special;
    const double arithmetic = (double)issued[TW_OPERATION_ARITHMETIC] +
                              (double)issued[TW_OPERATION_HALF] / (key[TW_GPU_PACKED_FP16] ? 2 : 1);
    return arithmetic / (key[TW_GPU_LANES_PER_CORE] * key[TW_GPU_FMA_PER_LANE]) +
           (shares_pipe ? special : 0);
}

double gpu_unit_seconds(const tw_gpu *gpu, GpuUnit unit, const tw_cost *work) {
    const uint64_t *counted = work->counters.value;
    const double hertz = gpu->value[TW_GPU_CLOCK_MHZ] * 1e6;
    switch (unit) {
    case GPU_UNIT_CULL:
        return (double)(counted[TW_COUNTER_TRIANGLES_IN] + counted[TW_COUNTER_LINES_IN] +
                        counted[TW_COUNTER_POINTS_IN]) /
               cull_rate(gpu) / hertz;
    case GPU_UNIT_SETUP:
        return (double)counted[TW_COUNTER_TRIANGLES_VISIBLE] / setup_rate(gpu) / hertz;
    case GPU_UNIT_RASTER:
        return (double)counted[TW_COUNTER_QUADS_RASTERIZED] * QUAD_PIXELS /
               (hertz * count_rasterizers(gpu) * gpu->value[TW_GPU_RASTER_PIXELS]);
    case GPU_UNIT_TEXTURE:
        return (double)work->bilinear_lookups / tw_gpu_peaks_of(gpu).texels;
    case GPU_UNIT_ROP:
        return (double)counted[TW_COUNTER_FRAGMENTS_SHADED] / tw_gpu_peaks_of(gpu).pixels;
    case GPU_UNIT_DRAM:
        return (double)cost_bytes(work) / tw_gpu_peaks_of(gpu).bytes;
    default:
        return core_clocks(gpu, unit, work->issued) / gpu->value[TW_GPU_CORES] / hertz;
    }
}

LowerBound lower_bound_of(const tw_gpu *gpu, const tw_cost *work) {
    LowerBound bound = {0};
    for (GpuUnit unit = 0; unit < GPU_UNIT_COUNT; unit++) {
        const double seconds = gpu_unit_seconds(gpu, unit, work);
        double *stage = &bound.stage_seconds[gpu_unit_stage(unit)];
        *stage = fmax(*stage, seconds);
        if (seconds <= bound.seconds) continue;
        bound.seconds = seconds;
        bound.busiest = unit;
    }
    return bound;
}
