#include "app/profile/frame_figures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"

FigureGroupInfo figure_group_describe(FigureGroup group) {
    static const FigureGroupInfo groups[FIGURE_GROUP_COUNT] = {
        [FIGURES_WORK] = {"Work", "counted"},
        [FIGURES_DERIVED] = {"Derived from the work", "modeled"},
        [FIGURES_SHADERS] = {"Shader operations", "modeled"},
        [FIGURES_TRAFFIC] = {"DRAM traffic", "modeled"},
        [FIGURES_CACHES] = {"Caches", "modeled"},
        [FIGURES_COMPRESSION] = {"Color compression", "modeled"},
        [FIGURES_COST] = {"DRAM cost", "modeled"},
        [FIGURES_TIME] = {"Time", "lower bound"},
        [FIGURES_PEAKS] = {"Peak rates", "preset"},
    };
    return groups[group];
}

static const struct {
    const char *name, *shown;
    int decimals;
} units[UNIT_END] = {
    [UNIT_COUNT] = {"count", "", 0},
    [UNIT_BYTES] = {"bytes", "MiB", 2},
    [UNIT_KIBIBYTES] = {"bytes", "KiB", 1},
    [UNIT_PERCENT] = {"percent", "%", 1},
    [UNIT_RATIO] = {"ratio", "to 1", 2},
    [UNIT_MILLIJOULES] = {"mJ", "mJ", 2},
    [UNIT_MILLIWATTS] = {"mW", "mW", 0},
    [UNIT_GB_PER_SECOND] = {"GB/s", "GB/s", 2},
    [UNIT_MILLISECONDS] = {"ms", "ms", 3},
    [UNIT_TFLOPS] = {"TFLOPS", "TFLOPS", 2},
    [UNIT_GTEXELS_PER_SECOND] = {"Gtexels/s", "Gtexels/s", 1},
};

const char *figure_unit_name(FigureUnit unit) {
    return units[unit].name;
}

const char *figure_unit_shown(FigureUnit unit) {
    return units[unit].shown;
}

double figure_shown(const Figure *figure) {
    if (figure->unit == UNIT_KIBIBYTES) return figure->value / 1024;
    return figure->unit == UNIT_BYTES ? figure->value / BYTES_PER_MIB : figure->value;
}

Numeral figure_format(const Figure *figure) {
    return numeral_fixed(figure_shown(figure), units[figure->unit].decimals);
}

const Figure *figures_find(const FrameFigures *measured, const char *name) {
    for (uint32_t i = 0; i < measured->count; i++) {
        if (strcmp(measured->figures[i].name, name) == 0) return &measured->figures[i];
    }
    return NULL;
}

double figures_get(const FrameFigures *measured, const char *name) {
    const Figure *figure = figures_find(measured, name);
    return figure ? figure->value : NAN;
}

static void add(FrameFigures *measured, FigureGroup group, const char *name, const char *label,
                FigureUnit unit, double value) {
    Figure *figure = &measured->figures[measured->count++];
    *figure = (Figure){.label = label, .group = group, .unit = unit, .value = value};
    snprintf(figure->name, sizeof figure->name, "%s", name);
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : NAN;
}

static void add_counters(FrameFigures *measured, tw_backend backend, const tw_counters *counters) {
    static const char *const labels[TW_COUNTER_COUNT] = {
        [TW_COUNTER_TRIANGLES_IN] = "Triangles submitted",
        [TW_COUNTER_TRIANGLES_VISIBLE] = "Triangles visible",
        [TW_COUNTER_POSITIONS_SHADED] = "Positions shaded",
        [TW_COUNTER_QUADS_RASTERIZED] = "Quads rasterized",
        [TW_COUNTER_QUADS_SHADED] = "Quads shaded",
        [TW_COUNTER_FRAGMENTS_SHADED] = "Fragments shaded",
        [TW_COUNTER_TILES_ELIMINATED] = "Tiles eliminated",
        [TW_COUNTER_BATCHES] = "Binning batches",
    };
    for (tw_counter counter = 0; counter < TW_COUNTER_COUNT; counter++) {
        const tw_counter_kind kind = tw_counter_kind_of(counter);
        const tw_description about = tw_counter_describe(counter);
        if (kind == TW_TILE_MAP || tw_counter_needs_memory_model(counter)) continue;
        add(measured, tw_counter_is_modeled(counter) ? FIGURES_DERIVED : FIGURES_WORK, about.name,
            labels[counter], kind == TW_RATIO ? UNIT_PERCENT : UNIT_COUNT,
            about.backends >> backend & 1 ? (double)counters->value[counter] : NAN);
    }
}

