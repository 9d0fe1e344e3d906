/* Writing and copying descriptors. An update that runs past its binding goes on into the next,
   which needs no code, as the next binding follows it in the table. */
#include "vulkan/objects/descriptors.h"

/* Bindings without descriptors are skipped, and may have any type. */
static const SetBinding *find_binding(const SetContents *set, uint32_t number) {
    const SetBinding *binding = set->bindings;
    while (binding->number < number || !binding->count) binding++;
    return binding;
}

static bool is_texel_buffer(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

static BufferDescriptor buffer_descriptor(const VkDescriptorBufferInfo *info) {
    VkBuffer buffer = info->buffer;
    if (!buffer || !buffer->data || info->offset > buffer->bytes) return (BufferDescriptor){0};
    return (BufferDescriptor){buffer->data + info->offset,
                              buffer_range(buffer, info->offset, info->range),
                              buffer->bytes - info->offset};
}

static void write_descriptors(const SetContents *set, const VkDescriptorUpdateTemplateEntry *entry,
                              const uint8_t *data) {
    if (!entry->descriptorCount) return;
    const SetBinding *binding = find_binding(set, entry->dstBinding);
    const VkDescriptorType type = entry->descriptorType;
    for (uint32_t i = 0; i < entry->descriptorCount; i++) {
        const uint32_t slot = binding->first + entry->dstArrayElement + i;
        const void *given = data + entry->offset + i * entry->stride;
        if (descriptor_is_buffer(type)) {
            set->buffers[slot] = buffer_descriptor(given);
        } else if (is_texel_buffer(type)) {
            set->images[slot].texels = *(const VkBufferView *)given;
        } else {
            const VkDescriptorImageInfo *info = given;
            if (type != VK_DESCRIPTOR_TYPE_SAMPLER) set->images[slot].view = info->imageView;
            if (descriptor_has_sampler(type) && !binding->has_immutable_samplers)
                set->images[slot].sampler = info->sampler;
        }
    }
}

static void apply_write(const VkWriteDescriptorSet *write) {
    const VkDescriptorType type = write->descriptorType;
    VkDescriptorUpdateTemplateEntry entry = {
        write->dstBinding,        write->dstArrayElement, write->descriptorCount, type, 0,
        sizeof *write->pImageInfo};
    const void *data = write->pImageInfo;
    if (descriptor_is_buffer(type)) {
        data = write->pBufferInfo;
        entry.stride = sizeof *write->pBufferInfo;
    } else if (is_texel_buffer(type)) {
        data = write->pTexelBufferView;
        entry.stride = sizeof(VkBufferView);
    }
    write_descriptors(&write->dstSet->contents, &entry, data);
}

static void apply_copy(const VkCopyDescriptorSet *copy) {
    if (!copy->descriptorCount) return;
    const SetContents *from = &copy->srcSet->contents, *to = &copy->dstSet->contents;
    const SetBinding *binding = find_binding(to, copy->dstBinding);
    const uint32_t source = find_binding(from, copy->srcBinding)->first + copy->srcArrayElement,
                   target = binding->first + copy->dstArrayElement;
    for (uint32_t i = 0; i < copy->descriptorCount; i++) {
        if (descriptor_is_buffer(binding->type)) {
            to->buffers[target + i] = from->buffers[source + i];
        } else if (binding->has_immutable_samplers) {
            to->images[target + i].view = from->images[source + i].view;
        } else {
            to->images[target + i] = from->images[source + i];
        }
    }
}

void vkUpdateDescriptorSets(VkDevice device, uint32_t write_count,
                            const VkWriteDescriptorSet *writes, uint32_t copy_count,
                            const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < write_count; i++) apply_write(&writes[i]);
    for (uint32_t i = 0; i < copy_count; i++) apply_copy(&copies[i]);
}

struct VkDescriptorUpdateTemplate_T {
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
};

VkResult vkCreateDescriptorUpdateTemplate(VkDevice device,
                                          const VkDescriptorUpdateTemplateCreateInfo *info,
                                          const VkAllocationCallbacks *allocator,
                                          VkDescriptorUpdateTemplate *out) {
    const size_t bytes = info->descriptorUpdateEntryCount * sizeof *info->pDescriptorUpdateEntries;
    *out = object_new(device, allocator, sizeof **out + bytes);
    if (!*out) return VK_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->count = info->descriptorUpdateEntryCount;
    memcpy((*out)->entries, info->pDescriptorUpdateEntries, bytes);
    return VK_SUCCESS;
}

void vkDestroyDescriptorUpdateTemplate(VkDevice device, VkDescriptorUpdateTemplate update,
                                       const VkAllocationCallbacks *allocator) {
    object_free(update);
}

void vkUpdateDescriptorSetWithTemplate(VkDevice device, VkDescriptorSet set,
                                       VkDescriptorUpdateTemplate update, const void *data) {
    for (uint32_t i = 0; i < update->count; i++)
        write_descriptors(&set->contents, &update->entries[i], data);
}
