#include "tests/vulkan/harness.h"

enum {
    ATTACHMENT_STAGES =
        VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    WRITES = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT |
             VK_ACCESS_SHADER_WRITE_BIT,
    ACCESSES = WRITES | VK_ACCESS_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_SHADER_READ_BIT |
               VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
};

_Thread_local Destination destination;
static _Thread_local Pass begun;

static VkAttachmentLoadOp load_of(const Attached *attached) {
    return attached->loads              ? VK_ATTACHMENT_LOAD_OP_LOAD
           : attached->ignores_contents ? VK_ATTACHMENT_LOAD_OP_DONT_CARE
                                        : VK_ATTACHMENT_LOAD_OP_CLEAR;
}

static VkAttachmentStoreOp store_of(const Attached *attached) {
    return attached->discards ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE;
}

static void add_to_destination(const Image *image) {
    if (!image) return;
    destination.size = (VkExtent2D){image->desc.width, image->desc.height};
    destination.samples = image->desc.samples;
    if (image->aspects & VK_IMAGE_ASPECT_DEPTH_BIT) destination.depth = image->desc.format;
    if (image->aspects & VK_IMAGE_ASPECT_STENCIL_BIT) destination.stencil = image->desc.format;
}

static VkRenderingAttachmentInfo describe(const Attached *attached, VkResolveModeFlagBits mode) {
    add_to_destination(attached->image);
    return (VkRenderingAttachmentInfo){
        TYPE(RENDERING_ATTACHMENT_INFO),
        .imageView = attached->image ? attached->image->view : NULL,
        .imageLayout = GENERAL,
        .resolveMode = attached->resolved ? mode : VK_RESOLVE_MODE_NONE,
        .resolveImageView = attached->resolved ? attached->resolved->view : NULL,
        .resolveImageLayout = GENERAL,
        .loadOp = load_of(attached),
        .storeOp = store_of(attached),
        .clearValue = attached->clear};
}

void begin_rendering(Rendering rendering) {
    destination = (Destination){rendering.area.extent, 1, .view_mask = rendering.view_mask};
    const VkRenderingAttachmentInfo depth =
        describe(&rendering.depth, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT);
    VkRenderingAttachmentInfo colors[MOST_COLORS];
    uint32_t layers = 1;
    for (uint32_t i = 0; i < MOST_COLORS; i++) {
        const Image *image = rendering.colors[i].image;
        colors[i] = describe(&rendering.colors[i], VK_RESOLVE_MODE_AVERAGE_BIT);
        if (!image) continue;
        destination.colors[i] = image->desc.format;
        destination.color_count = i + 1;
        layers = image->desc.layers;
    }
    if (!rendering.area.extent.width) rendering.area.extent = destination.size;
    const VkRenderingInfo info = {TYPE(RENDERING_INFO),
                                  .flags = rendering.flags,
                                  .renderArea = rendering.area,
                                  .layerCount = layers,
                                  .viewMask = rendering.view_mask,
                                  .colorAttachmentCount = destination.color_count,
                                  .pColorAttachments = colors,
                                  .pDepthAttachment = destination.depth ? &depth : NULL,
                                  .pStencilAttachment = destination.stencil ? &depth : NULL};
    EXT(vkCmdBeginRenderingKHR)(vk.commands, &info);
}

Image begin_picture(uint32_t width, uint32_t height) {
    const Image target = IMAGE(width, height);
    begin_rendering((Rendering){.colors = {{.image = &target}}});
    return target;
}

static uint32_t length_of(const char *digits) {
    return digits ? (uint32_t)strlen(digits) : 0;
}

static uint32_t number_of(char digit) {
    return digit == '-' ? VK_ATTACHMENT_UNUSED : (uint32_t)(digit - '0');
}

/* Takes room for the references from `*room`. */
static const VkAttachmentReference *refer_to(const char *digits, VkAttachmentReference **room) {
    const VkAttachmentReference *first = *room;
    for (uint32_t i = 0; i < length_of(digits); i++)
        *(*room)++ = (VkAttachmentReference){number_of(digits[i]), GENERAL};
    return digits ? first : NULL;
}

static VkDependencyFlags dependency_flags(uint32_t subpass) {
    return VK_DEPENDENCY_BY_REGION_BIT |
           (begun.subpasses[subpass].view_mask ? VK_DEPENDENCY_VIEW_LOCAL_BIT : 0);
}

