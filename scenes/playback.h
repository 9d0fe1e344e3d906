/* Keyframes, and the poses that they give. */
#ifndef SCENES_PLAYBACK_H
#define SCENES_PLAYBACK_H

#include "scenes/scene.h"

typedef enum PlaybackPath {
    PLAYBACK_TRANSLATION,
    PLAYBACK_ROTATION,
    PLAYBACK_SCALE,
    PLAYBACK_WEIGHTS,
    PLAYBACK_VISIBILITY,
    PLAYBACK_PROPERTY /* up to four numbers, which the loader samples and applies itself */
} PlaybackPath;
typedef enum PlaybackInterpolation {
    PLAYBACK_LINEAR,
    PLAYBACK_STEP,
    PLAYBACK_CUBIC
} PlaybackInterpolation;

/* A node's translation, rotation (a quaternion of any length) and scale, by PlaybackPath. */
typedef struct PlaybackTransform {
    double parts[PLAYBACK_WEIGHTS][4];
} PlaybackTransform;

#define PLAYBACK_IDENTITY ((PlaybackTransform){{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}})

tw_dmat4 playback_matrix(const PlaybackTransform *transform);

typedef struct PlaybackNode {
    uint32_t node;
    PlaybackTransform transform;
} PlaybackNode;

typedef struct PlaybackChannel {
    PlaybackPath path;
    PlaybackInterpolation interpolation;
    /* One of the animated nodes; for weights a run of scene nodes, and for visibility one. */
    uint32_t target, target_count;
    uint32_t first_weight; /* of the `width` that it sets */
    uint32_t key_count, width;
    float *times;  /* they never decrease */
    float *values; /* a cubic key has an in-tangent, a value and an out-tangent */
} PlaybackChannel;

/* A scene's animation_data. Of two channels with one target, the later wins. All share one
 timeline, which loops over the scene's `duration`. */
typedef struct Playback {
    PlaybackChannel *channels;
    PlaybackNode *animated;
    uint32_t channel_count, animated_count;
} Playback;

void playback_pose(Scene *scene, double seconds);

/* The `width` numbers of a channel at a time. */
void playback_sample(const Scene *scene, const PlaybackChannel *channel, double seconds,
                     double *numbers);

void playback_free(void *data);

#endif
