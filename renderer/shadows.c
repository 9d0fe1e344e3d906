#include <stdlib.h>

#include "renderer/state.h"

/* A smaller mesh is built by one job, beside others; a larger one by all threads. */
enum { LARGE_MESH_TRIANGLES = 16384 };

bool shadows_are_traced(const RenderOptions *options) {
    return (options->shadows || options->occlusion_rays) &&
           (options->shader == SHADER_PBR || options->shader == SHADER_LIT);
}

typedef enum Casting { CASTS_NOTHING, CASTS_RIGID, CASTS_POSED } Casting;

static const SceneMaterial *material_of(const Scene *scene, uint32_t primitive) {
    return &scene->materials[scene->primitives[primitive].material];
}

static bool casts_changing_shadow(const SceneMaterial *material) {
    return material->motion.any &&
           (material->alpha_mode != SCENE_OPAQUE || scene_material_may_transmit(material));
}

/* Unlit materials are skies, labels and glows, which light is not meant to meet. */
static Casting casting_of(const Scene *scene, const SceneNode *node, uint32_t index) {
    const ScenePrimitive *primitive = &scene->primitives[index];
    const SceneMaterial *material = material_of(scene, index);
    if (primitive->topology != TW_TRIANGLES || !primitive->triangle_count || material->unlit)
        return CASTS_NOTHING;
    const SceneRelief *relief = &material->relief;
    const bool posed = (node->skin != SCENE_NONE && primitive->joints) || primitive->target_count ||
                       relief->tessellation || relief->height_image != SCENE_NONE ||
                       relief->spike_height != 0 || casts_changing_shadow(material);
    return posed ? CASTS_POSED : CASTS_RIGID;
}

/* A part with all but its vertices. Glass passes the gray of its base color factor. */
static tw_ray_part part_for(const Renderer *renderer, uint32_t primitive) {
    static const tw_ray_alpha modes[] = {[SCENE_OPAQUE] = TW_RAY_ALPHA_IGNORED,
                                         [SCENE_MASK] = TW_RAY_ALPHA_TEST,
                                         [SCENE_BLEND] = TW_RAY_ALPHA_BLEND};
    const SceneMaterial *material = material_of(renderer->scene, primitive);
    const SceneMap *map = &material->maps[SCENE_MAP_BASE_COLOR];
    const float *color = material->base_color;
    tw_ray_part part = {
        .material = {.alpha_mode = modes[material->alpha_mode],
                     .alpha_factor = color[3],
                     .alpha_cutoff = material->alpha_cutoff,
                     .transmission = tw_saturate(material->transmission * 0.92F *
                                                 (color[0] + color[1] + color[2]) / 3)}};
    if (material->alpha_mode != SCENE_OPAQUE && map->image != SCENE_NONE)
        part.material.texture = (tw_binding){
            assets_texture(&renderer->assets, material, SCENE_MAP_BASE_COLOR), map->sampler};
    memcpy(part.uv_transform, map->transform, sizeof part.uv_transform);
    return part;
}

static uint32_t alpha_uv_set(const Scene *scene, uint32_t primitive) {
    return material_of(scene, primitive)->maps[SCENE_MAP_BASE_COLOR].uv_set;
}

static uint64_t rigid_triangles(const Scene *scene, const SceneNode *node) {
    uint64_t count = 0;
    for (uint32_t p = node->first_primitive; p < node->first_primitive + node->primitive_count; p++)
        if (casting_of(scene, node, p) == CASTS_RIGID) count += scene->primitives[p].triangle_count;
    return count;
}

static void build_caster(const Renderer *renderer, RigidCaster *caster, tw_context *context) {
    const Scene *scene = renderer->scene;
    const SceneNode *node = &scene->nodes[caster->node];
    tw_ray_part *parts = calloc(node->primitive_count, sizeof *parts);
    caster->mesh = parts ? tw_ray_mesh_create(NULL) : NULL;
    tw_ray_mesh_desc desc = {.settings = &renderer->gpu.settings, .parts = parts};
    for (uint32_t p = 0; caster->mesh && p < node->primitive_count; p++) {
        const uint32_t index = node->first_primitive + p;
        if (casting_of(scene, node, index) != CASTS_RIGID) continue;
        const ScenePrimitive *primitive = &scene->primitives[index];
        tw_ray_part *part = &parts[desc.part_count++];
        *part = part_for(renderer, index);
        part->vertex_count = primitive->vertex_count;
        part->triangle_count = primitive->triangle_count;
        part->indices = primitive->indices;
        part->positions = (tw_attribute){primitive->positions, 3, 0};
        if (part->material.texture.texture)
            part->uvs = (tw_attribute){primitive->uvs[alpha_uv_set(scene, index)], 2, 0};
        if (primitive->colors) part->alphas = (tw_attribute){primitive->colors + 3, 1, 4};
    }
    if (!(caster->mesh ? tw_ray_mesh_build(caster->mesh, context, &desc, &caster->error)
                       : TW_OUT_OF_MEMORY(&caster->error))) {
        tw_ray_mesh_destroy(caster->mesh);
        caster->mesh = NULL;
    }
    free(parts);
}

