/* Coarse rasterization. Each level tests 16 cells at once and lists those that a triangle may
   touch: first the tiles of a 64x64 area, then the blocks of a tile. Working down flat lists keeps
   the triangles' sizes out of the branches. */
#include "raster/kernels/setup.h"

/* HTILE knows one depth for each 8x8 pixels, a quad of blocks, and knows it to 14 bits. */
WIDE vf htile_bound(vf farthest) {
    return vf_floor(vf_fma(vf_max_within_quads(farthest), vf_splat(16384), vf_splat(1))) *
           (1.0F / 16384);
}

static vf preloaded_bound(const Pass *pass, int32_t x, int32_t y, uint32_t first) {
    int32_t last_column = pass->screen.right / 8, last_row = pass->screen.bottom / 8;
    uint32_t given[4] = {0};
    for (int32_t q = 0; q < QUADS; q++) {
        int32_t cell = (int32_t)first / 4 + q;
        int32_t index = min_int(y / 8 + cell / 2, last_row) * (last_column + 1) +
                        min_int(x / 8 + cell % 2, last_column);
        memcpy(&given[q], &pass->desc.depth.occlusion[index], sizeof(float));
    }
    return (vf)(vu_spread(given) ^ pass->attachments[TW_SLOT_DEPTH].sign_flip);
}

/* These tests give a float whose sign is set where they fail, so that many combine with an OR. */

/* Whether the box reaches the cells whose first and last blocks have these corners. */
WIDE vu misses_box(const Setup *setup, size_t slot, vf left, vf top, vf last_x, vf last_y) {
    return (vu)(last_x - setup->box[0][slot]) | (vu)(setup->box[2][slot] - left) |
           (vu)(last_y - setup->box[1][slot]) | (vu)(setup->box[3][slot] - top);
}

/* Whether the edge may leave anything of the blocks with these corners. */
WIDE vu misses_edge(const Setup *setup, size_t slot, int edge, vf x, vf y) {
    return (vu)vf_fma(
        x, vf_splat(setup->slope_x[edge][slot]),
        vf_fma(y, vf_splat(setup->slope_y[edge][slot]), vf_splat(setup->offset[edge][slot])));
}

/* `instrumented` adds the counts for each tile, the observer and a preloaded HTILE. */
WIDE void list_blocks(Worker *worker, HierarchicalZ mode, bool instrumented) {
    RasterLists *lists = &worker->lists;
    const Setup *setup = &worker->setup;
    const Canvas canvas = worker->target.canvas;
    const uint32_t first_tile =
        (uint32_t)(canvas.bounds.top >> 4) * canvas.columns + (uint32_t)(canvas.bounds.left >> 4);
    size_t count = lists->candidate_count;
    uint32_t tiles_reached = 0, rejected = 0;
    for (const uint32_t *visit = worker->target.owners ? lists->own_visits : lists->visits,
                        *end = visit + lists->visit_count;
         visit < end; visit++) {
        const uint32_t slot = *visit & SLOT_MASK, column = *visit >> COLUMN_SHIFT & 1023,
                       row = *visit >> ROW_SHIFT;
        const uint32_t tile = row * canvas.columns + column - first_tile,
                       corner = (column | row << 16) * TILE_SIZE;
        if (__builtin_expect(!canvas.opened[tile], 0))
            KERNEL(open_tile)(worker, (int32_t)column * TILE_SIZE, (int32_t)row * TILE_SIZE);
        uint32_t touched_count = 0, count_before = (uint32_t)count;
        EACH_PART (first) {
            vu positions =
                corner +
                (vu_load(QUAD_ORDER_X + first) | vu_load(QUAD_ORDER_Y + first) << 16) * BLOCK_SIZE;
            vf x = vf_from_int((vi)(positions & 0xFFFF)), y = vf_from_int((vi)(positions >> 16));
            vu misses = misses_box(setup, slot, x, y, x, y);
            for (int e = 0; e < 3; e++) misses |= misses_edge(setup, slot, e, x, y);
            vmask blocks = vu_sign_clear(misses);
            const uint32_t touched = mask_bits(blocks);
            touched_count += count_bits(touched);
            if (mode != HIZ_OFF) {
                vf nearest = depth_at(setup, slot, x - setup->near_anchor_x[slot],
                                      y - setup->near_anchor_y[slot]);
                nearest += setup->least_offset[slot];
                vf bound = vf_load(canvas.farthest + (size_t)tile * TILE_BLOCKS + first);
                if (mode == HIZ_HTILE) bound = htile_bound(bound);
                if (mode == HIZ_HTILE && instrumented && worker->pass->desc.depth.occlusion) {
                    bound = vf_min(preloaded_bound(worker->pass, (int32_t)column * TILE_SIZE,
                                                   (int32_t)row * TILE_SIZE, first),
                                   bound);
                }
                blocks &= mask_not(vf_less(bound, vf_max(nearest, vf_splat(setup->nearest[slot]))));
            }
            uint32_t chosen = mask_bits(blocks);
            EACH_BIT (lane, instrumented && worker->observed ? touched & ~chosen : 0) {
                KERNEL(observe_rejected)
                (worker, slot, tile * TILE_BLOCKS + first + (uint32_t)lane, positions[lane]);
            }
            vu_store_packed(lists->blocks + count,
                            (((vu)vi_lane_numbers() + first) << SLOT_BITS) +
                                (tile * TILE_BLOCKS << SLOT_BITS | slot),
                            chosen);
            vu_store_packed(lists->positions + count, positions, chosen);
            count += count_bits(chosen);
        }
        uint32_t hidden = touched_count - ((uint32_t)count - count_before);
        tiles_reached += touched_count != 0;
        rejected += hidden;
        if (instrumented) {
            worker_count_tile(worker, TW_COUNTER_TILE_TRIANGLES, corner, touched_count != 0);
            worker_count_tile(worker, TW_COUNTER_BLOCKS_REJECTED, corner, hidden);
        }
        if (__builtin_expect(count >= CANDIDATES_PER_RUN, 0)) {
            lists->candidate_count = (uint32_t)count;
            KERNEL(test_candidates)(worker);
            count = 0;
        }
    }
    lists->candidate_count = (uint32_t)count;
    worker->counters[TW_COUNTER_TILE_TRIANGLES] += tiles_reached;
    worker->counters[TW_COUNTER_BLOCKS_REJECTED] += rejected;
}

