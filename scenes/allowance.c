#include "scenes/allowance.h"

#include <inttypes.h>

#include "scenes/images/image.h"

typedef struct Allowance {
    uint64_t free, per_input_byte, most;
} Allowance;

static uint64_t earned(Allowance allowance, uint64_t input_bytes) {
    const uint64_t amount = allowance.free + allowance.per_input_byte * input_bytes;
    return amount < allowance.most ? amount : allowance.most;
}

static uint64_t earned_bytes(uint64_t per_input_byte, uint64_t input_bytes) {
    const uint64_t mib = (uint64_t)1 << MIB_SHIFT;
    return earned((Allowance){512 * mib, per_input_byte, 16384 * mib}, input_bytes) / mib * mib;
}

uint64_t allowance_of_decoded_bytes(uint64_t input_bytes) {
    return earned_bytes(32, input_bytes);
}

uint64_t allowance_of_unpacked_bytes(uint64_t input_bytes) {
    return earned_bytes(256, input_bytes);
}

static bool check(uint64_t amount, uint64_t limit, const char *what, tw_error *error) {
    return amount <= limit ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                   "it has %" PRIu64 " %s; the limit for a file of this size is %" PRIu64, amount,
                   what, limit);
}

/* What one frame does, counting each node's use of a primitive. */
typedef struct Work {
    uint64_t primitives, triangles, joints, morphed_vertices;
} Work;

static Work frame_work(const Scene *scene) {
    Work work = {0};
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const SceneNode *node = &scene->nodes[n];
        work.primitives += node->primitive_count;
        for (uint32_t p = 0; p < node->primitive_count; p++) {
            const ScenePrimitive *primitive = &scene->primitives[node->first_primitive + p];
            work.triangles += primitive->triangle_count;
            work.morphed_vertices += (uint64_t)primitive->vertex_count * primitive->target_count;
            if (node->skin != SCENE_NONE) work.joints += primitive->joint_count;
        }
    }
    return work;
}

static bool check_work(Work work, uint64_t input_bytes, tw_error *error) {
    static const Allowance primitives = {250000, 1, LIMIT_DRAWN_PRIMITIVES},
                           triangles = {16000000, 64, LIMIT_DRAWN_TRIANGLES},
                           joints = {4000000, 1, 64000000},
                           morphed_vertices = {64000000, 64, 4000000000};
    return check(work.primitives, earned(primitives, input_bytes), "drawn primitives", error) &&
           check(work.triangles, earned(triangles, input_bytes), "drawn triangles", error) &&
           check(work.joints, earned(joints, input_bytes), "joints in drawn primitives", error) &&
           check(work.morphed_vertices, earned(morphed_vertices, input_bytes),
                 "drawn vertices times morph targets", error);
}

bool allowance_check_scene(const Scene *scene, uint64_t input_bytes, tw_error *error) {
    if (scene->light_count > LIMIT_LIGHTS) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "it has %" PRIu32 " lights; the limit is %d",
                       scene->light_count, LIMIT_LIGHTS);
    }
    uint64_t texel_bytes = 0;
    for (uint32_t i = 0; i < scene->image_count; i++) {
        texel_bytes += image_texel_count(&scene->images[i]) * 4;
    }
    return check(texel_bytes >> MIB_SHIFT, allowance_of_unpacked_bytes(input_bytes) >> MIB_SHIFT,
                 "MiB of decoded images", error) &&
           check_work(frame_work(scene), input_bytes, error);
}
