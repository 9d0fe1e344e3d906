#include "scenes/playback.h"

#include <math.h>
#include <stdlib.h>

/* A time among a channel's keys. Outside them, both keys are the nearest one. */
typedef struct KeySpan {
    uint32_t from, to;
    double seconds, share; /* the span's length, and how much of it has passed */
} KeySpan;

static tw_dvec3 vector_from(const double *xyz) {
    return (tw_dvec3){xyz[0], xyz[1], xyz[2]};
}

static double dot4(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

tw_dmat4 playback_matrix(const PlaybackTransform *transform) {
    /* A quaternion written with few digits would otherwise scale and shear. */
    const double *rotation = transform->parts[PLAYBACK_ROTATION];
    double length = sqrt(dot4(rotation, rotation));
    tw_dmat4 turn = tw_dmat4_identity();
    if (length > 0) {
        turn = tw_dmat4_from_quaternion(tw_dvec3_scale(vector_from(rotation), 1 / length),
                                        rotation[3] / length);
    }
    tw_dmat4 scaling = tw_dmat4_scaling(vector_from(transform->parts[PLAYBACK_SCALE]));
    return tw_dmat4_multiply(
        tw_dmat4_translation(vector_from(transform->parts[PLAYBACK_TRANSLATION])),
        tw_dmat4_multiply(turn, scaling));
}

/* A time at the end of a loop shows the last pose and not the first. Keys are floats, so a time
   that rounds to a key counts as that key's. */
static float time_in_loop(double seconds, float duration) {
    if (duration <= 0 || (float)seconds == duration) return duration;
    double time = fmod(seconds, duration);
    return (float)(time < 0 || (time == 0 && seconds > 0) ? time + duration : time);
}

static KeySpan find_span(const Scene *scene, const PlaybackChannel *channel, double seconds) {
    const float *times = channel->times, time = time_in_loop(seconds, (float)scene->duration);
    uint32_t from = 0, to = channel->key_count - 1;
    if (time >= times[to]) return (KeySpan){.from = to, .to = to};
    if (time < times[0]) return (KeySpan){0};
    while (to - from > 1) {
        uint32_t middle = from + (to - from) / 2;
        *(times[middle] <= time ? &from : &to) = middle;
    }
    const double length = (double)times[to] - times[from];
    return (KeySpan){from, to, length, ((double)time - times[from]) / length};
}

static double interpolate(const PlaybackChannel *channel, const KeySpan *span, uint32_t component) {
    size_t width = channel->width;
    const float *values = channel->values + component;
    double t = span->share, s = 1 - t;
    if (channel->interpolation == PLAYBACK_STEP) return values[span->from * width];
    if (channel->interpolation == PLAYBACK_LINEAR) {
        return s * values[span->from * width] + t * values[span->to * width];
    }
    const float *from = values + span->from * width * 3, *to = values + span->to * width * 3;
    return s * s * (1 + 2 * t) * from[width] + t * t * (1 + 2 * s) * to[width] +
           span->seconds * s * t * (s * from[2 * width] - t * to[0]);
}

/* For a cosine from 0 to 1. It sums the arcsine's series for half the angle, whose terms at least
   halve each time. */
static double arccosine_degrees(double cosine) {
    double squared = (1 - cosine) / 2, power = sqrt(squared), sum = power;
    for (int n = 1; power > sum * 0x1p-54; n += 2) {
        power *= squared * n / (n + 1);
        sum += power / (n + 2);
    }
    return sum * (360 / TW_PI);
}

static void load_rotation(const PlaybackChannel *channel, size_t key, double rotation[4]) {
    for (size_t i = 0; i < 4; i++) rotation[i] = channel->values[key * 4 + i];
    double length = sqrt(dot4(rotation, rotation));
    for (size_t i = 0; length > 0 && i < 4; i++) rotation[i] /= length;
}

/* Along the shorter arc. The result is left for playback_matrix to normalize. */
static void slerp(const PlaybackChannel *channel, const KeySpan *span, double rotation[4]) {
    double from[4], to[4];
    load_rotation(channel, span->from, from);
    load_rotation(channel, span->to, to);
    double cosine = dot4(from, to), from_weight = 1 - span->share, to_weight = span->share;
    if (fabs(cosine) < 1) {
        double angle = arccosine_degrees(fabs(cosine));
        from_weight = tw_sin_degrees(from_weight * angle);
        to_weight = tw_sin_degrees(to_weight * angle);
    }
    if (cosine < 0) to_weight = -to_weight;
    for (int i = 0; i < 4; i++) rotation[i] = from_weight * from[i] + to_weight * to[i];
}

static void play_channel(Scene *scene, PlaybackNode *animated, const PlaybackChannel *channel,
                         double seconds) {
    if (channel->path == PLAYBACK_PROPERTY) return;
    const KeySpan span = find_span(scene, channel, seconds);
    if (channel->path == PLAYBACK_VISIBILITY) {
        scene->nodes[channel->target].hidden = interpolate(channel, &span, 0) == 0;
        return;
    }
    if (channel->path == PLAYBACK_WEIGHTS) {
        SceneNode *nodes = scene->nodes + channel->target;
        for (uint32_t i = 0; i < channel->width; i++) {
            float weight = (float)interpolate(channel, &span, i);
            for (uint32_t n = 0; n < channel->target_count; n++)
                nodes[n].morph_weights[channel->first_weight + i] = weight;
        }
        return;
    }
    double *part = animated[channel->target].transform.parts[channel->path];
    if (channel->path == PLAYBACK_ROTATION && channel->interpolation == PLAYBACK_LINEAR) {
        slerp(channel, &span, part);
    } else {
        for (uint32_t i = 0; i < channel->width; i++) part[i] = interpolate(channel, &span, i);
    }
}

void playback_sample(const Scene *scene, const PlaybackChannel *channel, double seconds,
                     double *numbers) {
    const KeySpan span = find_span(scene, channel, seconds);
    for (uint32_t i = 0; i < channel->width; i++) numbers[i] = interpolate(channel, &span, i);
}

void playback_pose(Scene *scene, double seconds) {
    Playback *playback = scene->animation_data;
    for (uint32_t i = 0; i < playback->channel_count; i++) {
        play_channel(scene, playback->animated, &playback->channels[i], seconds);
    }
    for (uint32_t i = 0; i < playback->animated_count; i++) {
        const PlaybackNode *animated = &playback->animated[i];
        scene->nodes[animated->node].local = playback_matrix(&animated->transform);
    }
}

void playback_free(void *data) {
    Playback *playback = data;
    for (uint32_t i = 0; i < playback->channel_count; i++) {
        free(playback->channels[i].times);
        free(playback->channels[i].values);
    }
    free(playback->channels);
    free(playback->animated);
    free(playback);
}
