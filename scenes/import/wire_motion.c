/* What deforms and moves a scene. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "scenes/geometry/geometry.h"
#include "scenes/import/wire_values.h"
#include "scenes/playback.h"

enum { MAX_JOINTS = 65536 };

static void transfer_influences(Wire *wire, ScenePrimitive *primitive) {
    primitive->extra_influences = wire_word(wire, primitive->extra_influences, MAX_JOINTS);
    const size_t count = (size_t)primitive->vertex_count * scene_influences(primitive);
    primitive->joints = wire_finite_array(wire, primitive->joints, count);
    primitive->weights = wire_finite_array(wire, primitive->weights, count);
    if (!wire_require(wire, !primitive->joints == !primitive->weights) || !primitive->joints)
        return;
    for (size_t i = 0; i < count; i++) {
        const float joint = primitive->joints[i];
        wire_require(wire, joint >= 0 && joint < MAX_JOINTS && joint == floorf(joint));
    }
    if (wire->output || wire->failure) return;
    geometry_finish_influences(primitive);
    primitive->joint_bounds = calloc(primitive->joint_count, sizeof *primitive->joint_bounds);
    wire_allocated(wire, primitive->joint_bounds);
}

void wire_deformers(Wire *wire, ScenePrimitive *primitive) {
    transfer_influences(wire, primitive);
    primitive->targets = wire_elements(wire, primitive->targets, &primitive->target_count,
                                       sizeof *primitive->targets);
    const size_t floats = (size_t)primitive->vertex_count * 3;
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        SceneMorphTarget *target = &primitive->targets[i];
        target->positions = wire_finite_array(wire, target->positions, floats);
        target->normals = wire_finite_array(wire, target->normals, floats);
        wire_require(wire, !target->normals || primitive->normals);
    }
}

static uint32_t weight_count(const Scene *scene, const SceneNode *node) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->primitive_count; i++)
        count = max_uint(count, scene->primitives[node->first_primitive + i].target_count);
    return count;
}

void wire_morph_weights(Wire *wire, const Scene *scene, SceneNode *node) {
    if (wire->failure) return;
    node->morph_weights = wire_finite_array(wire, node->morph_weights, weight_count(scene, node));
}

static void transfer_skin(Wire *wire, Scene *scene, uint32_t index) {
    SceneSkin *skin = wire->output ? &scene->skins[index] : scene_add_skin(scene);
    if (!wire_allocated(wire, skin)) return;
    skin->inverse_binds =
        wire_elements(wire, skin->inverse_binds, &skin->joint_count, sizeof *skin->inverse_binds);
    skin->joints = wire_array(wire, skin->joints, skin->joint_count * sizeof *skin->joints);
    if (!wire_require(wire, skin->joints)) return;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        wire_require(wire, skin->joints[i] < scene->node_count);
        wire_matrix(wire, &skin->inverse_binds[i]);
    }
}

static void transfer_skin_of_node(Wire *wire, const Scene *scene, SceneNode *node) {
    node->skin = wire_index(wire, node->skin, scene->skin_count);
    for (uint32_t i = 0; i < node->primitive_count; i++) {
        const uint32_t present =
            node->skin == SCENE_NONE ? 0 : scene->skins[node->skin].joint_count;
        wire_require(wire, scene->primitives[node->first_primitive + i].joint_count <= present);
    }
}

static void transfer_clip(Wire *wire, Scene *scene, uint32_t index) {
    SceneChoice *clip = wire->output ? &scene->choices[SCENE_ANIMATIONS].items[index] : NULL;
    char name[WIRE_TEXT_SIZE] = "";
    wire_text(wire, clip ? clip->name : NULL, name);
    if (!clip) clip = scene_add_choice(scene, SCENE_ANIMATIONS, name, index);
    if (!wire_allocated(wire, clip)) return;
    wire_bytes(wire, &clip->seconds, sizeof clip->seconds);
    wire_require(wire, clip->seconds >= 0 && clip->seconds <= FLT_MAX);
}

/* The target and the width follow from the path. */
static void transfer_target(Wire *wire, Scene *scene, PlaybackChannel *channel) {
    const Playback *playback = scene->animation_data;
    channel->path = wire_word(wire, channel->path, PLAYBACK_VISIBILITY + 1);
    const bool moves = channel->path < PLAYBACK_WEIGHTS;
    channel->target =
        wire_word(wire, channel->target, moves ? playback->animated_count : scene->node_count);
    channel->target_count = 1;
    if (wire->failure) return;
    if (moves) {
        channel->width = channel->path == PLAYBACK_ROTATION ? 4 : 3;
    } else if (channel->path == PLAYBACK_WEIGHTS) {
        wire_require(wire, scene->nodes[channel->target].morph_weights);
        channel->width = weight_count(scene, &scene->nodes[channel->target]);
    } else {
        channel->width = 1;
        scene->animates_visibility = true;
    }
}

static void transfer_channel(Wire *wire, Scene *scene, PlaybackChannel *channel) {
    transfer_target(wire, scene, channel);
    channel->interpolation = wire_word(wire, channel->interpolation, PLAYBACK_STEP + 1);
    channel->key_count = wire_word(wire, channel->key_count, INT32_MAX);
    channel->times = wire_finite_array(wire, channel->times, channel->key_count);
    channel->values =
        wire_finite_array(wire, channel->values, (size_t)channel->key_count * channel->width);
    if (!wire_require(wire, channel->times && channel->values)) return;
    for (uint32_t i = 1; i < channel->key_count; i++)
        wire_require(wire, channel->times[i] >= channel->times[i - 1]);
}

static void transfer_playback(Wire *wire, Scene *scene) {
    if (!wire_word(wire, scene->animation_data != NULL, 2)) return;
    if (!wire->output) scene->animation_data = calloc(1, sizeof(Playback));
    Playback *playback = scene->animation_data;
    if (!wire_allocated(wire, playback)) return;
    scene->free_animation = playback_free;
    scene->animate = playback_pose;
    wire_bytes(wire, &scene->duration, sizeof scene->duration);
    wire_require(wire, scene->duration >= 0 && scene->duration <= FLT_MAX);
    playback->animated = wire_elements(wire, playback->animated, &playback->animated_count,
                                       sizeof *playback->animated);
    for (uint32_t i = 0; i < playback->animated_count; i++) {
        PlaybackNode *moving = &playback->animated[i];
        *moving =
            (PlaybackNode){wire_word(wire, moving->node, scene->node_count), PLAYBACK_IDENTITY};
    }
    playback->channels = wire_elements(wire, playback->channels, &playback->channel_count,
                                       sizeof *playback->channels);
    for (uint32_t i = 0; i < playback->channel_count && !wire->failure; i++)
        transfer_channel(wire, scene, &playback->channels[i]);
}

void wire_motion(Wire *wire, Scene *scene) {
    wire_each(wire, scene, scene->skin_count, transfer_skin);
    for (uint32_t i = 0; i < scene->node_count && !wire->failure; i++)
        transfer_skin_of_node(wire, scene, &scene->nodes[i]);
    wire_each(wire, scene, scene->choices[SCENE_ANIMATIONS].count, transfer_clip);
    transfer_playback(wire, scene);
}
