/* Khronos's headers, with every window system that the driver has. */
#ifndef VULKAN_KHRONOS_H
#define VULKAN_KHRONOS_H

#define VK_NO_PROTOTYPES
#define VK_USE_PLATFORM_WAYLAND_KHR
#define VK_USE_PLATFORM_XCB_KHR
#define VK_USE_PLATFORM_XLIB_KHR
#include <vulkan/vk_icd.h>
#include <vulkan/vulkan.h>

#endif
