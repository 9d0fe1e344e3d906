/* Clears. Inside a render pass they are draws, as they are on a GPU, and count as such. */
#include "device/clear_shader.h"
#include "vulkan/execute/executor.h"

void clear_plane(Executor *executor, const tw_region *region, Plane plane,
                 const VkClearDepthStencilValue *value) {
    const float number = plane == PLANE_STENCIL ? tw_float_from_bits(value->stencil & UINT8_MAX)
                                                : depth_from(value->depth);
    executor_transfer(executor, COMMAND_CLEAR, (Transfer){.to = *region, .color = {number}});
}

/* One of the last two is given. */
static void clear_image(Executor *executor, VkImage image, const VkImageSubresourceRange *range,
                        const VkClearColorValue *color, const VkClearDepthStencilValue *depth) {
    const uint32_t end = range->levelCount == VK_REMAINING_MIP_LEVELS
                             ? image->descs->level_count
                             : range->baseMipLevel + range->levelCount;
    const bool all_layers = range->layerCount == VK_REMAINING_ARRAY_LAYERS || image_is_3d(image);
    EACH_BIT (plane, planes_of(range->aspectMask)) {
        for (uint32_t level = range->baseMipLevel; image->planes[plane] && level < end; level++) {
            const tw_region region = {image->planes[plane], level, .layer = range->baseArrayLayer,
                                      .layers = all_layers ? 0 : range->layerCount};
            if (depth) {
                clear_plane(executor, &region, (Plane)plane, depth);
            } else if (color) {
                Transfer clear = {.to = region};
                memcpy(clear.color, color, sizeof clear.color);
                executor_transfer(executor, COMMAND_CLEAR, clear);
            }
        }
    }
}

void run_clear_color_image(Executor *executor, VkImage image, VkImageLayout layout,
                           const VkClearColorValue *color, uint32_t count,
                           const VkImageSubresourceRange *ranges) {
    for (uint32_t i = 0; i < count; i++) clear_image(executor, image, &ranges[i], color, NULL);
}

void run_clear_depth_stencil_image(Executor *executor, VkImage image, VkImageLayout layout,
                                   const VkClearDepthStencilValue *value, uint32_t count,
                                   const VkImageSubresourceRange *ranges) {
    for (uint32_t i = 0; i < count; i++) clear_image(executor, image, &ranges[i], NULL, value);
}

/* All that a clearing draw points to. */
typedef struct Clear {
    tw_pipeline state;
    tw_viewport viewport;
    ClearColors uniforms;
} Clear;

/* Returns the places that it writes. */
static uint32_t add_to_clear(const Executor *executor, Clear *clear,
                             const VkClearAttachment *what) {
    const Subpass *subpass = current_subpass(executor);
    uint32_t places = 0;
    if (what->aspectMask & VK_IMAGE_ASPECT_COLOR_BIT) {
        const uint8_t slot = what->colorAttachment < TW_MAX_COLORS
                                 ? executor->pass.color_slots[what->colorAttachment]
                                 : SPIRV_NO_SLOT;
        if (slot == SPIRV_NO_SLOT) return 0;
        memcpy(clear->uniforms.colors[slot], &what->clearValue.color,
               sizeof what->clearValue.color);
        clear->state.shader.fragment = clear_shade_fragments;
        clear->uniforms.slots = clear->state.writes |= 1U << slot;
        return 1U << slot;
    }
    const VkClearDepthStencilValue value = what->clearValue.depthStencil;
    if (what->aspectMask & VK_IMAGE_ASPECT_DEPTH_BIT &&
        subpass->drawn[PLACE_DEPTH] != NO_ATTACHMENT) {
        clear->viewport.depth_at_0 = clear->viewport.depth_at_1 = depth_from(value.depth);
        clear->state.depth_read_only = false;
        places |= 1U << PLACE_DEPTH;
    }
    if (what->aspectMask & VK_IMAGE_ASPECT_STENCIL_BIT &&
        subpass->drawn[PLACE_STENCIL] != NO_ATTACHMENT) {
        clear->state.stencil_front = clear->state.stencil_back =
            (tw_stencil_face){.on_pass = TW_STENCIL_REPLACE, .reference = (uint8_t)value.stencil};
        places |= 1U << PLACE_STENCIL;
    }
    return places;
}

static uint32_t describe_clear(const Executor *executor, Clear *clear, uint32_t count,
                               const VkClearAttachment *attachments) {
    const tw_rect area = executor->rendering.area;
    *clear = (Clear){{.shader.position = clear_shade_positions,
                      .depth_test = TW_COMPARE_ALWAYS,
                      .depth_read_only = true},
                     .viewport = {(float)area.x, (float)area.y, (float)area.width,
                                  .height = (float)area.height}};
    uint32_t places = 0;
    for (uint32_t i = 0; i < count; i++) places |= add_to_clear(executor, clear, &attachments[i]);
    return places;
}

void run_clear_attachments(Executor *executor, uint32_t count, const VkClearAttachment *attachments,
                           uint32_t rect_count, const VkClearRect *rects) {
    static const tw_vertices triangle = {TW_TRIANGLES, .count = 3};
    OpenPass *pass = &executor->pass;
    Clear *clear = scratch_allocate(executor, sizeof *clear);
    if (!clear) return;
    if (describe_clear(executor, clear, count, attachments) & pass->sampled) pass_split(executor);
    const uint32_t places = describe_clear(executor, clear, count, attachments);
    pass->written |= places;
    pass->used |= places;
    executor->shared.resources = NULL;
    for (const VkClearRect *each = rects; places && each < rects + rect_count; each++) {
        const tw_draw draw = {&clear->state,
                              .uniforms = &clear->uniforms,
                              .scissor = rect_from(each->rect),
                              .float_viewport = &clear->viewport,
                              .vertices = &triangle,
                              .label = label_of_call(executor, "")};
        if (!draw.scissor.width || !draw.scissor.height) continue;
        EACH_BIT (view, pass->view_mask) pass_add_draw(executor, &draw, (uint32_t)view);
        for (uint32_t i = 0; !pass->view_mask && i < each->layerCount; i++)
            pass_add_draw(executor, &draw, each->baseArrayLayer + i);
    }
}
