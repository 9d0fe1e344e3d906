/* Descriptor sets. Each has two tables: one of its buffers, and one of its images, texel buffers
   and samplers. In both, the bindings follow each other in the order of their numbers. */
#ifndef VULKAN_OBJECTS_DESCRIPTORS_H
#define VULKAN_OBJECTS_DESCRIPTORS_H

#include <sys/queue.h>

#include "vulkan/objects/resources.h"

typedef struct SetBinding {
    uint32_t number, count;
    uint32_t first; /* in the table for its type */
    VkDescriptorType type;
    bool has_immutable_samplers;
} SetBinding;

static inline bool descriptor_is_buffer(VkDescriptorType type) {
    return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
           type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

static inline bool descriptor_has_sampler(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static inline bool descriptor_is_dynamic(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

typedef struct BufferDescriptor {
    uint8_t *data;
    VkDeviceSize range, rest; /* the second reaches to the buffer's end */
} BufferDescriptor;

/* Any member may be NULL. */
typedef struct ImageDescriptor {
    VkImageView view;
    VkBufferView texels;
    VkSampler sampler;
} ImageDescriptor;

/* A layout is a set in which only the immutable samplers are filled in, and a new set is a copy of
   it. So a set does not need its layout to last. */
typedef struct SetContents {
    uint32_t binding_count, buffer_count, image_count, dynamic_count;
    BufferDescriptor *buffers; /* the three arrays lie together, from this one on */
    ImageDescriptor *images;
    SetBinding *bindings;
} SetContents;

struct VkDescriptorSetLayout_T {
    SetContents contents;
};

struct VkDescriptorSet_T {
    SetContents contents;
    LIST_ENTRY(VkDescriptorSet_T) in_pool;
};

#endif
