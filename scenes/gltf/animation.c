/* Chooses the animations to play and reads their channels. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/gltf/accessor.h"

static const char *const path_names[] = {"translation", "rotation", "scale", "weights", NULL};
static const char *const interpolation_names[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

typedef struct ChannelTarget {
    GltfElement channel, element;
    GltfNode *node; /* NULL if the channel moves nothing that the scene holds */
    PlaybackPath path;
} ChannelTarget;

static bool read_target(const GltfElement *animation, uint32_t index, ChannelTarget *result) {
    GltfElement target;
    const char *name = "";
    if (!gltf_item(animation, "channels", index, &result->channel) ||
        !gltf_require(&result->channel, "target") ||
        !gltf_object(&result->channel, "target", &target) || !gltf_require(&target, "path") ||
        !gltf_string(&target, "path", &name) ||
        !gltf_follow(&target, "node", "nodes", &result->element)) {
        return false;
    }
    result->node = NULL;
    /* Extensions add other paths, and targets that are not nodes. */
    uint32_t path = 0;
    while (path_names[path] && strcmp(name, path_names[path]) != 0) path++;
    if (!path_names[path] || !result->element.json) return true;
    result->path = (PlaybackPath)path;
    GltfNode *node = &animation->reader->nodes[result->element.index];
    if (node->place != SCENE_NONE && (path != PLAYBACK_WEIGHTS || node->weight_count > 0)) {
        result->node = node;
    }
    return true;
}

static float *decode_finite(const GltfAccessor *accessor) {
    float *values = gltf_decode_all(accessor);
    for (size_t i = 0; values && i < (size_t)accessor->dense.count * accessor->dense.width; i++) {
        if (isfinite(values[i])) continue;
        gltf_set_error(&accessor->element, TW_ERROR_INVALID, "a keyframe is not finite");
        free(values);
        return NULL;
    }
    return values;
}

static bool open_sampler(const GltfElement *animation, const GltfElement *channel,
                         GltfElement *sampler) {
    uint64_t index = 0;
    uint32_t count;
    if (!gltf_require(channel, "sampler") || !gltf_unsigned(channel, "sampler", &index) ||
        !gltf_length(animation, "samplers", &count)) {
        return false;
    }
    if (index >= count) return GLTF_FAIL(channel, "sampler %" PRIu64 " does not exist", index);
    return gltf_item(animation, "samplers", (uint32_t)index, sampler);
}

/* Also raises `duration` to the last time. */
static bool read_times(const GltfElement *sampler, PlaybackChannel *channel, float *duration) {
    GltfAccessor input;
    if (!gltf_require(sampler, "input") || !gltf_open_accessor(sampler, "input", 1, 1, &input)) {
        return false;
    }
    channel->key_count = input.dense.count;
    channel->times = decode_finite(&input);
    if (!channel->times) return false;
    for (uint32_t i = 1; i < channel->key_count; i++) {
        if (channel->times[i] >= channel->times[i - 1]) continue;
        return GLTF_FAIL(sampler, "key %" PRIu32 " is earlier than the one before it", i);
    }
    *duration = fmaxf(*duration, channel->times[channel->key_count - 1]);
    return true;
}

static bool read_values(const GltfElement *sampler, PlaybackChannel *channel) {
    GltfAccessor output;
    uint32_t interpolation = PLAYBACK_LINEAR,
             width = channel->path == PLAYBACK_WEIGHTS ? 1 : channel->width;
    if (!gltf_keyword(sampler, "interpolation", interpolation_names, &interpolation) ||
        !gltf_require(sampler, "output") ||
        !gltf_open_accessor(sampler, "output", width, width, &output)) {
        return false;
    }
    channel->interpolation = (PlaybackInterpolation)interpolation;
    uint64_t needed = (uint64_t)channel->key_count * (channel->width / width) *
                      (interpolation == PLAYBACK_CUBIC ? 3 : 1);
    if (output.dense.count != needed) {
        return GLTF_FAIL(sampler, "output has %" PRIu32 " elements, but its keys need %" PRIu64,
                         output.dense.count, needed);
    }
    channel->values = decode_finite(&output);
    return channel->values != NULL;
}

static bool aim_channel(Playback *playback, const ChannelTarget *target, PlaybackChannel *channel) {
    GltfNode *node = target->node;
    channel->path = target->path;
    node->animated_paths |= 1U << target->path;
    if (target->path == PLAYBACK_WEIGHTS) {
        channel->target = node->first_drawn;
        channel->target_count = node->drawn_count;
        channel->width = node->weight_count;
        return true;
    }
    channel->width = target->path == PLAYBACK_ROTATION ? 4 : 3;
    if (node->animated == SCENE_NONE) {
        node->animated = (int32_t)playback->animated_count++;
        PlaybackNode *animated = &playback->animated[node->animated];
        animated->node = (uint32_t)node->place;
        if (!gltf_read_transform(&target->element, &animated->transform)) return false;
    }
    channel->target = (uint32_t)node->animated;
    return true;
}

