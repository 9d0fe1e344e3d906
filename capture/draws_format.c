/* The fields of draws and dispatches. What follows from the shaders is never stored, since the core
   relies on it. A reader takes it from its own translation of them. */
#include "base/integers.h"
#include "capture/format.h"
#include "device/clear_shader.h"

enum { MOST_BUFFER_SLOTS = 1 << 20, MOST_PUSH_CONSTANT_BYTES = 1 << 16 };

#define NOT_SPIRV \
    "its shaders are C functions, and a capture holds only SPIR-V, so that it runs " \
    "no native code"

static void code_bindings(Coder *coder, const tw_binding **given, uint32_t *count) {
    tw_binding *bindings = code_array(coder, *given, count, MOST_BINDINGS, sizeof *bindings);
    CODED(coder, *given, bindings);
    for (uint32_t i = 0; i < *count; i++) {
        CODE_OBJECT(coder, OBJECT_TEXTURE, bindings[i].texture);
        code_sampler(coder, &bindings[i].sampler);
    }
}

static bool reaches_slot(const SpirvInterface *interface, uint32_t slot) {
    bool reaches = false;
    for (uint32_t i = 0; i < interface->buffer_use_count; i++)
        reaches |= slot - interface->buffer_uses[i].first_slot < interface->buffer_uses[i].count;
    return reaches;
}

static void code_buffers(Coder *coder, SpirvDraw *call, const SpirvInterface *interface) {
    uint32_t count = call->buffer_count;
    while (count && !reaches_slot(interface, count - 1)) count--;
    SpirvBuffer *buffers = CODE_ARRAY(coder, call->buffers, count, MOST_BUFFER_SLOTS);
    CODED(coder, call->buffer_count, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        SpirvBuffer *buffer = &buffers[slot];
        const bool is_used = buffer->bytes && reaches_slot(interface, slot);
        const MemoryRange range =
            coder->range(coder, (MemoryRange){buffer->data, is_used ? buffer->bytes : 0});
        if (CODER_REQUIRE(coder, (uintptr_t)range.data % 4 == 0 && range.bytes <= UINT32_MAX,
                          "a shader's buffer is aligned to 4 bytes, and is below 4 GiB") &&
            coder->reads)
            *buffer = (SpirvBuffer){(void *)range.data, (uint32_t)range.bytes};
    }
    SpirvBuffer *constants = &call->push_constants;
    CODED(coder, constants->bytes, code_count(coder, constants->bytes, MOST_PUSH_CONSTANT_BYTES));
    CODED(coder, constants->data, code_copy(coder, constants->data, constants->bytes));
}

static void code_slots(Coder *coder, SpirvDraw *call, const SpirvInterface *interface) {
    uint32_t written = 0;
    for (uint32_t location = 0; location < TW_MAX_COLORS; location++) {
        CODE(coder, call->color_slots[location]);
        const uint8_t slot = call->color_slots[location];
        if (interface->pipeline.writes >> location & 1 && slot != SPIRV_NO_SLOT &&
            CODER_REQUIRE(coder, slot < TW_SLOT_DEPTH && !(written >> slot & 1),
                          "a shader's output has no slot of its own"))
            written |= 1U << slot;
    }
    for (uint32_t input = 0; input < SPIRV_MAX_INPUT_ATTACHMENTS; input++) {
        CODE(coder, call->input_slots[input]);
        const uint8_t slot = call->input_slots[input];
        (void)CODER_REQUIRE(coder, slot < TW_SLOT_COUNT || slot == SPIRV_NO_SLOT,
                            "an input attachment has no such slot");
    }
}

/* Gives NULL after a failure. */
static const SpirvDraw *code_call(Coder *coder, const SpirvDraw *given, bool is_dispatch,
                                  const tw_binding *textures, uint32_t texture_count) {
    SpirvDraw *call = coder->reads ? coder_allocate(coder, sizeof *call) : (SpirvDraw *)given;
    if (!call) return NULL;
    CODE_OBJECT(coder, OBJECT_PIPELINE, call->pipeline);
    if (!CODER_REQUIRE(coder, call->pipeline, "it has no shaders")) return NULL;
    const SpirvInterface *interface = spirv_pipeline_interface(call->pipeline);
    if (!CODER_REQUIRE(coder, is_dispatch == (interface->dispatch.shader != NULL),
                       "its shaders are of the wrong stage") ||
        !CODER_REQUIRE(coder, texture_count >= interface->texture_count,
                       "its shaders need more textures than it has"))
        return NULL;
    code_buffers(coder, call, interface);
    if (is_dispatch) {
        for (int axis = 0; axis < 3; axis++) CODE(coder, call->values.group_count[axis]);
    } else {
        CODE(coder, call->values.view_index);
        CODE(coder, call->values.base_vertex);
        CODE(coder, call->values.base_instance);
        CODE(coder, call->values.draw_index);
        code_slots(coder, call, interface);
    }
    if (coder->reads) {
        call->textures = textures;
        call->uniforms = coder_allocate(coder, interface->uniform_words * sizeof(uint32_t));
    }
    return coder_failed(coder) ? NULL : call;
}