static bool is_large(const Scene *scene, const RigidCaster *caster) {
    return rigid_triangles(scene, &scene->nodes[caster->node]) >= LARGE_MESH_TRIANGLES;
}

static void build_small_caster(void *user, uint32_t index) {
    const Renderer *renderer = user;
    RigidCaster *caster = &renderer->shadows.casters[index];
    if (!is_large(renderer->scene, caster)) build_caster(renderer, caster, NULL);
}

/* Nodes with the same primitives share a caster. `firsts` starts as zeros, and gets for each
   primitive the last node that began a caster there, plus one. */
static void assign_casters(Shadows *shadows, const Scene *scene, uint32_t *firsts) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const SceneNode *node = &scene->nodes[n];
        shadows->node_casters[n] = SCENE_NONE;
        if (!rigid_triangles(scene, node)) continue;
        uint32_t *first = &firsts[node->first_primitive];
        if (*first && scene->nodes[*first - 1].primitive_count == node->primitive_count &&
            scene->nodes[*first - 1].skin == node->skin) {
            shadows->node_casters[n] = shadows->node_casters[*first - 1];
            continue;
        }
        *first = n + 1;
        shadows->node_casters[n] = (int32_t)shadows->caster_count;
        shadows->casters[shadows->caster_count++].node = n;
    }
}

static bool build_casters(Renderer *renderer, tw_error *error) {
    Shadows *shadows = &renderer->shadows;
    const Scene *scene = renderer->scene;
    const size_t nodes = (size_t)scene->node_count + 1;
    uint32_t *firsts = calloc((size_t)scene->primitive_count + 1, sizeof *firsts);
    shadows->accelerator = tw_accelerator_create(NULL);
    shadows->posed = tw_ray_mesh_create(NULL);
    shadows->casters = calloc(nodes, sizeof *shadows->casters);
    shadows->node_casters = calloc(nodes, sizeof *shadows->node_casters);
    shadows->instances = calloc(nodes, sizeof *shadows->instances);
    shadows->posed_parts = calloc((size_t)renderer->order.most + 1, sizeof *shadows->posed_parts);
    const bool allocated = firsts && shadows->accelerator && shadows->posed && shadows->casters &&
                           shadows->node_casters && shadows->instances && shadows->posed_parts;
    if (allocated) assign_casters(shadows, scene, firsts);
    free(firsts);
    if (!allocated) return TW_OUT_OF_MEMORY(error);
    tw_context_run(renderer->context, shadows->caster_count, build_small_caster, renderer);
    for (uint32_t i = 0; i < shadows->caster_count; i++) {
        RigidCaster *caster = &shadows->casters[i];
        if (is_large(scene, caster)) build_caster(renderer, caster, renderer->context);
        if (!caster->mesh) return TW_FAIL(error, caster->error.status, "%s", caster->error.message);
        shadows->rigid_bytes += tw_ray_mesh_bytes(caster->mesh);
    }
    return true;
}

bool shadows_configure(Renderer *renderer, tw_error *error) {
    Shadows *shadows = &renderer->shadows;
    const uint32_t *settings = renderer->gpu.settings.value;
    const uint32_t wanted[] = {settings[TW_SETTING_BVH_WIDTH], settings[TW_SETTING_ORIENTED_BOXES],
                               renderer->assets.generation};
    const bool traced = shadows_are_traced(&renderer->options);
    if (traced && shadows->accelerator && memcmp(wanted, shadows->built_with, sizeof wanted) == 0)
        return true;
    shadows_free(shadows);
    memcpy(shadows->built_with, wanted, sizeof wanted);
    return !traced || build_casters(renderer, error);
}

void shadows_free(Shadows *shadows) {
    for (uint32_t i = 0; i < shadows->caster_count; i++)
        tw_ray_mesh_destroy(shadows->casters[i].mesh);
    tw_accelerator_destroy(shadows->accelerator);
    tw_ray_mesh_destroy(shadows->posed);
    tw_mesh_destroy(shadows->streamed);
    free(shadows->casters);
    free(shadows->node_casters);
    free(shadows->instances);
    free(shadows->posed_parts);
    free(shadows->floats);
    *shadows = (Shadows){0};
}

