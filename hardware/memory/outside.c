/* The work outside passes. None of it goes through the modeled caches. */
#include "hardware/memory/model.h"

void memory_begin_dispatch(tw_memory *memory, tw_counters *counters) {
    memory->counters = counters->value;
}

static uint64_t region_bytes(const tw_region *region) {
    const tw_texture *texture = region->texture;
    if (!texture) return 0;
    return (uint64_t)divide_up(region->width, element_width(texture)) *
           divide_up(region->height, element_height(texture)) * region->layers * texture->samples *
           texture->element_bytes;
}

void memory_count_transfer(tw_memory *memory, const tw_region *from, const tw_region *to,
                           tw_counters *counters) {
    const bool is_fast_clear = !from->texture && memory->gpu.value[TW_GPU_FAST_CLEARS];
    const uint64_t read = region_bytes(from), written = is_fast_clear ? 0 : region_bytes(to),
                   bytes = read + written;
    tw_traffic *traffic = &memory->traffic;
    traffic->streams[TW_STREAM_COLOR].read += read;
    traffic->streams[TW_STREAM_COLOR].written += written;
    traffic->unplaced_bytes += bytes;
    const uint32_t partitions = memory->gpu.value[TW_GPU_PARTITIONS];
    for (uint32_t i = 0; i < partitions; i++)
        traffic->partition_bytes[i] += (bytes + i) / partitions;
    if (!counters) return;
    counters->value[TW_COUNTER_DRAM_BYTES] += bytes;
    counters->value[TW_COUNTER_DRAM_BYTES_COLOR] += bytes;
    counters->value[TW_COUNTER_DRAM_BYTES_UNPLACED] += bytes;
}
