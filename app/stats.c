#include "app/stats.h"

#include <inttypes.h>
#include <stdio.h>

FrameStats stats_of_frame(const tw_counters *counters, const tw_traffic *traffic,
                          const tw_gpu *gpu) {
    if (!traffic) return (FrameStats){.counters = *counters};
    return (FrameStats){
        .counters = *counters, .partitions = gpu->value[TW_GPU_PARTITIONS], .traffic = *traffic};
}

static void print_bytes(FILE *file, const tw_traffic *traffic) {
    fputs(", \"bytes\": {", file);
    for (tw_stream i = 0; i < TW_STREAM_COUNT; i++) {
        fprintf(file, "%s\"%s\": {\"read\": %" PRIu64 ", \"written\": %" PRIu64 "}", i ? ", " : "",
                tw_stream_describe(i).name, traffic->streams[i].read, traffic->streams[i].written);
    }
    fputc('}', file);
}

/* The streams that never reach the cache are left out. */
static void print_cache(FILE *file, const tw_traffic *traffic, tw_cache cache) {
    static const char *const names[TW_CACHE_COUNT] = {"texture_cache", "l1", "l2", "last_level",
                                                      "tlb"};
    const char *separator = "";
    fprintf(file, "\"%s\": {", names[cache]);
    for (tw_stream i = 0; i < TW_STREAM_COUNT; i++) {
        const uint64_t hits = traffic->streams[i].hits[cache],
                       misses = traffic->streams[i].misses[cache];
        if (!hits && !misses) continue;
        fprintf(file, "%s\"%s\": {\"hits\": %" PRIu64 ", \"misses\": %" PRIu64 "}", separator,
                tw_stream_describe(i).name, hits, misses);
        separator = ", ";
    }
    fputs("}, ", file);
}

static void print_memory(FILE *file, const tw_traffic *traffic, uint32_t partitions) {
    fputs(", \"memory\": {", file);
    for (tw_cache cache = 0; cache < TW_CACHE_COUNT; cache++) print_cache(file, traffic, cache);
    fputs("\"partitions\": [", file);
    for (uint32_t i = 0; i < partitions; i++) {
        fprintf(file, "%s{\"dram_bytes\": %" PRIu64 ", \"rop_bytes\": %" PRIu64 "}", i ? ", " : "",
                traffic->partition_bytes[i], traffic->partition_rop_bytes[i]);
    }
    fprintf(file,
            "], \"hbcc\": {\"page_faults\": %" PRIu64 ", \"page_evictions\": %" PRIu64
            ", \"pcie_read\": %" PRIu64 ", \"pcie_written\": %" PRIu64 "}}",
            traffic->page_faults, traffic->page_evictions, traffic->pcie_read,
            traffic->pcie_written);
}

/* One frame a line, so that two runs can be compared with diff. */
bool stats_format(const FrameStats *frames, uint32_t count, uint32_t latency, char **text,
                  size_t *size, tw_error *error) {
    *text = NULL;
    FILE *stream = open_memstream(text, size);
    if (!stream) return TW_OUT_OF_MEMORY(error);
    fputs("{\"format\": 1, ", stream);
    if (latency) fprintf(stream, "\"latency_frames\": %u, ", latency);
    fputs("\"frames\": [\n", stream);
    for (uint32_t f = 0; f < count; f++) {
        fprintf(stream, "  {\"hash\": \"%016" PRIx64 "\", \"counters\": {", frames[f].hash);
        for (int c = 0; c < TW_COUNTER_COUNT; c++) {
            if (tw_counter_kind_of((tw_counter)c) == TW_TILE_MAP) continue;
            fprintf(stream, "%s\"%s\": %" PRIu64, c ? ", " : "",
                    tw_counter_describe((tw_counter)c).name, frames[f].counters.value[c]);
        }
        fputc('}', stream);
        if (frames[f].partitions) {
            print_bytes(stream, &frames[f].traffic);
            print_memory(stream, &frames[f].traffic, frames[f].partitions);
        }
        fputs(f + 1 < count ? "},\n" : "}\n", stream);
    }
    fputs("]}\n", stream);
    bool complete = !ferror(stream);
    return (fclose(stream) == 0 && complete && *text) || TW_OUT_OF_MEMORY(error);
}
