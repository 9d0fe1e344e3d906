#include "vulkan/objects/commands.h"

struct VkCommandPool_T {
    LIST_HEAD(, VkCommandBuffer_T) buffers;
};

static void *reserve(VkCommandBuffer buffer, size_t bytes) {
    void *space = linear_allocate(&buffer->memory, bytes);
    buffer->out_of_memory |= !space;
    return space;
}

void *command_add(VkCommandBuffer buffer, void (*replay)(struct Executor *, const Command *),
                  size_t bytes) {
    Command *command = reserve(buffer, bytes);
    if (!command) return NULL;
    *command = (Command){replay, NULL};
    *(buffer->first ? &buffer->last->next : &buffer->first) = command;
    return buffer->last = command;
}

void *command_copy(VkCommandBuffer buffer, const void *from, size_t bytes) {
    void *to = from && bytes ? reserve(buffer, bytes) : NULL;
    return to ? memcpy(to, from, bytes) : NULL;
}

char *command_copy_text(VkCommandBuffer buffer, const char *text) {
    return text ? command_copy(buffer, text, strlen(text) + 1) : NULL;
}

void command_chain(void *head, void *added) {
    VkBaseOutStructure *first = head, *second = added;
    if (!second) return;
    second->pNext = first->pNext;
    first->pNext = second;
}

VkResult vkResetCommandBuffer(VkCommandBuffer buffer, VkCommandBufferResetFlags flags) {
    (flags & VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT ? linear_free
                                                           : linear_reset)(&buffer->memory);
    buffer->first = NULL;
    buffer->out_of_memory = false;
    return VK_SUCCESS;
}

/* A secondary buffer is replayed in its primary's place, so it inherits all that it needs there. */
VkResult vkBeginCommandBuffer(VkCommandBuffer buffer, const VkCommandBufferBeginInfo *info) {
    return vkResetCommandBuffer(buffer, 0);
}

VkResult vkEndCommandBuffer(VkCommandBuffer buffer) {
    return buffer->out_of_memory ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS;
}

void vkFreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count,
                          const VkCommandBuffer *buffers) {
    for (uint32_t i = 0; i < count; i++) {
        if (!buffers[i]) continue;
        LIST_REMOVE(buffers[i], in_pool);
        linear_free(&buffers[i]->memory);
        object_free(buffers[i]);
    }
}

VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                  VkCommandBuffer *out) {
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        if (!(out[i] = object_new(info->commandPool, NULL, sizeof **out))) {
            vkFreeCommandBuffers(device, info->commandPool, i, out);
            memset(out, 0, info->commandBufferCount * sizeof(VkCommandBuffer));
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
        set_loader_magic_value(out[i]);
        LIST_INSERT_HEAD(&info->commandPool->buffers, out[i], in_pool);
    }
    return VK_SUCCESS;
}

VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkCommandPool *out) {
    *out = object_new(device, allocator, sizeof **out);
    return *out ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void vkDestroyCommandPool(VkDevice device, VkCommandPool pool,
                          const VkAllocationCallbacks *allocator) {
    for (VkCommandBuffer buffer; pool && (buffer = LIST_FIRST(&pool->buffers));)
        vkFreeCommandBuffers(device, pool, 1, &buffer);
    object_free(pool);
}

VkResult vkResetCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolResetFlags flags) {
    const bool releases = flags & VK_COMMAND_POOL_RESET_RELEASE_RESOURCES_BIT;
    for (VkCommandBuffer each = LIST_FIRST(&pool->buffers); each; each = LIST_NEXT(each, in_pool))
        vkResetCommandBuffer(each, releases ? VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT : 0);
    return VK_SUCCESS;
}

void vkTrimCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolTrimFlags flags) {
    for (VkCommandBuffer each = LIST_FIRST(&pool->buffers); each; each = LIST_NEXT(each, in_pool)) {
        if (!each->first) linear_free(&each->memory);
    }
}
