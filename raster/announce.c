/* Turns what the kernels leave in a worker into the events of events.h. Whoever changes one of the
   worker's lists keeps this file true, and need not look at any listener. */
#include "raster/events.h"
#include "raster/worker.h"

static BlockEvent block_event(const Pass *pass, Fragments *entry) {
    return (BlockEvent){entry->packet->draw, position_x(entry->position),
                        position_y(entry->position), fragments_masks(entry, pass->pattern->count)};
}

static TriangleEvent triangle_event(const Packet *packet, uint64_t lane) {
    TriangleEvent event = {.draw = packet->draw, .vertices = packet->vertices};
    for (int k = 0; k < 3; k++)
        event.corners[k] = packet_corner(packet, lane, k) / packet->draw->vertex_vec4s;
    return event;
}

void announce_triangles(const Pass *pass, const Packet *packet, uint64_t lanes) {
    EACH_BIT (lane, lanes) {
        const TriangleEvent event = triangle_event(packet, lane);
        pass->listener->triangle_read(pass->listener, &event);
    }
}

tw_meter *announce_vertex_shader(const Pass *pass, const Draw *draw, uint32_t count) {
    return pass->listener->shader_begins(pass->listener, &(ShaderEvent){draw, .count = count});
}

tw_meter *announce_fragment_shader(const Worker *worker) {
    const ShadingScratch *scratch = &worker->shading;
    ShaderEvent event = {scratch->draw, scratch->quad_count * 4, .live = scratch->live};
    for (uint32_t quad = 0; quad < scratch->quad_count; quad++)
        event.blocks[quad] = quad_source(scratch, quad)->fragments->position;
    return worker->pass->listener->shader_begins(worker->pass->listener, &event);
}

void announce_tests(const Worker *worker, uint32_t first) {
    const Pass *pass = worker->pass;
    const RasterLists *lists = &worker->lists;
    const Draw *draw = worker->setup.draw;
    const bool late = draw->role & ROLE_LATE_Z;
    for (uint32_t i = 0; i < lists->candidate_count; i++) {
        if (!lists->outcomes[i]) continue;
        const BlockEvent event = {draw, position_x(lists->positions[i]),
                                  position_y(lists->positions[i]), NULL};
        pass->listener->block_tested(pass->listener, &event, lists->outcomes[i] >> 16 && !late);
    }
    for (uint32_t i = first; late && i < worker->queue.count; i++) {
        if (!queue_entry(&worker->queue, i)->pixels) continue;
        const BlockEvent event = block_event(pass, queue_entry(&worker->queue, i));
        ANNOUNCE(pass, block_passed_late, &event);
    }
}

void announce_shading(const Worker *worker) {
    const Pass *pass = worker->pass;
    Listener *listener = pass->listener;
    const Fragments *last = NULL;
    for (uint32_t i = worker->queue.first; i < worker->queue.count; i++) {
        Fragments *entry = queue_entry(&worker->queue, i);
        if (!entry->pixels) continue;
        if (listener->block_shaded) {
            const BlockEvent event = block_event(pass, entry);
            listener->block_shaded(listener, &event);
        }
        if (listener->triangle_shaded &&
            (!last || last->packet != entry->packet || last->lane != entry->lane)) {
            const TriangleEvent event = triangle_event(entry->packet, entry->lane);
            listener->triangle_shaded(listener, &event);
        }
        last = entry;
    }
}

static inline TexelBox texel_box(const Footprints *found, uint32_t k, uint32_t lane) {
    const uint32_t upper = found->weights[k][0][lane], lower = found->weights[k][1][lane];
    const int32_t x = found->x[k][lane], y = found->y[k][lane];
    return (TexelBox){x,
                      y,
                      x + ((upper | lower) > 0xFFFF),
                      y + (lower != 0),
                      found->level[k][lane],
                      found->slice[k][lane]};
}

/* A GPU is assumed to keep 8 bits of a level's fraction, so a texture shown at its own size reads
   one level. */
static inline bool reads_second_level(const Footprints *found, uint32_t lane) {
    return found->far_weight[lane] >= WEIGHT_ONE / 512;
}

void announce_texels(const TextureUnit *unit, const tw_lookup *lookups, uint32_t count) {
    const Worker *worker = unit->worker;
    const Footprints *found = &worker->footprints;
    const uint32_t quad_count = divide_up(unit->count, 4);
    QuadTexels quads[BATCH_QUADS];
    for (uint32_t quad = 0; quad < quad_count; quad++) {
        QuadTexels *texels = &quads[quad];
        const uint32_t position =
            unit->live ? quad_source(&worker->shading, quad)->fragments->position : 0;
        TexelBox *finer = texels->boxes[0], *coarser = texels->boxes[1];
        EACH_BIT (i, unit_live_lanes(unit, quad)) {
            const uint32_t lane = quad * 4 + (uint32_t)i;
            *finer++ = texel_box(found, 0, lane);
            if (reads_second_level(found, lane)) *coarser++ = texel_box(found, 1, lane);
        }
        texels->x = position_x(position);
        texels->y = position_y(position);
        texels->counts[0] = (uint32_t)(finer - texels->boxes[0]);
        texels->counts[1] = (uint32_t)(coarser - texels->boxes[1]);
    }
    const TextureEvent event = {unit->samplers, lookups,    quads,
                                count,          quad_count, unit->live != NULL};
    worker->pass->listener->texels_read(worker->pass->listener, &event);
}
