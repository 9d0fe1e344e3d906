/* Surfaces and swapchains. A surface is one of the loader's structs, such as VkIcdSurfaceXcb. */
#ifndef VULKAN_PRESENT_SWAPCHAIN_H
#define VULKAN_PRESENT_SWAPCHAIN_H

#include "vulkan/api.h"
#include "vulkan/present/window_system.h"

/* The system is NULL for a headless surface, which needs none. */
VkResult surface_system(const VkIcdSurfaceBase *surface, const WindowSystem **system);

/* Binds an image of the program's own to the memory of one of the swapchain's. */
VkResult swapchain_bind_alias(VkSwapchainKHR swapchain, uint32_t index, VkImage image);

#endif
