/* An instance, its one physical device, and what that can do. */
#ifndef VULKAN_INSTANCE_H
#define VULKAN_INSTANCE_H

#include "vulkan/api.h"

struct VkPhysicalDevice_T {
    VK_LOADER_DATA loader;
    VkInstance instance;
};

struct VkInstance_T {
    VK_LOADER_DATA loader;
    struct VkPhysicalDevice_T physical;
    bool extensions[EXTENSION_COUNT];
};

#define DRIVER_API_VERSION VK_MAKE_API_VERSION(0, 1, 1, VK_HEADER_VERSION)

/* features.c */
bool features_are_present(const VkDeviceCreateInfo *info);

/* properties.c */
extern const VkPhysicalDeviceProperties device_properties;

#endif
