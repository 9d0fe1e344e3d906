#include "tests/vulkan/harness.h"

Swapchain make_swapchain(uint32_t width, uint32_t height) {
    const VkSwapchainCreateInfoKHR info = {TYPE(SWAPCHAIN_CREATE_INFO_KHR),
                                           .surface = vk.surface,
                                           .minImageCount = SWAP_IMAGES,
                                           .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                           .imageExtent = {width, height},
                                           .imageArrayLayers = 1,
                                           .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                                         VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                           .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    Swapchain swapchain;
    OK(vkCreateSwapchainKHR(vk.device, &info, NULL, &swapchain.handle));
    keep(VK_OBJECT_TYPE_SWAPCHAIN_KHR, swapchain.handle);
    VkImage handles[SWAP_IMAGES];
    uint32_t count;
    OK(vkGetSwapchainImagesKHR(vk.device, swapchain.handle, &count, NULL));
    EXPECT(count == SWAP_IMAGES, "the swapchain has %u images", count);
    OK(vkGetSwapchainImagesKHR(vk.device, swapchain.handle, &count, handles));
    for (uint32_t i = 0; i < SWAP_IMAGES; i++) {
        Image *image = &swapchain.images[i];
        *image = (Image){{width, height, info.imageFormat, 1, 1, 1, .depth = 1},
                         handles[i],
                         .aspects = VK_IMAGE_ASPECT_COLOR_BIT,
                         .usage = info.imageUsage};
        image->view = make_view(image, (VkImageSubresourceRange){image->aspects, 0, 1, 0, 1});
    }
    return swapchain;
}

uint32_t acquire_image(const Swapchain *swapchain) {
    VkFence fence = CREATE(Fence, .flags = 0);
    uint32_t index;
    OK(vkAcquireNextImageKHR(vk.device, swapchain->handle, UINT64_MAX, NULL, fence, &index));
    OK(vkWaitForFences(vk.device, 1, &fence, true, UINT64_MAX));
    return index;
}

void change_layout(const Image *image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier change = {TYPE(IMAGE_MEMORY_BARRIER), .oldLayout = from,
                                         .newLayout = to, .image = image->handle,
                                         .subresourceRange = {image->aspects, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(vk.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &change);
}

void present_image(const Swapchain *swapchain, uint32_t index) {
    change_layout(&swapchain->images[index], GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    VkCommandBuffer commands = take_commands();
    VkSemaphore drawn = CREATE(Semaphore, .flags = 0);
    const VkSubmitInfo batch = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                                .pCommandBuffers = &commands, .signalSemaphoreCount = 1,
                                .pSignalSemaphores = &drawn};
    OK(vkQueueSubmit(vk.queue, 1, &batch, NULL));
    VkResult result = VK_ERROR_UNKNOWN;
    const VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   NULL,
                                   1,
                                   &drawn,
                                   1,
                                   &swapchain->handle,
                                   &index,
                                   &result};
    OK(vkQueuePresentKHR(vk.queue, &info));
    OK(result);
}
