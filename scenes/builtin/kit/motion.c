#include "scenes/builtin/kit/motion.h"

#include <stdlib.h>

typedef struct Track {
    uint32_t node;
    tw_dmat4 rest;
    Motion motion;
} Track;

typedef struct Tracks {
    size_t count;
    Track items[];
} Tracks;

static void animate(Scene *scene, double seconds) {
    const Tracks *tracks = scene->animation_data;
    for (size_t i = 0; i < tracks->count; i++) {
        const Track *track = &tracks->items[i];
        const Motion *motion = &track->motion;
        double wave =
            motion->period_seconds > 0 ? tw_sin_degrees(360 * seconds / motion->period_seconds) : 0;
        scene->nodes[track->node].local =
            pose_tilted(pose_moved(track->rest, tw_dvec3_scale(motion->slide, wave)), motion->axis,
                        motion->degrees_per_second * seconds + motion->swing_degrees * wave);
    }
}

static size_t track_count(const Scene *scene) {
    const Tracks *tracks = scene->animation_data;
    return tracks ? tracks->count : 0;
}

void motion_add(Builder *builder, uint32_t node, Motion motion) {
    if (builder->failed) return;
    Scene *scene = builder->scene;
    size_t count = track_count(scene);
    Tracks *tracks = realloc(scene->animation_data, sizeof *tracks + (count + 1) * sizeof(Track));
    builder->failed = !tracks;
    if (!tracks) return;
    tracks->count = count + 1;
    tracks->items[count] = (Track){node, scene->nodes[node].local, motion};
    scene->animation_data = tracks;
    scene->animate = animate;
}

void motion_reflect(Builder *builder, uint32_t first, uint32_t end, uint32_t first_image) {
    for (size_t i = 0, count = track_count(builder->scene); i < count; i++) {
        Track track = ((const Tracks *)builder->scene->animation_data)->items[i];
        if (track.node < first || track.node >= end) continue;
        /* A mirror reverses the sense of a turn as well. */
        track.motion.axis = vec_product(track.motion.axis, vec(-1, 1, -1));
        track.motion.slide.y = -track.motion.slide.y;
        motion_add(builder, track.node - first + first_image, track.motion);
    }
}
