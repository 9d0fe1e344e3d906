#include "scenes/import/helper/channels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "scenes/playback.h"

tw_dmat4 pose_matrix(const Pose *pose) {
    const tw_dmat4 outer =
        tw_dmat4_multiply(tw_dmat4_translation(pose->translation), tw_dmat4_scaling(pose->stretch));
    return tw_dmat4_multiply(outer,
                             tw_dmat4_multiply(pose->rotation, tw_dmat4_scaling(pose->scale)));
}

bool channels_need_outer_node(const Node *node) {
    for (size_t i = 0; i < node->timeline.count; i++) {
        const tw_dvec3 stretch = node->poses[i].stretch;
        if (fabs(stretch.y - stretch.x) + fabs(stretch.z - stretch.x) > 1e-5 * fabs(stretch.x))
            return true;
    }
    return false;
}

static Playback *playback_of(Importer *importer) {
    Scene *scene = importer->scene;
    if (!scene->animation_data) {
        scene->animation_data = importer_need(importer, calloc(1, sizeof(Playback)));
        scene->duration = (float)(importer->clip.end - importer->clip.start);
    }
    return scene->animation_data;
}

/* A channel whose values never change is left with one key. */
static void add_channel(Importer *importer, PlaybackChannel channel, Timeline timeline,
                        const float *values) {
    const size_t row = channel.width * sizeof *values;
    const bool changes = memcmp(values, values + channel.width, (timeline.count - 1) * row) != 0;
    channel.key_count = changes ? (uint32_t)timeline.count : 1;
    channel.times = importer_need(importer, calloc(channel.key_count, sizeof(float)));
    channel.values = importer_need(importer, calloc(channel.key_count, row));
    memcpy(channel.values, values, channel.key_count * row);
    for (uint32_t i = 0; i < channel.key_count; i++) {
        channel.times[i] = (float)(timeline.times[i] - importer->clip.start);
    }
    Playback *playback = playback_of(importer);
    PlaybackChannel *added =
        importer_need(importer, ARRAY_APPEND(playback->channels, playback->channel_count));
    *added = channel;
}

static void store_vector(float *xyz, tw_dvec3 vector) {
    xyz[0] = (float)vector.x;
    xyz[1] = (float)vector.y;
    xyz[2] = (float)vector.z;
}

/* For a unit quaternion q, each row below is 4 q times one of q's components. The row with the
   largest diagonal entry is far from zero, and so gives q accurately. */
static void store_quaternion(float *xyzw, const tw_dmat4 *rotation) {
    const double(*m)[4] = rotation->m;
    const double xy = m[0][1] + m[1][0], xz = m[0][2] + m[2][0], yz = m[1][2] + m[2][1];
    const double xw = m[2][1] - m[1][2], yw = m[0][2] - m[2][0], zw = m[1][0] - m[0][1];
    const double rows[4][4] = {{1 + m[0][0] - m[1][1] - m[2][2], xy, xz, xw},
                               {xy, 1 - m[0][0] + m[1][1] - m[2][2], yz, yw},
                               {xz, yz, 1 - m[0][0] - m[1][1] + m[2][2], zw},
                               {xw, yw, zw, 1 + m[0][0] + m[1][1] + m[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++) best = rows[i][i] > rows[best][best] ? i : best;
    for (int i = 0; i < 4; i++) xyzw[i] = (float)(rows[best][i] / (2 * sqrt(rows[best][best])));
}

/* Returns its place among the nodes that move. */
static uint32_t add_moving_node(Importer *importer, uint32_t index) {
    Playback *playback = playback_of(importer);
    PlaybackNode *moving =
        importer_need(importer, ARRAY_APPEND(playback->animated, playback->animated_count));
    *moving = (PlaybackNode){.node = index, .transform = PLAYBACK_IDENTITY};
    return playback->animated_count - 1;
}

static void add_path(Importer *importer, const Node *node, PlaybackPath path, uint32_t target,
                     const float *values) {
    const PlaybackChannel channel = {
        .path = path, .target = target, .width = path == PLAYBACK_ROTATION ? 4 : 3};
    add_channel(importer, channel, node->timeline, values);
}

void channels_add_poses(Importer *importer, const Node *node, uint32_t outer, uint32_t inner) {
    const size_t count = node->timeline.count;
    if (!count) return;
    const Pose *poses = node->poses;
    float *values = importer_need(importer, calloc(count, 4 * sizeof *values));
    uint32_t target = add_moving_node(importer, outer);
    for (size_t i = 0; i < count; i++) store_vector(values + i * 3, poses[i].translation);
    add_path(importer, node, PLAYBACK_TRANSLATION, target, values);
    if (outer != inner) {
        for (size_t i = 0; i < count; i++) store_vector(values + i * 3, poses[i].stretch);
        add_path(importer, node, PLAYBACK_SCALE, target, values);
        target = add_moving_node(importer, inner);
    }
    for (size_t i = 0; i < count; i++) store_quaternion(values + i * 4, &poses[i].rotation);
    add_path(importer, node, PLAYBACK_ROTATION, target, values);
    for (size_t i = 0; i < count; i++) {
        const double even_stretch = outer == inner ? poses[i].stretch.x : 1;
        store_vector(values + i * 3, tw_dvec3_scale(poses[i].scale, even_stretch));
    }
    add_path(importer, node, PLAYBACK_SCALE, target, values);
    free(values);
}

void channels_add_weights(Importer *importer, const Part *part, uint32_t index) {
    if (!part->weight_track.timeline.count) return;
    const PlaybackChannel channel = {.path = PLAYBACK_WEIGHTS,
                                     .target = index,
                                     .target_count = 1,
                                     .width = (uint32_t)part->shape_count};
    add_channel(importer, channel, part->weight_track.timeline, part->weight_track.values);
}

void channels_add_visibility(Importer *importer, const Node *node, uint32_t index) {
    if (!node->visibility.timeline.count) return;
    const PlaybackChannel channel = {
        .path = PLAYBACK_VISIBILITY, .interpolation = PLAYBACK_STEP, .target = index, .width = 1};
    add_channel(importer, channel, node->visibility.timeline, node->visibility.values);
}
