/* The loader's first Vulkan device, with one queue, one command buffer, and memory. */
#ifndef BENCH_VULKAN_DEVICE_H
#define BENCH_VULKAN_DEVICE_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#include "tilewright/error.h"

typedef struct Device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    struct MemoryBlock *blocks;
} Device;

/* It stays mapped, and needs no flush. */
typedef struct Buffer {
    VkBuffer handle;
    VkDeviceSize size;
    uint8_t *bytes;
} Buffer;

typedef struct Image {
    VkImage handle;
    VkImageView view;
} Image;

typedef struct ImageDesc {
    VkFormat format;
    VkExtent2D extent;
    uint32_t level_count;
    VkSampleCountFlagBits samples;
    VkImageUsageFlags usage;
} ImageDesc;

/* Calls a Vulkan command, and is false with an error that names it if it fails. */
#define VK_TRY(error, command, ...) device_check(command(__VA_ARGS__), #command, error)
TW_MUST_CHECK bool device_check(VkResult result, const char *command, tw_error *error);

/* Close it even on failure. Memory is freed only then. */
TW_MUST_CHECK bool device_open(Device *device, tw_error *error);
void device_close(Device *device);

/* Starts `commands` afresh. */
TW_MUST_CHECK bool device_record(Device *device, tw_error *error);

/* Submits `commands` and waits for them. */
TW_MUST_CHECK bool device_run(Device *device, tw_error *error);

/* Destroy a buffer or an image even on failure. */
TW_MUST_CHECK bool buffer_create(Buffer *buffer, Device *device, VkDeviceSize size,
                                 VkBufferUsageFlags usage, tw_error *error);
void buffer_destroy(const Buffer *buffer, const Device *device);
TW_MUST_CHECK bool image_create(Image *image, Device *device, const ImageDesc *desc,
                                tw_error *error);
void image_destroy(const Image *image, const Device *device);

static inline VkDeviceSize device_align(VkDeviceSize size, VkDeviceSize alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

#endif
