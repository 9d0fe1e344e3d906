/* Hierarchical rasterization. The coarse stage tests 16 cells at once, first the tiles of a 64x64
   area and then the blocks of a tile, and lists the blocks that a triangle may cover. The fine
   stage runs down that list with hardly a branch, whatever the triangles' sizes. */
#include "raster/kernels/depth.h"

WIDE BlockTests tests_for(const Worker *worker, const Draw *draw, uint32_t samples) {
    return (BlockTests){
        .setup = &worker->setup,
        .pattern = worker->pass->pattern,
        .pipeline = draw->pipeline,
        .samples = samples,
        .compare = draw->depth_test,
        .writes_depth = !draw->pipeline->depth_read_only,
        .uses_stencil = draw->uses_stencil,
        .keeps_farthest = worker->target.hierarchical_z != HIZ_OFF,
    };
}

WIDE void set_masks(Fragments *entry, uint32_t samples, const uint32_t *masks, uint32_t pixels) {
    entry->pixels = (uint16_t)pixels;
    for (uint32_t s = 0; samples > 1 && s < samples; s++) entry->samples[s] = (uint16_t)masks[s];
}

/* Queues what passes. Unless the result is `final`, an alpha shader has yet to run. */
WIDE void test_candidates(Worker *worker, const Packet *packet, BlockTests tests, bool final) {
    const Candidates *candidates = &worker->candidates;
    const Canvas canvas = worker->target.canvas;
    const Box scissor = packet->draw->scissor;
    const bool may_leave_scissor = packet->draw->scissor_cuts_blocks;
    const uint8_t role = packet->draw->role;
    const size_t entry_bytes = fragments_bytes(tests.samples);
    uint8_t *next = (uint8_t *)queue_entry(&worker->queue, worker->queue.count);
    uint32_t rasterized = 0, survived = 0;
    for (uint32_t i = 0, count = candidates->count; i < count; i++) {
        Fragments found = {.packet = packet,
                           .block = candidates->blocks[i],
                           .position = candidates->positions[i],
                           .lane = (uint8_t)(candidates->tags[i] >> 3),
                           .role = role};
        Fragments *entry = (Fragments *)next;
        memcpy(entry, &found, offsetof(Fragments, pixels));
        uint32_t masks[MAX_SAMPLES], covered = 0, allowed = 0xFFFF;
        cover_block(tests, found.lane, found.position, candidates->tags[i] & 7, masks);
        if (may_leave_scissor) {
            allowed = cells_in_box(scissor, (int32_t)(found.position & 0xFFFF),
                                   (int32_t)(found.position >> 16), 0);
        }
        if (tests.samples > 1) find_centroids(tests, masks, entry->centroids);
        for (uint32_t s = 0; s < tests.samples; s++) covered |= masks[s] &= allowed;
        uint32_t pixels = test_block(tests, &canvas, &found, masks);
        set_masks(entry, tests.samples, masks, pixels);
        if (final) canvas.covered[found.block] |= (uint16_t)pixels;
        next += pixels ? entry_bytes : 0;

        uint32_t before = count_bits(quads_touched(covered)),
                 after = count_bits(quads_touched(pixels));
        rasterized += before;
        survived += after;
        worker_count_tile(worker, TW_COUNTER_QUADS_RASTERIZED, found.position, before);
        worker_count_tile(worker, TW_COUNTER_QUADS_EARLY_Z_KILLED, found.position, before - after);
    }
    worker->queue.count = (uint32_t)((size_t)(next - worker->queue.entries) / entry_bytes);
    worker->counters[TW_COUNTER_QUADS_RASTERIZED] += rasterized;
    worker->counters[TW_COUNTER_QUADS_EARLY_Z_KILLED] += rasterized - survived;
}

/* Early Z only rejects. Depth and stencil are written once the alpha shader has had its say. */
static void test_with_alpha(Worker *worker, const Packet *packet) {
    FragmentQueue *queue = &worker->queue;
    uint32_t first = queue->count, samples = worker->pass->pattern->count;
    BlockTests late = tests_for(worker, packet->draw, samples), early = late;
    early.writes_depth = early.uses_stencil = false;
    /* A failure counts early only if the blocks before it in this run cannot undo it. */
    bool only_nearer = !late.writes_depth || !(late.compare & TW_COMPARE_GREATER);
    if (late.uses_stencil || !only_nearer) early.compare = TW_COMPARE_ALWAYS;
    test_candidates(worker, packet, early, false);
    KERNEL(test_alpha)(worker, first);
    uint32_t kept = first;
    for (uint32_t i = first; i < queue->count; i++) {
        Fragments *entry = queue_entry(queue, i);
        if (!entry->pixels) continue;
        uint32_t masks[MAX_SAMPLES];
        for (uint32_t s = 0; s < samples; s++) masks[s] = fragments_masks(entry, samples)[s];
        set_masks(entry, samples, masks, test_block(late, &worker->target.canvas, entry, masks));
        worker->target.canvas.covered[entry->block] |= entry->pixels;
        if (entry->pixels) memmove(queue_entry(queue, kept++), entry, queue->entry_bytes);
    }
    queue->count = kept;
}