static void keep_own_tiles(Worker *worker) {
    RasterLists *lists = &worker->lists;
    const uint8_t *owners = worker->target.owners, engine = worker->target.engine;
    const uint32_t columns = worker->pass->tiles.columns;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = lists->visit_count; i < count; i++) {
        uint32_t visit = lists->own_visits[kept] = lists->visits[i];
        kept += owners[(visit >> ROW_SHIFT) * columns + (visit >> COLUMN_SHIFT & 1023)] == engine;
    }
    lists->visit_count = kept;
}

static void visit_tiles(Worker *worker, HierarchicalZ mode) {
    if (worker->target.owners) keep_own_tiles(worker);
    if (worker->tiles || worker->observed || worker->pass->desc.depth.occlusion) {
        list_blocks(worker, mode, true);
    } else if (mode == HIZ_HTILE) {
        list_blocks(worker, HIZ_HTILE, false);
    } else if (mode == HIZ_ZCULL) {
        list_blocks(worker, HIZ_ZCULL, false);
    } else {
        list_blocks(worker, HIZ_OFF, false);
    }
    worker->lists.visit_count = 0;
}

/* Lists the tiles of a triangle whose box spans more than 2x2, testing each at its best block. */
static void list_tiles(Worker *worker, uint32_t slot, HierarchicalZ mode) {
    enum { AREA = 4 * TILE_SIZE, LAST_BLOCK = TILE_SIZE - BLOCK_SIZE };
    const Setup *setup = &worker->setup;
    RasterLists *lists = &worker->lists;
    const int32_t right = (int32_t)setup->box[2][slot], bottom = (int32_t)setup->box[3][slot];
    for (int32_t top = (int32_t)setup->box[1][slot] & -TILE_SIZE; top <= bottom; top += AREA) {
        for (int32_t left = (int32_t)setup->box[0][slot] & -TILE_SIZE; left <= right;
             left += AREA) {
            EACH_PART (first) {
                vi columns = left / TILE_SIZE + vi_load(QUAD_ORDER_X + first),
                   rows = top / TILE_SIZE + vi_load(QUAD_ORDER_Y + first);
                vf x = vf_from_int(columns * (int32_t)TILE_SIZE),
                   y = vf_from_int(rows * (int32_t)TILE_SIZE);
                vf last_x = x + (float)LAST_BLOCK, last_y = y + (float)LAST_BLOCK;
                vu misses = misses_box(setup, slot, x, y, last_x, last_y);
                for (int e = 0; e < 3; e++) {
                    misses |= misses_edge(
                        setup, slot, e,
                        vf_select(vf_less(vf_splat(setup->slope_x[e][slot]), vf_splat(0)), x,
                                  last_x),
                        vf_select(vf_less(vf_splat(setup->slope_y[e][slot]), vf_splat(0)), y,
                                  last_y));
                }
                const vmask tiles = vu_sign_clear(misses);
                vu_store_packed(lists->visits + lists->visit_count,
                                (vu)(columns << COLUMN_SHIFT | rows << ROW_SHIFT) | slot,
                                mask_bits(tiles));
                lists->visit_count += count_bits(mask_bits(tiles));
            }
            if (lists->visit_count >= VISITS_PER_RUN) visit_tiles(worker, mode);
        }
    }
}

