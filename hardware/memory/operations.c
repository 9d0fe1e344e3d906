/* Counts what shaders report. The lanes of a batch form warps in order, and a warp issues an
   operation to all its lanes if any of them needs it. */
#include "hardware/memory/model.h"

_Static_assert(TW_COUNTER_SHADER_ARITHMETIC + TW_OPERATION_LOAD_STORE ==
                   TW_COUNTER_SHADER_LOAD_STORE,
               "the counters lie in the order of the kinds");

/* The lanes of one tile, by what an operation means to them. */
typedef struct LaneTally {
    uint32_t live, helper, diverged;
} LaneTally;

static void count_lanes(const Meter *meter, const tw_operations *each, uint32_t tile,
                        LaneTally lanes) {
    tw_memory *memory = meter->memory;
    uint64_t all_kinds = 0;
    for (uint32_t kind = 0; kind < TW_OPERATION_COUNT; kind++) {
        all_kinds += each->count[kind];
        model_count(memory, TW_COUNTER_SHADER_ARITHMETIC + kind, tile,
                    (uint64_t)each->count[kind] * lanes.live);
    }
    model_count(memory, TW_COUNTER_SHADER_HELPER, tile, all_kinds * lanes.helper);
    model_count(memory, TW_COUNTER_SHADER_DIVERGED, tile, all_kinds * lanes.diverged);
    if (meter->event.draw && !meter->event.live)
        model_count(memory, TW_COUNTER_VERTEX_OPERATIONS, 0, all_kinds * lanes.live);
}

static void count_issued(tw_memory *memory, const tw_operations *each, uint32_t lanes) {
    tw_cost *cost = model_cost(memory, memory->payer);
    for (uint32_t kind = 0; kind < TW_OPERATION_COUNT; kind++) {
        const uint64_t issued = (uint64_t)each->count[kind] * lanes;
        memory->traffic.issued[kind] += issued;
        if (cost) cost->issued[kind] += issued;
    }
}

static uint32_t tile_of(const ShaderEvent *event, uint32_t quad) {
    return event->live ? tile_at(position_x(event->blocks[quad]), position_y(event->blocks[quad]))
                       : 0;
}

/* A bit for each of a quad's lanes that exists and is in the mask. */
static uint32_t active_lanes(const ShaderEvent *event, const uint32_t *mask, uint32_t quad) {
    uint32_t lanes = (uint32_t)low_bits(min_uint(event->count - 4 * quad, 4));
    for (uint32_t i = 0; mask && i < 4; i++) lanes &= ~((uint32_t)!mask[4 * quad + i] << i);
    return lanes;
}

static void count_now(const Meter *meter, const tw_operations *each, const uint32_t *mask) {
    const ShaderEvent *event = &meter->event;
    const uint32_t quads = divide_up(event->count, 4),
                   warp_quads = divide_up(meter->memory->gpu.value[TW_GPU_WARP_LANES], 4);
    uint32_t issued = 0, tile = tile_of(event, 0);
    LaneTally tally = {0};
    for (uint32_t first = 0; first < quads; first += warp_quads) {
        const uint32_t end = min_uint(first + warp_quads, quads);
        uint32_t any = 0;
        for (uint32_t quad = first; quad < end; quad++) any |= active_lanes(event, mask, quad);
        for (uint32_t quad = first; any && quad < end; quad++) {
            if (tile_of(event, quad) != tile) {
                count_lanes(meter, each, tile, tally);
                tile = tile_of(event, quad);
                tally = (LaneTally){0};
            }
            const uint32_t present = active_lanes(event, NULL, quad),
                           active = active_lanes(event, mask, quad),
                           live = event->live ? active & event->live[quad] : active;
            tally.live += count_bits(live);
            tally.helper += count_bits(active ^ live);
            tally.diverged += count_bits(present ^ active);
            issued += count_bits(present);
        }
    }
    count_lanes(meter, each, tile, tally);
    count_issued(meter->memory, each, issued);
}

/* What every lane does is added up, and then counted once. */
static void count(tw_meter *self, const tw_operations *each, const uint32_t *mask) {
    Meter *meter = (Meter *)self;
    if (mask) count_now(meter, each, mask);
    for (uint32_t kind = 0; !mask && kind < TW_OPERATION_COUNT; kind++) {
        if (meter->unmasked.count[kind] > UINT32_MAX - each->count[kind]) {
            count_now(meter, &meter->unmasked, NULL);
            meter->unmasked = (tw_operations){0};
        }
        meter->unmasked.count[kind] += each->count[kind];
    }
}

static tw_meter *shader_begins(Listener *self, const ShaderEvent *event) {
    tw_memory *memory = model_of(self);
    model_charge(memory, event->draw);
    memory->meter = (Meter){{.count = count}, memory, .event = *event};
    return &memory->meter.calls;
}

static void shader_ends(Listener *self) {
    const Meter *meter = &model_of(self)->meter;
    if (meter->event.count) count_now(meter, &meter->unmasked, NULL);
    if (!meter->calls.reports || meter->calls.incomplete)
        model_count(meter->memory, TW_COUNTER_SHADER_UNKNOWN, 0, meter->event.count);
}

void operations_listen(Listener *listener) {
    listener->shader_begins = shader_begins;
    listener->shader_ends = shader_ends;
}