static const ClearColors *code_clear_colors(Coder *coder, const ClearColors *given) {
    ClearColors *clear = coder->reads ? coder_allocate(coder, sizeof *clear) : (ClearColors *)given;
    if (!clear) return NULL;
    CODED(coder, clear->slots, code_number(coder, clear->slots, low_bits(TW_MAX_COLORS)));
    EACH_BIT (slot, clear->slots) code_floats(coder, clear->colors[slot], 4);
    return clear;
}

static bool draw_is_clear(const tw_draw *draw) {
    return draw->pipeline && draw->pipeline->shader.position == clear_shade_positions;
}

/* All of a pipeline that the shaders decide. */
static tw_pipeline shading_state(const void *uniforms, bool is_clear) {
    if (is_clear) {
        const uint32_t slots = ((const ClearColors *)uniforms)->slots;
        return (tw_pipeline){.shader = {.position = clear_shade_positions,
                                        .fragment = slots ? clear_shade_fragments : NULL},
                             .writes = slots};
    }
    const SpirvDraw *call = uniforms;
    tw_pipeline state = spirv_pipeline_interface(call->pipeline)->pipeline;
    state.writes = spirv_draw_writes(call);
    state.reads = spirv_draw_reads(call);
    return state;
}

static bool agrees_with_shading(const tw_pipeline *state, const tw_pipeline *shading) {
#define SAME(field) (state->field == shading->field)
    return !memcmp(&state->shader, &shading->shader, sizeof state->shader) && SAME(varying_count) &&
           SAME(alpha_varyings) && SAME(flat_varyings) && SAME(linear_varyings) && SAME(reads) &&
           SAME(writes) && SAME(alpha_mode) && SAME(needs_z) && SAME(needs_ids) &&
           SAME(writes_point_size) && SAME(point_coordinates) && SAME(clip_distance_count) &&
           SAME(discards) && SAME(writes_depth) && SAME(has_side_effects) && SAME(early_tests) &&
           SAME(position_has_side_effects) && state->sample_shading >= shading->sample_shading;
#undef SAME
}

/* Backends see by a draw's pointers whether its state has changed, which a capture must keep. */
enum {
    DRAW_IS_CLEAR = 1,
    DRAW_SHARES_TEXTURES = 2,
    DRAW_SHARES_UNIFORMS = 4, /* only with the one above */
    DRAW_SHARES_STATE = 8,
    DRAW_HAS_VERTICES = 16,
    DRAW_HAS_FLOAT_VIEWPORT = 32,
    DRAW_HAS_QUERY = 64,
    DRAW_FLAGS = 127
};

static uint32_t flags_of(const tw_draw *draw, const tw_draw *before) {
    const bool shares_textures = before && draw->textures == before->textures &&
                                 draw->texture_count == before->texture_count;
    return (draw_is_clear(draw) ? DRAW_IS_CLEAR : 0) |
           (shares_textures ? DRAW_SHARES_TEXTURES : 0) |
           (shares_textures && draw->uniforms == before->uniforms ? DRAW_SHARES_UNIFORMS : 0) |
           (before && draw->pipeline == before->pipeline ? DRAW_SHARES_STATE : 0) |
           (draw->vertices ? DRAW_HAS_VERTICES : 0) |
           (draw->float_viewport ? DRAW_HAS_FLOAT_VIEWPORT : 0) |
           (draw->samples_passed ? DRAW_HAS_QUERY : 0);
}

static void code_resources(Coder *coder, tw_draw *draw, const tw_draw *before, uint32_t flags) {
    const bool is_clear = flags & DRAW_IS_CLEAR;
    if (flags & DRAW_SHARES_TEXTURES) {
        CODED(coder, draw->textures, before->textures);
        CODED(coder, draw->texture_count, before->texture_count);
    } else {
        code_bindings(coder, &draw->textures, &draw->texture_count);
    }
    if (flags & DRAW_SHARES_UNIFORMS) {
        if (CODER_REQUIRE(coder, flags & DRAW_SHARES_TEXTURES && is_clear == draw_is_clear(before),
                          "it shares uniforms that are not its own"))
            CODED(coder, draw->uniforms, before->uniforms);
    } else if (is_clear) {
        CODED(coder, draw->uniforms, code_clear_colors(coder, draw->uniforms));
    } else {
        CODED(coder, draw->uniforms,
              code_call(coder, draw->uniforms, false, draw->textures, draw->texture_count));
    }
}

