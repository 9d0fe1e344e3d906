#include "tiler/lists.h"

#include "raster/events.h"
#include "raster/kernels.h"

enum { ENTRY_BYTES = 4 }; /* assumed: the hardware's format is not public */

/* Threads push onto a list in any order; the packets' sequence numbers restore it. */
struct ListNode {
    const ListNode *next;
    const Packet *packet;
    uint64_t sequence, lanes;
    Box extent;    /* around those lanes */
    uint8_t count; /* the packet's */
};

static Grid level_grid(const Pass *pass, uint64_t level) {
    return grid_over(pass->screen, (uint32_t)TILE_SIZE << level, (uint32_t)TILE_SIZE << level);
}

size_t lists_bytes(const Pass *pass) {
    size_t bins = 0;
    EACH_BIT (level, pass_setting(pass, TW_SETTING_TILER_LEVELS)) {
        Grid grid = level_grid(pass, level);
        bins += grid_count(&grid);
    }
    return bins * sizeof(ListNode *);
}

void lists_init(PolygonLists *lists, const Pass *pass, void *space) {
    memset(space, 0, lists_bytes(pass));
    lists->levels = pass_setting(pass, TW_SETTING_TILER_LEVELS);
    lists->node_count = 0;
    _Atomic(const ListNode *) *heads = space;
    EACH_BIT (level, lists->levels) {
        Grid grid = level_grid(pass, level);
        lists->columns[level] = grid.columns;
        lists->heads[level] = heads;
        heads += grid_count(&grid);
    }
}

typedef struct Binning {
    PolygonLists *lists;
    Worker *worker;
    const Packet *packet;
    uint32_t level, shift;
    uint32_t nodes, entries;
} Binning;

static Box box_in_bins(Box box, uint32_t shift) {
    return box_from_ends(box.left >> shift, box.top >> shift, box.right >> shift,
                         box.bottom >> shift);
}

static uint64_t lanes_in_bins(const Binning *binning, Box bins) {
    uint32_t shift = binning->shift;
    Box box = box_from_ends(bins.left << shift, bins.top << shift, ((bins.right + 1) << shift) - 1,
                            ((bins.bottom + 1) << shift) - 1);
    return binning->worker->pass->kernels->lanes_overlapping(binning->packet, box);
}

static uint32_t tiles_in_bin(const Binning *binning, uint32_t column, uint32_t row) {
    const Grid *tiles = &binning->worker->pass->tiles;
    const uint32_t side = 1U << binning->level;
    return min_uint(side, tiles->columns - column * side) *
           min_uint(side, tiles->rows - row * side);
}

static void push(Binning *binning, int32_t column, int32_t row, uint64_t lanes) {
    ListNode *node = pass_allocate(binning->worker->pass, binning->worker->thread, sizeof *node);
    if (!node) return;
    const Kernels *kernels = binning->worker->pass->kernels;
    const PolygonLists *lists = binning->lists;
    _Atomic(const ListNode *) *head = lists->heads[binning->level] +
                                      (uint32_t)row * lists->columns[binning->level] +
                                      (uint32_t)column;
    *node =
        (ListNode){atomic_exchange_explicit(head, node, memory_order_relaxed),
                   binning->packet,
                   binning->packet->sequence,
                   lanes,
                   binning->level ? kernels->extent_of_lanes(binning->packet, lanes) : EMPTY_BOX,
                   (uint8_t)binning->packet->count};
    binning->nodes++;
    binning->entries += count_bits(lanes);
    worker_count_for(binning->worker, binning->packet->draw, TW_COUNTER_TILE_LIST_READS,
                     (uint64_t)count_bits(lanes) *
                         tiles_in_bin(binning, (uint32_t)column, (uint32_t)row));
    ANNOUNCE(binning->worker->pass, list_grew, binning->level,
             (uint32_t)(head - lists->heads[binning->level]), count_bits(lanes) * ENTRY_BYTES);
}

/* A packet's triangles lie close together, so each bin is tested against all of them at once. Where
   they are spread out, halving the range skips the empty stretches. */
static void bin_lanes(Binning *binning, uint64_t lanes) {
    struct {
        Box bins;
        uint64_t lanes;
    } stack[2 * 10 + 2] = {{box_in_bins(binning->packet->extent, binning->shift), lanes}};
    for (int depth = 1; depth-- > 0;) {
        Box bins = stack[depth].bins;
        lanes = stack[depth].lanes;
        if (!lanes) continue;
        if (box_width(bins) * box_height(bins) > 4) {
            Box extent = binning->worker->pass->kernels->extent_of_lanes(binning->packet, lanes);
            bins = box_intersection(bins, box_in_bins(extent, binning->shift));
        }
        if (box_width(bins) * box_height(bins) > 12) {
            Box halves[2] = {bins, bins};
            if (box_width(bins) > box_height(bins)) {
                halves[0].right = (int16_t)((bins.left + bins.right) / 2);
                halves[1].left = (int16_t)(halves[0].right + 1);
            } else {
                halves[0].bottom = (int16_t)((bins.top + bins.bottom) / 2);
                halves[1].top = (int16_t)(halves[0].bottom + 1);
            }
            for (int i = 0; i < 2; i++, depth++) {
                stack[depth].bins = halves[i];
                stack[depth].lanes = lanes & lanes_in_bins(binning, halves[i]);
            }
            continue;
        }
        for (int32_t row = bins.top; row <= bins.bottom; row++) {
            for (int32_t column = bins.left; column <= bins.right; column++) {
                uint64_t inside =
                    lanes & lanes_in_bins(binning, box_from_ends(column, row, column, row));
                if (inside) push(binning, column, row, inside);
            }
        }
    }
}

