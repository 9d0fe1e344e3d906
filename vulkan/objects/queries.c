/* Pools of occlusion queries and of timestamps. */
#include "vulkan/objects/sync.h"

VkResult vkCreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkQueryPool *out) {
    *out = object_new(device, allocator, sizeof **out + info->queryCount * sizeof(Query));
    if (!*out) return VK_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->count = info->queryCount;
    return VK_SUCCESS;
}

void vkDestroyQueryPool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *allocator) {
    object_free(pool);
}

void vkResetQueryPool(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count) {
    device_begin_change(device);
    memset(&pool->queries[first], 0, count * sizeof(Query));
    device_end_change(device);
}

static bool is_available(const void *query) {
    return ((const Query *)query)->available;
}

static void write_result(uint8_t *results, size_t index, uint64_t value, VkQueryResultFlags flags) {
    const uint32_t narrow = (uint32_t)value;
    if (flags & VK_QUERY_RESULT_64_BIT) {
        memcpy(results + index * sizeof value, &value, sizeof value);
    } else {
        memcpy(results + index * sizeof narrow, &narrow, sizeof narrow);
    }
}

VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                               size_t bytes, void *out, VkDeviceSize stride,
                               VkQueryResultFlags flags) {
    VkResult overall = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        const Query *query = &pool->queries[first + i];
        const VkResult result = device_wait(device, is_available, query,
                                            flags & VK_QUERY_RESULT_WAIT_BIT ? UINT64_MAX : 0);
        if (result == VK_ERROR_DEVICE_LOST) return result;
        const bool available = result == VK_SUCCESS;
        uint8_t *results = (uint8_t *)out + i * stride;
        if (!available) overall = VK_NOT_READY;
        if (available || flags & VK_QUERY_RESULT_PARTIAL_BIT)
            write_result(results, 0, available ? query->value : 0, flags);
        if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            write_result(results, 1, available, flags);
    }
    return overall;
}
