/* Coarse rasterization. Each level tests 16 cells at once and lists those that a triangle may
   touch: the 64x64 areas of a zone, the tiles of an area, then the blocks of a tile. Working down
   flat lists keeps the triangles' sizes out of the branches. */
#include "raster/kernels/setup.h"

/* HTILE knows one depth for each 8x8 pixels, which is 2x2 blocks, and knows it to 14 bits. */
WIDE vf htile_bound(vf farthest) {
    return vf_floor(vf_fma(vf_max_within_fours(farthest), vf_splat(16384), vf_splat(1))) *
           (1.0F / 16384);
}

static vf preloaded_bound(const Pass *pass, int32_t x, int32_t y, uint32_t first) {
    int32_t last_column = pass->screen.right / 8, last_row = pass->screen.bottom / 8;
    uint32_t given[4] = {0};
    for (int32_t q = 0; q < FOURS; q++) {
        int32_t cell = (int32_t)first / 4 + q;
        int32_t index = min_int(y / 8 + cell / 2, last_row) * (last_column + 1) +
                        min_int(x / 8 + cell % 2, last_column);
        memcpy(&given[q], &pass->desc.depth.occlusion[index], sizeof(float));
    }
    return (vf)(vu_spread(given) ^ pass->attachments[TW_SLOT_DEPTH].sign_flip);
}

/* These tests give a float whose sign is set where they fail, so that many combine with an OR. */

/* Whether the box reaches the cells whose first and last blocks have these corners. */
WIDE vu misses_box(const Setup *setup, size_t triangle, vf left, vf top, vf last_x, vf last_y) {
    return (vu)(last_x - setup->box[0][triangle]) | (vu)(setup->box[2][triangle] - left) |
           (vu)(last_y - setup->box[1][triangle]) | (vu)(setup->box[3][triangle] - top);
}

/* Whether the edge may leave anything of the blocks with these corners. */
WIDE vu misses_edge(const Setup *setup, size_t triangle, int edge, vf x, vf y) {
    return (vu)vf_fma(x, vf_splat(setup->slope_x[edge][triangle]),
                      vf_fma(y, vf_splat(setup->slope_y[edge][triangle]),
                             vf_splat(setup->offset[edge][triangle])));
}

/* A triangle's visit to a tile. */
typedef struct TileVisit {
    uint32_t triangle, tile, corner;
    uint16_t touched,
        chosen; /* the blocks that it may cover, and those that hierarchical Z leaves */
} TileVisit;

WIDE vu block_positions(uint32_t corner, uint32_t first) {
    return corner +
           pack_positions(vu_load(MORTON_X + first), vu_load(MORTON_Y + first)) * BLOCK_SIZE;
}

WIDE void choose_blocks(const Worker *worker, const float *farthest, HierarchicalZ mode,
                        bool instrumented, TileVisit *visit) {
    const Setup *setup = &worker->setup;
    const size_t triangle = visit->triangle;
    const int32_t left = (int32_t)position_x(visit->corner),
                  top = (int32_t)position_y(visit->corner);
    uint32_t touched = 0, hidden = 0;
    EACH_PART (first) {
        const vf x = vf_from_int(left + vi_load(MORTON_X + first) * (int32_t)BLOCK_SIZE),
                 y = vf_from_int(top + vi_load(MORTON_Y + first) * (int32_t)BLOCK_SIZE);
        vu misses = misses_box(setup, triangle, x, y, x, y);
        for (int e = 0; e < 3; e++) misses |= misses_edge(setup, triangle, e, x, y);
        touched |= mask_bits(vu_sign_clear(misses)) << first;
        if (mode == HIZ_OFF) continue;
        const vf nearest = depth_at(setup, triangle, x - setup->near_anchor_x[triangle],
                                    y - setup->near_anchor_y[triangle]) +
                           setup->least_offset[triangle];
        vf bound = vf_load(farthest + (size_t)visit->tile * TILE_BLOCKS + first);
        if (mode == HIZ_HTILE) bound = htile_bound(bound);
        if (mode == HIZ_HTILE && instrumented && worker->pass->desc.depth.occlusion)
            bound = vf_min(preloaded_bound(worker->pass, left, top, first), bound);
        const vf least = vf_min(vf_splat(setup->draw->greatest_depth),
                                vf_max(nearest, vf_splat(setup->nearest[triangle])));
        hidden |= mask_bits(vf_less(bound, least)) << first;
    }
    visit->touched = (uint16_t)touched;
    visit->chosen = (uint16_t)(touched & ~hidden);
}

static void report_visit(const Worker *worker, const TileVisit *visit, bool observed) {
    const uint32_t rejected = visit->touched ^ visit->chosen;
    worker_count_tile(worker, TW_COUNTER_TILE_TRIANGLES, visit->corner, visit->touched != 0);
    worker_count_tile(worker, TW_COUNTER_BLOCKS_REJECTED, visit->corner, count_bits(rejected));
    EACH_BIT (block, observed ? rejected : 0) {
        const uint32_t offset = pack_position(MORTON_X[block], MORTON_Y[block]) * BLOCK_SIZE;
        KERNEL(observe_rejected)
        (worker, visit->triangle, visit->tile * TILE_BLOCKS + (uint32_t)block,
         visit->corner + offset);
    }
}

