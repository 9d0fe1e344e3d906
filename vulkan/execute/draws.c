/* Draws. Each is added to the open pass, once for each view. */
#include <math.h>

#include "vulkan/execute/executor.h"

/* A member of DynamicState, from the pipeline or from the commands. */
#define STATE(executor, name, member) \
    ((executor)->set.graphics.pipeline->dynamic >> VK_DYNAMIC_STATE_##name & 1 \
         ? &(executor)->set.dynamic \
         : &(executor)->set.graphics.pipeline->fixed) \
        ->member

static uint32_t color_slots_written(const Executor *executor) {
    uint32_t slots = 0;
    EACH_BIT (location, executor->set.graphics.pipeline->state.writes & low_bits(TW_MAX_COLORS)) {
        const uint8_t slot = executor->pass.color_slots[location];
        if (slot != SPIRV_NO_SLOT) slots |= 1U << slot;
    }
    return slots;
}

static bool attaches(const Executor *executor, uint32_t place) {
    return current_subpass(executor)->drawn[place] != NO_ATTACHMENT;
}

uint32_t places_written(const Executor *executor) {
    const tw_pipeline *state = &executor->set.graphics.pipeline->state;
    const tw_stencil_face *faces[] = {&state->stencil_front, &state->stencil_back};
    uint32_t places = color_slots_written(executor);
    if (!state->depth_read_only) places |= 1U << PLACE_DEPTH;
    for (int face = 0; face < 2; face++) {
        if ((faces[face]->on_fail || faces[face]->on_depth_fail || faces[face]->on_pass) &&
            STATE(executor, STENCIL_WRITE_MASK, write_masks[face]) & UINT8_MAX)
            places |= 1U << PLACE_STENCIL;
    }
    return places & executor->pass.places;
}

static float finite_or_zero(float value) {
    return isfinite(value) ? value : 0;
}

static void add_depth_and_stencil(Executor *executor, tw_pipeline *state) {
    VkPipeline pipeline = executor->set.graphics.pipeline;
    /* With dynamic rendering, a pipeline may name a format that nothing is attached for. */
    if (pipeline->tests_depth && attaches(executor, PLACE_DEPTH)) {
        executor->pass.used |= 1U << PLACE_DEPTH;
    } else {
        state->depth_test = TW_COMPARE_ALWAYS;
        state->depth_read_only = true;
    }
    if (pipeline->biases_depth) {
        const tw_depth_bias bias = STATE(executor, DEPTH_BIAS, depth_bias);
        state->depth_bias = (tw_depth_bias){finite_or_zero(bias.constant),
                                            finite_or_zero(bias.slope), finite_or_zero(bias.clamp)};
    }
    if (!pipeline->tests_stencil) return;
    executor->pass.used |= 1U << PLACE_STENCIL;
    for (int i = 0; i < 2; i++) {
        tw_stencil_face *face = i ? &state->stencil_back : &state->stencil_front;
        face->reference = (uint8_t)STATE(executor, STENCIL_REFERENCE, references[i]);
        face->ignored_bits = (uint8_t)~STATE(executor, STENCIL_COMPARE_MASK, compare_masks[i]);
        face->protected_bits = (uint8_t)~STATE(executor, STENCIL_WRITE_MASK, write_masks[i]);
    }
}

static uint32_t slots_read(const SpirvDraw *resources) {
    uint32_t slots = 0;
    for (int i = 0; i < SPIRV_MAX_INPUT_ATTACHMENTS; i++) {
        if (resources->input_slots[i] != SPIRV_NO_SLOT) slots |= 1U << resources->input_slots[i];
    }
    return slots;
}

static const tw_pipeline *complete_state(Executor *executor) {
    VkPipeline pipeline = executor->set.graphics.pipeline;
    tw_pipeline *state = scratch_copy(executor, &pipeline->state, sizeof *state);
    if (!state) return NULL;
    for (uint32_t location = 0; location < TW_MAX_COLORS; location++) {
        const uint8_t slot = executor->pass.color_slots[location];
        if (slot != SPIRV_NO_SLOT) state->targets[slot] = pipeline->state.targets[location];
    }
    state->writes = color_slots_written(executor);
    if (!state->writes) state->writes = TW_WRITES_NOTHING;
    state->reads = slots_read(executor->shared.resources);
    if (state->reads >> TW_SLOT_DEPTH) executor->pass.used |= 1U << PLACE_DEPTH;
    memcpy(state->blend_constant, STATE(executor, BLEND_CONSTANTS, blend_constant),
           sizeof state->blend_constant);
    const tw_topology topology = pipeline->input.assembly.topology;
    if (topology == TW_LINES ||
        (topology == TW_TRIANGLES && state->polygon_mode == TW_POLYGON_LINE))
        state->stroke_width =
            fminf(fmaxf(STATE(executor, LINE_WIDTH, line_width), 1), LARGEST_STROKE);
    add_depth_and_stencil(executor, state);
    executor->pass.written |= places_written(executor);
    executor->pass.has_effects |= state->has_side_effects || state->position_has_side_effects;
    return state;
}

/* Makes what draws share, where a command has changed it. */
static bool prepare(Executor *executor) {
    SharedByDraws *shared = &executor->shared;
    if (shared->state && shared->resources) return true;
    const uint32_t samples = executor->set.graphics.pipeline->samples;
    /* Only a subpass without attachments leaves the number of samples to its pipelines. */
    const bool differs = samples && executor->pass.samples && executor->pass.samples != samples;
    if (differs || resources_need_split(executor)) pass_split(executor);
    if (!executor->pass.samples) executor->pass.samples = samples;
    if (!shared->resources) shared->resources = resources_gather(executor, &executor->set.graphics);
    if (shared->resources &&
        (!shared->state || shared->state->reads != slots_read(shared->resources)))
        shared->state = complete_state(executor);
    return !executor->failed;
}

