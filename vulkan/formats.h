/* Vulkan's formats in the core's terms. */
#ifndef VULKAN_FORMATS_H
#define VULKAN_FORMATS_H

#include "tilewright/format.h"
#include "vulkan/api.h"

/* An image keeps its stencil in a texture of its own, after the one for its color or its depth. */
typedef enum Plane { PLANE_MAIN, PLANE_STENCIL, PLANE_COUNT } Plane;

typedef struct DriverFormat {
    tw_format planes[PLANE_COUNT]; /* TW_FORMAT_NONE for one that it lacks */
    tw_compression compression;
    uint8_t block_bytes; /* if it is compressed */
    bool has_depth;
} DriverFormat;

/* It has no planes if the format is not supported. */
DriverFormat format_from(VkFormat format);

/* A bit for each plane that holds one of the aspects. */
static inline uint32_t planes_of(VkImageAspectFlags aspects) {
    return (aspects & ~(uint32_t)VK_IMAGE_ASPECT_STENCIL_BIT ? 1U << PLANE_MAIN : 0) |
           (aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? 1U << PLANE_STENCIL : 0);
}

#endif
