#include "vulkan/objects/sync.h"

VkResult vkCreateFence(VkDevice device, const VkFenceCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkFence *out) {
    if (!(*out = object_new(device, allocator, sizeof **out))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->signaled = info->flags & VK_FENCE_CREATE_SIGNALED_BIT;
    return VK_SUCCESS;
}

void vkDestroyFence(VkDevice device, VkFence fence, const VkAllocationCallbacks *allocator) {
    object_free(fence);
}

VkResult vkResetFences(VkDevice device, uint32_t count, const VkFence *fences) {
    device_begin_change(device);
    for (uint32_t i = 0; i < count; i++) fences[i]->signaled = false;
    device_end_change(device);
    return VK_SUCCESS;
}

typedef struct FenceWait {
    const VkFence *fences;
    uint32_t count, needed;
} FenceWait;

static bool fences_are_signaled(const void *subject) {
    const FenceWait *wait = subject;
    uint32_t signaled = 0;
    for (uint32_t i = 0; i < wait->count; i++) signaled += wait->fences[i]->signaled;
    return signaled >= wait->needed;
}

VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                         uint64_t timeout) {
    return device_wait(device, fences_are_signaled, &(FenceWait){fences, count, all ? count : 1},
                       timeout);
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence) {
    const VkResult result = vkWaitForFences(device, 1, &fence, true, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

VkResult vkCreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkSemaphore *out) {
    if (!(*out = object_new(device, allocator, sizeof **out))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkSemaphoreTypeCreateInfo *type = CHAINED(info, SEMAPHORE_TYPE_CREATE_INFO);
    if (type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE)
        **out = (struct VkSemaphore_T){type->initialValue, .is_timeline = true};
    return VK_SUCCESS;
}

void vkDestroySemaphore(VkDevice device, VkSemaphore semaphore,
                        const VkAllocationCallbacks *allocator) {
    object_free(semaphore);
}

VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *out) {
    pthread_mutex_lock(&device->lock);
    *out = semaphore->value;
    const bool lost = device->lost;
    pthread_mutex_unlock(&device->lock);
    return lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

VkResult vkSignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info) {
    device_begin_change(device);
    info->semaphore->value = info->value;
    device_end_change(device);
    return VK_SUCCESS;
}

static bool semaphores_have_arrived(const void *subject) {
    const VkSemaphoreWaitInfo *info = subject;
    uint32_t arrived = 0;
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        arrived += info->pSemaphores[i]->value >= info->pValues[i];
    return arrived >= (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT ? 1 : info->semaphoreCount);
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    return device_wait(device, semaphores_have_arrived, info, timeout);
}

VkResult vkCreateEvent(VkDevice device, const VkEventCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkEvent *out) {
    *out = object_new(device, allocator, sizeof **out);
    return *out ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void vkDestroyEvent(VkDevice device, VkEvent event, const VkAllocationCallbacks *allocator) {
    object_free(event);
}

void event_change(VkDevice device, VkEvent event, bool set) {
    device_begin_change(device);
    event->set = set;
    device_end_change(device);
}

static bool event_is_set(const void *event) {
    return ((VkEvent)event)->set;
}

VkResult event_wait(VkDevice device, VkEvent event, uint64_t timeout) {
    return device_wait(device, event_is_set, event, timeout);
}

VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
    const VkResult result = event_wait(device, event, 0);
    return result == VK_SUCCESS ? VK_EVENT_SET : result == VK_TIMEOUT ? VK_EVENT_RESET : result;
}

VkResult vkSetEvent(VkDevice device, VkEvent event) {
    event_change(device, event, true);
    return VK_SUCCESS;
}

VkResult vkResetEvent(VkDevice device, VkEvent event) {
    event_change(device, event, false);
    return VK_SUCCESS;
}