/* Floats in a streamed vertex, whose clip position comes before its varyings. */
enum { CLIP_FLOATS = 4 };

/* Runs an item's own geometry stages, so that rays meet the very triangles that are drawn, and
   appends their corners to `floats`. */
static bool stream_item(Renderer *renderer, const FrameData *frame, uint32_t index, size_t *used,
                        tw_ray_part *part, tw_error *error) {
    Shadows *shadows = &renderer->shadows;
    const uint32_t primitive = renderer->order.items[index].primitive;
    const tw_pipeline *pipeline = renderer->current.draw_states[FOR_PICTURE][primitive].pipelines;
    const tw_draw draw = {.pipeline = pipeline,
                          .mesh = renderer->assets.meshes[primitive],
                          .uniforms = &frame->uniforms[FOR_PICTURE][index]};
    if (!tw_stream_out(renderer->context, &draw, &shadows->streamed, NULL, error)) return false;
    const size_t count = tw_mesh_read(shadows->streamed, NULL, 0);
    if (*used + count >= shadows->float_capacity) {
        const size_t capacity = 2 * (*used + count) + 1;
        float *floats = realloc(shadows->floats, capacity * sizeof *floats);
        if (!floats) return TW_OUT_OF_MEMORY(error);
        shadows->floats = floats;
        shadows->float_capacity = capacity;
    }
    *used += tw_mesh_read(shadows->streamed, shadows->floats + *used, count);
    *part = part_for(renderer, primitive);
    part->positions.stride = CLIP_FLOATS + pipeline->varying_count;
    part->vertex_count = (uint32_t)(count / part->positions.stride);
    part->triangle_count = part->vertex_count / 3;
    return true;
}

static bool is_posed(const Renderer *renderer, DrawItem item) {
    return casting_of(renderer->scene, &renderer->scene->nodes[item.node], item.primitive) ==
           CASTS_POSED;
}

static bool build_posed(Renderer *renderer, const FrameData *frame, tw_error *error) {
    Shadows *shadows = &renderer->shadows;
    const DrawOrder *order = &renderer->order;
    tw_ray_mesh_desc desc = {&renderer->gpu.settings, shadows->posed_parts, 0, true};
    size_t used = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        if (is_posed(renderer, order->items[i]) &&
            !stream_item(renderer, frame, i, &used, &shadows->posed_parts[desc.part_count++],
                         error))
            return false;
    }
    /* Only now have the floats stopped moving. */
    used = 0;
    tw_ray_part *part = shadows->posed_parts;
    for (uint32_t i = 0; i < order->count; i++) {
        if (!is_posed(renderer, order->items[i])) continue;
        const uint32_t primitive = order->items[i].primitive, stride = part->positions.stride;
        const VertexLayout *at =
            &renderer->current.draw_states[FOR_PICTURE][primitive].surface.varyings;
        const float *varyings = shadows->floats + used + CLIP_FLOATS;
        part->positions = (tw_attribute){varyings + at->rays, 3, stride};
        if (part->material.texture.texture)
            part->uvs = (tw_attribute){varyings + at->uv[alpha_uv_set(renderer->scene, primitive)],
                                       2, stride};
        if (at->color != ABSENT) part->alphas = (tw_attribute){varyings + at->color + 3, 1, stride};
        used += (size_t)part++->vertex_count * stride;
    }
    return tw_ray_mesh_build(shadows->posed, renderer->context, &desc, error);
}

bool shadows_pose(Renderer *renderer, FrameData *frame, tw_counters *counters, tw_error *error) {
    Shadows *shadows = &renderer->shadows;
    const Scene *scene = renderer->scene;
    if (!shadows->accelerator) return true;
    tw_context_finish(renderer->context);
    if (!build_posed(renderer, frame, error)) return false;
    tw_accelerator_desc desc = {&renderer->gpu.settings, shadows->instances, 1};
    shadows->instances[0] = (tw_ray_instance){shadows->posed, tw_dmat4_identity()};
    for (uint32_t n = 0; n < scene->node_count; n++) {
        if (shadows->node_casters[n] == SCENE_NONE || scene->nodes[n].omitted) continue;
        shadows->instances[desc.instance_count++] =
            (tw_ray_instance){shadows->casters[shadows->node_casters[n]].mesh,
                              view_to_lighting(&frame->views[0], &scene->nodes[n].world)};
    }
    if (!tw_accelerator_build(shadows->accelerator, renderer->context, &desc, error)) return false;
    counters->value[TW_COUNTER_BVH_BYTES] = shadows->rigid_bytes +
                                            tw_ray_mesh_bytes(shadows->posed) +
                                            tw_accelerator_bytes(shadows->accelerator);
    return true;
}