/* No primitive survives this one, but the vertices are still shaded. */
static const tw_rect NOWHERE = {TW_MAX_SIZE, TW_MAX_SIZE, 1, 1};

static void place_on_screen(Executor *executor, tw_draw *draw) {
    const VkViewport *port = &STATE(executor, VIEWPORT, viewport);
    const bool is_on_screen = port->width > 0 && port->width <= TW_MAX_SIZE &&
                              fabsf(port->height) <= TW_MAX_SIZE &&
                              fabsf(port->x + port->width / 2) <= TW_MAX_SIZE &&
                              fabsf(port->y + port->height / 2) <= TW_MAX_SIZE;
    draw->scissor = rect_from(STATE(executor, SCISSOR, scissor));
    if (!executor->set.graphics.pipeline->rasterizes || !is_on_screen || !draw->scissor.width ||
        !draw->scissor.height) {
        draw->scissor = NOWHERE;
        return;
    }
    const tw_viewport viewport = {port->x,
                                  port->y,
                                  port->width,
                                  port->height,
                                  depth_from(port->minDepth),
                                  depth_from(port->maxDepth)};
    draw->float_viewport = scratch_copy(executor, &viewport, sizeof viewport);
}

static tw_vertices *gather_vertices(Executor *executor, uint32_t first_instance) {
    const VertexInput *input = &executor->set.graphics.pipeline->input;
    const uint32_t count = input->assembly.buffer_count;
    tw_vertices *vertices =
        scratch_allocate(executor, sizeof *vertices + count * sizeof(tw_vertex_buffer));
    if (!vertices) return NULL;
    tw_vertex_buffer *buffers = (tw_vertex_buffer *)(vertices + 1);
    *vertices = input->assembly;
    vertices->buffers = buffers;
    vertices->first_instance = first_instance;
    for (uint32_t i = 0; i < count; i++) {
        const BufferRange range = executor->set.vertex_buffers[input->bindings[i]];
        buffers[i] = input->buffers[i];
        const size_t skipped =
            input->undivided >> i & 1 ? (size_t)first_instance * buffers[i].stride : 0;
        if (skipped >= range.bytes) continue;
        buffers[i].data = range.data + skipped;
        buffers[i].bytes = range.bytes - skipped;
    }
    return vertices;
}

/* Without indices, `firstIndex` is unused and `vertexOffset` is the first vertex. */
static void add_draw(Executor *executor, VkDrawIndexedIndirectCommand call, bool indexed,
                     uint32_t draw_index) {
    const CommandState *set = &executor->set;
    if (indexed) {
        const size_t held = set->indices.bytes / max_uint(set->index_bytes, 1),
                     rest = held > call.firstIndex ? held - call.firstIndex : 0;
        if (call.indexCount > rest) call.indexCount = (uint32_t)rest;
    }
    if (!call.indexCount || !call.instanceCount || executor->failed || !prepare(executor)) return;
    tw_vertices *vertices = gather_vertices(executor, call.firstInstance);
    if (!vertices) return;
    vertices->count = call.indexCount;
    vertices->first_vertex = call.vertexOffset;
    vertices->restart &= indexed;
    if (indexed) {
        vertices->indices = set->indices.data + (size_t)call.firstIndex * set->index_bytes;
        vertices->index_bytes = set->index_bytes;
    }
    tw_draw draw = {executor->shared.state,
                    .textures = executor->shared.resources->textures,
                    .texture_count = set->graphics.pipeline->interface->texture_count,
                    .instance_count = call.instanceCount,
                    .samples_passed = set->occlusion ? &set->occlusion->value : NULL,
                    .vertices = vertices,
                    .label = label_of_call(executor, set->graphics.pipeline->name.text)};
    place_on_screen(executor, &draw);
    EACH_BIT (view, views_of(&executor->pass)) {
        draw.uniforms =
            resources_for_call(executor, executor->shared.resources,
                               (SpirvDrawValues){.view_index = (uint32_t)view,
                                                 .base_vertex = (uint32_t)call.vertexOffset,
                                                 .base_instance = call.firstInstance,
                                                 .draw_index = draw_index});
        pass_add_draw(executor, &draw, (uint32_t)view);
    }
}

static VkDrawIndexedIndirectCommand without_indices(VkDrawIndirectCommand call) {
    return (VkDrawIndexedIndirectCommand){call.vertexCount, call.instanceCount, 0,
                                          (int32_t)call.firstVertex, call.firstInstance};
}

void run_draw(Executor *executor, uint32_t count, uint32_t instances, uint32_t first,
              uint32_t first_instance) {
    add_draw(executor,
             without_indices((VkDrawIndirectCommand){count, instances, first, first_instance}),
             false, 0);
}

void run_draw_indexed(Executor *executor, uint32_t count, uint32_t instances, uint32_t first,
                      int32_t vertex_offset, uint32_t first_instance) {
    add_draw(executor,
             (VkDrawIndexedIndirectCommand){count, instances, first, vertex_offset, first_instance},
             true, 0);
}

void run_draw_indirect(Executor *executor, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                       uint32_t stride) {
    for (uint32_t i = 0; i < count; i++, offset += stride)
        add_draw(executor, without_indices(*(const VkDrawIndirectCommand *)(buffer->data + offset)),
                 false, i);
}

void run_draw_indexed_indirect(Executor *executor, VkBuffer buffer, VkDeviceSize offset,
                               uint32_t count, uint32_t stride) {
    for (uint32_t i = 0; i < count; i++, offset += stride)
        add_draw(executor, *(const VkDrawIndexedIndirectCommand *)(buffer->data + offset), true, i);
}
