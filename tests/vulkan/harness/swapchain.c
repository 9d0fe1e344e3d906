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
