/* Dependencies and layouts are not kept: subpasses run in order, and an image has one layout. */
#include "vulkan/objects/render_passes.h"

Subpass subpass_empty(uint32_t view_mask) {
    _Static_assert(NO_ATTACHMENT == UINT32_MAX, "every byte of it is set");
    Subpass subpass;
    memset(&subpass, 0xFF, sizeof subpass);
    subpass.view_mask = view_mask;
    return subpass;
}

static VkRenderPass new_render_pass(VkDevice device, const VkAllocationCallbacks *allocator,
                                    uint32_t images, uint32_t subpasses) {
    const uint32_t attachments = PLANE_COUNT * images;
    VkRenderPass pass =
        object_new(device, allocator,
                   sizeof *pass + attachments * sizeof(Attachment) + subpasses * sizeof(Subpass));
    if (pass)
        *pass = (struct VkRenderPass_T){attachments, subpasses,
                                        .subpasses = (Subpass *)(pass->attachments + attachments)};
    return pass;
}

/* Notes that a subpass uses a plane of an image, unless its format has no such plane. */
static uint32_t use(VkRenderPass pass, uint32_t subpass, uint32_t image, VkFormat format,
                    Plane plane) {
    if (image == VK_ATTACHMENT_UNUSED || !format_from(format).planes[plane]) return NO_ATTACHMENT;
    Attachment *attachment = &pass->attachments[PLANE_COUNT * image + plane];
    if (!attachment->is_used) attachment->first_subpass = subpass;
    attachment->is_used = true;
    attachment->last_subpass = subpass;
    return PLANE_COUNT * image + plane;
}

/* The two versions of the create info differ in their types but not in these members' names, so
   macros read both. */

#define USE(reference, plane) \
    use(pass, index, (reference).attachment, \
        (reference).attachment == VK_ATTACHMENT_UNUSED \
            ? VK_FORMAT_UNDEFINED \
            : info->pAttachments[(reference).attachment].format, \
        plane)

#define READ_ATTACHMENTS() \
    for (uint32_t i = 0; i < pass->attachment_count; i++) { \
        const bool stencil = i % PLANE_COUNT == PLANE_STENCIL; \
        const __typeof__(*info->pAttachments) *given = &info->pAttachments[i / PLANE_COUNT]; \
        pass->attachments[i] = \
            (Attachment){stencil ? given->stencilLoadOp : given->loadOp, \
                         stencil ? given->stencilStoreOp : given->storeOp, \
                         .starts_undefined = given->initialLayout == VK_IMAGE_LAYOUT_UNDEFINED}; \
        pass->may_alias |= given->flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT; \
    }

#define READ_SUBPASS(given, subpass) \
    for (uint32_t i = 0; i < (given)->colorAttachmentCount; i++) { \
        (subpass)->drawn[i] = USE((given)->pColorAttachments[i], PLANE_MAIN); \
        if ((given)->pResolveAttachments && (subpass)->drawn[i] != NO_ATTACHMENT) \
            (subpass)->resolved[i] = USE((given)->pResolveAttachments[i], PLANE_MAIN); \
    } \
    for (Plane plane = 0; (given)->pDepthStencilAttachment && plane < PLANE_COUNT; plane++) \
        (subpass)->drawn[PLACE_DEPTH + plane] = USE(*(given)->pDepthStencilAttachment, plane); \
    for (uint32_t i = 0; i < (given)->inputAttachmentCount; i++) { \
        const uint32_t input = USE((given)->pInputAttachments[i], PLANE_MAIN); \
        if (i < LENGTH_OF((subpass)->inputs)) (subpass)->inputs[i] = input; \
        USE((given)->pInputAttachments[i], PLANE_STENCIL); \
    }

VkResult vkCreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkRenderPass *out) {
    VkRenderPass pass = *out =
        new_render_pass(device, allocator, info->attachmentCount, info->subpassCount);
    if (!pass) return VK_ERROR_OUT_OF_HOST_MEMORY;
    READ_ATTACHMENTS()
    const VkRenderPassMultiviewCreateInfo *views = CHAINED(info, RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t index = 0; index < info->subpassCount; index++) {
        Subpass *subpass = &pass->subpasses[index];
        *subpass = subpass_empty(views && views->subpassCount ? views->pViewMasks[index] : 0);
        READ_SUBPASS(&info->pSubpasses[index], subpass)
    }
    return VK_SUCCESS;
}

VkResult vkCreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *out) {
    VkRenderPass pass = *out =
        new_render_pass(device, allocator, info->attachmentCount, info->subpassCount);
    if (!pass) return VK_ERROR_OUT_OF_HOST_MEMORY;
    READ_ATTACHMENTS()
    for (uint32_t index = 0; index < info->subpassCount; index++) {
        const VkSubpassDescription2 *given = &info->pSubpasses[index];
        Subpass *subpass = &pass->subpasses[index];
        *subpass = subpass_empty(given->viewMask);
        READ_SUBPASS(given, subpass)
        const VkSubpassDescriptionDepthStencilResolve *resolve =
            CHAINED(given, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
        if (!resolve || !resolve->pDepthStencilResolveAttachment) continue;
        for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
            const uint32_t target = USE(*resolve->pDepthStencilResolveAttachment, plane);
            const bool resolves = plane ? resolve->stencilResolveMode : resolve->depthResolveMode;
            (resolves && subpass->drawn[PLACE_DEPTH + plane] != NO_ATTACHMENT
                 ? subpass->resolved + PLACE_DEPTH
                 : subpass->unresolved)[plane] = target;
        }
    }
    return VK_SUCCESS;
}

void vkDestroyRenderPass(VkDevice device, VkRenderPass pass,
                         const VkAllocationCallbacks *allocator) {
    object_free(pass);
}

void vkGetRenderAreaGranularity(VkDevice device, VkRenderPass pass, VkExtent2D *out) {
    *out = (VkExtent2D){1, 1};
}

VkResult vkCreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFramebuffer *out) {
    const uint32_t count =
        info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    *out = object_new(device, allocator, sizeof **out + count * sizeof(VkImageView));
    if (!*out) return VK_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->layers = info->layers;
    for (uint32_t i = 0; i < count; i++) (*out)->views[i] = info->pAttachments[i];
    return VK_SUCCESS;
}

void vkDestroyFramebuffer(VkDevice device, VkFramebuffer framebuffer,
                          const VkAllocationCallbacks *allocator) {
    object_free(framebuffer);
}
