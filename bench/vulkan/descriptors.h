/* The pipelines' one layout: a set for a material's maps, and one for a draw's transforms. */
#ifndef BENCH_VULKAN_DESCRIPTORS_H
#define BENCH_VULKAN_DESCRIPTORS_H

#include "bench/api.h"
#include "bench/vulkan/device.h"

typedef struct Descriptors {
    VkDescriptorSetLayout set_layouts[SET_COUNT];
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    Buffer transforms; /* each draw of a frame has a slot, which a dynamic offset picks */
    uint32_t slot_size;
    VkDescriptorSet transforms_set;
} Descriptors;

/* Destroy them even on failure. */
TW_MUST_CHECK bool descriptors_create(Descriptors *descriptors, Device *device, const ApiDesc *desc,
                                      tw_error *error);
void descriptors_destroy(const Descriptors *descriptors, const Device *device);

/* Maps that are not sampled have no sampler. At least one must have one. */
TW_MUST_CHECK bool descriptors_add_maps(const Descriptors *descriptors, const Device *device,
                                        const VkDescriptorImageInfo maps[SCENE_CORE_MAP_COUNT],
                                        VkDescriptorSet *set, tw_error *error);

void descriptors_bind_transforms(const Descriptors *descriptors, VkCommandBuffer commands,
                                 uint32_t slot, const GlslTransforms *transforms);

#endif