/* `instrumented` adds the counts for each tile, the observer and a preloaded HTILE. A group of
   visits is tested before any is listed, so that their long chains overlap. */
WIDE void list_blocks(Worker *worker, HierarchicalZ mode, bool instrumented) {
    RasterLists *lists = &worker->lists;
    const Canvas canvas = worker->target.canvas;
    const uint32_t first_tile =
        (uint32_t)(canvas.bounds.top >> 4) * canvas.columns + (uint32_t)(canvas.bounds.left >> 4);
    const uint32_t *next = worker->target.owners ? lists->own_visits : lists->visits;
    const bool observed =
        instrumented && observer_wants(worker, worker->setup.draw, 1U << TW_FATE_HIERARCHICAL_Z);
    uint32_t tiles_reached = 0, rejected = 0;
    for (uint32_t left = lists->visit_count, size; (size = min_uint(left, VISITS_PER_GROUP));
         left -= size) {
        TileVisit group[VISITS_PER_GROUP];
        for (TileVisit *visit = group; visit < group + size; visit++, next++) {
            const uint32_t column = visit_column(*next), row = visit_row(*next);
            visit->triangle = visit_triangle(*next);
            visit->tile = row * canvas.columns + column - first_tile;
            visit->corner = pack_position((int32_t)column, (int32_t)row) * TILE_SIZE;
            if (__builtin_expect(!canvas.opened[visit->tile], 0))
                KERNEL(open_tile)(worker, (int32_t)column * TILE_SIZE, (int32_t)row * TILE_SIZE);
            choose_blocks(worker, canvas.farthest, mode, instrumented, visit);
        }
        size_t count = lists->candidate_count;
        for (const TileVisit *visit = group; visit < group + size; visit++) {
            const TileVisit tested = *visit;
            EACH_PART (first) {
                const uint32_t lanes = (uint32_t)tested.chosen >> first & ALL_LANES;
                vu_store_packed(lists->blocks + count,
                                pack_candidates(tested.triangle, tested.tile, first), lanes);
                vu_store_packed(lists->positions + count, block_positions(tested.corner, first),
                                lanes);
                count += count_bits(lanes);
            }
            tiles_reached += tested.touched != 0;
            if (mode != HIZ_OFF) rejected += count_bits(tested.touched ^ tested.chosen);
            if (instrumented) report_visit(worker, visit, observed);
        }
        lists->candidate_count = (uint32_t)count;
        if (count >= CANDIDATES_PER_RUN) KERNEL(test_candidates)(worker);
    }
    worker_count_for(worker, worker->setup.draw, TW_COUNTER_TILE_TRIANGLES, tiles_reached);
    worker_count_for(worker, worker->setup.draw, TW_COUNTER_BLOCKS_REJECTED, rejected);
}

static void keep_own_tiles(Worker *worker) {
    RasterLists *lists = &worker->lists;
    const uint8_t *owners = worker->target.owners, engine = worker->target.engine;
    const uint32_t columns = worker->pass->tiles.columns;
    size_t kept = 0;
    for (size_t i = 0, count = lists->visit_count; i < count; i++) {
        uint32_t visit = lists->own_visits[kept] = lists->visits[i];
        kept += owners[visit_row(visit) * columns + visit_column(visit)] == engine;
    }
    lists->visit_count = (uint32_t)kept;
}

