/* VK_EXT_debug_utils. The loader keeps its messengers and calls them, and hands the rest to the
   driver. The labels of command buffers are in execute/labels.c. */
#include "vulkan/objects/names.h"

#include <stdio.h>

#include "vulkan/device.h"
#include "vulkan/gpu.h"
#include "vulkan/objects/pipelines.h"
#include "vulkan/objects/render_passes.h"

void name_set(Name *name, const char *text) {
    size_t length = text ? strnlen(text, sizeof name->text - 1) : 0;
    while (length && (text[length] & 0xC0) == 0x80) length--;
    if (length) memcpy(name->text, text, length);
    name->text[length] = 0;
}

Name name_join(const char *first, const char *separator, const char *second) {
    char whole[3 * sizeof(Name)];
    if (strcmp(first, second) == 0) second = "";
    snprintf(whole, sizeof whole, "%s%s%s", first, *first && *second ? separator : "", second);
    Name name;
    name_set(&name, whole);
    return name;
}

static void name_object(VkObjectType type, void *object, const char *text) {
    if (type == VK_OBJECT_TYPE_IMAGE) {
        image_set_name(object, text);
    } else if (type == VK_OBJECT_TYPE_IMAGE_VIEW) {
        VkImage image = ((VkImageView)object)->image;
        if (!*image->name.text) image_set_name(image, text);
    } else if (type == VK_OBJECT_TYPE_PIPELINE) {
        VkPipeline pipeline = object;
        name_set(&pipeline->name, text);
        spirv_pipeline_set_label(pipeline->shaders, pipeline->name.text);
    } else if (type == VK_OBJECT_TYPE_SHADER_MODULE) {
        name_set(&((VkShaderModule)object)->name, text);
    } else if (type == VK_OBJECT_TYPE_FRAMEBUFFER) {
        name_set(&((VkFramebuffer)object)->name, text);
    } else if (type == VK_OBJECT_TYPE_RENDER_PASS) {
        name_set(&((VkRenderPass)object)->name, text);
    }
}

/* The queue may be reading the name. Without a capture to make, nobody has to wait for it. */
VkResult vkSetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    Gpu *gpu = device->gpu;
    if (!gpu->environment.capture || !info->objectHandle) return VK_SUCCESS;
    pthread_mutex_lock(&gpu->lock);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Vulkan passes every handle here as a number
    name_object(info->objectType, (void *)(uintptr_t)info->objectHandle, info->pObjectName);
    pthread_mutex_unlock(&gpu->lock);
    return VK_SUCCESS;
}

/* A tag means something only to the tool that it is for, and a queue's labels stand around whole
   submissions, so neither names anything in a capture. */

VkResult vkSetDebugUtilsObjectTagEXT(VkDevice device, const VkDebugUtilsObjectTagInfoEXT *info) {
    return VK_SUCCESS;
}

void vkQueueBeginDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
}
void vkQueueInsertDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
}
void vkQueueEndDebugUtilsLabelEXT(VkQueue queue) {
}