void KERNEL(collect)(Setup *setup, const Packet *packet, uint64_t lanes) {
    const uint32_t *two_corners = packet_field(packet, FIELD_CORNERS),
                   *tags = packet_field(packet, FIELD_TAG);
    const uint32_t *low = packet_field(packet, FIELD_LOW), *high = packet_field(packet, FIELD_HIGH);
    const uint32_t origin = setup->packet_count << 8;
    const float *vertices = setup->vertices[setup->packet_count] = packet->vertices;
    setup->packets[setup->packet_count++] = packet;
    size_t count = setup->count;
    while (lanes) {
        uint32_t first = (uint32_t)__builtin_ctzll(lanes) / LANES * LANES,
                 chosen = lanes >> first & ALL_LANES;
        lanes ^= (uint64_t)chosen << first;
        vu corners = vu_load(two_corners + first);
        vu_store_packed(setup->origins + count, (vu)vi_lane_numbers() + (origin + first), chosen);
        vu_store_packed(setup->corners[0] + count, (corners & 0xFFFF) * 4, chosen);
        vu_store_packed(setup->corners[1] + count, (corners >> 16) * 4, chosen);
        vu_store_packed(setup->corners[2] + count, (vu_load(tags + first) & 0xFFFF) * 4, chosen);
        vu_store_packed(setup->low + count, vu_load(low + first), chosen);
        vu_store_packed(setup->high + count, vu_load(high + first), chosen);
        count += count_bits(chosen);
        UNROLLED for (uint32_t lane = first; lane < first + LANES; lane += 4) {
            __builtin_prefetch(vertices + (two_corners[lane] >> 16) * 4);
            __builtin_prefetch(vertices + (tags[lane + 2] & 0xFFFF) * 4);
        }
    }
    setup->count = (uint32_t)count;
}

void KERNEL(rasterize)(Worker *worker) {
    enum { NEXT_COLUMN = 1 << COLUMN_SHIFT, NEXT_ROW = 1 << ROW_SHIFT };
    const Draw *draw = worker->setup.draw;
    /* Stencil operations act on fragments that fail, so none may be skipped. */
    const bool may_reject = !draw->uses_stencil && !(draw->depth_test & TW_COMPARE_GREATER);
    const HierarchicalZ mode = may_reject ? worker->target.hierarchical_z : HIZ_OFF;
    Setup *setup = &worker->setup;
    RasterLists *lists = &worker->lists;
    set_up_triangles(setup, worker->pass->pattern, worker->target.region, mode != HIZ_OFF);
    size_t count = 0;
    for (uint32_t slot = 0, slots = setup->count; slot < slots; slot++) {
        const uint32_t spans = setup->first_tile[slot], visit = spans & VISIT_BITS;
        if (spans & SPANS_MORE || count >= VISITS_PER_RUN) {
            lists->visit_count = (uint32_t)count;
            list_tiles(worker, slot, mode);
            count = lists->visit_count;
            continue;
        }
        const uint32_t right = (spans & SPANS_TWO_COLUMNS) != 0,
                       down = (spans & SPANS_TWO_ROWS) != 0;
        lists->visits[count++] = visit;
        lists->visits[count] = visit + NEXT_COLUMN;
        lists->visits[count += right] = visit + NEXT_ROW;
        lists->visits[count += down] = visit + NEXT_COLUMN + NEXT_ROW;
        count += right & down;
    }
    lists->visit_count = (uint32_t)count;
    visit_tiles(worker, mode);
    if (lists->candidate_count) KERNEL(test_candidates)(worker);
}
