/* The three symbols that the loader looks for, and finding commands and extensions by name. */
#include <stdlib.h>

#include "vulkan/device.h"
#include "vulkan/entry_tables.h"

#define EXPORTED __attribute__((visibility("default")))

enum { LOADER_INTERFACE = 5 };

EXPORTED VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version);
EXPORTED PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name);
EXPORTED PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name);

static int compare_name(const void *name, const void *entry) {
    return strcmp(name, ((const Entry *)entry)->name);
}

static const Entry *entry_named(const char *name) {
    return bsearch(name, entries, entry_count, sizeof *entries, compare_name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    *version = min_uint(*version, LOADER_INTERFACE);
    return VK_SUCCESS;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    const Entry *entry = entry_named(name);
    return entry && (instance || entry->level == ON_GLOBAL) ? entry->function : NULL;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    return vkGetInstanceProcAddr(instance, name);
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    const Entry *entry = entry_named(name);
    return entry && entry->level == ON_PHYSICAL_DEVICE ? entry->function : NULL;
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name) {
    const Entry *entry = entry_named(name);
    return entry && entry->level == ON_DEVICE &&
                   (entry->extension == EXTENSION_COUNT || device->extensions[entry->extension])
               ? entry->function
               : NULL;
}

bool extensions_enable(const char *const *names, uint32_t count, bool on_device,
                       bool enabled[EXTENSION_COUNT]) {
    for (uint32_t i = 0; i < count; i++) {
        Extension found = 0;
        while (found < EXTENSION_COUNT &&
               strcmp(names[i], extension_rows[found].properties.extensionName) != 0)
            found++;
        if (found == EXTENSION_COUNT || extension_rows[found].on_device != on_device) return false;
        enabled[found] = true;
    }
    return true;
}

static VkResult list_extensions(bool on_device, const char *layer, uint32_t *room,
                                VkExtensionProperties *out) {
    if (layer) return VK_ERROR_LAYER_NOT_PRESENT;
    VkExtensionProperties listed[EXTENSION_COUNT];
    uint32_t count = 0;
    for (Extension i = 0; i < EXTENSION_COUNT; i++) {
        if (extension_rows[i].on_device == on_device)
            listed[count++] = extension_rows[i].properties;
    }
    return enumerate(listed, count, sizeof *out, room, out, sizeof *out);
}

VkResult vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *room,
                                                VkExtensionProperties *out) {
    return list_extensions(false, layer, room, out);
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                              uint32_t *room, VkExtensionProperties *out) {
    return list_extensions(true, layer, room, out);
}
