/* Forward pixel kill. Quads that pass early Z wait in a first-in, first-out queue of bounded
   length, one for each tile. An opaque quad that covers all of its samples cancels the quads at its
   place that are still waiting. Walking the quads backward finds the same victims: those with such
   a killer fewer than a queue's length behind them in their tile. A quad that needs late Z neither
   kills nor is killed, and one whose shader has side effects is never killed. */
#include "raster/worker.h"
#include "tiler/lists.h"
#include "tiler/tile.h"

/* A number for each of a block's four quads. */
typedef uint32_t EachQuad __attribute__((vector_size(16)));

/* A quad's age is the number of quads that follow it in its tile. */
typedef struct Killers {
    uint32_t ages[REGION_TILES]; /* of the next quad that the walk meets */
    /* For each block, the quads that have a killer behind them, and the nearest one's age. */
    uint16_t quads[REGION_TILES * TILE_BLOCKS];
    EachQuad quad_ages[REGION_TILES * TILE_BLOCKS];
} Killers;

/* Sets of quads have one bit, the lowest, of the four that each has in a mask of pixels. These
   tables are indexed by quad_set. The first counts the set's quads after each of the four, and the
   second has all ones for those in the set. */
#define IN_SET(set, quad) (((set) >> (quad)) & 1)
#define LATER_QUADS(s) \
    { IN_SET(s, 1) + IN_SET(s, 2) + IN_SET(s, 3), IN_SET(s, 2) + IN_SET(s, 3), IN_SET(s, 3), 0 }
#define MEMBERS(s) \
    { IN_SET(s, 0) * ~0U, IN_SET(s, 1) * ~0U, IN_SET(s, 2) * ~0U, IN_SET(s, 3) * ~0U }
#define FOUR_SETS(row, s) row(s), row((s) + 1), row((s) + 2), row((s) + 3)
#define EACH_SET(row) \
    { FOUR_SETS(row, 0), FOUR_SETS(row, 4), FOUR_SETS(row, 8), FOUR_SETS(row, 12) }
static const EachQuad LATER[16] = EACH_SET(LATER_QUADS), IS_MEMBER[16] = EACH_SET(MEMBERS);

/* Returns those of an entry's `present` quads that are killed. Its `whole` ones become killers. */
static inline uint32_t find_victims(Killers *killers, uint32_t block, uint32_t present,
                                    uint32_t killable, uint32_t whole, uint32_t length) {
    uint32_t *age = &killers->ages[block / TILE_BLOCKS], victims = killable & killers->quads[block];
    const EachQuad ages = *age + LATER[quad_set(present)],
                   distances = ages - killers->quad_ages[block];
    *age += count_quads(present);
    for (uint32_t quad = 0; *age > length && victims && quad < 4; quad++)
        victims &= ~((uint32_t)(distances[quad] > length) << 4 * quad);
    killers->quad_ages[block] += distances & IS_MEMBER[quad_set(whole)];
    killers->quads[block] |= (uint16_t)whole;
    return victims;
}

static inline __attribute__((always_inline)) void kill_hidden(Worker *worker, uint32_t samples,
                                                              bool instrumented) {
    const FragmentQueue queue = worker->queue;
    const Canvas *canvas = &worker->target.canvas;
    const uint32_t length = pass_setting(worker->pass, TW_SETTING_KILL_QUEUE),
                   blocks = canvas->columns * divide_up(box_height(canvas->bounds), TILE_SIZE) *
                            TILE_BLOCKS;
    Killers killers;
    memset(killers.ages, 0, sizeof killers.ages);
    memset(killers.quads, 0, blocks * sizeof *killers.quads);
    memset(killers.quad_ages, 0, blocks * sizeof *killers.quad_ages);
    uint32_t killed = 0, first = queue.count;
    for (uint32_t i = queue.count; i-- > 0;) {
        Fragments *entry = queue_entry(&queue, i);
        const uint32_t present = quads_touched(entry->pixels);
        uint32_t whole =
            (entry->role & (ROLE_HIDES | ROLE_LATE_Z)) == ROLE_HIDES ? entry->pixels : 0;
        for (uint32_t s = 0; samples > 1 && s < samples; s++) whole &= entry->samples[s];
        const uint32_t victims = find_victims(
            &killers, entry->block, present,
            entry->role & (ROLE_LATE_Z | ROLE_EFFECTS) ? 0 : present, quads_filled(whole), length);
        killed += count_quads(victims);
        /* Multiplying by 15 spreads each quad's bit over its four pixels. */
        const uint32_t lost = victims * 15;
        if (instrumented)
            worker_count_tile(worker, TW_COUNTER_QUADS_FORWARD_KILLED, entry->position,
                              count_quads(victims));
        if (instrumented && worker->observed && victims) {
            observe_entry(worker, entry, lost, TW_FATE_FORWARD_KILLED);
            draw_count_own(entry->packet->draw, TW_COUNTER_QUADS_FORWARD_KILLED,
                           count_quads(victims));
        }
        Fragments *kept = queue_keep(&queue, &first, entry, entry->pixels & ~lost, samples);
        if (samples > 1) fragments_remove(kept, samples, lost);
    }
    worker->queue.first = first;
    worker->counters[TW_COUNTER_QUADS_FORWARD_KILLED] += killed;
}

void tile_kill_hidden(Worker *worker) {
    const uint32_t samples = worker->pass->pattern->count;
    if (!worker->queue.may_hide) return;
    if (worker->pass->itemized || worker->tiles || samples > 4 ||
        observer_wants(worker, NULL, 1U << TW_FATE_FORWARD_KILLED)) {
        kill_hidden(worker, samples, true);
    } else if (samples == 4) {
        kill_hidden(worker, 4, false);
    } else {
        kill_hidden(worker, 1, false);
    }
}
