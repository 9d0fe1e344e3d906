/* What a module for a window system does. The images lie in memory that the window's server can
   map, so showing one copies nothing here. */
#ifndef VULKAN_PRESENT_WINDOW_SYSTEM_H
#define VULKAN_PRESENT_WINDOW_SYSTEM_H

#include <stdbool.h>

#include "vulkan/khronos.h"

enum { MOST_SWAP_IMAGES = 8 };

/* Images of BGRA8, one after another. */
typedef struct SharedImages {
    int file;
    const uint8_t *memory; /* the file, mapped */
    uint32_t count, width, height;
    size_t image_bytes, first_pixel, row_bytes; /* the second counts from an image's start */
    bool opaque;
    bool paced; /* each image waits for the display to show the one before */
} SharedImages;

typedef struct SurfaceFacts {
    VkExtent2D size; /* UINT32_MAX each way if the images decide it */
    bool supported, has_alpha;
} SurfaceFacts;

typedef struct OpenWindow OpenWindow;

/* The calls on a window may also give VK_SUBOPTIMAL_KHR, once it has another size. */
typedef struct WindowSystem {
    VkResult (*describe)(const VkIcdSurfaceBase *surface, SurfaceFacts *facts);
    VkResult (*open)(const VkIcdSurfaceBase *surface, const SharedImages *images, OpenWindow **out);
    VkResult (*show)(OpenWindow *window, uint32_t image);
    /* Waits until the server no longer reads the image. The deadline is on CLOCK_MONOTONIC. */
    VkResult (*reclaim)(OpenWindow *window, uint32_t image, uint64_t deadline);
    void (*close)(OpenWindow *window);
    /* Whether a window of this visual could be drawn in. Only X11 has it. */
    bool (*supports_visual)(const VkIcdSurfaceBase *surface, uint32_t visual);
} WindowSystem;

#endif
