#include "scenes/import/helper/curves.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Every frame of an animation at 24, 30 or 60 frames a second falls on a sample. */
#define SAMPLES_PER_SECOND 120.0
/* Keys closer than this were baked for each frame, and need nothing between them. */
#define BAKED_SECONDS 0.05
/* How long a step takes. */
#define STEP_SECONDS 1e-4
#define MOST_SECONDS 1e9

enum { MOST_SAMPLES_BETWEEN_KEYS = 1024, BISECTIONS = 32 };

bool curve_is_sound(Curve curve) {
    for (size_t i = 0; i < curve.count; i++) {
        const Key *key = &curve.keys[i];
        if (!(fabs(key->time) < MOST_SECONDS) || (i > 0 && key->time < key[-1].time) ||
            !(fabs(key->value) + fabs(key->in.value) + fabs(key->out.value) < FLT_MAX) ||
            !isfinite(key->in.seconds + key->out.seconds)) {
            return false;
        }
    }
    return true;
}

static double bezier(double from, double out, double in, double to, double t) {
    const double s = 1 - t;
    return s * s * (s * from + 3 * t * (from + out)) + t * t * (t * to + 3 * s * (to + in));
}

/* Time is itself a cubic of the curve's parameter, so the parameter is searched for. */
static double bezier_at(const Key *from, const Key *to, double time) {
    double low = 0, high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (low + high) / 2;
        const double reached =
            bezier(from->time, from->out.seconds, to->in.seconds, to->time, middle);
        *(reached <= time ? &low : &high) = middle;
    }
    return bezier(from->value, from->out.value, to->in.value, to->value, low);
}

double varying_at(const Varying *number, double time) {
    if (!number->curve.count) return number->value;
    const Key *from = number->curve.keys, *to = from + number->curve.count - 1;
    if (time >= to->time) return to->value;
    if (time < from->time) return from->value;
    while (to - from > 1) {
        const Key *middle = from + (to - from) / 2;
        *(middle->time <= time ? &from : &to) = middle;
    }
    if (time == from->time || from->kind == KEY_HOLD) return from->value;
    if (from->kind == KEY_HOLD_NEXT) return to->value;
    if (from->kind == KEY_BEZIER) return bezier_at(from, to, time);
    return from->value + (to->value - from->value) * (time - from->time) / (to->time - from->time);
}

static void add_time(Importer *importer, Timeline *timeline, double time) {
    if (time < importer->clip.start || time > importer->clip.end) return;
    *IMPORT_APPEND(importer, timeline->times, timeline->count) = time;
}

/* All curves take their samples from one grid, so that those of a node share them. */
static void add_grid(Importer *importer, Timeline *timeline, double from, double to) {
    const Clip clip = importer->clip;
    const int64_t first = (int64_t)ceil((fmax(from, clip.start) - clip.start) * SAMPLES_PER_SECOND);
    const int64_t last = (int64_t)floor((fmin(to, clip.end) - clip.start) * SAMPLES_PER_SECOND);
    const int64_t stride = (last - first) / MOST_SAMPLES_BETWEEN_KEYS + 1;
    for (int64_t sample = first; sample <= last; sample += stride) {
        const double time = clip.start + (double)sample / SAMPLES_PER_SECOND;
        /* One that all but meets a key could land on the wrong side of another curve's step. */
        if (time > from + STEP_SECONDS && time < to - STEP_SECONDS)
            add_time(importer, timeline, time);
    }
}

static void add_span(Importer *importer, Timeline *timeline, const Key *from, const Key *to) {
    const bool bends = from->kind == KEY_BEZIER && (from->out.value != 0 || to->in.value != 0);
    if (from->value == to->value && !bends) return;
    add_time(importer, timeline, from->time);
    add_time(importer, timeline, to->time);
    if (from->kind == KEY_HOLD || from->time == to->time) {
        add_time(importer, timeline, to->time - STEP_SECONDS);
    } else if (from->kind == KEY_HOLD_NEXT) {
        add_time(importer, timeline, from->time + STEP_SECONDS);
    } else if (from->kind != KEY_MATRIX && to->time - from->time > BAKED_SECONDS) {
        add_grid(importer, timeline, from->time, to->time);
    }
}

void timeline_add(Importer *importer, Timeline *timeline, const Varying *numbers, size_t count) {
    for (size_t number = 0; number < count; number++) {
        const Curve curve = numbers[number].curve;
        if (!curve.count) continue;
        add_time(importer, timeline, importer->clip.start);
        add_time(importer, timeline, importer->clip.end);
        for (size_t i = 1; i < curve.count; i++) {
            add_span(importer, timeline, &curve.keys[i - 1], &curve.keys[i]);
        }
    }
}

static int compare_times(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void timeline_finish(Timeline *timeline) {
    if (!timeline->count) return;
    double *times = timeline->times;
    qsort(times, timeline->count, sizeof *times, compare_times);
    size_t kept = 1;
    for (size_t i = 1; i < timeline->count; i++) {
        if (times[i] != times[kept - 1]) times[kept++] = times[i];
    }
    timeline->count = kept;
}

Track track_sample(Importer *importer, const Varying *numbers, size_t count) {
    Track track = {0};
    timeline_add(importer, &track.timeline, numbers, count);
    timeline_finish(&track.timeline);
    track.values = importer_allocate(importer, track.timeline.count * count, sizeof(float));
    for (size_t i = 0; i < track.timeline.count * count; i++) {
        track.values[i] = (float)varying_at(&numbers[i % count], track.timeline.times[i / count]);
    }
    return track;
}
