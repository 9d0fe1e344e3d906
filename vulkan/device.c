#include "vulkan/device.h"

#include "vulkan/entry_tables.h"
#include "vulkan/gpu.h"
#include "vulkan/instance.h"

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDevice *out) {
    struct VkDevice_T made = {.lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER};
    memcpy(made.extensions, physical->instance->extensions, sizeof made.extensions);
    if (!extensions_enable(info->ppEnabledExtensionNames, info->enabledExtensionCount, true,
                           made.extensions))
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    if (!features_are_present(info)) return VK_ERROR_FEATURE_NOT_PRESENT;
    VkDevice device = object_allocate(physical->instance, allocator, sizeof *device,
                                      VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
    if (!device) return VK_ERROR_OUT_OF_HOST_MEMORY;
    *device = made;
    set_loader_magic_value(device);
    set_loader_magic_value(&device->queue);
    device->queue.device = device;
    tw_error error;
    device->gpu = gpu_acquire(&error);
    if (device->gpu && queue_start(&device->queue, &error)) {
        *out = device;
        return VK_SUCCESS;
    }
    if (device->gpu) gpu_release(device->gpu);
    object_free(device);
    if (error.status == TW_ERROR_MEMORY) return VK_ERROR_OUT_OF_HOST_MEMORY;
    report(&error);
    return VK_ERROR_INITIALIZATION_FAILED;
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    if (!device) return;
    queue_stop(&device->queue);
    gpu_release(device->gpu);
    pthread_cond_destroy(&device->changed);
    pthread_mutex_destroy(&device->lock);
    object_free(device);
}

void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out) {
    *out = &device->queue;
}

void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *out) {
    *out = info->flags ? NULL : &device->queue;
}

void device_begin_change(VkDevice device) {
    pthread_mutex_lock(&device->lock);
}

void device_end_change(VkDevice device) {
    pthread_cond_broadcast(&device->changed);
    pthread_mutex_unlock(&device->lock);
}

VkResult device_wait(VkDevice device, bool (*holds)(const void *), const void *subject,
                     uint64_t timeout) {
    const uint64_t deadline = deadline_after(timeout);
    const struct timespec until = {(time_t)(deadline / 1000000000), (long)(deadline % 1000000000)};
    pthread_mutex_lock(&device->lock);
    bool expired = !timeout, held;
    while (!(held = holds(subject)) && !device->lost && !expired)
        expired = pthread_cond_clockwait(&device->changed, &device->lock, CLOCK_MONOTONIC, &until);
    const VkResult result = device->lost ? VK_ERROR_DEVICE_LOST : held ? VK_SUCCESS : VK_TIMEOUT;
    pthread_mutex_unlock(&device->lock);
    return result;
}
