/* Beginning and ending render passes, whether a VkRenderPass describes them or not. */
#include "vulkan/execute/executor.h"

/* Bifrost overlaps one pass with the next, which recycling ends. So it waits for this much. */
enum { RECYCLED_BYTES = 4 << 20 };

/* Until an attachment's first subpass, its memory may still belong to another attachment. */
static void begin_subpass(Executor *executor) {
    const Rendering *rendering = &executor->rendering;
    executor->barriers++;
    for (uint32_t i = 0; i < rendering->attachment_count; i++) {
        const Attachment *each = &rendering->attachments[i];
        if (!each->view || each->first_subpass != rendering->subpass) continue;
        image_renew(executor, each->view->image);
        if (each->starts_undefined) image_discard(executor, each->view->image);
    }
    pass_begin_subpass(executor);
}

static void begin(Executor *executor, Rendering rendering, VkRect2D area, const void *chain) {
    const VkDeviceGroupRenderPassBeginInfo *group =
        CHAINED(chain, DEVICE_GROUP_RENDER_PASS_BEGIN_INFO);
    if (group && group->deviceRenderAreaCount) area = *group->pDeviceRenderAreas;
    rendering.area = rect_from(area);
    executor->rendering = rendering;
    begin_subpass(executor);
}

void run_end_render_pass(Executor *executor) {
    pass_end_subpass(executor, true);
    executor->rendering = (Rendering){0};
    labels_end_pass(executor);
    executor->barriers++;
    if (executor->scratch.total > RECYCLED_BYTES || executor->snapshot_count)
        executor_recycle(executor);
}

void run_begin_render_pass(Executor *executor, const VkRenderPassBeginInfo *info,
                           VkSubpassContents contents) {
    VkRenderPass pass = info->renderPass;
    const VkRenderPassAttachmentBeginInfo *imageless =
        CHAINED(info, RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *views = imageless && imageless->attachmentCount ? imageless->pAttachments
                                                                       : info->framebuffer->views;
    Attachment *attachments =
        scratch_copy(executor, pass->attachments, pass->attachment_count * sizeof *attachments);
    if (!attachments) return;
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const uint32_t image = i / PLANE_COUNT;
        if (views[image]->planes[i % PLANE_COUNT]) attachments[i].view = views[image];
        if (image < info->clearValueCount) attachments[i].clear = info->pClearValues[image];
    }
    const Rendering rendering = {attachments, pass->subpasses, pass->attachment_count,
                                 .layers = info->framebuffer->layers, .may_alias = pass->may_alias};
    labels_begin_pass(executor, info->framebuffer->name.text, pass->name.text);
    begin(executor, rendering, info->renderArea, info);
}

void run_next_subpass(Executor *executor, VkSubpassContents contents) {
    pass_end_subpass(executor, false);
    executor->rendering.subpass++;
    begin_subpass(executor);
}

void run_begin_render_pass2(Executor *executor, const VkRenderPassBeginInfo *info,
                            const VkSubpassBeginInfo *subpass) {
    run_begin_render_pass(executor, info, subpass->contents);
}

void run_next_subpass2(Executor *executor, const VkSubpassBeginInfo *next,
                       const VkSubpassEndInfo *last) {
    run_next_subpass(executor, next->contents);
}

void run_end_render_pass2(Executor *executor, const VkSubpassEndInfo *last) {
    run_end_render_pass(executor);
}

/* A program may fill its unused places with one image. The stores to it race, which leaves its
   texels undefined, so only the first place needs it. */
static bool repeats_earlier_color(const VkRenderingInfo *info, uint32_t place) {
    const VkRenderingAttachmentInfo *colors = info->pColorAttachments;
    for (uint32_t i = 0; place < TW_MAX_COLORS && i < place; i++) {
        if (colors[i].imageView == colors[place].imageView) return true;
    }
    return false;
}

/* A suspended render pass stores everything, and the one that resumes it loads that again. */
void run_begin_rendering(Executor *executor, const VkRenderingInfo *info) {
    enum { COUNT = 2 * PLANE_COUNT * PLACE_COUNT };
    Attachment attachments[COUNT] = {0};
    Subpass subpass = subpass_empty(info->viewMask);
    const bool suspends = info->flags & VK_RENDERING_SUSPENDING_BIT;
    for (uint32_t place = 0; place < PLACE_COUNT; place++) {
        const VkRenderingAttachmentInfo *given = place == PLACE_DEPTH     ? info->pDepthAttachment
                                                 : place == PLACE_STENCIL ? info->pStencilAttachment
                                                 : place < info->colorAttachmentCount
                                                     ? &info->pColorAttachments[place]
                                                     : NULL;
        const Plane plane = place == PLACE_STENCIL ? PLANE_STENCIL : PLANE_MAIN;
        if (!given || !given->imageView || !given->imageView->planes[plane] ||
            repeats_earlier_color(info, place))
            continue;
        subpass.drawn[place] = PLANE_COUNT * place + plane;
        attachments[subpass.drawn[place]] = (Attachment){
            info->flags & VK_RENDERING_RESUMING_BIT ? VK_ATTACHMENT_LOAD_OP_LOAD : given->loadOp,
            suspends ? VK_ATTACHMENT_STORE_OP_STORE : given->storeOp, .view = given->imageView,
            .clear = given->clearValue};
        if (suspends || !given->resolveMode || !given->resolveImageView) continue;
        subpass.resolved[place] = COUNT / 2 + subpass.drawn[place];
        attachments[subpass.resolved[place]].view = given->resolveImageView;
    }
    const Rendering rendering = {scratch_copy(executor, attachments, sizeof attachments),
                                 scratch_copy(executor, &subpass, sizeof subpass), COUNT,
                                 .layers = info->layerCount};
    labels_begin_pass(executor, "", "");
    if (!executor->failed) begin(executor, rendering, info->renderArea, info);
}

void run_end_rendering(Executor *executor) {
    run_end_render_pass(executor);
}