/* The usual state, with constants in place of its branches. */
WIDE void test_plainly(Worker *worker, const Packet *packet, uint32_t samples) {
    BlockTests tests = tests_for(worker, packet->draw, samples);
    tests.compare = TW_COMPARE_LESS;
    tests.uses_stencil = false;
    test_candidates(worker, packet, tests, true);
}

static void run_fine_stage(Worker *worker, const Packet *packet) {
    const Draw *draw = packet->draw;
    fragments_make_room(worker, worker->candidates.count + 1);
    uint32_t samples = worker->pass->pattern->count, first = worker->queue.count;
    bool plain = draw->depth_test == TW_COMPARE_LESS && !draw->uses_stencil;
    if (draw->role & ROLE_LATE_Z) {
        test_with_alpha(worker, packet);
    } else if (plain && samples == 1) {
        test_plainly(worker, packet, 1);
    } else if (plain && samples == 4) {
        test_plainly(worker, packet, 4);
    } else {
        test_candidates(worker, packet, tests_for(worker, draw, samples), true);
    }
    if (!draw->writes) worker->queue.count = first;
    worker->candidates.count = 0;
}

/* 4x4 square cells against a triangle's edges, erring toward "maybe". */
typedef struct Cells {
    uint32_t touched;
    vu crossing[16 / LANES]; /* a bit for each edge that may cross the cell */
} Cells;

WIDE Cells test_cells(const Setup *setup, uint32_t lane, int32_t x, int32_t y, int32_t size,
                      float reach) {
    /* A sixteenth of a pixel is far more than these floats can be off by. */
    float radius = (float)size / 2 - 0.5F + 0.0625F + reach;
    Cells cells = {0};
    EACH_PART(first) {
        vf center_x = vf_from_int(x + size / 2 + vi_load(QUAD_ORDER_X + first) * size);
        vf center_y = vf_from_int(y + size / 2 + vi_load(QUAD_ORDER_Y + first) * size);
        vmask touched = mask_from_bits(ALL_LANES);
        vu crossing = vu_splat(0);
        for (int e = 0; e < 3; e++) {
            vf value = vf_fma(center_x, vf_splat(setup->slope_x[e][lane]),
                              vf_fma(center_y, vf_splat(setup->slope_y[e][lane]),
                                     vf_splat(setup->offset[e][lane])));
            vf margin = vf_splat(setup->spread[e][lane]) * radius;
            touched &= vf_less_equal(-margin, value);
            crossing = vu_select(vf_less_equal(value, margin), crossing | 1U << e, crossing);
        }
        cells.touched |= mask_bits(touched) << first;
        cells.crossing[first / LANES] = crossing;
    }
    return cells;
}

/* HTILE knows one depth for each 8x8 pixels, a quad of blocks, and knows it to 14 bits. */
WIDE vf htile_bound(const Pass *pass, vf farthest, int32_t x, int32_t y, uint32_t first) {
    vf bound = (vf_floor(vf_max_within_quads(farthest) * 16384) + 1) * (1.0F / 16384);
    if (!pass->desc.depth.occlusion) return bound;
    int32_t last_column = pass->screen.right / 8, last_row = pass->screen.bottom / 8;
    uint32_t given[4] = {0};
    for (int32_t q = 0; q < QUADS; q++) {
        int32_t cell = (int32_t)first / 4 + q;
        int32_t index = min_int(y / 8 + cell / 2, last_row) * (last_column + 1) +
                        min_int(x / 8 + cell % 2, last_column);
        memcpy(&given[q], &pass->desc.depth.occlusion[index], sizeof(float));
    }
    return vf_min((vf)(vu_spread(given) ^ pass->attachments[TW_SLOT_DEPTH].sign_flip), bound);
}

/* The blocks of a tile in which the triangle lies wholly behind what is stored. */
WIDE uint32_t hidden_blocks(const Worker *worker, uint32_t lane, uint32_t tile, int32_t x,
                            int32_t y) {
    const Setup *setup = &worker->setup;
    float reach = worker->pass->pattern->reach;
    vf low = vf_splat(-reach), high = vf_splat(BLOCK_SIZE - 1 + reach), zero = vf_splat(0);
    vf to_corner_x = vf_select(vf_less(vf_splat(setup->depth_dx[lane]), zero), high, low);
    vf to_corner_y = vf_select(vf_less(vf_splat(setup->depth_dy[lane]), zero), high, low);
    uint32_t hidden = 0;
    EACH_PART(first) {
        vf dx = vf_from_int(x + vi_load(QUAD_ORDER_X + first) * BLOCK_SIZE) - setup->anchor_x[lane];
        vf dy = vf_from_int(y + vi_load(QUAD_ORDER_Y + first) * BLOCK_SIZE) - setup->anchor_y[lane];
        vf nearest = vf_max(depth_at(setup, lane, dx + to_corner_x, dy + to_corner_y),
                            vf_splat(setup->nearest[lane]));
        vf bound = vf_load(worker->target.canvas.farthest + tile * TILE_BLOCKS + first);
        if (worker->target.hierarchical_z == HIZ_HTILE) {
            bound = htile_bound(worker->pass, bound, x, y, first);
        }
        hidden |= mask_bits(vf_less(bound, nearest)) << first;
    }
    return hidden;
}

