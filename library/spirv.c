/* The public face of spirv/spirv.h, with one fixed layout in which a binding is its own slot. */
#include "tilewright/spirv.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/require.h"
#include "spirv/spirv.h"

enum { MOST_PUSH_CONSTANT_BYTES = 4096 };

struct tw_spirv {
    SpirvPipeline *pipeline;
    tw_texture *blank; /* bound for an input attachment that is read from the pixel itself */
};

struct tw_spirv_bound {
    SpirvDraw call;
    SpirvBuffer buffers[TW_MAX_SPIRV_BINDINGS];
    tw_binding textures[]; /* followed by the uniforms and the push constants */
};

static SpirvSource source_of(tw_spirv_code code) {
    return (SpirvSource){code.words, code.bytes / sizeof *code.words, .entry = code.entry};
}

static bool validate_shaders(const tw_context *context, const tw_spirv_desc *desc,
                             tw_error *error) {
    REQUIRE(context && desc, "shaders need a context and a description");
    REQUIRE(desc->compute.words ? !desc->vertex.words && !desc->fragment.words
                                : desc->vertex.words != NULL,
            "give either a compute shader, or a vertex shader with or without a fragment shader");
    REQUIRE(!desc->samples || tw_sample_position(desc->samples, 0, (float[2]){0}),
            "shaders have 1, 4, 8 or 16 samples, not %u", desc->samples);
    return true;
}

tw_spirv *tw_spirv_create(const tw_context *context, const tw_spirv_desc *desc, tw_error *error) {
    if (!validate_shaders(context, desc, error)) return NULL;
    tw_spirv *shaders = calloc(1, sizeof *shaders);
    if (!shaders) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    SpirvBinding layout[TW_MAX_SPIRV_BINDINGS];
    for (uint32_t i = 0; i < TW_MAX_SPIRV_BINDINGS; i++) layout[i] = (SpirvBinding){0, i, i, 1};
    const SpirvPipelineDesc own = {.vertex = source_of(desc->vertex),
                                   .fragment = source_of(desc->fragment),
                                   .compute = source_of(desc->compute),
                                   .bindings = layout,
                                   .binding_count = TW_MAX_SPIRV_BINDINGS,
                                   .isa = tw_context_isa(context),
                                   .samples = desc->samples,
                                   .attribute_floats = desc->attribute_floats};
    shaders->pipeline = spirv_pipeline_create(&own, error);
    if (shaders->pipeline)
        shaders->blank = tw_texture_create(&(tw_texture_desc){.width = 1, .height = 1}, error);
    if (!shaders->blank) {
        tw_spirv_destroy(shaders);
        return NULL;
    }
    spirv_pipeline_set_label(shaders->pipeline, desc->label);
    tw_texture_set_label(shaders->blank, "stand-in for an input attachment");
    return shaders;
}

_Static_assert((int)TW_MAX_SPIRV_LOCATIONS == SPIRV_LOCATIONS,
               "attribute_floats is passed as it is");

void tw_spirv_destroy(tw_spirv *shaders) {
    if (!shaders) return;
    spirv_pipeline_destroy(shaders->pipeline);
    tw_texture_destroy(shaders->blank);
    free(shaders);
}

static SpirvDraw call_with_slots(const tw_spirv *shaders) {
    const SpirvInterface *interface = spirv_pipeline_interface(shaders->pipeline);
    const uint32_t from_pixel = interface->input_attachments & ~interface->fetched_inputs;
    SpirvDraw call = {.pipeline = shaders->pipeline};
    for (uint32_t i = 0; i < TW_MAX_COLORS; i++) call.color_slots[i] = (uint8_t)i;
    for (uint32_t i = 0; i < SPIRV_MAX_INPUT_ATTACHMENTS; i++)
        call.input_slots[i] = from_pixel >> i & 1 ? (uint8_t)i : SPIRV_NO_SLOT;
    return call;
}

tw_pipeline tw_spirv_pipeline(const tw_spirv *shaders) {
    if (!shaders) return (tw_pipeline){0};
    const SpirvDraw call = call_with_slots(shaders);
    tw_pipeline state = spirv_pipeline_interface(shaders->pipeline)->pipeline;
    state.writes = spirv_draw_writes(&call);
    state.reads = spirv_draw_reads(&call);
    return state;
}

static bool bind_buffers(tw_spirv_bound *bound, const tw_spirv_resources *resources,
                         tw_error *error) {
    const SpirvInterface *interface = spirv_pipeline_interface(bound->call.pipeline);
    for (uint32_t i = 0; i < interface->buffer_use_count; i++) {
        const uint32_t binding = interface->buffer_uses[i].first_slot;
        const tw_spirv_buffer given = resources->buffers[binding];
        REQUIRE(given.data && given.bytes, "the shaders need a buffer at binding %u", binding);
        REQUIRE((uintptr_t)given.data % 4 == 0 && given.bytes <= UINT32_MAX,
                "the buffer at binding %u must be aligned to 4 bytes, and be below 4 GiB", binding);
        bound->buffers[binding] = (SpirvBuffer){given.data, (uint32_t)given.bytes};
    }
    return true;
}

