#include "bench/vulkan/descriptors.h"

#include <string.h>

static const struct {
    VkDescriptorType type;
    VkShaderStageFlags stage;
    uint32_t binding_count;
} sets[SET_COUNT] = {
    [SET_MAPS] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_SHADER_STAGE_FRAGMENT_BIT,
                  SCENE_CORE_MAP_COUNT},
    [SET_TRANSFORMS] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, VK_SHADER_STAGE_VERTEX_BIT, 1},
};

static bool create_layouts(Descriptors *descriptors, const Device *device, tw_error *error) {
    for (int set = 0; set < SET_COUNT; set++) {
        VkDescriptorSetLayoutBinding bindings[SCENE_CORE_MAP_COUNT];
        for (uint32_t i = 0; i < sets[set].binding_count; i++)
            bindings[i] =
                (VkDescriptorSetLayoutBinding){i, sets[set].type, 1, sets[set].stage, NULL};
        const VkDescriptorSetLayoutCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = sets[set].binding_count,
            .pBindings = bindings,
        };
        if (!VK_TRY(error, vkCreateDescriptorSetLayout, device->handle, &info, NULL,
                    &descriptors->set_layouts[set]))
            return false;
    }
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = SET_COUNT,
        .pSetLayouts = descriptors->set_layouts,
    };
    return VK_TRY(error, vkCreatePipelineLayout, device->handle, &info, NULL, &descriptors->layout);
}

static bool create_pool(Descriptors *descriptors, const Device *device, size_t materials,
                        tw_error *error) {
    const uint32_t set_count = (uint32_t)materials + 1;
    const VkDescriptorPoolSize sizes[SET_COUNT] = {
        {sets[SET_MAPS].type, set_count * SCENE_CORE_MAP_COUNT}, {sets[SET_TRANSFORMS].type, 1}};
    const VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = set_count,
        .poolSizeCount = SET_COUNT,
        .pPoolSizes = sizes,
    };
    return VK_TRY(error, vkCreateDescriptorPool, device->handle, &info, NULL, &descriptors->pool);
}

static bool allocate_set(const Descriptors *descriptors, const Device *device, uint32_t number,
                         VkDescriptorSet *set, tw_error *error) {
    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = descriptors->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &descriptors->set_layouts[number],
    };
    return VK_TRY(error, vkAllocateDescriptorSets, device->handle, &info, set);
}

bool descriptors_create(Descriptors *descriptors, Device *device, const ApiDesc *desc,
                        tw_error *error) {
    /* A uniform block's size is a whole number of vectors. */
    const VkDeviceSize block_size = device_align(sizeof(GlslTransforms), sizeof(float[4])),
                       slot_size = device_align(
                           block_size, device->properties.limits.minUniformBufferOffsetAlignment);
    *descriptors = (Descriptors){.slot_size = (uint32_t)slot_size};
    if (!create_layouts(descriptors, device, error) ||
        !create_pool(descriptors, device, desc->materials, error) ||
        !buffer_create(&descriptors->transforms, device, slot_size * (desc->draws + 1),
                       VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, error) ||
        !allocate_set(descriptors, device, SET_TRANSFORMS, &descriptors->transforms_set, error)) {
        return false;
    }
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = descriptors->transforms_set,
        .descriptorCount = 1,
        .descriptorType = sets[SET_TRANSFORMS].type,
        .pBufferInfo = &(VkDescriptorBufferInfo){descriptors->transforms.handle, 0, block_size},
    };
    vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    return true;
}

void descriptors_destroy(const Descriptors *descriptors, const Device *device) {
    vkDestroyDescriptorPool(device->handle, descriptors->pool, NULL);
    buffer_destroy(&descriptors->transforms, device);
    vkDestroyPipelineLayout(device->handle, descriptors->layout, NULL);
    for (int set = 0; set < SET_COUNT; set++)
        vkDestroyDescriptorSetLayout(device->handle, descriptors->set_layouts[set], NULL);
}

bool descriptors_add_maps(const Descriptors *descriptors, const Device *device,
                          const VkDescriptorImageInfo maps[SCENE_CORE_MAP_COUNT],
                          VkDescriptorSet *set, tw_error *error) {
    if (!allocate_set(descriptors, device, SET_MAPS, set, error)) return false;
    /* Lavapipe 22 crashes on an unwritten descriptor, even one that no shader uses. */
    const VkDescriptorImageInfo *filler = maps;
    while (!filler->sampler) filler++;
    for (uint32_t kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = *set,
            .dstBinding = kind,
            .descriptorCount = 1,
            .descriptorType = sets[SET_MAPS].type,
            .pImageInfo = maps[kind].sampler ? &maps[kind] : filler,
        };
        vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
    return true;
}

void descriptors_bind_transforms(const Descriptors *descriptors, VkCommandBuffer commands,
                                 uint32_t slot, const GlslTransforms *transforms) {
    const uint32_t offset = slot * descriptors->slot_size;
    memcpy(descriptors->transforms.bytes + offset, transforms, sizeof *transforms);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, descriptors->layout,
                            SET_TRANSFORMS, 1, &descriptors->transforms_set, 1, &offset);
}