typedef struct Coarse {
    Worker *worker;
    const Packet *packet;
    float reach;
    bool rejects_hidden;
    uint32_t tiles_reached, blocks_rejected;
} Coarse;

WIDE void list_blocks(Coarse *coarse, uint32_t lane, Box box, int32_t x, int32_t y) {
    Worker *worker = coarse->worker;
    const Target *target = &worker->target;
    if (target->owners &&
        target->owners[(uint32_t)(y >> 4) * worker->pass->tiles.columns + (uint32_t)(x >> 4)] !=
            target->engine) {
        return;
    }
    Cells cells = test_cells(&worker->setup, lane, x, y, BLOCK_SIZE, coarse->reach);
    uint32_t blocks = cells.touched & cells_in_box(box, x, y, 2);
    uint32_t tile = canvas_tile(&target->canvas, x, y), corner = pack_position(x, y);
    if (!target->canvas.opened[tile]) KERNEL(open_tile)(worker, x, y);
    coarse->tiles_reached += blocks != 0;
    worker_count_tile(worker, TW_COUNTER_TILE_TRIANGLES, corner, blocks != 0);
    if (coarse->rejects_hidden) {
        uint32_t hidden = blocks & hidden_blocks(worker, lane, tile, x, y);
        blocks &= ~hidden;
        coarse->blocks_rejected += count_bits(hidden);
        worker_count_tile(worker, TW_COUNTER_BLOCKS_REJECTED, corner, count_bits(hidden));
    }
    Candidates *list = &worker->candidates;
    uint32_t count = list->count;
    EACH_PART(first) {
        uint32_t chosen = blocks >> first & ALL_LANES;
        vu offsets =
            (vu_load(QUAD_ORDER_X + first) | vu_load(QUAD_ORDER_Y + first) << 16) * BLOCK_SIZE;
        vu_store_packed(list->blocks + count, (vu)vi_lane_numbers() + (tile * TILE_BLOCKS + first),
                        chosen);
        vu_store_packed(list->positions + count, corner + offsets, chosen);
        vu_store_packed(list->tags + count, cells.crossing[first / LANES] | lane << 3, chosen);
        count += count_bits(chosen);
    }
    list->count = count;
    if (count >= CANDIDATES_PER_RUN) run_fine_stage(worker, coarse->packet);
}

WIDE void traverse(Coarse *coarse, uint32_t lane, Box box) {
    enum { AREA = 4 * TILE_SIZE };
    const int32_t left = box.left & -TILE_SIZE, top = box.top & -TILE_SIZE;
    if (box.right < left + TILE_SIZE && box.bottom < top + TILE_SIZE) {
        list_blocks(coarse, lane, box, left, top);
        return;
    }
    for (int32_t y = top; y <= box.bottom; y += AREA) {
        for (int32_t x = left; x <= box.right; x += AREA) {
            uint32_t tiles =
                cells_in_box(box, x, y, 4) &
                test_cells(&coarse->worker->setup, lane, x, y, TILE_SIZE, coarse->reach).touched;
            EACH_BIT (tile, tiles) {
                list_blocks(coarse, lane, box, x + QUAD_ORDER_X[tile] * TILE_SIZE,
                            y + QUAD_ORDER_Y[tile] * TILE_SIZE);
            }
        }
    }
}

void KERNEL(rasterize)(Worker *worker, const Packet *packet, uint64_t lanes) {
    const Draw *draw = packet->draw;
    const Box region = worker->target.region;
    Coarse coarse = {
        .worker = worker,
        .packet = packet,
        .reach = worker->pass->pattern->reach,
        /* Stencil operations act on fragments that fail, so none may be skipped. */
        .rejects_hidden = worker->target.hierarchical_z != HIZ_OFF && !draw->uses_stencil &&
                          !(draw->depth_test & TW_COMPARE_GREATER),
    };
    set_up_triangles(&worker->setup, worker->pass->pattern, packet, lanes);
    EACH_BIT (lane, lanes) {
        traverse(&coarse, (uint32_t)lane, box_intersection(packet_box(packet, lane), region));
    }
    if (worker->candidates.count) run_fine_stage(worker, packet);
    worker->counters[TW_COUNTER_TILE_TRIANGLES] += coarse.tiles_reached;
    worker->counters[TW_COUNTER_BLOCKS_REJECTED] += coarse.blocks_rejected;
}
