/* Images are handed out in the order in which they were presented, however soon the window lets go
   of them. So Bifrost compares each frame with the same earlier one on every run. */
#include "vulkan/present/swapchain.h"

#include <sys/mman.h>
#include <unistd.h>

#include "vulkan/gpu.h"
#include "vulkan/objects/resources.h"
#include "vulkan/objects/sync.h"

struct VkSwapchainKHR_T {
    const WindowSystem *system; /* NULL if it is headless */
    OpenWindow *window;
    SharedImages shared;
    struct VkDeviceMemory_T memory;
    bool shows_alpha; /* in the files, which keep alpha only if the program asks for it */
    VkImage images[MOST_SWAP_IMAGES];
    uint32_t available[MOST_SWAP_IMAGES], available_count; /* the oldest first */
};

void vkDestroySwapchainKHR(VkDevice device, VkSwapchainKHR swapchain,
                           const VkAllocationCallbacks *allocator) {
    if (!swapchain) return;
    if (swapchain->window) swapchain->system->close(swapchain->window);
    for (int i = 0; i < MOST_SWAP_IMAGES; i++) vkDestroyImage(device, swapchain->images[i], NULL);
    memory_unmap(&swapchain->memory);
    object_free(swapchain);
}

static VkResult make_images(VkDevice device, VkSwapchainKHR swapchain,
                            const VkSwapchainCreateInfoKHR *info,
                            const VkAllocationCallbacks *allocator) {
    const VkImageCreateInfo each = {
        .imageType = VK_IMAGE_TYPE_2D,
        .format = info->imageFormat,
        .extent = {info->imageExtent.width, info->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = 1,
        .usage = info->imageUsage};
    const uint32_t count = min_uint(max_uint(info->minImageCount, 1), MOST_SWAP_IMAGES);
    for (uint32_t i = 0; i < count; i++) {
        const VkResult result = vkCreateImage(device, &each, allocator, &swapchain->images[i]);
        if (result) return result;
        image_set_name(swapchain->images[i], "swapchain image");
        swapchain->available[swapchain->available_count++] = i;
    }
    VkImage first = swapchain->images[0];
    const tw_placement place = tw_texture_placement(first->descs, 0, 0);
    swapchain->shared =
        (SharedImages){.file = -1,
                       .count = count,
                       .width = each.extent.width,
                       .height = each.extent.height,
                       .image_bytes = image_bytes(first),
                       .first_pixel = place.offset,
                       .row_bytes = place.row_bytes,
                       .opaque = info->compositeAlpha == VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                       .paced = info->presentMode == VK_PRESENT_MODE_FIFO_KHR};
    return VK_SUCCESS;
}

static VkResult bind_images(VkDevice device, VkSwapchainKHR swapchain) {
    SharedImages *shared = &swapchain->shared;
    const size_t bytes = shared->count * shared->image_bytes;
    /* Both protocols count the bytes in 32 bits. */
    if (swapchain->system &&
        (bytes > INT32_MAX || (shared->file = memfd_create("tilewright", MFD_CLOEXEC)) < 0 ||
         ftruncate(shared->file, (off_t)bytes) != 0))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (!memory_map(&swapchain->memory, bytes, shared->file)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    shared->memory = swapchain->memory.data;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; !result && i < shared->count; i++)
        result = vkBindImageMemory(device, swapchain->images[i], &swapchain->memory,
                                   i * shared->image_bytes);
    /* They are known not to overlap, so each keeps its signatures from frame to frame. */
    swapchain->memory.users = 1;
    return result;
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                              const VkAllocationCallbacks *allocator, VkSwapchainKHR *out) {
    VkSwapchainKHR swapchain = object_new(device, allocator, sizeof *swapchain);
    if (!swapchain) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkIcdSurfaceBase *surface = (const void *)info->surface;
    swapchain->shared.file = -1;
    swapchain->shows_alpha = info->compositeAlpha == VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR;
    VkResult result = surface_system(surface, &swapchain->system);
    if (!result) result = make_images(device, swapchain, info, allocator);
    if (!result) result = bind_images(device, swapchain);
    if (!result && swapchain->system)
        result = swapchain->system->open(surface, &swapchain->shared, &swapchain->window);
    if (swapchain->shared.file >= 0) close(swapchain->shared.file);
    if (result) vkDestroySwapchainKHR(device, swapchain, allocator);
    if (!result) *out = swapchain;
    return result;
}

VkResult vkGetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR swapchain, uint32_t *room,
                                 VkImage *out) {
    return enumerate(swapchain->images, swapchain->shared.count, sizeof(VkImage), room, out,
                     sizeof(VkImage));
}

VkResult swapchain_bind_alias(VkSwapchainKHR swapchain, uint32_t index, VkImage image) {
    image->written_unseen = swapchain->images[index]->written_unseen = true;
    return vkBindImageMemory(NULL, image, &swapchain->memory,
                             index * swapchain->shared.image_bytes);
}

/* The image is free on return, so a semaphore has nothing to wait for. */
VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                               VkSemaphore semaphore, VkFence fence, uint32_t *out) {
    uint32_t *available = swapchain->available;
    const VkResult result =
        !swapchain->available_count ? VK_TIMEOUT
        : swapchain->system
            ? swapchain->system->reclaim(swapchain->window, *available, deadline_after(timeout))
            : VK_SUCCESS;
    if (result == VK_TIMEOUT) return timeout ? VK_TIMEOUT : VK_NOT_READY;
    if (result < 0) return result;
    *out = *available;
    memmove(available, available + 1, --swapchain->available_count * sizeof *available);
    device_begin_change(device);
    if (fence) fence->signaled = true;
    device_end_change(device);
    return result;
}

VkResult vkAcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR *info,
                                uint32_t *out) {
    return vkAcquireNextImageKHR(device, info->swapchain, info->timeout, info->semaphore,
                                 info->fence, out);
}

static VkResult present(Gpu *gpu, VkSwapchainKHR swapchain, uint32_t index) {
    const SharedImages *shared = &swapchain->shared;
    if (swapchain->available_count < shared->count)
        swapchain->available[swapchain->available_count++] = index;
    const VkResult shown =
        swapchain->system ? swapchain->system->show(swapchain->window, index) : VK_SUCCESS;
    const tw_region image = {swapchain->images[index]->planes[PLANE_MAIN], .width = shared->width,
                             .height = shared->height, .layers = 1};
    tw_error error;
    pthread_mutex_lock(&gpu->lock);
    const bool counted = frames_present(gpu, &image, !swapchain->shows_alpha, &error);
    pthread_mutex_unlock(&gpu->lock);
    return counted ? shown : result_of(&error);
}

/* Wayland wants the commit to be made before this returns, and so it waits for the queue. */
VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    const VkResult drained = queue_drain(queue);
    VkResult overall = drained;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        const VkResult result =
            drained ? drained
                    : present(queue->device->gpu, info->pSwapchains[i], info->pImageIndices[i]);
        if (info->pResults) info->pResults[i] = result;
        if (overall >= 0 && result) overall = result;
    }
    return overall;
}
