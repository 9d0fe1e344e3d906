/* Chooses the animations to play and reads their channels. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/gltf/accessor.h"
#include "scenes/gltf/animation.h"

static const char *const interpolation_names[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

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
static bool read_times(const GltfElement *sampler, PlaybackChannel *channel, double *duration) {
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
    *duration = fmax(*duration, channel->times[channel->key_count - 1]);
    return true;
}

/* A channel with no width yet takes that of its keys. */
static bool read_values(const GltfElement *sampler, PlaybackChannel *channel) {
    GltfAccessor output;
    uint32_t interpolation = PLAYBACK_LINEAR,
             width = channel->path == PLAYBACK_WEIGHTS ? 1 : channel->width;
    if (!gltf_keyword(sampler, "interpolation", interpolation_names, &interpolation) ||
        !gltf_require(sampler, "output") ||
        !gltf_open_accessor(sampler, "output", width ? width : 1, width ? width : 4, &output)) {
        return false;
    }
    if (!width) width = channel->width = output.dense.width;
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

static bool aim_at_node(Scene *scene, const GltfTarget *target, PlaybackChannel *channel) {
    Playback *playback = scene->animation_data;
    GltfNode *node = target->node;
    if (!target->one_weight) node->animated_paths |= 1U << target->path;
    if (target->path == PLAYBACK_WEIGHTS) {
        channel->target = node->first_drawn;
        channel->target_count = node->drawn_count;
        channel->first_weight = target->first_weight;
        channel->width = target->one_weight ? 1 : node->weight_count;
        return true;
    }
    if (target->path == PLAYBACK_VISIBILITY) {
        channel->target = (uint32_t)node->place;
        channel->width = 1;
        scene->animates_visibility = true;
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

static bool read_channel(const GltfElement *animation, uint32_t index, double *duration) {
    GltfReader *reader = animation->reader;
    Playback *playback = reader->scene->animation_data;
    GltfTarget target;
    GltfElement sampler;
    if (!gltf_read_target(animation, index, &target) ||
        !open_sampler(animation, &target.channel, &sampler)) {
        return false;
    }
    if (target.node && target.path < PLAYBACK_WEIGHTS && gltf_member(&target.element, "matrix")) {
        if (reader->options->animated)
            gltf_warn(reader, "%s: not animating it, as it has a matrix", target.element.name);
        target.node = NULL;
    }
    if (!target.node && target.path != PLAYBACK_PROPERTY) {
        /* It still counts toward the length of its animation. */
        PlaybackChannel idle = {0};
        bool done = read_times(&sampler, &idle, duration);
        free(idle.times);
        return done;
    }
    if (target.pointer &&
        json_object_set_new_nocheck(reader->animated_pointers, target.pointer, json_true()))
        return TW_OUT_OF_MEMORY(reader->error);
    PlaybackChannel *channel = &playback->channels[playback->channel_count++];
    channel->path = target.path;
    return (!target.node || aim_at_node(reader->scene, &target, channel)) &&
           read_times(&sampler, channel, duration) && read_values(&sampler, channel) &&
           (target.node || gltf_animate_property(reader, &target.property));
}

/* Animations that move the same thing are alternatives, such as a walk and a run. */
static bool find_conflict(const GltfElement *animation, uint32_t count, bool *conflicts) {
    const json_t *pointers = animation->reader->animated_pointers;
    for (uint32_t i = 0; i < count && !*conflicts; i++) {
        GltfTarget target;
        if (!gltf_read_target(animation, i, &target)) return false;
        *conflicts = (target.node && target.node->animated_paths >> target.path & 1) ||
                     (target.pointer && json_object_get(pointers, target.pointer));
    }
    return true;
}

static bool read_animation(GltfReader *reader, uint32_t index, bool skip_conflicts) {
    Scene *scene = reader->scene;
    const Playback *playback = scene->animation_data;
    GltfElement animation;
    uint32_t count, first = playback->channel_count;
    bool conflicts = false;
    if (!gltf_item(&reader->root, "animations", index, &animation) ||
        !gltf_length(&animation, "channels", &count) ||
        (skip_conflicts && !find_conflict(&animation, count, &conflicts))) {
        return false;
    }
    double duration = 0;
    for (uint32_t i = 0; i < count && !conflicts; i++) {
        if (!read_channel(&animation, i, &duration)) return false;
    }
    if (playback->channel_count > first) {
        scene->duration = fmax(scene->duration, duration);
        scene->animate = gltf_animation_pose;
    }
    return true;
}

static bool create_playback(GltfReader *reader, uint32_t first, uint32_t end) {
    const GltfElement *root = &reader->root;
    Scene *scene = reader->scene;
    uint64_t channels = 1, nodes = scene->node_count + 1;
    for (uint32_t i = first; i < end; i++) {
        const json_t *animation = json_array_get(gltf_member(root, "animations"), i);
        channels += json_array_size(json_object_get(animation, "channels"));
    }
    GltfAnimation *whole = gltf_allocate(root, 1, sizeof *whole);
    if (!whole) return false;
    scene->animation_data = whole;
    scene->free_animation = gltf_animation_free;
    Playback *playback = &whole->playback;
    playback->channels = gltf_allocate(root, channels, sizeof *playback->channels);
    playback->animated =
        gltf_allocate(root, channels < nodes ? channels : nodes, sizeof(PlaybackNode));
    whole->values = gltf_allocate(root, channels, sizeof(json_t *));
    whole->materials = gltf_allocate(root, scene->material_count + 1, sizeof(json_t *));
    if (whole->materials) whole->material_count = scene->material_count;
    return playback->channels && playback->animated && whole->values && whole->materials;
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
