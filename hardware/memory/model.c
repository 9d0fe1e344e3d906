/* A model's life, its address space and its counters. */
#include "hardware/memory/model.h"

#include <stdlib.h>

#include "hardware/presets.h"

enum { PLACE_ALIGNMENT_LINES = 4096 / LINE_BYTES, FRAGMENT_TASK_SIZE = 32 };

void *model_require(tw_memory *memory, void *pointer) {
    if (!pointer) memory->pass->out_of_memory = true;
    return pointer;
}

uint32_t model_place(tw_memory *memory, uint64_t lines) {
    lines += PLACE_ALIGNMENT_LINES - 1 - (lines - 1) % PLACE_ALIGNMENT_LINES;
    if (lines > UINT32_MAX - memory->free_line) {
        memory->pass->out_of_memory = true;
        return FIRST_FREE_LINE;
    }
    memory->free_line += (uint32_t)lines;
    return memory->free_line - (uint32_t)lines;
}

/* Cores take turns along a row of tiles, or of Mali's tasks, and each row starts further on. */
Client model_client_at(const tw_memory *memory, uint32_t x, uint32_t y, tw_stream stream) {
    const uint32_t shift = floor_log2(memory->on_tile ? FRAGMENT_TASK_SIZE : TILE_SIZE);
    const uint32_t turn = (x >> shift) + (y >> shift) * memory->core_stride;
    return (Client){turn % memory->gpu.value[TW_GPU_CORES], tile_at(x, y), stream};
}

uint32_t *model_tile_counters(const tw_memory *memory, uint32_t tile) {
    const Pass *pass = memory->pass;
    if (!tile || !pass->desc.tile_counters) return NULL;
    const uint32_t x = (tile - 1) % MOST_TILE_COLUMNS * TILE_SIZE,
                   y = (tile - 1) / MOST_TILE_COLUMNS * TILE_SIZE;
    return pass->desc.tile_counters[pass_tile_index(pass, x, y)].value;
}

void model_count(tw_memory *memory, tw_counter counter, uint32_t tile, uint64_t amount) {
    memory->counters[counter] += amount;
    uint32_t *in_tile = model_tile_counters(memory, tile);
    if (in_tile) in_tile[counter] += (uint32_t)amount;
    tw_cost *cost = model_cost(memory, memory->payer);
    if (cost) cost->counters.value[counter] += amount;
}

/* The first odd number from the square root on that does not divide the count. */
static uint32_t stride_for(uint32_t cores) {
    uint32_t stride = 3;
    while (stride * stride < cores || cores % stride == 0) stride += 2;
    return stride;
}

static void pass_begins(Listener *self, Pass *pass) {
    tw_memory *memory = model_of(self);
    memory->pass = pass;
    memory->pass_number++;
    memory->counters = pass_counters(pass, 0);
    memory->on_tile = pass->desc.backend == TW_BACKEND_BIFROST;
    memory->mesh = (MeshCursor){0};
    geometry_listen(self, memory->on_tile);
    buffers_listen(self);
    buffers_forget(memory);
    texels_listen(self);
    targets_listen(self, memory->on_tile);
    targets_begin(memory);
}

static void pass_ends(Listener *self) {
    tw_memory *memory = model_of(self);
    if (!memory->pass) return;
    memory->payer = 0;
    targets_end(memory);
    memory->pass = NULL;
}

tw_memory *tw_memory_create(const tw_gpu *gpu, tw_error *error) {
    if (!preset_check(gpu, error)) return NULL;
    tw_memory *memory = calloc(1, sizeof *memory);
    if (memory) memory->gpu = *gpu;
    if (!memory || !hierarchy_init(memory)) {
        tw_memory_destroy(memory);
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    memory->free_line = FIRST_FREE_LINE;
    memory->core_stride = stride_for(gpu->value[TW_GPU_CORES]);
    memory->listener = (Listener){.pass_begins = pass_begins, .pass_ends = pass_ends};
    operations_listen(&memory->listener);
    return memory;
}

Listener *memory_listener(tw_memory *memory) {
    return memory ? &memory->listener : NULL;
}

void tw_memory_destroy(tw_memory *memory) {
    if (!memory) return;
    hierarchy_free(memory);
    images_free(memory);
    free(memory->meshes.entries);
    free(memory->buffers.places.entries);
    free(memory->heaps.vertices.entries);
    buffer_free(&memory->heaps.bins);
    buffer_free(&memory->heaps.chunks);
    free(memory);
}

tw_traffic tw_memory_take_traffic(tw_memory *memory) {
    if (!memory) return (tw_traffic){0};
    const tw_traffic traffic = memory->traffic;
    memory->traffic = (tw_traffic){0};
    return traffic;
}
