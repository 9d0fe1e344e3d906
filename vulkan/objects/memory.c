/* Device memory and buffers. Memory starts as zeros, so that a program which reads what it never
   wrote still gets the same bits on every run. */
#include <sys/mman.h>

#include "vulkan/objects/resources.h"

bool memory_map(VkDeviceMemory memory, size_t bytes, int file) {
    void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, file, 0);
    if (data == MAP_FAILED) return false;
    /* Only advice: without it the memory works as well, with more TLB misses. */
    (void)madvise(data, bytes, MADV_HUGEPAGE);
    memory->data = data;
    memory->bytes = bytes;
    return true;
}

void memory_unmap(VkDeviceMemory memory) {
    if (memory->data) munmap(memory->data, memory->bytes);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                          const VkAllocationCallbacks *allocator, VkDeviceMemory *out) {
    VkDeviceMemory memory = object_new(device, allocator, sizeof *memory);
    if (!memory) return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (info->allocationSize > HEAP_BYTES || !memory_map(memory, info->allocationSize, -1)) {
        object_free(memory);
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    *out = memory;
    return VK_SUCCESS;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
    if (memory) memory_unmap(memory);
    object_free(memory);
}

VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                     VkDeviceSize bytes, VkMemoryMapFlags flags, void **out) {
    memory->users++;
    *out = memory->data + offset;
    return VK_SUCCESS;
}

/* The host and the device see the same memory at all times, so these three have nothing to do. */

void vkUnmapMemory(VkDevice device, VkDeviceMemory memory) {
}

VkResult vkFlushMappedMemoryRanges(VkDevice device, uint32_t count,
                                   const VkMappedMemoryRange *ranges) {
    return VK_SUCCESS;
}

VkResult vkInvalidateMappedMemoryRanges(VkDevice device, uint32_t count,
                                        const VkMappedMemoryRange *ranges) {
    return VK_SUCCESS;
}

void vkGetDeviceMemoryCommitment(VkDevice device, VkDeviceMemory memory, VkDeviceSize *out) {
    *out = memory->bytes;
}

void vkGetDeviceGroupPeerMemoryFeatures(VkDevice device, uint32_t heap, uint32_t local,
                                        uint32_t remote, VkPeerMemoryFeatureFlags *out) {
    *out = VK_PEER_MEMORY_FEATURE_COPY_SRC_BIT | VK_PEER_MEMORY_FEATURE_COPY_DST_BIT |
           VK_PEER_MEMORY_FEATURE_GENERIC_SRC_BIT | VK_PEER_MEMORY_FEATURE_GENERIC_DST_BIT;
}

VkMemoryRequirements memory_requirements(VkDeviceSize bytes, void *chain) {
    VkMemoryDedicatedRequirements *dedicated = CHAINED(chain, MEMORY_DEDICATED_REQUIREMENTS);
    if (dedicated)
        dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = false;
    return (VkMemoryRequirements){bytes, MEMORY_ALIGNMENT, .memoryTypeBits = 1};
}

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkBuffer *out) {
    if (info->size > HEAP_BYTES) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (!(*out = object_new(device, allocator, sizeof **out))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->bytes = info->size;
    return VK_SUCCESS;
}

void vkDestroyBuffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks *allocator) {
    object_free(buffer);
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *out) {
    *out = memory_requirements(buffer->bytes, NULL);
}

void vkGetBufferMemoryRequirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2 *info,
                                    VkMemoryRequirements2 *out) {
    out->memoryRequirements = memory_requirements(info->buffer->bytes, out);
}

VkResult vkBindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                            VkDeviceSize offset) {
    memory->users++;
    buffer->data = memory->data + offset;
    return VK_SUCCESS;
}

VkResult vkBindBufferMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *infos) {
    for (uint32_t i = 0; i < count; i++)
        vkBindBufferMemory(device, infos[i].buffer, infos[i].memory, infos[i].memoryOffset);
    return VK_SUCCESS;
}

VkResult vkCreateBufferView(VkDevice device, const VkBufferViewCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkBufferView *out) {
    VkBufferView view = object_new(device, allocator, sizeof *view);
    if (!view) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const tw_format format = format_from(info->format).planes[PLANE_MAIN];
    const VkDeviceSize texels = buffer_range(info->buffer, info->offset, info->range) /
                                max_uint(tw_format_describe(format).bytes, 1);
    const tw_texture_desc desc = {
        texels < TW_MAX_BUFFER_TEXELS ? (uint32_t)texels : TW_MAX_BUFFER_TEXELS, .format = format,
        .shape = TW_SHAPE_BUFFER, .memory = info->buffer->data + info->offset};
    tw_error error;
    if (texels && !(view->texture = tw_texture_create(&desc, &error))) {
        object_free(view);
        return result_of(&error);
    }
    *out = view;
    return VK_SUCCESS;
}

void vkDestroyBufferView(VkDevice device, VkBufferView view,
                         const VkAllocationCallbacks *allocator) {
    if (view) tw_texture_destroy(view->texture);
    object_free(view);
}