static void add_operations(FrameFigures *measured, const tw_counters *counters) {
    static const struct {
        tw_counter counter;
        const char *label;
    } rows[] = {
        {TW_COUNTER_SHADER_ARITHMETIC, "Arithmetic"},
        {TW_COUNTER_SHADER_HALF, "Half-precision arithmetic"},
        {TW_COUNTER_SHADER_SPECIAL, "Special functions"},
        {TW_COUNTER_SHADER_TEXTURE, "Texture lookups"},
        {TW_COUNTER_SHADER_LOAD_STORE, "Loads and stores"},
        {TW_COUNTER_VERTEX_OPERATIONS, "Of those, for vertices"},
        {TW_COUNTER_SHADER_HELPER, "Lost to helper lanes"},
        {TW_COUNTER_SHADER_DIVERGED, "Lost to divergence"},
        {TW_COUNTER_SHADER_UNKNOWN, "Invocations of unknown cost"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        add(measured, FIGURES_SHADERS, tw_counter_describe(rows[i].counter).name, rows[i].label,
            UNIT_COUNT, (double)counters->value[rows[i].counter]);
}

enum {
    GEOMETRY_STREAMS = 1 << TW_STREAM_INDEX | 1 << TW_STREAM_VERTEX | 1 << TW_STREAM_VARYINGS |
                       1 << TW_STREAM_TILE_LISTS,
    FRAMEBUFFER_STREAMS = 1 << TW_STREAM_COLOR | 1 << TW_STREAM_DEPTH,
    ALL_STREAMS = (1 << TW_STREAM_COUNT) - 1,
};

static void add_streams(FrameFigures *measured, const tw_traffic *traffic, uint32_t streams,
                        const char *stem, const char *const labels[3]) {
    static const char *const endings[3] = {"bytes", "read", "written"};
    uint64_t read = 0, written = 0;
    for (int i = 0; i < TW_STREAM_COUNT; i++) {
        if (!(streams >> i & 1)) continue;
        read += traffic->streams[i].read;
        written += traffic->streams[i].written;
    }
    const uint64_t values[3] = {read + written, read, written};
    for (int i = 0; i < 3; i++) {
        char name[sizeof measured->figures->name];
        snprintf(name, sizeof name, "%s_%s", stem, endings[i]);
        add(measured, FIGURES_TRAFFIC, name, labels[i], UNIT_BYTES, (double)values[i]);
    }
}

static void add_traffic(FrameFigures *measured, const tw_traffic *traffic) {
    static const char *const unlabeled[3] = {0}, *const totals[3] = {"Total", "Total read",
                                                                     "Total written"};
    static const char *const labels[TW_STREAM_COUNT][3] = {
        [TW_STREAM_INDEX] = {"Indices"},     [TW_STREAM_VERTEX] = {"Vertices"},
        [TW_STREAM_VARYINGS] = {"Varyings"}, [TW_STREAM_TILE_LISTS] = {"Tile lists"},
        [TW_STREAM_TEXTURE] = {"Textures"},  [TW_STREAM_COLOR] = {"Color"},
        [TW_STREAM_DEPTH] = {"Depth"},       [TW_STREAM_METADATA] = {"Metadata"},
    };
    for (tw_stream stream = 0; stream < TW_STREAM_COUNT; stream++) {
        add_streams(measured, traffic, 1U << stream, tw_stream_describe(stream).name,
                    labels[stream]);
    }
    add_streams(measured, traffic, GEOMETRY_STREAMS, "geometry", unlabeled);
    add_streams(measured, traffic, FRAMEBUFFER_STREAMS, "framebuffer", unlabeled);
    add_streams(measured, traffic, ALL_STREAMS, "dram", totals);
    add(measured, FIGURES_TRAFFIC, "unplaced_bytes", NULL, UNIT_BYTES,
        (double)traffic->unplaced_bytes);
}

static void add_caches(FrameFigures *measured, const tw_gpu *gpu, const tw_traffic *traffic) {
    static const char *const names[TW_CACHE_COUNT][3] = {
        [TW_CACHE_TEXTURE] = {"texture_cache_hit_rate", "Texture cache hits",
                              "texture_cache_misses"},
        [TW_CACHE_L1] = {"l1_hit_rate", "L1 hits", "l1_misses"},
        [TW_CACHE_L2] = {"l2_hit_rate", "L2 hits", "l2_misses"},
        [TW_CACHE_LAST_LEVEL] = {"last_level_hit_rate", "Last-level hits", "last_level_misses"},
        [TW_CACHE_TLB] = {"tlb_hit_rate", "TLB hits", "tlb_misses"},
    };
    for (int cache = 0; cache < TW_CACHE_COUNT; cache++) {
        uint64_t hits = 0, misses = 0;
        for (int i = 0; i < TW_STREAM_COUNT; i++) {
            hits += traffic->streams[i].hits[cache];
            misses += traffic->streams[i].misses[cache];
        }
        add(measured, FIGURES_CACHES, names[cache][0], names[cache][1], UNIT_PERCENT,
            100 * ratio(hits, hits + misses));
        add(measured, FIGURES_CACHES, names[cache][2], NULL, UNIT_COUNT,
            hits + misses ? (double)misses : NAN);
    }
    const uint32_t partitions = gpu->value[TW_GPU_PARTITIONS];
    uint64_t busiest = 0, total = 0;
    for (uint32_t i = 0; i < partitions; i++) {
        total += traffic->partition_bytes[i];
        if (traffic->partition_bytes[i] > busiest) busiest = traffic->partition_bytes[i];
    }
    add(measured, FIGURES_CACHES, "partition_imbalance", "Busiest channel over the mean",
        UNIT_PERCENT, 100 * ratio(busiest * partitions - total, total));
    const bool hbcc = gpu->value[TW_GPU_HBCC];
    add(measured, FIGURES_CACHES, "page_faults", "HBCC page faults", UNIT_COUNT,
        hbcc ? (double)traffic->page_faults : NAN);
    add(measured, FIGURES_CACHES, "page_evictions", "HBCC evictions", UNIT_COUNT,
        hbcc ? (double)traffic->page_evictions : NAN);
    add(measured, FIGURES_CACHES, "pcie_bytes", "HBCC traffic on PCIe", UNIT_BYTES,
        hbcc ? (double)(traffic->pcie_read + traffic->pcie_written) : NAN);
}

static void add_compression(FrameFigures *measured, const tw_traffic *traffic) {
    static const char *const names[TW_BLOCK_MODE_COUNT][2] = {
        [TW_BLOCK_RAW] = {"blocks_raw", "Raw blocks"},
        [TW_BLOCK_SMALLER] = {"blocks_under_2_to_1", "Under 2:1"},
        [TW_BLOCK_2_TO_1] = {"blocks_2_to_1", "2:1"},
        [TW_BLOCK_4_TO_1] = {"blocks_4_to_1", "4:1"},
        [TW_BLOCK_8_TO_1] = {"blocks_8_to_1", "8:1"},
        [TW_BLOCK_CLEARED] = {"blocks_cleared", "Only cleared"},
    };
    add(measured, FIGURES_COMPRESSION, "compression_ratio", "Ratio", UNIT_RATIO,
        ratio(traffic->raw_bytes, traffic->coded_bytes));
    uint64_t total = 0;
    for (int mode = 0; mode < TW_BLOCK_MODE_COUNT; mode++) total += traffic->blocks[mode];
    for (int mode = 0; mode < TW_BLOCK_MODE_COUNT; mode++) {
        add(measured, FIGURES_COMPRESSION, names[mode][0], names[mode][1], UNIT_PERCENT,
            100 * ratio(traffic->blocks[mode], total));
    }
}

static void add_cost(FrameFigures *measured, const tw_gpu *gpu) {
    const tw_gpu_peaks peaks = tw_gpu_peaks_of(gpu);
    const double bytes = figures_get(measured, "dram_bytes");
    const double millijoules = bytes * gpu->value[TW_GPU_DRAM_PJ_PER_BYTE] * 1e-9;
    add(measured, FIGURES_COST, "dram_energy_mj", "Energy a frame", UNIT_MILLIJOULES, millijoules);
    add(measured, FIGURES_COST, "dram_power_mw", "Power at 60 Hz", UNIT_MILLIWATTS,
        millijoules * FIGURES_HERTZ);
    add(measured, FIGURES_COST, "gb_per_second", "Bandwidth at 60 Hz", UNIT_GB_PER_SECOND,
        bytes * FIGURES_HERTZ * 1e-9);
    add(measured, FIGURES_COST, "bandwidth_used", "Share of the peak", UNIT_PERCENT,
        100 * bytes * FIGURES_HERTZ / peaks.bytes);
}

PassBound pass_bound_of(const GpuOptions *gpu, const FrameResult *frame, uint32_t pass) {
    const PassResult *result = &frame->passes[pass];
    const tw_gpu chip = gpu_as_run(gpu);
    PassBound made = {.time = pass_time_of(&chip, result)};
    made.figure = (Figure){
        .group = FIGURES_TIME, .unit = UNIT_MILLISECONDS, .value = made.time.bound.seconds * 1e3};
    snprintf(made.figure.name, sizeof made.figure.name, "pass%u_least_ms", pass + 1);
    memcpy(made.label, result->label, sizeof made.label);
    return made;
}

bool pass_bounds_fill(PassBounds *bounds, const GpuOptions *gpu, const FrameResult *frame,
                      tw_error *error) {
    bounds->count = 0;
    for (uint32_t i = 0; frame->whole.modeled && i < frame->pass_count; i++) {
        PassBound *pass = ARRAY_APPEND(bounds->passes, bounds->count);
        if (!pass) return TW_OUT_OF_MEMORY(error);
        *pass = pass_bound_of(gpu, frame, i);
    }
    return true;
}

static void add_time(FrameFigures *measured, const tw_gpu *gpu, const FrameResult *frame) {
    static const char *const names[GPU_STAGE_COUNT][2] = {
        [GPU_STAGE_GEOMETRY] = {"least_ms_geometry", "Geometry alone"},
        [GPU_STAGE_RASTER] = {"least_ms_raster", "Raster alone"},
        [GPU_STAGE_TEXTURE] = {"least_ms_texture", "Texture alone"},
        [GPU_STAGE_ROP] = {"least_ms_rop", "ROP alone"},
        [GPU_STAGE_DRAM] = {"least_ms_dram", "DRAM alone"},
        [GPU_STAGE_SHADER] = {"least_ms_shader", "Shaders alone"},
    };
    const FrameTime time = frame_time_of(gpu, frame);
    for (GpuStage stage = 0; stage < GPU_STAGE_COUNT; stage++)
        add(measured, FIGURES_TIME, names[stage][0], names[stage][1], UNIT_MILLISECONDS,
            time.stage_seconds[stage] * 1e3);
    add(measured, FIGURES_TIME, "least_ms", "Least frame time", UNIT_MILLISECONDS,
        time.seconds * 1e3);
    measured->bottleneck = time.bottleneck;
}

static void add_peaks(FrameFigures *measured, const tw_gpu *gpu) {
    const tw_gpu_peaks peaks = tw_gpu_peaks_of(gpu);
    add(measured, FIGURES_PEAKS, "peak_tflops", "FP32", UNIT_TFLOPS, peaks.flops * 1e-12);
    add(measured, FIGURES_PEAKS, "peak_gtexels", "Texturing", UNIT_GTEXELS_PER_SECOND,
        peaks.texels * 1e-9);
    add(measured, FIGURES_PEAKS, "peak_gb_per_second", "DRAM", UNIT_GB_PER_SECOND,
        peaks.bytes * 1e-9);
}

void figures_of_frame(FrameFigures *measured, const GpuOptions *gpu, const FrameResult *frame) {
    const tw_traffic *traffic = &frame->whole.traffic;
    const tw_gpu chip = gpu_as_run(gpu);
    measured->count = 0;
    add_counters(measured, gpu->backend, &frame->whole.counters);
    const uint32_t counted = measured->count;
    add_operations(measured, &frame->whole.counters);
    add_traffic(measured, traffic);
    add_caches(measured, &chip, traffic);
    add_compression(measured, traffic);
    add_cost(measured, &chip);
    add_time(measured, &chip, frame);
    add_peaks(measured, &chip);
    for (uint32_t i = counted; !frame->whole.modeled && i < measured->count; i++)
        measured->figures[i].value = NAN;
}
