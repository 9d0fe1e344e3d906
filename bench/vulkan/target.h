/* The render pass that frames are drawn in, and the host's copy of its picture. */
#ifndef BENCH_VULKAN_TARGET_H
#define BENCH_VULKAN_TARGET_H

#include "bench/api.h"
#include "bench/vulkan/device.h"

enum { TARGET_COLOR, TARGET_DEPTH, TARGET_RESOLVED, TARGET_MAX_ATTACHMENTS };

typedef struct Target {
    VkExtent2D extent;
    VkSampleCountFlagBits samples;
    VkClearColorValue background;
    Image attachments[TARGET_MAX_ATTACHMENTS]; /* the last only with multisampling */
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    Buffer picture;
} Target;

/* Destroy it even on failure. */
TW_MUST_CHECK bool target_create(Target *target, Device *device, const ApiDesc *desc,
                                 tw_error *error);
void target_destroy(const Target *target, const Device *device);

void target_begin(const Target *target, VkCommandBuffer commands);

/* Ends the pass and copies its picture to host memory. */
void target_end(const Target *target, VkCommandBuffer commands);

#endif
