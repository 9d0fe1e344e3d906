/* Memory, and the buffers and images that lie in it. */
#ifndef VULKAN_OBJECTS_RESOURCES_H
#define VULKAN_OBJECTS_RESOURCES_H

#include <stdatomic.h>

#include "tilewright/texture.h"
#include "vulkan/formats.h"
#include "vulkan/objects/names.h"

struct VkDeviceMemory_T {
    uint8_t *data;
    size_t bytes;
    atomic_uint_fast64_t users; /* every resource that was ever bound to it, and every mapping */
};

/* Maps zeros, from `file` unless that is negative. */
bool memory_map(VkDeviceMemory memory, size_t bytes, int file);
void memory_unmap(VkDeviceMemory memory);

/* Also answers the chain of a VkMemoryRequirements2, which may be NULL. */
VkMemoryRequirements memory_requirements(VkDeviceSize bytes, void *chain);

struct VkBuffer_T {
    uint8_t *data;
    VkDeviceSize bytes;
};

static inline VkDeviceSize buffer_range(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize range) {
    return range == VK_WHOLE_SIZE ? buffer->bytes - offset : range;
}

struct VkBufferView_T {
    tw_texture *texture; /* NULL if it is too short for one texel */
};

struct VkImage_T {
    DriverFormat format;
    tw_texture_desc descs[PLANE_COUNT]; /* their memory is set once the image is bound */
    size_t plane_bytes[PLANE_COUNT];
    tw_texture *planes[PLANE_COUNT];
    VkDeviceMemory memory;
    /* The host, an alias or an atomic operation may change its texels unknown to the core. */
    bool written_unseen;
    /* The queue's own: the last barrier after which the core was told so, and the last pass that
       bound the image as a texture. */
    uint64_t renewed_at, read_in_pass;
    Name name;
};

/* Also labels its textures, now or when it is bound. */
void image_set_name(VkImage image, const char *text);

static inline size_t image_bytes(VkImage image) {
    return image->plane_bytes[PLANE_MAIN] + image->plane_bytes[PLANE_STENCIL];
}

static inline bool image_is_3d(VkImage image) {
    return image->descs[PLANE_MAIN].shape == TW_SHAPE_3D;
}

struct VkImageView_T {
    VkImage image;
    tw_texture_view_desc descs[PLANE_COUNT];
    tw_texture *planes[PLANE_COUNT]; /* an attachment uses both, whatever the view's aspects */
    tw_texture *recoded; /* the image's memory with the view's codec, if that is another */
    Plane sampled;
};

/* Whether two views may share a texel of a plane that both have. */
bool views_overlap(VkImageView a, VkImageView b);

struct VkSampler_T {
    tw_sampler state;
};

static inline tw_compare compare_from(VkCompareOp op) {
    return op == VK_COMPARE_OP_NEVER ? TW_COMPARE_NEVER : (tw_compare)op;
}

#endif