static void code_state(Coder *coder, tw_draw *draw, const tw_draw *before, uint32_t flags) {
    const tw_pipeline shading = shading_state(draw->uniforms, flags & DRAW_IS_CLEAR);
    tw_pipeline *state = (tw_pipeline *)(flags & DRAW_SHARES_STATE ? before : draw)->pipeline;
    if (!(flags & DRAW_SHARES_STATE)) {
        if (coder->reads && (state = coder_allocate(coder, sizeof *state))) *state = shading;
        if (!state) return;
        code_fixed_state(coder, state);
    }
    if (CODER_REQUIRE(coder, agrees_with_shading(state, &shading),
                      "its pipeline changes what its shaders decide"))
        CODED(coder, draw->pipeline, state);
}

/* The struct that a pointer of the draw leads to, which a reader allocates. */
#define PART(coder, field) \
    ((void *)((coder)->reads ? (field) = coder_allocate(coder, sizeof *(field)) : (field)))

static void code_placement(Coder *coder, tw_draw *draw, uint32_t flags) {
    code_rect(coder, &draw->viewport);
    code_rect(coder, &draw->scissor);
    tw_viewport *port = flags & DRAW_HAS_FLOAT_VIEWPORT ? PART(coder, draw->float_viewport) : NULL;
    if (port) {
        CODE_FLOAT(coder, port->x);
        CODE_FLOAT(coder, port->y);
        CODE_FLOAT(coder, port->width);
        CODE_FLOAT(coder, port->height);
        CODE_FLOAT(coder, port->depth_at_0);
        CODE_FLOAT(coder, port->depth_at_1);
    }
    tw_view *views = CODE_ARRAY(coder, draw->views, draw->view_count, TW_MAX_VIEWS);
    for (uint32_t i = 0; i < draw->view_count; i++) {
        code_rect(coder, &views[i].viewport);
        for (int row = 0; row < 4; row++) code_floats(coder, views[i].transform[row], 4);
    }
}

void code_draw(Coder *coder, tw_draw *draw, const tw_draw *before) {
    if (!coder->reads && !draw_is_clear(draw) && !spirv_of_draw(draw))
        (void)CODER_FAIL(coder, TW_ERROR_UNSUPPORTED, NOT_SPIRV);
    const uint32_t flags = (uint32_t)code_number(coder, flags_of(draw, before), DRAW_FLAGS),
                   shared = DRAW_SHARES_TEXTURES | DRAW_SHARES_UNIFORMS | DRAW_SHARES_STATE;
    if (!before && flags & shared) (void)CODER_REQUIRE(coder, false, "it follows no draw");
    if (coder_failed(coder)) return;
    CODE_LABEL(coder, draw->label);
    code_resources(coder, draw, before, flags);
    if (coder_failed(coder)) return;
    code_state(coder, draw, before, flags);
    CODE(coder, draw->instance_count);
    CODE(coder, draw->begins_step);
    code_placement(coder, draw, flags);
    tw_vertices *vertices = flags & DRAW_HAS_VERTICES ? PART(coder, draw->vertices) : NULL;
    if (vertices) code_vertices(coder, vertices);
    if (!(flags & DRAW_HAS_VERTICES)) CODE_OBJECT(coder, OBJECT_MESH, draw->mesh);
    /* Nothing reads the answer, but a query keeps backends from skipping hidden samples. */
    if (flags & DRAW_HAS_QUERY) (void)PART(coder, draw->samples_passed);
}

void code_dispatch(Coder *coder, tw_dispatch_desc *dispatch) {
    if (!coder->reads && !spirv_of_dispatch(dispatch)) {
        (void)CODER_FAIL(coder, TW_ERROR_UNSUPPORTED, NOT_SPIRV);
        return;
    }
    CODE_LABEL(coder, dispatch->label);
    for (int axis = 0; axis < 3; axis++) {
        CODE(coder, dispatch->first_group[axis]);
        CODE(coder, dispatch->group_count[axis]);
    }
    CODE(coder, dispatch->in_order);
    code_bindings(coder, &dispatch->textures, &dispatch->texture_count);
    const SpirvDraw *call =
        code_call(coder, dispatch->uniforms, true, dispatch->textures, dispatch->texture_count);
    if (call && coder->reads) spirv_dispatch_use(dispatch, call);
}
