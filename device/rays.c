/* The API's side of the ray accelerator: its rules. rays/ builds and traverses it. */
#include <stdlib.h>

#include "base/float_mode.h"
#include "device/validate.h"
#include "raster/kernels.h"
#include "raster/texture.h"
#include "rays/build.h"

static void *create_empty(size_t bytes, tw_error *error) {
    void *object = calloc(1, bytes);
    if (!object) (void)TW_OUT_OF_MEMORY(error);
    return object;
}

tw_ray_mesh *tw_ray_mesh_create(tw_error *error) {
    return create_empty(sizeof(tw_ray_mesh), error);
}

tw_accelerator *tw_accelerator_create(tw_error *error) {
    return create_empty(sizeof(tw_accelerator), error);
}

void tw_ray_mesh_destroy(tw_ray_mesh *mesh) {
    if (!mesh) return;
    Buffer *buffers[] = {&mesh->bvh.nodes, &mesh->leaves, &mesh->parts, &mesh->alphas,
                         &mesh->corners};
    for (size_t i = 0; i < sizeof buffers / sizeof(Buffer *); i++) buffer_free(buffers[i]);
    bvh_scratch_free(&mesh->scratch);
    free(mesh);
}

void tw_accelerator_destroy(tw_accelerator *accelerator) {
    if (!accelerator) return;
    buffer_free(&accelerator->bvh.nodes);
    buffer_free(&accelerator->instances);
    bvh_scratch_free(&accelerator->scratch);
    free(accelerator);
}

static bool is_absent_or(const tw_attribute *attribute, uint32_t floats) {
    return !attribute->floats || (attribute->floats == floats && attribute->data);
}

static bool validate_part(const tw_ray_part *part, tw_error *error) {
    const tw_ray_material *material = &part->material;
    REQUIRE(UP_TO(material->alpha_mode, TW_RAY_ALPHA_BLEND), "there is no such alpha mode");
    REQUIRE(material->transmission >= 0 && material->transmission <= 1,
            "transmission is from 0 to 1");
    REQUIRE(!material->texture.texture || format_is_8_bit(material->texture.texture->format),
            "rays read alpha from textures of 8 bits a channel");
    const tw_sampler *sampler = &material->texture.sampler;
    if (!validate_sampler(sampler, error)) return false;
    REQUIRE(!material->texture.texture ||
                (material->texture.texture->shape == TW_SHAPE_2D &&
                 !material->texture.texture->swizzle[3] && sampler->wrap_u != TW_WRAP_BORDER &&
                 sampler->wrap_v != TW_WRAP_BORDER && !sampler->unnormalized),
            "rays read a 2D texture's own alpha, with no border and at normalized coordinates");
    if (!part->triangle_count) return true;
    REQUIRE(part->positions.floats == 3 && part->positions.data && is_absent_or(&part->uvs, 2) &&
                is_absent_or(&part->alphas, 1),
            "positions, UVs and alphas need data, of 3, 2 and 1 floats a vertex");
    uint32_t largest = part->indices ? 0 : part->triangle_count * 3 - 1;
    for (uint32_t i = 0; part->indices && i < part->triangle_count * 3; i++)
        largest = max_uint(largest, part->indices[i]);
    REQUIRE(largest < part->vertex_count, "index %u is past the part's %u vertices", largest,
            part->vertex_count);
    return true;
}

static bool validate_ray_mesh(const tw_ray_mesh_desc *desc, tw_error *error) {
    REQUIRE(desc->parts || !desc->part_count, "the parts are missing");
    uint64_t triangles = 0;
    for (uint32_t p = 0; p < desc->part_count; p++) {
        triangles += desc->parts[p].triangle_count;
        REQUIRE(triangles <= BVH_MAX_ITEMS, "a ray mesh has at most %d triangles", BVH_MAX_ITEMS);
        if (!validate_part(&desc->parts[p], error)) return false;
    }
    return tw_settings_check(desc->settings, error);
}

static bool validate_accelerator(const tw_accelerator_desc *desc, tw_error *error) {
    REQUIRE(desc->instances || !desc->instance_count, "the instances are missing");
    REQUIRE(desc->instance_count <= BVH_MAX_ITEMS, "an accelerator has at most %d instances",
            BVH_MAX_ITEMS);
    for (uint32_t i = 0; i < desc->instance_count; i++)
        REQUIRE(desc->instances[i].mesh, "instance %u has no mesh", i);
    return tw_settings_check(desc->settings, error);
}

bool tw_ray_mesh_build(tw_ray_mesh *mesh, tw_context *context, const tw_ray_mesh_desc *desc,
                       tw_error *error) {
    const tw_settings defaults = tw_settings_default();
    REQUIRE(mesh, "the ray mesh is missing");
    mesh->bvh = (Bvh){.nodes = mesh->bvh.nodes};
    mesh->builds++;
    REQUIRE(desc, "a ray mesh needs a description");
    tw_ray_mesh_desc complete = *desc;
    if (!complete.settings) complete.settings = &defaults;
    if (!validate_ray_mesh(&complete, error)) return false;
    fenv_t callers = float_mode_reset();
    const bool done = ray_mesh_build(mesh, (BvhThreads){tw_context_run, context}, &complete);
    fesetenv(&callers);
    return done || TW_OUT_OF_MEMORY(error);
}

bool tw_accelerator_build(tw_accelerator *accelerator, tw_context *context,
                          const tw_accelerator_desc *desc, tw_error *error) {
    const tw_settings defaults = tw_settings_default();
    REQUIRE(accelerator, "the accelerator is missing");
    accelerator->bvh = (Bvh){.nodes = accelerator->bvh.nodes};
    REQUIRE(desc, "an accelerator needs a description");
    tw_accelerator_desc complete = *desc;
    if (!complete.settings) complete.settings = &defaults;
    if (!validate_accelerator(&complete, error)) return false;
    fenv_t callers = float_mode_reset();
    const bool done =
        accelerator_build(accelerator, (BvhThreads){tw_context_run, context}, &complete);
    fesetenv(&callers);
    return done || TW_OUT_OF_MEMORY(error);
}

void tw_accelerator_trace(const tw_accelerator *accelerator, const tw_context *context,
                          const tw_rays *rays, uint32_t count, tw_counters *counters) {
    if (!rays || !rays->origin || !rays->direction) return;
    fenv_t callers = float_mode_reset();
    kernels_for(context ? tw_context_isa(context) : TW_ISA_PORTABLE)
        ->trace_alone(accelerator, rays, min_uint(count, TW_BATCH_LANES), counters);
    fesetenv(&callers);
}

size_t tw_ray_mesh_bytes(const tw_ray_mesh *mesh) {
    if (!mesh) return 0;
    return mesh->bvh.node_count * sizeof(BvhNode) +
           mesh->bvh.item_count * sizeof(float[TRIANGLE_WORDS]);
}

size_t tw_accelerator_bytes(const tw_accelerator *accelerator) {
    if (!accelerator) return 0;
    return accelerator->bvh.node_count * sizeof(BvhNode) +
           (size_t)accelerator->bvh.item_count * INSTANCE_BYTES;
}
