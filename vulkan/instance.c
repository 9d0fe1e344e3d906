/* Instances, and their physical device's queues and memory. */
#include "vulkan/instance.h"

#include "vulkan/entry_tables.h"

VkResult vkEnumerateInstanceVersion(uint32_t *version) {
    *version = DRIVER_API_VERSION;
    return VK_SUCCESS;
}

VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                          VkInstance *out) {
    bool enabled[EXTENSION_COUNT] = {0};
    if (!extensions_enable(info->ppEnabledExtensionNames, info->enabledExtensionCount, false,
                           enabled))
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    VkInstance instance =
        object_allocate(NULL, allocator, sizeof *instance, VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE);
    if (!instance) return VK_ERROR_OUT_OF_HOST_MEMORY;
    memcpy(instance->extensions, enabled, sizeof enabled);
    set_loader_magic_value(instance);
    set_loader_magic_value(&instance->physical);
    *out = instance->physical.instance = instance;
    return VK_SUCCESS;
}

void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    object_free(instance);
}

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *room, VkPhysicalDevice *out) {
    return enumerate(&(VkPhysicalDevice){&instance->physical}, 1, sizeof(VkPhysicalDevice), room,
                     out, 0);
}

VkResult vkEnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *room,
                                         VkPhysicalDeviceGroupProperties *out) {
    if (out && *room) {
        out->physicalDeviceCount = 1;
        out->subsetAllocation = VK_FALSE;
    }
    return vkEnumeratePhysicalDevices(instance, room, out ? out->physicalDevices : NULL);
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *room,
                                              VkQueueFamilyProperties *out) {
    static const VkQueueFamilyProperties family = {
        VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, .queueCount = 1,
        .timestampValidBits = 64, .minImageTransferGranularity = {1, 1, 1}};
    enumerate(&family, 1, sizeof family, room, out, 0);
}

void vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice physical, uint32_t *room,
                                               VkQueueFamilyProperties2 *out) {
    vkGetPhysicalDeviceQueueFamilyProperties(physical, room,
                                             out ? &out->queueFamilyProperties : NULL);
}

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice physical,
                                         VkPhysicalDeviceMemoryProperties *out) {
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 1,
        .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                             VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                         0}},
        .memoryHeapCount = 1,
        .memoryHeaps = {{HEAP_BYTES, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
}

void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice physical,
                                          VkPhysicalDeviceMemoryProperties2 *out) {
    vkGetPhysicalDeviceMemoryProperties(physical, &out->memoryProperties);
}

/* Nothing can be shared with another process or API. */

void vkGetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice physical,
                                                 const VkPhysicalDeviceExternalBufferInfo *info,
                                                 VkExternalBufferProperties *out) {
    out->externalMemoryProperties =
        (VkExternalMemoryProperties){.compatibleHandleTypes = info->handleType};
}

void vkGetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice physical,
                                                const VkPhysicalDeviceExternalFenceInfo *info,
                                                VkExternalFenceProperties *out) {
    *out = (VkExternalFenceProperties){out->sType, .pNext = out->pNext};
}

void vkGetPhysicalDeviceExternalSemaphoreProperties(
    VkPhysicalDevice physical, const VkPhysicalDeviceExternalSemaphoreInfo *info,
    VkExternalSemaphoreProperties *out) {
    *out = (VkExternalSemaphoreProperties){out->sType, .pNext = out->pNext};
}
