/* Surfaces, and what a program can ask about one. */
#include <stddef.h>

#include "vulkan/modules.h"
#include "vulkan/present/swapchain.h"

/* Older loaders would make the surfaces themselves, but newer ones leave it to the driver. */
static VkResult keep_surface(VkInstance instance, const VkAllocationCallbacks *allocator,
                             const void *surface, size_t bytes, VkSurfaceKHR *out) {
    void *kept = object_new(instance, allocator, bytes);
    if (!kept) return VK_ERROR_OUT_OF_HOST_MEMORY;
    *out = memcpy(kept, surface, bytes);
    return VK_SUCCESS;
}

VkResult vkCreateXcbSurfaceKHR(VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info,
                               const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    const VkIcdSurfaceXcb surface = {{VK_ICD_WSI_PLATFORM_XCB}, info->connection, info->window};
    return keep_surface(instance, allocator, &surface, sizeof surface, out);
}

VkResult vkCreateXlibSurfaceKHR(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                                const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    const VkIcdSurfaceXlib surface = {{VK_ICD_WSI_PLATFORM_XLIB}, info->dpy, info->window};
    return keep_surface(instance, allocator, &surface, sizeof surface, out);
}

VkResult vkCreateWaylandSurfaceKHR(VkInstance instance, const VkWaylandSurfaceCreateInfoKHR *info,
                                   const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    const VkIcdSurfaceWayland surface = {
        {VK_ICD_WSI_PLATFORM_WAYLAND}, info->display, info->surface};
    return keep_surface(instance, allocator, &surface, sizeof surface, out);
}

VkResult vkCreateHeadlessSurfaceEXT(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT *info,
                                    const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    const VkIcdSurfaceBase surface = {VK_ICD_WSI_PLATFORM_HEADLESS};
    return keep_surface(instance, allocator, &surface, sizeof surface, out);
}

void vkDestroySurfaceKHR(VkInstance instance, VkSurfaceKHR surface,
                         const VkAllocationCallbacks *allocator) {
    object_free(surface);
}

VkResult surface_system(const VkIcdSurfaceBase *surface, const WindowSystem **system) {
    *system = NULL;
    if (surface->platform == VK_ICD_WSI_PLATFORM_HEADLESS) return VK_SUCCESS;
    tw_error error;
    const bool wayland = surface->platform == VK_ICD_WSI_PLATFORM_WAYLAND;
    if ((*system = module_load(wayland ? "wayland" : "x11", &error))) return VK_SUCCESS;
    report(&error);
    return VK_ERROR_SURFACE_LOST_KHR;
}

static VkResult describe(VkSurfaceKHR handle, SurfaceFacts *facts) {
    const VkIcdSurfaceBase *surface = (const void *)handle;
    const WindowSystem *system;
    const VkResult result = surface_system(surface, &system);
    *facts = (SurfaceFacts){{UINT32_MAX, UINT32_MAX}, !result, true};
    return system ? system->describe(surface, facts) : result;
}

VkResult vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                              VkSurfaceKHR surface, VkBool32 *out) {
    SurfaceFacts facts;
    const VkResult result = describe(surface, &facts);
    *out = !result && facts.supported;
    return result;
}

static VkBool32 supports_visual(const VkIcdSurfaceBase *surface, uint32_t visual) {
    const WindowSystem *system;
    return !surface_system(surface, &system) && system && system->supports_visual(surface, visual);
}

VkBool32 vkGetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                      xcb_connection_t *connection,
                                                      xcb_visualid_t visual) {
    const VkIcdSurfaceXcb surface = {{VK_ICD_WSI_PLATFORM_XCB}, .connection = connection};
    return supports_visual(&surface.base, visual);
}

VkBool32 vkGetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                       Display *display, VisualID visual) {
    const VkIcdSurfaceXlib surface = {{VK_ICD_WSI_PLATFORM_XLIB}, .dpy = display};
    return supports_visual(&surface.base, (uint32_t)visual);
}

/* Every compositor has wl_shm. */
VkBool32 vkGetPhysicalDeviceWaylandPresentationSupportKHR(VkPhysicalDevice physical,
                                                          uint32_t family,
                                                          struct wl_display *display) {
    return true;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR *out) {
    SurfaceFacts facts;
    const VkResult result = describe(surface, &facts);
    const bool fixed = facts.size.width != UINT32_MAX;
    *out = (VkSurfaceCapabilitiesKHR){
        .minImageCount = 2,
        .maxImageCount = MOST_SWAP_IMAGES,
        .currentExtent = facts.size,
        .minImageExtent = fixed ? facts.size : (VkExtent2D){1, 1},
        .maxImageExtent =
            fixed ? facts.size : (VkExtent2D){LARGEST_FRAMEBUFFER, LARGEST_FRAMEBUFFER},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha =
            VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR |
            (facts.has_alpha ? VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR : 0),
        .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                               VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT};
    return result;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice physical,
                                                    const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                    VkSurfaceCapabilities2KHR *out) {
    return vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, info->surface,
                                                     &out->surfaceCapabilities);
}

/* Every kind of surface has the same, so that a program draws the same picture on each. */
static VkResult list_formats(uint32_t *room, VkSurfaceFormatKHR *out, size_t stride) {
    static const VkSurfaceFormatKHR formats[] = {
        {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
        {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR}};
    return enumerate(formats, LENGTH_OF(formats), sizeof *formats, room, out, stride);
}

VkResult vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                              uint32_t *room, VkSurfaceFormatKHR *out) {
    return list_formats(room, out, sizeof *out);
}

VkResult vkGetPhysicalDeviceSurfaceFormats2KHR(VkPhysicalDevice physical,
                                               const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                               uint32_t *room, VkSurfaceFormat2KHR *out) {
    return list_formats(room, out ? &out->surfaceFormat : NULL, sizeof *out);
}

VkResult vkGetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                   uint32_t *room, VkPresentModeKHR *out) {
    static const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                             VK_PRESENT_MODE_IMMEDIATE_KHR};
    return enumerate(modes, LENGTH_OF(modes), sizeof *modes, room, out, sizeof *out);
}

VkResult vkGetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                 uint32_t *room, VkRect2D *out) {
    VkSurfaceCapabilitiesKHR limits;
    const bool found = !vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, &limits);
    return enumerate(&(VkRect2D){.extent = limits.maxImageExtent}, found, sizeof *out, room, out,
                     0);
}

VkResult vkGetDeviceGroupPresentCapabilitiesKHR(VkDevice device,
                                                VkDeviceGroupPresentCapabilitiesKHR *out) {
    *out = (VkDeviceGroupPresentCapabilitiesKHR){
        out->sType, out->pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
    return VK_SUCCESS;
}

VkResult vkGetDeviceGroupSurfacePresentModesKHR(VkDevice device, VkSurfaceKHR surface,
                                                VkDeviceGroupPresentModeFlagsKHR *out) {
    *out = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}
