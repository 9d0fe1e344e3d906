#include "scenes/opacity.h"

#include <stdlib.h>

#include "images/opacity.h"

typedef struct ImageOpacity {
    bool known, opaque;
} ImageOpacity;

static bool vertices_are_opaque(const ScenePrimitive *primitive) {
    const size_t end = primitive->colors ? (size_t)primitive->vertex_count * 4 : 0;
    for (size_t alpha = 3; alpha < end; alpha += 4) {
        if (primitive->colors[alpha] < 1) return false;
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const float *offsets = primitive->targets[i].colors;
        for (size_t alpha = 3; offsets && alpha < end; alpha += 4) {
            if (offsets[alpha] != 0) return false;
        }
    }
    return true;
}

/* Marks the blended materials that only their map could make see-through. */
static void find_candidates(const Scene *scene, bool *candidates) {
    for (uint32_t i = 0; i < scene->material_count; i++) {
        const SceneMaterial *material = &scene->materials[i];
        candidates[i] = material->alpha_mode == SCENE_BLEND && material->base_color[3] >= 1 &&
                        !material->motion.fades;
    }
    for (uint32_t i = 0; i < scene->primitive_count; i++) {
        const ScenePrimitive *primitive = &scene->primitives[i];
        if (candidates[primitive->material])
            candidates[primitive->material] = vertices_are_opaque(primitive);
    }
}

bool scene_make_needless_blends_opaque(Scene *scene, tw_error *error) {
    bool *candidates = calloc((size_t)scene->material_count + 1, sizeof *candidates);
    ImageOpacity *images = calloc((size_t)scene->image_count + 1, sizeof *images);
    bool done = (candidates && images) || TW_OUT_OF_MEMORY(error);
    if (done) find_candidates(scene, candidates);
    for (uint32_t i = 0; done && i < scene->material_count; i++) {
        if (!candidates[i]) continue;
        const int32_t image = scene->materials[i].maps[SCENE_MAP_BASE_COLOR].image;
        if (image != SCENE_NONE && !images[image].known) {
            images[image].known = true;
            done = image_is_opaque(&scene->images[image], &images[image].opaque, error);
        }
        if (image == SCENE_NONE || images[image].opaque)
            scene->materials[i].alpha_mode = SCENE_OPAQUE;
    }
    free(candidates);
    free(images);
    return done;
}
