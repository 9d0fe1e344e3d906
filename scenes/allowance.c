#include "scenes/allowance.h"

#include <inttypes.h>
#include <math.h>

#include "images/image.h"

static const struct {
    const char *what;
    double least, per_input_mib, most;
} allowances[RESOURCE_COUNT] = {
    [RESOURCE_READER_MIB] = {"MiB of files and geometry", 2048, 32, 16384},
    [RESOURCE_POLYGONS_MIB] = {"MiB of polygons", 2048, 100, 1e6},
    [RESOURCE_IMAGE_MIB] = {"MiB of decoded images", 4096, 256, 16384},
    [RESOURCE_DRACO_MIB] = {"MiB in a Draco mesh", 2048, 256, 16384},
    [RESOURCE_NODES] = {"nodes", 4e6, 0, 4e6},
    [RESOURCE_PRIMITIVES] = {"drawn primitives", 1e6, 1e6, 4e6},
    [RESOURCE_TRIANGLES] = {"drawn triangles", 500e6, 64e6, 2e9},
    [RESOURCE_JOINTS] = {"joints in drawn primitives", 16e6, 1e6, 64e6},
    [RESOURCE_MORPHED_VERTICES] = {"drawn vertices times morph targets", 256e6, 64e6, 4e9},
    [RESOURCE_EXTRA_INFLUENCES] = {"joint influences beyond four a drawn vertex", 256e6, 64e6, 4e9},
    [RESOURCE_IMPORTER_MIB] = {"MiB in the importer", 2048, 100, 1e6},
    [RESOURCE_IMPORTER_SECONDS] = {"seconds in the importer", 30, 2, 1e4},
};

static double default_limit(LoadResource resource, uint64_t input_bytes) {
    const double mib = (double)input_bytes / (1 << MIB_SHIFT);
    return fmin(allowances[resource].least + allowances[resource].per_input_mib * mib,
                allowances[resource].most);
}

uint64_t allowance_of(LoadResource resource, uint64_t input_bytes, const LoadOptions *options) {
    return (uint64_t)(default_limit(resource, input_bytes) *
                      (options->allowance > 0 ? options->allowance : 1));
}

bool allowance_check(LoadResource resource, uint64_t amount, uint64_t input_bytes,
                     const LoadOptions *options, tw_error *error) {
    const uint64_t limit = allowance_of(resource, input_bytes, options);
    return amount <= limit ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                   "it has %" PRIu64 " %s, and the limit is %" PRIu64 "; " ALLOWANCE_HINT, amount,
                   allowances[resource].what, limit);
}

/* A primitive counts once for each node that uses it, since a frame draws it that often. */
static void add_frame_work(const Scene *scene, uint64_t amounts[RESOURCE_COUNT]) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const SceneNode *node = &scene->nodes[n];
        amounts[RESOURCE_PRIMITIVES] += node->primitive_count;
        for (uint32_t p = 0; p < node->primitive_count; p++) {
            const ScenePrimitive *primitive = &scene->primitives[node->first_primitive + p];
            amounts[RESOURCE_TRIANGLES] += primitive->triangle_count;
            amounts[RESOURCE_MORPHED_VERTICES] +=
                (uint64_t)primitive->vertex_count * primitive->target_count;
            if (node->skin == SCENE_NONE) continue;
            amounts[RESOURCE_JOINTS] += primitive->joint_count;
            amounts[RESOURCE_EXTRA_INFLUENCES] +=
                (uint64_t)primitive->vertex_count * primitive->extra_influences;
        }
    }
}

bool allowance_check_scene(const Scene *scene, uint64_t input_bytes, const LoadOptions *options,
                           tw_error *error) {
    if (scene->light_count > LIMIT_LIGHTS) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "it has %" PRIu32 " lights; the limit is %d",
                       scene->light_count, LIMIT_LIGHTS);
    }
    uint64_t texel_bytes = 0;
    for (uint32_t i = 0; i < scene->image_count; i++) {
        texel_bytes += image_texel_count(&scene->images[i]) * 4;
    }
    uint64_t amounts[RESOURCE_COUNT] = {[RESOURCE_IMAGE_MIB] = texel_bytes >> MIB_SHIFT};
    add_frame_work(scene, amounts);
    for (LoadResource resource = 0; resource < RESOURCE_COUNT; resource++) {
        if (!allowance_check(resource, amounts[resource], input_bytes, options, error))
            return false;
    }
    return true;
}