static bool bind_textures(tw_spirv_bound *bound, const tw_spirv *shaders,
                          const tw_spirv_resources *resources, tw_error *error) {
    const SpirvInterface *interface = spirv_pipeline_interface(shaders->pipeline);
    EACH_BIT (input, interface->input_attachments & ~interface->fetched_inputs)
        bound->textures[interface->input_textures[input]].texture = shaders->blank;
    for (uint32_t i = 0; i < interface->texture_count; i++) {
        const SpirvTexture pair = interface->textures[i];
        tw_binding *binding = &bound->textures[i];
        if (!binding->texture) binding->texture = resources->textures[pair.image_slot].texture;
        REQUIRE(binding->texture, "the shaders need a texture at binding %u", pair.image_slot);
        if (pair.sampler_slot != SPIRV_NO_SAMPLER)
            binding->sampler = resources->textures[pair.sampler_slot].sampler;
    }
    return true;
}

static bool validate_binding(const tw_spirv *shaders, const tw_spirv_resources *resources,
                             const void *target, bool is_dispatch, tw_error *error) {
    REQUIRE(shaders && target, "binding needs shaders, and a draw or a dispatch");
    REQUIRE(is_dispatch == (spirv_pipeline_desc(shaders->pipeline)->compute.words != NULL),
            "a dispatch needs a compute shader, and a draw a vertex shader");
    REQUIRE(resources->push_constant_bytes <= MOST_PUSH_CONSTANT_BYTES &&
                (resources->push_constants || !resources->push_constant_bytes),
            "push constants have at most %d bytes, and they must be given",
            MOST_PUSH_CONSTANT_BYTES);
    return true;
}

static tw_spirv_bound *bind_call(const tw_spirv *shaders, const tw_spirv_resources *resources,
                                 SpirvDrawValues values, tw_error *error) {
    const SpirvInterface *interface = spirv_pipeline_interface(shaders->pipeline);
    const uint32_t constant_bytes = resources->push_constant_bytes;
    tw_spirv_bound *bound =
        calloc(1, sizeof *bound + interface->texture_count * sizeof(tw_binding) +
                      interface->uniform_words * sizeof(uint32_t) + constant_bytes);
    if (!bound) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    SpirvDraw *call = &bound->call;
    *call = call_with_slots(shaders);
    call->buffers = bound->buffers;
    call->buffer_count = TW_MAX_SPIRV_BINDINGS;
    call->textures = bound->textures;
    call->values = values;
    call->uniforms = (uint32_t *)(bound->textures + interface->texture_count);
    call->push_constants = (SpirvBuffer){call->uniforms + interface->uniform_words, constant_bytes};
    if (constant_bytes)
        memcpy(call->push_constants.data, resources->push_constants, constant_bytes);
    if (!bind_buffers(bound, resources, error) ||
        !bind_textures(bound, shaders, resources, error)) {
        free(bound);
        return NULL;
    }
    spirv_draw_prepare(call);
    return bound;
}

static const tw_spirv_resources NO_RESOURCES;

tw_spirv_bound *tw_spirv_bind(const tw_spirv *shaders, const tw_spirv_resources *resources,
                              tw_draw *draw, tw_error *error) {
    if (!resources) resources = &NO_RESOURCES;
    if (!validate_binding(shaders, resources, draw, false, error)) return NULL;
    const tw_vertices vertices = draw->vertices ? *draw->vertices : (tw_vertices){0};
    tw_spirv_bound *bound =
        bind_call(shaders, resources,
                  (SpirvDrawValues){.base_vertex = (uint32_t)vertices.first_vertex,
                                    .base_instance = vertices.first_instance},
                  error);
    if (!bound) return NULL;
    draw->uniforms = &bound->call;
    draw->textures = bound->textures;
    draw->texture_count = spirv_pipeline_interface(shaders->pipeline)->texture_count;
    return bound;
}

tw_spirv_bound *tw_spirv_bind_dispatch(const tw_spirv *shaders, const tw_spirv_resources *resources,
                                       tw_dispatch_desc *dispatch, tw_error *error) {
    if (!resources) resources = &NO_RESOURCES;
    if (!validate_binding(shaders, resources, dispatch, true, error)) return NULL;
    SpirvDrawValues values = {0};
    for (int axis = 0; axis < 3; axis++)
        values.group_count[axis] = max_uint(dispatch->group_count[axis], 1);
    tw_spirv_bound *bound = bind_call(shaders, resources, values, error);
    if (!bound) return NULL;
    spirv_dispatch_use(dispatch, &bound->call);
    return bound;
}

void tw_spirv_bound_destroy(tw_spirv_bound *bound) {
    free(bound);
}
