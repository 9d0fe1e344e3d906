/* Render passes and framebuffers.

   The core attaches depth and stencil apart. So a render pass lists an Attachment for each plane of
   each of Vulkan's, numbered PLANE_COUNT * its index + the plane. */
#ifndef VULKAN_OBJECTS_RENDER_PASSES_H
#define VULKAN_OBJECTS_RENDER_PASSES_H

#include "spirv/spirv.h"
#include "vulkan/objects/resources.h"

#define NO_ATTACHMENT VK_ATTACHMENT_UNUSED

/* Where a subpass or a pass attaches something: the colors, and then these two. */
enum { PLACE_DEPTH = TW_MAX_COLORS, PLACE_STENCIL, PLACE_COUNT };

typedef struct Attachment {
    VkAttachmentLoadOp load;
    VkAttachmentStoreOp store;
    uint32_t first_subpass, last_subpass; /* that use it, or 0 */
    bool is_used, starts_undefined;

    /* These are filled in when rendering begins. */
    uint32_t begun_views; /* those of multiview's layers that a pass has loaded; without it, 1 */
    VkImageView view;
    VkClearValue clear;
} Attachment;

typedef struct Subpass {
    uint32_t drawn[PLACE_COUNT], resolved[PLACE_COUNT];
    /* The planes of the depth and stencil resolve that have no mode. They may still be cleared. */
    uint32_t unresolved[PLANE_COUNT];
    uint32_t
        inputs[SPIRV_MAX_INPUT_ATTACHMENTS]; /* the main planes of those that slots can serve */
    uint32_t view_mask;
} Subpass;

/* One that attaches nothing. */
Subpass subpass_empty(uint32_t view_mask);

struct VkRenderPass_T {
    uint32_t attachment_count, subpass_count;
    Subpass *subpasses;
    bool may_alias; /* its attachments may share memory */
    Name name;
    Attachment attachments[];
};

struct VkFramebuffer_T {
    uint32_t layers;
    Name name;
    VkImageView views[]; /* none if it is imageless */
};

#endif