static bool read_channel(const GltfElement *animation, uint32_t index, float *duration) {
    Playback *playback = animation->reader->scene->animation_data;
    ChannelTarget target;
    GltfElement sampler;
    if (!read_target(animation, index, &target) ||
        !open_sampler(animation, &target.channel, &sampler)) {
        return false;
    }
    if (target.node && target.path != PLAYBACK_WEIGHTS && gltf_member(&target.element, "matrix")) {
        if (animation->reader->options->animated)
            gltf_warn(animation->reader, "%s: not animating it, as it has a matrix",
                      target.element.name);
        target.node = NULL;
    }
    if (!target.node) {
        /* It still counts toward the length of its animation. */
        PlaybackChannel idle = {0};
        bool done = read_times(&sampler, &idle, duration);
        free(idle.times);
        return done;
    }
    PlaybackChannel *channel = &playback->channels[playback->channel_count++];
    return aim_channel(playback, &target, channel) && read_times(&sampler, channel, duration) &&
           read_values(&sampler, channel);
}

/* Animations that move the same thing are alternatives, such as a walk and a run. */
static bool find_conflict(const GltfElement *animation, uint32_t count, bool *conflicts) {
    for (uint32_t i = 0; i < count && !*conflicts; i++) {
        ChannelTarget target;
        if (!read_target(animation, i, &target)) return false;
        *conflicts = target.node && target.node->animated_paths >> target.path & 1;
    }
    return true;
}

static bool read_animation(GltfReader *reader, uint32_t index, bool skip_conflicts) {
    Scene *scene = reader->scene;
    Playback *playback = scene->animation_data;
    GltfElement animation;
    uint32_t count, first = playback->channel_count;
    bool conflicts = false;
    if (!gltf_item(&reader->root, "animations", index, &animation) ||
        !gltf_length(&animation, "channels", &count) ||
        (skip_conflicts && !find_conflict(&animation, count, &conflicts))) {
        return false;
    }
    float duration = 0;
    for (uint32_t i = 0; i < count && !conflicts; i++) {
        if (!read_channel(&animation, i, &duration)) return false;
    }
    for (uint32_t i = first; i < playback->channel_count; i++) {
        playback->channels[i].duration = duration;
        scene->duration = fmax(scene->duration, duration);
        scene->animate = playback_pose;
    }
    return true;
}

static bool create_playback(GltfReader *reader, uint32_t first, uint32_t end) {
    const GltfElement *root = &reader->root;
    uint64_t channels = 1, nodes = reader->scene->node_count + 1;
    for (uint32_t i = first; i < end; i++) {
        const json_t *animation = json_array_get(gltf_member(root, "animations"), i);
        channels += json_array_size(json_object_get(animation, "channels"));
    }
    Playback *playback = gltf_allocate(root, 1, sizeof *playback);
    if (!playback) return false;
    reader->scene->animation_data = playback;
    reader->scene->free_animation = playback_free;
    playback->channels = gltf_allocate(root, channels, sizeof *playback->channels);
    playback->animated =
        gltf_allocate(root, channels < nodes ? channels : nodes, sizeof(PlaybackNode));
    return playback->channels && playback->animated;
}

/* glTF has every accessor of times state its greatest, so no keys need be read for this. */
static double stated_length(const GltfReader *reader, const json_t *animation) {
    const json_t *samplers = json_object_get(animation, "samplers"),
                 *accessors = gltf_member(&reader->root, "accessors");
    double seconds = 0;
    for (size_t i = 0; i < json_array_size(samplers); i++) {
        const double input =
            json_number_value(json_object_get(json_array_get(samplers, i), "input"));
        if (input < 0 || input >= (double)json_array_size(accessors)) continue;
        const json_t *most = json_object_get(json_array_get(accessors, (size_t)input), "max");
        seconds = fmax(seconds, json_number_value(json_array_get(most, 0)));
    }
    return fmin(seconds, FLT_MAX);
}

static bool list_animations(GltfReader *reader, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const GltfElement animation = {
            .json = json_array_get(gltf_member(&reader->root, "animations"), i)};
        SceneChoice *choice =
            scene_add_choice(reader->scene, SCENE_ANIMATIONS, gltf_label(&animation, ""), i);
        if (!choice) return TW_OUT_OF_MEMORY(reader->error);
        choice->seconds = stated_length(reader, animation.json);
    }
    return true;
}

bool gltf_read_animations(GltfReader *reader) {
    const char *choice = reader->options->animation;
    uint32_t first = 0, end;
    if (!gltf_length(&reader->root, "animations", &end) || !list_animations(reader, end))
        return false;
    if (choice && strcmp(choice, "all") != 0) {
        if (!gltf_choose(&reader->root, "animations", "--animation", choice, &first)) return false;
        end = first + 1;
    }
    if (first == end) return true;
    if (!create_playback(reader, first, end)) return false;
    for (uint32_t i = first; i < end; i++) {
        if (!read_animation(reader, i, !choice)) return false;
    }
    return true;
}
