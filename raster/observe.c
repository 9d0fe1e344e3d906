#include "raster/kernels.h"

uint32_t observer_wanted_fates(const Worker *worker, const Draw *draw) {
    const tw_observer *observer = &worker->pass->desc.observer;
    if (!observer->fragments) return 0;
    if (!observer->wanted_fates) return TW_FATES_ALL;
    const Box region = worker->target.region;
    const uint32_t left = (uint32_t)region.left, top = (uint32_t)region.top;
    const tw_rect area = {observer->x + left, observer->y + top, box_width(region),
                          box_height(region)};
    return observer->wanted_fates(observer->user, draw ? draw->desc : NULL, &area);
}

void observe(const Worker *worker, const Fragments *entry, const uint32_t *masks, tw_fate fate) {
    const tw_observer *observer = &worker->pass->desc.observer;
    const uint32_t samples = worker->pass->pattern->count;
    uint32_t pixels = 0;
    for (uint32_t s = 0; s < samples; s++) pixels |= masks[s];
    if (!pixels || !observer->fragments) return;
    const Packet *packet = entry->packet;
    const Target *target = &worker->target;
    tw_fragment_event event = {
        .fate = fate,
        .draw = packet->draw->desc,
        .instance = packet_instance(packet, entry->lane),
        .triangle = packet_primitive(packet, entry->lane),
        .order = packet->sequence * PACKET_LANES + entry->lane,
        .x = observer->x + position_x(entry->position),
        .y = observer->y + position_y(entry->position),
        .pixels = (uint16_t)pixels,
        .engine = target->owners ? target->engine + 1U : 0,
        .batch = target->bin_batch,
        .bin = target->bin,
    };
    for (uint32_t s = 0; s < samples; s++) event.samples[s] = (uint16_t)masks[s];
    const Draw *draw = packet->draw;
    const float *vertices[3];
    for (int k = 0; k < 3; k++)
        vertices[k] = packet->vertices + packet_corner(packet, entry->lane, k) * 4;
    const float bias = draw->biased ? worker->pass->kernels->depth_bias(draw, vertices) : 0;
    for (int k = 0; k < 3; k++) {
        event.corners[k][0] = vertices[k][VERTEX_X] + (float)observer->x;
        event.corners[k][1] = vertices[k][VERTEX_Y] + (float)observer->y;
        event.corners[k][2] =
            vertices[k][VERTEX_DEPTH] * draw->depth_sign + bias * draw->depth_sign;
    }
    observer->fragments(observer->user, &event);
}

void observe_entry(const Worker *worker, Fragments *entry, uint32_t pixels, tw_fate fate) {
    const uint32_t samples = worker->pass->pattern->count;
    uint32_t masks[MAX_SAMPLES];
    for (uint32_t s = 0; s < samples; s++) masks[s] = fragments_masks(entry, samples)[s] & pixels;
    observe(worker, entry, masks, fate);
}