static VkRenderPass make_render_pass(const VkAttachmentDescription *attachments, uint32_t count) {
    enum { MOST_SUBPASSES = LENGTH_OF(begun.subpasses) };
    VkAttachmentReference references[64], *room = references;
    VkSubpassDescription subpasses[MOST_SUBPASSES];
    VkSubpassDependency dependencies[MOST_SUBPASSES * MOST_SUBPASSES];
    uint32_t masks[MOST_SUBPASSES], index = 0, dependency_count = 0;
    for (; index < MOST_SUBPASSES; index++) {
        const Subpass *given = &begun.subpasses[index];
        if (!given->colors && !given->depth && !given->inputs) break;
        masks[index] = given->view_mask;
        VkSubpassDescription *subpass = &subpasses[index];
        *subpass = (VkSubpassDescription){.inputAttachmentCount = length_of(given->inputs),
                                          .colorAttachmentCount = length_of(given->colors)};
        subpass->pInputAttachments = refer_to(given->inputs, &room);
        subpass->pColorAttachments = refer_to(given->colors, &room);
        subpass->pResolveAttachments = refer_to(given->resolves, &room);
        subpass->pDepthStencilAttachment = refer_to(given->depth, &room);
        for (uint32_t earlier = 0; earlier <= index; earlier++)
            dependencies[dependency_count++] =
                (VkSubpassDependency){earlier, index,    ATTACHMENT_STAGES,      ATTACHMENT_STAGES,
                                      WRITES,  ACCESSES, dependency_flags(index)};
    }
    const VkRenderPassMultiviewCreateInfo views = {TYPE(RENDER_PASS_MULTIVIEW_CREATE_INFO),
                                                   .subpassCount = index, .pViewMasks = masks};
    return CREATE(RenderPass, .pNext = begun.subpasses->view_mask ? &views : NULL,
                  .attachmentCount = count, .pAttachments = attachments, .subpassCount = index,
                  .pSubpasses = subpasses, .dependencyCount = dependency_count,
                  .pDependencies = dependencies);
}

static void enter_subpass(uint32_t index) {
    const Subpass *subpass = &begun.subpasses[index];
    destination.subpass = index;
    destination.color_count = length_of(subpass->colors);
    for (uint32_t i = 0; i < destination.color_count; i++) {
        if (subpass->colors[i] != '-')
            add_to_destination(begun.attachments[number_of(subpass->colors[i])].image);
    }
    if (subpass->depth) add_to_destination(begun.attachments[number_of(*subpass->depth)].image);
}

void begin_pass(Pass pass) {
    enum { MOST_ATTACHMENTS = LENGTH_OF(pass.attachments) };
    VkAttachmentDescription attachments[MOST_ATTACHMENTS];
    VkImageView views[MOST_ATTACHMENTS];
    VkClearValue clears[MOST_ATTACHMENTS];
    const ImageDesc first = pass.attachments->image->desc;
    uint32_t count = 0;
    for (; count < MOST_ATTACHMENTS && pass.attachments[count].image; count++) {
        const Attached *each = &pass.attachments[count];
        attachments[count] =
            (VkAttachmentDescription){each->may_alias ? VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT : 0,
                                      each->image->desc.format,
                                      each->image->desc.samples,
                                      load_of(each),
                                      store_of(each),
                                      load_of(each),
                                      store_of(each),
                                      each->starts_undefined ? VK_IMAGE_LAYOUT_UNDEFINED : GENERAL,
                                      GENERAL};
        views[count] = each->image->view;
        clears[count] = each->clear;
    }
    begun = pass;
    destination =
        (Destination){{first.width, first.height}, 1, .pass = make_render_pass(attachments, count)};
    const VkRenderPassBeginInfo info = {
        TYPE(RENDER_PASS_BEGIN_INFO),
        .renderPass = destination.pass,
        .framebuffer = CREATE(Framebuffer, .renderPass = destination.pass, .attachmentCount = count,
                              .pAttachments = views, .width = first.width, .height = first.height,
                              .layers = pass.subpasses->view_mask ? 1 : first.layers),
        .renderArea.extent = destination.size,
        .clearValueCount = count,
        .pClearValues = clears};
    vkCmdBeginRenderPass(vk.commands, &info, pass.contents);
    enter_subpass(0);
}

void next_subpass(void) {
    vkCmdNextSubpass(vk.commands, begun.contents);
    enter_subpass(destination.subpass + 1);
}

void subpass_barrier(void) {
    const VkMemoryBarrier all = {TYPE(MEMORY_BARRIER), .srcAccessMask = WRITES,
                                 .dstAccessMask = ACCESSES};
    vkCmdPipelineBarrier(vk.commands, ATTACHMENT_STAGES, ATTACHMENT_STAGES,
                         dependency_flags(destination.subpass), 1, &all, 0, NULL, 0, NULL);
}

void end_rendering(void) {
    (destination.pass ? vkCmdEndRenderPass : EXT(vkCmdEndRenderingKHR))(vk.commands);
    barrier();
}
