/* The commands that only set state. */
#include "vulkan/execute/executor.h"

static BindPoint *bind_point(Executor *executor, VkPipelineBindPoint which) {
    if (which == VK_PIPELINE_BIND_POINT_COMPUTE) return &executor->set.compute;
    executor->shared.resources = NULL;
    return &executor->set.graphics;
}

/* For a change to what is part of the core's pipeline. */
static DynamicState *changed_state(Executor *executor) {
    executor->shared.state = NULL;
    return &executor->set.dynamic;
}

void run_bind_pipeline(Executor *executor, VkPipelineBindPoint which, VkPipeline pipeline) {
    if (pipeline == executor->set.graphics.pipeline) return;
    bind_point(executor, which)->pipeline = pipeline;
    if (which == VK_PIPELINE_BIND_POINT_GRAPHICS) executor->shared.state = NULL;
}

void run_bind_descriptor_sets(Executor *executor, VkPipelineBindPoint which,
                              VkPipelineLayout layout, uint32_t first, uint32_t count,
                              const VkDescriptorSet *sets, uint32_t offset_count,
                              const uint32_t *offsets) {
    BindPoint *bound = bind_point(executor, which);
    for (uint32_t i = 0, taken = 0; i < count && first + i < MOST_SETS; i++) {
        const SetContents *set = bound->sets[first + i] = sets[i] ? &sets[i]->contents : NULL;
        if (!set || !set->dynamic_count) continue;
        bound->dynamic_offsets[first + i] = offsets + taken;
        taken += set->dynamic_count;
    }
}

void run_push_constants(Executor *executor, VkPipelineLayout layout, VkShaderStageFlags stages,
                        uint32_t offset, uint32_t bytes, const void *values) {
    if (!bytes || (uint64_t)offset + bytes > PUSH_CONSTANT_BYTES) return;
    memcpy(executor->set.push_constants + offset, values, bytes);
    executor->shared.push_constants = NULL;
}

static BufferRange rest_of(VkBuffer buffer, VkDeviceSize offset) {
    return buffer && offset < buffer->bytes
               ? (BufferRange){buffer->data + offset, buffer->bytes - offset}
               : (BufferRange){0};
}

void run_bind_vertex_buffers(Executor *executor, uint32_t first, uint32_t count,
                             const VkBuffer *buffers, const VkDeviceSize *offsets) {
    for (uint32_t i = 0; i < count && first + i < TW_MAX_VERTEX_BUFFERS; i++)
        executor->set.vertex_buffers[first + i] = rest_of(buffers[i], offsets[i]);
}

void run_bind_index_buffer(Executor *executor, VkBuffer buffer, VkDeviceSize offset,
                           VkIndexType type) {
    executor->set.indices = rest_of(buffer, offset);
    executor->set.index_bytes = type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
}

void run_set_viewport(Executor *executor, uint32_t first, uint32_t count,
                      const VkViewport *viewports) {
    if (!first && count) executor->set.dynamic.viewport = *viewports;
}

void run_set_scissor(Executor *executor, uint32_t first, uint32_t count, const VkRect2D *scissors) {
    if (!first && count) executor->set.dynamic.scissor = *scissors;
}

void run_set_line_width(Executor *executor, float width) {
    changed_state(executor)->line_width = width;
}

void run_set_depth_bias(Executor *executor, float constant, float clamp, float slope) {
    changed_state(executor)->depth_bias = (tw_depth_bias){constant, slope, clamp};
}

void run_set_blend_constants(Executor *executor, const float constant[4]) {
    memcpy(changed_state(executor)->blend_constant, constant, 4 * sizeof *constant);
}

static void set_faces(uint32_t values[2], VkStencilFaceFlags faces, uint32_t value) {
    EACH_BIT (face, faces & VK_STENCIL_FACE_FRONT_AND_BACK) values[face] = value;
}

void run_set_stencil_compare_mask(Executor *executor, VkStencilFaceFlags faces, uint32_t mask) {
    set_faces(changed_state(executor)->compare_masks, faces, mask);
}

void run_set_stencil_write_mask(Executor *executor, VkStencilFaceFlags faces, uint32_t mask) {
    set_faces(changed_state(executor)->write_masks, faces, mask);
}

void run_set_stencil_reference(Executor *executor, VkStencilFaceFlags faces, uint32_t reference) {
    set_faces(changed_state(executor)->references, faces, reference);
}

/* These have nothing to set: the device has no depth bounds or stipple, and is alone in its group.
 */

void run_set_depth_bounds(Executor *executor, float least, float greatest) {
}

void run_set_line_stipple(Executor *executor, uint32_t factor, uint16_t pattern) {
}

void run_set_device_mask(Executor *executor, uint32_t mask) {
}