static void visit_tiles(Worker *worker, HierarchicalZ mode) {
    if (worker->target.owners) keep_own_tiles(worker);
    if (worker->tiles || worker->pass->desc.depth.occlusion ||
        observer_wants(worker, worker->setup.draw, 1U << TW_FATE_HIERARCHICAL_Z)) {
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

/* Which of 4x4 cells, `side` pixels each, a triangle may touch. Each is tested at its best
   block. */
WIDE uint32_t cells_touched(const Setup *setup, size_t triangle, int32_t left, int32_t top,
                            int32_t side) {
    uint32_t touched = 0;
    EACH_PART (first) {
        const vf x = vf_from_int(left + vi_load(MORTON_X + first) * side),
                 y = vf_from_int(top + vi_load(MORTON_Y + first) * side);
        const vf last_x = x + (float)(side - BLOCK_SIZE), last_y = y + (float)(side - BLOCK_SIZE);
        vu misses = misses_box(setup, triangle, x, y, last_x, last_y);
        for (int e = 0; e < 3; e++) {
            misses |= misses_edge(
                setup, triangle, e,
                vf_select(vf_less(vf_splat(setup->slope_x[e][triangle]), vf_splat(0)), x, last_x),
                vf_select(vf_less(vf_splat(setup->slope_y[e][triangle]), vf_splat(0)), y, last_y));
        }
        touched |= mask_bits(vu_sign_clear(misses)) << first;
    }
    return touched;
}

WIDE void list_area(Worker *worker, uint32_t triangle, int32_t left, int32_t top,
                    HierarchicalZ mode) {
    RasterLists *lists = &worker->lists;
    const uint32_t tiles = cells_touched(&worker->setup, triangle, left, top, TILE_SIZE);
    const uint32_t corner =
        pack_visit(triangle, (uint32_t)left / TILE_SIZE, (uint32_t)top / TILE_SIZE);
    size_t count = lists->visit_count;
    EACH_PART (first) {
        const uint32_t lanes = tiles >> first & ALL_LANES;
        vu_store_packed(
            lists->visits + count,
            corner + pack_visits(vu_splat(0), vu_load(MORTON_X + first), vu_load(MORTON_Y + first)),
            lanes);
        count += count_bits(lanes);
    }
    lists->visit_count = (uint32_t)count;
    if (count >= VISITS_PER_RUN) visit_tiles(worker, mode);
}

/* Lists the tiles of a triangle whose box spans more than 2x2. */
static void list_tiles(Worker *worker, uint32_t triangle, HierarchicalZ mode) {
    enum { AREA = 4 * TILE_SIZE, ZONE = 4 * AREA };
    const Setup *setup = &worker->setup;
    const int32_t left = (int32_t)setup->box[0][triangle] & -TILE_SIZE,
                  top = (int32_t)setup->box[1][triangle] & -TILE_SIZE;
    const int32_t right = (int32_t)setup->box[2][triangle],
                  bottom = (int32_t)setup->box[3][triangle];
    const bool is_one_area = right - left < AREA && bottom - top < AREA;
    for (int32_t y = top; y <= bottom; y += ZONE) {
        for (int32_t x = left; x <= right; x += ZONE) {
            EACH_BIT (area, is_one_area ? 1 : cells_touched(setup, triangle, x, y, AREA))
                list_area(worker, triangle, x + MORTON_X[area] * AREA, y + MORTON_Y[area] * AREA,
                          mode);
        }
    }
}

/* corner_in, one to a lane. */
WIDE vu corners_in(vu words, int half) {
    return half ? words >> 16 : words & 0xFFFF;
}

void KERNEL(collect)(Setup *setup, const Packet *packet, uint64_t lanes) {
    const uint32_t *two_corners = packet_field(packet, FIELD_CORNERS),
                   *tags = packet_field(packet, FIELD_TAG);
    const uint32_t *low = packet_field(packet, FIELD_LOW), *high = packet_field(packet, FIELD_HIGH);
    const uint32_t origin = pack_origin(setup->packet_count, 0);
    setup->vertices[setup->packet_count] = packet->vertices;
    setup->packets[setup->packet_count++] = packet;
    size_t count = setup->count;
    while (lanes) {
        uint32_t first = (uint32_t)__builtin_ctzll(lanes) / LANES * LANES,
                 chosen = lanes >> first & ALL_LANES;
        lanes ^= (uint64_t)chosen << first;
        vu corners = vu_load(two_corners + first);
        vu_store_packed(setup->origins + count, (vu)vi_lane_numbers() + (origin + first), chosen);
        vu_store_packed(setup->corners[0] + count, corners_in(corners, 0) * 4, chosen);
        vu_store_packed(setup->corners[1] + count, corners_in(corners, 1) * 4, chosen);
        vu_store_packed(setup->corners[2] + count, corners_in(vu_load(tags + first), 0) * 4,
                        chosen);
        vu_store_packed(setup->low + count, vu_load(low + first), chosen);
        vu_store_packed(setup->high + count, vu_load(high + first), chosen);
        count += count_bits(chosen);
    }
    setup->count = (uint32_t)count;
}

void KERNEL(rasterize)(Worker *worker) {
    const Draw *draw = worker->setup.draw;
    const HierarchicalZ mode =
        draw->losses.hierarchical_z ? HIZ_OFF : worker->target.hierarchical_z;
    Setup *setup = &worker->setup;
    RasterLists *lists = &worker->lists;
    set_up_triangles(setup, draw->pattern, worker->target.region, mode != HIZ_OFF);
    size_t count = 0;
    for (uint32_t triangle = 0, triangles = setup->count; triangle < triangles; triangle++) {
        const uint32_t spans = setup->first_tile[triangle], visit = spans & VISIT_BITS;
        if (spans & SPANS_MORE || count >= VISITS_PER_RUN) {
            lists->visit_count = (uint32_t)count;
            list_tiles(worker, triangle, mode);
            count = lists->visit_count;
            continue;
        }
        const uint32_t right = (spans & SPANS_TWO_COLUMNS) != 0,
                       down = (spans & SPANS_TWO_ROWS) != 0;
        /* All of the 2x2 tiles are written, without a branch. The count moves past only those that
           the box reaches, so the next one overwrites the others. */
        lists->visits[count++] = visit;
        lists->visits[count] = visit + pack_visit(0, 1, 0);
        lists->visits[count += right] = visit + pack_visit(0, 0, 1);
        lists->visits[count += down] = visit + pack_visit(0, 1, 1);
        count += right & down;
    }
    lists->visit_count = (uint32_t)count;
    visit_tiles(worker, mode);
    if (lists->candidate_count) KERNEL(test_candidates)(worker);
}