void lists_add(void *data, Worker *worker, Packet *packet) {
    const Kernels *kernels = worker->pass->kernels;
    Binning binning = {.lists = data, .worker = worker, .packet = packet};
    uint64_t left = low_bits(packet->count);
    EACH_BIT (level, binning.lists->levels) {
        binning.level = (uint32_t)level;
        binning.shift = binning.level + 4;
        bool coarsest = binning.lists->levels >> level == 1;
        uint64_t lanes =
            coarsest ? left : left & kernels->lanes_within_two_bins(packet, binning.shift);
        if (lanes) bin_lanes(&binning, lanes);
        left &= ~lanes;
        if (!left) break;
    }
    atomic_fetch_add_explicit(&binning.lists->node_count, binning.nodes, memory_order_relaxed);
    worker_count_for(worker, packet->draw, TW_COUNTER_TILE_LIST_ENTRIES, binning.entries);
    worker_count_for(worker, packet->draw, TW_COUNTER_TILE_LIST_BYTES,
                     (uint64_t)binning.entries * ENTRY_BYTES);
    worker_count_for(
        worker, packet->draw, TW_COUNTER_TILE_LIST_BYTES_FLAT,
        (uint64_t)kernels->cells_under_boxes(packet, low_bits(packet->count), packet->extent, 4) *
            ENTRY_BYTES);
}

/* A bottom-up merge sort, which allocates nothing. */
ListRun *lists_sort(ListRun *runs, ListRun *spare, uint32_t count) {
    for (uint32_t width = 1; width < count; width *= 2) {
        for (uint32_t first = 0; first < count; first += 2 * width) {
            uint32_t middle = min_uint(first + width, count), end = min_uint(middle + width, count);
            uint32_t left = first, right = middle, out = first;
            while (left < middle && right < end) {
                bool take_right = runs[right].sequence < runs[left].sequence;
                spare[out++] = runs[take_right ? right : left];
                right += take_right;
                left += !take_right;
            }
            while (left < middle) spare[out++] = runs[left++];
            while (right < end) spare[out++] = runs[right++];
        }
        ListRun *sorted = spare;
        spare = runs;
        runs = sorted;
    }
    return runs;
}

/* A list being read. */
typedef struct ListReader {
    const ListNode *node;
    uint16_t tiles;
    uint8_t level;
} ListReader;

static uint32_t open_lists(const PolygonLists *lists, Box region, ListReader *readers) {
    uint32_t count = 0;
    EACH_BIT (level, lists->levels) {
        const uint32_t shift = (uint32_t)level + 4, size = 1U << shift;
        const Box bins = box_in_bins(region, shift);
        for (uint32_t row = (uint32_t)bins.top; row <= (uint32_t)bins.bottom; row++) {
            for (uint32_t column = (uint32_t)bins.left; column <= (uint32_t)bins.right; column++) {
                const ListNode *head =
                    atomic_load_explicit(lists->heads[level] + row * lists->columns[level] + column,
                                         memory_order_relaxed);
                if (!head) continue;
                prefetch_line(head);
                uint32_t tiles = cells_in_box(box_at(column * size, row * size, size, size),
                                              region.left, region.top, 4);
                readers[count++] = (ListReader){head, (uint16_t)tiles, (uint8_t)level};
            }
        }
    }
    return count;
}

uint32_t lists_gather(const PolygonLists *lists, Box region, ListRun *runs) {
    ListReader readers[16 + 4 + TILER_LEVELS];
    ListRun *next = runs;
    /* The lists take turns, so that their cache misses overlap. */
    for (uint32_t open = open_lists(lists, region, readers); open > 0;) {
        uint32_t still_open = 0;
        for (uint32_t i = 0; i < open; i++) {
            ListReader reader = readers[i];
            const ListNode *node = reader.node;
            uint32_t tiles = reader.tiles;
            if (reader.level > 0) tiles &= cells_in_box(node->extent, region.left, region.top, 4);
            *next = (ListRun){node->sequence,  node->packet, node->lanes,
                              (uint16_t)tiles, reader.level, node->count};
            next += tiles != 0;
            prefetch_line(node->next);
            reader.node = node->next;
            readers[still_open] = reader;
            still_open += reader.node != NULL;
        }
        open = still_open;
    }
    return (uint32_t)(next - runs);
}

uint32_t lists_join(const ListRun *runs, uint32_t count, ListRun *joined) {
    enum { TABLE_BITS = 9 };
    /* By a hash of its address, where a packet was last put. Two that collide merely stay apart. */
    uint32_t places[1 << TABLE_BITS] = {0}, used = 0;
    if (count) joined[used++] = runs[0];
    for (uint32_t i = 1; i < count; i++) {
        const ListRun run = runs[i];
        uint32_t *place = &places[(uintptr_t)run.packet * 0x9E3779B97F4A7C15U >> (64 - TABLE_BITS)];
        const bool is_new = joined[*place].packet != run.packet;
        joined[used] = run;
        *place = is_new ? used : *place;
        joined[*place].lanes |= run.lanes;
        used += is_new;
    }
    return used;
}
