/* Set layouts, pools and sets. */
#include "vulkan/objects/descriptors.h"

#include <stdlib.h>

static size_t table_bytes(const SetContents *contents) {
    return contents->buffer_count * sizeof(BufferDescriptor) +
           contents->image_count * sizeof(ImageDescriptor) +
           contents->binding_count * sizeof(SetBinding);
}

static SetContents place_tables(SetContents contents, void *space) {
    contents.buffers = space;
    contents.images = (ImageDescriptor *)(contents.buffers + contents.buffer_count);
    contents.bindings = (SetBinding *)(contents.images + contents.image_count);
    return contents;
}

static SetContents count_descriptors(const VkDescriptorSetLayoutCreateInfo *info) {
    SetContents counts = {.binding_count = info->bindingCount};
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        *(descriptor_is_buffer(given->descriptorType) ? &counts.buffer_count
                                                      : &counts.image_count) +=
            given->descriptorCount;
        if (descriptor_is_dynamic(given->descriptorType))
            counts.dynamic_count += given->descriptorCount;
    }
    return counts;
}

static int compare_numbers(const void *a, const void *b) {
    const uint32_t first = ((const SetBinding *)a)->number,
                   second = ((const SetBinding *)b)->number;
    return (first > second) - (first < second);
}

VkResult vkCreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                     const VkAllocationCallbacks *allocator,
                                     VkDescriptorSetLayout *out) {
    SetContents contents = count_descriptors(info);
    *out = object_new(device, allocator, sizeof **out + table_bytes(&contents));
    if (!*out) return VK_ERROR_OUT_OF_HOST_MEMORY;
    contents = (*out)->contents = place_tables(contents, *out + 1);
    /* Until they are sorted, `first` is a binding's place among those given. */
    for (uint32_t i = 0; i < info->bindingCount; i++)
        contents.bindings[i] = (SetBinding){info->pBindings[i].binding, .first = i};
    qsort(contents.bindings, contents.binding_count, sizeof(SetBinding), compare_numbers);
    uint32_t buffers = 0, images = 0;
    for (uint32_t i = 0; i < contents.binding_count; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[contents.bindings[i].first];
        const VkDescriptorType type = given->descriptorType;
        const bool immutable = descriptor_has_sampler(type) && given->pImmutableSamplers;
        uint32_t *next = descriptor_is_buffer(type) ? &buffers : &images;
        contents.bindings[i] =
            (SetBinding){given->binding, given->descriptorCount, *next, type, immutable};
        for (uint32_t k = 0; immutable && k < given->descriptorCount; k++)
            contents.images[*next + k].sampler = given->pImmutableSamplers[k];
        *next += given->descriptorCount;
    }
    return VK_SUCCESS;
}

void vkDestroyDescriptorSetLayout(VkDevice device, VkDescriptorSetLayout layout,
                                  const VkAllocationCallbacks *allocator) {
    object_free(layout);
}

void vkGetDescriptorSetLayoutSupport(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                     VkDescriptorSetLayoutSupport *out) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) count += info->pBindings[i].descriptorCount;
    out->supported = count <= MOST_SET_DESCRIPTORS;
}

/* Each set is allocated by itself, so only their number limits a pool. */
struct VkDescriptorPool_T {
    LIST_HEAD(, VkDescriptorSet_T) sets;
    uint32_t sets_left;
};

VkResult vkCreateDescriptorPool(VkDevice device, const VkDescriptorPoolCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDescriptorPool *out) {
    if (!(*out = object_new(device, allocator, sizeof **out))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->sets_left = info->maxSets;
    return VK_SUCCESS;
}

VkResult vkFreeDescriptorSets(VkDevice device, VkDescriptorPool pool, uint32_t count,
                              const VkDescriptorSet *sets) {
    for (uint32_t i = 0; i < count; i++) {
        if (!sets[i]) continue;
        LIST_REMOVE(sets[i], in_pool);
        object_free(sets[i]);
        pool->sets_left++;
    }
    return VK_SUCCESS;
}

VkResult vkResetDescriptorPool(VkDevice device, VkDescriptorPool pool,
                               VkDescriptorPoolResetFlags flags) {
    for (VkDescriptorSet set; (set = LIST_FIRST(&pool->sets));)
        vkFreeDescriptorSets(device, pool, 1, &set);
    return VK_SUCCESS;
}

void vkDestroyDescriptorPool(VkDevice device, VkDescriptorPool pool,
                             const VkAllocationCallbacks *allocator) {
    if (pool) vkResetDescriptorPool(device, pool, 0);
    object_free(pool);
}

static VkResult allocate_set(VkDescriptorPool pool, const SetContents *layout,
                             VkDescriptorSet *out) {
    if (!pool->sets_left) return VK_ERROR_OUT_OF_POOL_MEMORY;
    VkDescriptorSet set = *out = object_new(pool, NULL, sizeof *set + table_bytes(layout));
    if (!set) return VK_ERROR_OUT_OF_HOST_MEMORY;
    set->contents = place_tables(*layout, memcpy(set + 1, layout->buffers, table_bytes(layout)));
    LIST_INSERT_HEAD(&pool->sets, set, in_pool);
    pool->sets_left--;
    return VK_SUCCESS;
}

VkResult vkAllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                  VkDescriptorSet *out) {
    for (uint32_t i = 0; i < info->descriptorSetCount; i++) {
        const VkResult result =
            allocate_set(info->descriptorPool, &info->pSetLayouts[i]->contents, &out[i]);
        if (result == VK_SUCCESS) continue;
        vkFreeDescriptorSets(device, info->descriptorPool, i, out);
        memset(out, 0, info->descriptorSetCount * sizeof(VkDescriptorSet));
        return result;
    }
    return VK_SUCCESS;
}
