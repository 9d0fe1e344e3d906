#include "app/inspect/probe.h"

static const struct {
    const char *name;
    uint32_t color;
} fates[TW_FATE_COUNT] = {
    [TW_FATE_HIERARCHICAL_Z] = {"hierarchical Z", 0xA97CF2},
    [TW_FATE_EARLY_Z] = {"early Z", 0xF0566A},
    [TW_FATE_ALPHA_TEST] = {"alpha test", 0xF2D94E},
    [TW_FATE_LATE_Z] = {"late Z", 0xF78AD0},
    [TW_FATE_FORWARD_KILLED] = {"forward pixel kill", 0xFF9A3C},
    [TW_FATE_DEFERRED_AWAY] = {"deferred away", 0x3FD2D0},
    [TW_FATE_BLENDED] = {"blended", 0x4C9BF5},
    [TW_FATE_WRITTEN] = {"written", 0x4CC96F},
};

const char *fate_name(tw_fate fate) {
    return fates[fate].name;
}

Rgba fate_color(tw_fate fate) {
    return rgba_hex(fates[fate].color, 255);
}

static bool same_draw(const ProbeEvent *a, const ProbeEvent *b) {
    return a->place.pass == b->place.pass && a->place.draw == b->place.draw &&
           a->event.instance == b->event.instance;
}

bool probe_same_triangle(const ProbeEvent *a, const ProbeEvent *b) {
    return same_draw(a, b) && a->event.order == b->event.order;
}

static bool next_group(const ProbeEvent *events, uint32_t count, ProbeGroup *group,
                       bool (*same)(const ProbeEvent *, const ProbeEvent *)) {
    const uint32_t first =
        group->first ? (uint32_t)(group->first - events) + group->event_count : 0;
    if (first >= count) return false;
    *group = (ProbeGroup){.first = &events[first]};
    for (uint32_t i = first; i < count && same(group->first, &events[i]); i++) {
        group->event_count++;
        group->triangles += i == first || !probe_same_triangle(&events[i - 1], &events[i]);
        group->fragments[events[i].event.fate] +=
            (uint32_t)__builtin_popcount(events[i].event.pixels);
    }
    return true;
}

bool probe_next_draw(const Probe *probe, ProbeGroup *draw) {
    return next_group(probe->events, probe->count, draw, same_draw);
}

bool probe_next_triangle(const ProbeGroup *draw, ProbeGroup *triangle) {
    return next_group(draw->first, draw->event_count, triangle, probe_same_triangle);
}

uint32_t probe_samples_at(const ProbeEvent *source, uint32_t x, uint32_t y) {
    const tw_fragment_event *event = &source->event;
    if (x - event->x >= 4 || y - event->y >= 4) return 0;
    uint32_t samples = 0;
    for (uint32_t s = 0; s < sizeof event->samples / sizeof *event->samples; s++)
        samples |= event->samples[s] & event_bit(x, y) ? 1U << s : 0;
    return samples;
}

static float depth_at(const tw_fragment_event *event, double x, double y) {
    double weighted = 0, area = 0;
    for (int k = 0; k < 3; k++) {
        const float *b = event->corners[(k + 1) % 3], *c = event->corners[(k + 2) % 3];
        const double weight = (b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x);
        weighted += weight * event->corners[k][2];
        area += weight;
    }
    return area != 0 ? (float)(weighted / area) : event->corners[0][2];
}

bool probe_next_fragment(const Probe *probe, uint32_t x, uint32_t y, PixelFragment *fragment) {
    for (uint32_t i = fragment->source ? (uint32_t)(fragment->source - probe->events) + 1 : 0;
         i < probe->count; i++) {
        const ProbeEvent *source = &probe->events[i];
        const uint32_t samples = probe_samples_at(source, x, y);
        if (!samples) continue;
        *fragment = (PixelFragment){source, samples, depth_at(&source->event, x + 0.5, y + 0.5)};
        return true;
    }
    return false;
}
