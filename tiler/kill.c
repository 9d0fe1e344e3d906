/* Forward pixel kill. Quads that pass early Z wait in a first-in, first-out queue of bounded
   length. An opaque quad that covers all of its samples cancels the quads at its place that are
   still waiting. Walking the tile's quads backward finds the same victims: those with such a killer
   fewer than a queue's length behind them. A quad that needs late Z neither kills nor is killed,
   and one whose shader has side effects is never killed. */
#include "raster/worker.h"
#include "tiler/tile.h"

/* With `all_fit`, the tile has no more quads than the queue holds, so no killer is too far away and
   no ages are kept. */
static inline __attribute__((always_inline)) void kill_hidden(Worker *worker, uint32_t samples,
                                                              bool all_fit) {
    const FragmentQueue queue = worker->queue;
    const uint32_t length = pass_setting(worker->pass, TW_SETTING_KILL_QUEUE);
    uint32_t killers[TILE_BLOCKS] = {0};  /* quads with a killer behind them */
    uint32_t killer_ages[TILE_BLOCKS][4]; /* the nearest one's, in quads from the tile's last */
    uint32_t age = 0, killed = 0, first = queue.count;
    for (uint32_t i = queue.count; i-- > 0;) {
        Fragments *entry = queue_entry(&queue, i);
        const uint32_t present = quads_touched(entry->pixels), block = entry->block;
        uint32_t whole =
            (entry->role & (ROLE_HIDES | ROLE_LATE_Z)) == ROLE_HIDES ? entry->pixels : 0;
        for (uint32_t s = 0; samples > 1 && s < samples; s++) whole &= entry->samples[s];
        whole = quads_filled(whole);
        /* Sets of quads have one bit, the lowest, of the four that each has in a mask of pixels. */
        uint32_t victims =
            entry->role & (ROLE_LATE_Z | ROLE_EFFECTS) ? 0 : present & killers[block];
        for (uint32_t quad = 4; !all_fit && quad-- > 0;) {
            uint32_t bit = 1U << 4 * quad;
            if (victims & bit && age - killer_ages[block][quad] > length) victims &= ~bit;
            if (whole & bit) killer_ages[block][quad] = age;
            age += (present & bit) != 0;
        }
        killers[block] |= whole;
        killed += count_quads(victims);
        /* Multiplying by 15 spreads each quad's bit over its four pixels. */
        const uint32_t lost = victims * 15;
        if (!all_fit && worker->observed && victims) {
            observe_entry(worker, entry, lost, TW_FATE_FORWARD_KILLED);
            draw_count_own(entry->packet->draw, TW_COUNTER_QUADS_FORWARD_KILLED,
                           count_quads(victims));
        }
        Fragments *kept = queue_keep(&queue, &first, entry, entry->pixels & ~lost, samples);
        if (samples > 1) fragments_remove(kept, samples, lost);
    }
    worker->queue.first = first;
    worker_count_at(worker, TW_COUNTER_QUADS_FORWARD_KILLED, box_corner(worker->target.region),
                    killed);
}

void tile_kill_hidden(Worker *worker) {
    const uint32_t samples = worker->pass->pattern->count;
    if (!worker->queue.may_hide) return;
    if (worker->pass->itemized || observer_wants(worker, NULL, 1U << TW_FATE_FORWARD_KILLED) ||
        worker->queue.count * 4 > pass_setting(worker->pass, TW_SETTING_KILL_QUEUE)) {
        kill_hidden(worker, samples, false);
    } else if (samples == 1) {
        kill_hidden(worker, 1, true);
    } else if (samples == 4) {
        kill_hidden(worker, 4, true);
    } else {
        kill_hidden(worker, samples, true);
    }
}
