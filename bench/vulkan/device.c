#include "bench/vulkan/device.h"

#include <stdlib.h>

/* Resources share blocks, since a device may allow only 4096 allocations. */
enum { BLOCK_SIZE = 32 << 20, MAX_QUEUE_FAMILIES = 16 };

typedef struct MemoryBlock {
    struct MemoryBlock *next;
    VkDeviceMemory memory;
    uint32_t type;
    VkDeviceSize size, used;
    void *mapped; /* from the first buffer on */
} MemoryBlock;

typedef struct Allocation {
    MemoryBlock *block;
    VkDeviceSize offset;
} Allocation;

bool device_check(VkResult result, const char *command, tw_error *error) {
    return result >= VK_SUCCESS ||
           TW_FAIL(error, TW_ERROR_SYSTEM, "%s returns VkResult %d", command, result);
}

static bool find_physical_device(Device *device, tw_error *error) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    uint32_t count = 1;
    if (!VK_TRY(error, vkCreateInstance, &info, NULL, &device->instance) ||
        !VK_TRY(error, vkEnumeratePhysicalDevices, device->instance, &count, &device->physical)) {
        return false;
    }
    if (count) vkGetPhysicalDeviceProperties(device->physical, &device->properties);
    return device->properties.apiVersion >= VK_API_VERSION_1_1 ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED, "there is no Vulkan 1.1 device");
}

static bool find_graphics_family(const Device *device, uint32_t *family, tw_error *error) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (*family = 0; *family < count; ++*family) {
        if (families[*family].queueFlags & VK_QUEUE_GRAPHICS_BIT) return true;
    }
    return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "%s has no graphics queue",
                   device->properties.deviceName);
}

static bool create_commands(Device *device, uint32_t family, tw_error *error) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = family};
    if (!VK_TRY(error, vkCreateCommandPool, device->handle, &pool, NULL, &device->pool))
        return false;
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = device->pool,
        .commandBufferCount = 1,
    };
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return VK_TRY(error, vkAllocateCommandBuffers, device->handle, &commands, &device->commands) &&
           VK_TRY(error, vkCreateFence, device->handle, &fence, NULL, &device->fence);
}

bool device_open(Device *device, tw_error *error) {
    *device = (Device){0};
    uint32_t family;
    if (!find_physical_device(device, error) || !find_graphics_family(device, &family, error))
        return false;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
    };
    if (!VK_TRY(error, vkCreateDevice, device->physical, &info, NULL, &device->handle))
        return false;
    vkGetDeviceQueue(device->handle, family, 0, &device->queue);
    return create_commands(device, family, error);
}

void device_close(Device *device) {
    while (device->blocks) {
        MemoryBlock *block = device->blocks;
        device->blocks = block->next;
        vkFreeMemory(device->handle, block->memory, NULL);
        free(block);
    }
    if (device->handle) {
        vkDestroyFence(device->handle, device->fence, NULL);
        vkDestroyCommandPool(device->handle, device->pool, NULL);
        vkDestroyDevice(device->handle, NULL);
    }
    if (device->instance) vkDestroyInstance(device->instance, NULL);
}

bool device_record(Device *device, tw_error *error) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return VK_TRY(error, vkResetCommandPool, device->handle, device->pool, 0) &&
           VK_TRY(error, vkBeginCommandBuffer, device->commands, &info);
}

bool device_run(Device *device, tw_error *error) {
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &device->commands,
    };
    return VK_TRY(error, vkEndCommandBuffer, device->commands) &&
           VK_TRY(error, vkQueueSubmit, device->queue, 1, &info, device->fence) &&
           VK_TRY(error, vkWaitForFences, device->handle, 1, &device->fence, VK_TRUE, UINT64_MAX) &&
           VK_TRY(error, vkResetFences, device->handle, 1, &device->fence);
}

static bool find_memory_type(const Device *device, uint32_t allowed, VkMemoryPropertyFlags flags,
                             uint32_t *type, tw_error *error) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(device->physical, &memory);
    for (*type = 0; *type < memory.memoryTypeCount; ++*type) {
        if (allowed >> *type & 1 && (memory.memoryTypes[*type].propertyFlags & flags) == flags)
            return true;
    }
    return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "no memory type has the properties 0x%X", flags);
}

