#include "bench/vulkan/target.h"

static bool is_multisampled(const Target *target) {
    return target->samples != VK_SAMPLE_COUNT_1_BIT;
}

static uint32_t attachment_count(const Target *target) {
    return is_multisampled(target) ? TARGET_MAX_ATTACHMENTS : TARGET_RESOLVED;
}

/* The only attachment that outlives the pass. */
static uint32_t final_attachment(const Target *target) {
    return is_multisampled(target) ? TARGET_RESOLVED : TARGET_COLOR;
}

static ImageDesc describe_image(const Target *target, uint32_t index) {
    const bool depth = index == TARGET_DEPTH;
    const VkImageUsageFlags role =
        depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return (ImageDesc){
        .format = depth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_R8G8B8A8_SRGB,
        .extent = target->extent,
        .level_count = 1,
        .samples = index == TARGET_RESOLVED ? VK_SAMPLE_COUNT_1_BIT : target->samples,
        .usage =
            role | (index == final_attachment(target) ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                                                      : VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT),
    };
}

static bool create_pass(Target *target, const Device *device, tw_error *error) {
    static const VkAttachmentReference references[TARGET_MAX_ATTACHMENTS] = {
        {TARGET_COLOR, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
        {TARGET_DEPTH, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
        {TARGET_RESOLVED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
    };
    static const VkSubpassDependency before_copy = {
        .dstSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
    };
    VkAttachmentDescription attachments[TARGET_MAX_ATTACHMENTS];
    for (uint32_t i = 0; i < TARGET_MAX_ATTACHMENTS; i++) {
        const ImageDesc image = describe_image(target, i);
        const bool kept = i == final_attachment(target);
        attachments[i] = (VkAttachmentDescription){
            .format = image.format,
            .samples = image.samples,
            .loadOp = i == TARGET_RESOLVED ? VK_ATTACHMENT_LOAD_OP_DONT_CARE
                                           : VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = kept ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .finalLayout = kept ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL : references[i].layout,
        };
    }
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &references[TARGET_COLOR],
        .pResolveAttachments = is_multisampled(target) ? &references[TARGET_RESOLVED] : NULL,
        .pDepthStencilAttachment = &references[TARGET_DEPTH],
    };
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = attachment_count(target),
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = 1,
        .pDependencies = &before_copy,
    };
    return VK_TRY(error, vkCreateRenderPass, device->handle, &info, NULL, &target->pass);
}

bool target_create(Target *target, Device *device, const ApiDesc *desc, tw_error *error) {
    const RenderOptions *render = &desc->request->render;
    *target = (Target){
        .extent = {render->width, render->height},
        .samples = (VkSampleCountFlagBits)render->samples,
        .background.float32 = {desc->background[0], desc->background[1], desc->background[2], 1},
    };
    VkImageView views[TARGET_MAX_ATTACHMENTS];
    for (uint32_t i = 0; i < attachment_count(target); i++) {
        const ImageDesc image = describe_image(target, i);
        if (!image_create(&target->attachments[i], device, &image, error)) return false;
        views[i] = target->attachments[i].view;
    }
    if (!create_pass(target, device, error)) return false;
    const VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = target->pass,
        .attachmentCount = attachment_count(target),
        .pAttachments = views,
        .width = render->width,
        .height = render->height,
        .layers = 1,
    };
    return VK_TRY(error, vkCreateFramebuffer, device->handle, &info, NULL, &target->framebuffer) &&
           buffer_create(&target->picture, device, (VkDeviceSize)render->width * render->height * 4,
                         VK_BUFFER_USAGE_TRANSFER_DST_BIT, error);
}

void target_destroy(const Target *target, const Device *device) {
    buffer_destroy(&target->picture, device);
    vkDestroyFramebuffer(device->handle, target->framebuffer, NULL);
    vkDestroyRenderPass(device->handle, target->pass, NULL);
    for (int i = 0; i < TARGET_MAX_ATTACHMENTS; i++) image_destroy(&target->attachments[i], device);
}

void target_begin(const Target *target, VkCommandBuffer commands) {
    const VkClearValue clears[] = {[TARGET_COLOR] = {.color = target->background},
                                   [TARGET_DEPTH] = {.depthStencil = {.depth = 0}}};
    const VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = target->pass,
        .framebuffer = target->framebuffer,
        .renderArea.extent = target->extent,
        .clearValueCount = sizeof clears / sizeof *clears,
        .pClearValues = clears,
    };
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void target_end(const Target *target, VkCommandBuffer commands) {
    static const VkMemoryBarrier for_host = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    const VkBufferImageCopy whole = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {target->extent.width, target->extent.height, 1},
    };
    vkCmdEndRenderPass(commands);
    vkCmdCopyImageToBuffer(commands, target->attachments[final_attachment(target)].handle,
                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target->picture.handle, 1, &whole);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &for_host, 0, NULL, 0, NULL);
}