static bool add_block(Device *device, uint32_t type, VkDeviceSize size, tw_error *error) {
    MemoryBlock *block = malloc(sizeof *block);
    if (!block) return TW_OUT_OF_MEMORY(error);
    *block = (MemoryBlock){.next = device->blocks, .type = type, .size = size};
    device->blocks = block;
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = size,
        .memoryTypeIndex = type,
    };
    return VK_TRY(error, vkAllocateMemory, device->handle, &info, NULL, &block->memory);
}

static bool allocate(Device *device, const VkMemoryRequirements *needs, VkMemoryPropertyFlags flags,
                     Allocation *allocation, tw_error *error) {
    uint32_t type;
    if (!find_memory_type(device, needs->memoryTypeBits, flags, &type, error)) return false;
    MemoryBlock *block = device->blocks;
    while (block && (block->type != type ||
                     device_align(block->used, needs->alignment) + needs->size > block->size))
        block = block->next;
    if (!block) {
        if (!add_block(device, type, needs->size > BLOCK_SIZE ? needs->size : BLOCK_SIZE, error))
            return false;
        block = device->blocks;
    }
    *allocation = (Allocation){block, device_align(block->used, needs->alignment)};
    block->used = device_align(allocation->offset + needs->size,
                               device->properties.limits.bufferImageGranularity);
    return true;
}

bool buffer_create(Buffer *buffer, Device *device, VkDeviceSize size, VkBufferUsageFlags usage,
                   tw_error *error) {
    *buffer = (Buffer){.size = size};
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    if (!VK_TRY(error, vkCreateBuffer, device->handle, &info, NULL, &buffer->handle)) return false;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    const VkMemoryPropertyFlags flags =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    Allocation place;
    if (!allocate(device, &needs, flags, &place, error)) return false;
    MemoryBlock *block = place.block;
    if (!block->mapped && !VK_TRY(error, vkMapMemory, device->handle, block->memory, 0,
                                  VK_WHOLE_SIZE, 0, &block->mapped))
        return false;
    buffer->bytes = (uint8_t *)block->mapped + place.offset;
    return VK_TRY(error, vkBindBufferMemory, device->handle, buffer->handle, block->memory,
                  place.offset);
}

void buffer_destroy(const Buffer *buffer, const Device *device) {
    vkDestroyBuffer(device->handle, buffer->handle, NULL);
}

static bool check_support(const Device *device, const ImageDesc *desc, tw_error *error) {
    VkImageFormatProperties most;
    if (!VK_TRY(error, vkGetPhysicalDeviceImageFormatProperties, device->physical, desc->format,
                VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL, desc->usage, 0, &most)) {
        return false;
    }
    return (desc->extent.width <= most.maxExtent.width &&
            desc->extent.height <= most.maxExtent.height && most.sampleCounts & desc->samples) ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED, "%s has no %ux%u image of %d samples",
                   device->properties.deviceName, desc->extent.width, desc->extent.height,
                   desc->samples);
}

bool image_create(Image *image, Device *device, const ImageDesc *desc, tw_error *error) {
    *image = (Image){0};
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = desc->format,
        .extent = {desc->extent.width, desc->extent.height, 1},
        .mipLevels = desc->level_count,
        .arrayLayers = 1,
        .samples = desc->samples,
        .usage = desc->usage,
    };
    if (!check_support(device, desc, error) ||
        !VK_TRY(error, vkCreateImage, device->handle, &info, NULL, &image->handle))
        return false;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, image->handle, &needs);
    const bool depth = desc->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = desc->format,
        .subresourceRange = {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                             desc->level_count, 0, 1},
    };
    Allocation place;
    return allocate(device, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &place, error) &&
           VK_TRY(error, vkBindImageMemory, device->handle, image->handle, place.block->memory,
                  place.offset) &&
           VK_TRY(error, vkCreateImageView, device->handle, &view, NULL, &image->view);
}

void image_destroy(const Image *image, const Device *device) {
    vkDestroyImageView(device->handle, image->view, NULL);
    vkDestroyImage(device->handle, image->handle, NULL);
}
