/* Shader modules, layouts and the making of pipelines. Translating takes well under a millisecond,
   so a pipeline cache stays empty. */
#include "vulkan/objects/pipelines.h"

#include "base/pool.h"
#include "vulkan/device.h"
#include "vulkan/gpu.h"
#include "vulkan/instance.h"
#include "vulkan/objects/descriptors.h"

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *out) {
    *out = object_new(device, allocator, sizeof **out + info->codeSize);
    if (!*out) return VK_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->word_count = info->codeSize / sizeof(uint32_t);
    memcpy((*out)->words, info->pCode, info->codeSize);
    return VK_SUCCESS;
}

void vkDestroyShaderModule(VkDevice device, VkShaderModule module,
                           const VkAllocationCallbacks *allocator) {
    object_free(module);
}

struct VkPipelineLayout_T {
    uint32_t set_buffers[MOST_SETS], buffer_count, binding_count;
    SpirvBinding bindings[];
};

VkResult vkCreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkPipelineLayout *out) {
    size_t count = 0;
    for (uint32_t set = 0; set < info->setLayoutCount; set++)
        count += info->pSetLayouts[set]->contents.binding_count;
    VkPipelineLayout layout = *out =
        object_new(device, allocator, sizeof *layout + count * sizeof(SpirvBinding));
    if (!layout) return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t set = 0; set < min_uint(info->setLayoutCount, MOST_SETS); set++) {
        const SetContents *contents = &info->pSetLayouts[set]->contents;
        for (uint32_t i = 0; i < contents->binding_count; i++) {
            const SetBinding *each = &contents->bindings[i];
            const uint32_t base =
                descriptor_is_buffer(each->type) ? layout->buffer_count : set << SLOT_SET_SHIFT;
            layout->bindings[layout->binding_count++] =
                (SpirvBinding){set, each->number, base + each->first, each->count};
        }
        layout->buffer_count += layout->set_buffers[set] = contents->buffer_count;
    }
    return VK_SUCCESS;
}

void vkDestroyPipelineLayout(VkDevice device, VkPipelineLayout layout,
                             const VkAllocationCallbacks *allocator) {
    object_free(layout);
}

static bool add_stage(SpirvPipelineDesc *desc, const VkPipelineShaderStageCreateInfo *stage,
                      Pool *pool, tw_error *error) {
    SpirvSource *source = stage->stage == VK_SHADER_STAGE_VERTEX_BIT     ? &desc->vertex
                          : stage->stage == VK_SHADER_STAGE_FRAGMENT_BIT ? &desc->fragment
                          : stage->stage == VK_SHADER_STAGE_COMPUTE_BIT  ? &desc->compute
                                                                         : NULL;
    if (!source)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                       "only vertex, fragment and compute shaders are supported");
    const VkSpecializationInfo *given = stage->pSpecializationInfo;
    const uint32_t count = given ? given->mapEntryCount : 0;
    SpirvConstant *constants = pool_allocate(pool, count * sizeof *constants);
    if (!constants) return TW_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < count; i++) {
        const VkSpecializationMapEntry *entry = &given->pMapEntries[i];
        constants[i].id = entry->constantID;
        if (entry->size)
            memcpy(&constants[i].bits, (const uint8_t *)given->pData + entry->offset,
                   entry->size < sizeof(uint32_t) ? entry->size : sizeof(uint32_t));
    }
    *source = (SpirvSource){
        stage->module->words,    stage->module->word_count, stage->pName, constants, count,
        stage->module->name.text};
    return true;
}

/* One of the last two is given. */
static VkResult create_pipeline(VkDevice device, const VkAllocationCallbacks *allocator,
                                VkPipeline *out, const VkGraphicsPipelineCreateInfo *graphics,
                                const VkComputePipelineCreateInfo *compute) {
    *out = NULL;
    VkPipeline pipeline = object_new(device, allocator, sizeof *pipeline);
    if (!pipeline) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkPipelineLayout layout = graphics ? graphics->layout : compute->layout;
    SpirvPipelineDesc desc = {.bindings = layout->bindings,
                              .binding_count = layout->binding_count,
                              .isa = device->gpu->isa};
    Pool pool = {0};
    tw_error error;
    bool read = true;
    for (uint32_t i = 0; read && i < (graphics ? graphics->stageCount : 1); i++)
        read = add_stage(&desc, graphics ? &graphics->pStages[i] : &compute->stage, &pool, &error);
    if (graphics) graphics_describe_shaders(graphics, &desc);
    pipeline->shaders = read ? spirv_pipeline_create(&desc, &error) : NULL;
    pool_free(&pool);
    if (!pipeline->shaders) {
        object_free(pipeline);
        tw_error_prefix(&error, "cannot make a pipeline");
        return result_of(&error);
    }
    pipeline->interface = spirv_pipeline_interface(pipeline->shaders);
    memcpy(pipeline->set_buffers, layout->set_buffers, sizeof layout->set_buffers);
    pipeline->buffer_count = layout->buffer_count;
    if (graphics) graphics_add_state(graphics, pipeline);
    *out = pipeline;
    return VK_SUCCESS;
}

VkResult vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo *infos,
                                   const VkAllocationCallbacks *allocator, VkPipeline *out) {
    VkResult overall = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        const VkGraphicsPipelineCreateInfo info = infos[i];
        const VkResult result = create_pipeline(device, allocator, &out[i], &info, NULL);
        if (result) overall = result;
    }
    return overall;
}

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo *infos,
                                  const VkAllocationCallbacks *allocator, VkPipeline *out) {
    VkResult overall = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        const VkResult result = create_pipeline(device, allocator, &out[i], NULL, &infos[i]);
        if (result) overall = result;
    }
    return overall;
}

void vkDestroyPipeline(VkDevice device, VkPipeline pipeline,
                       const VkAllocationCallbacks *allocator) {
    if (pipeline) spirv_pipeline_destroy(pipeline->shaders);
    object_free(pipeline);
}

struct VkPipelineCache_T {
    VkPipelineCacheHeaderVersionOne header;
};

VkResult vkCreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkPipelineCache *out) {
    if (!(*out = object_new(device, allocator, sizeof **out))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkPipelineCacheHeaderVersionOne *header = &(*out)->header;
    *header = (VkPipelineCacheHeaderVersionOne){
        sizeof *header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, device_properties.vendorID,
        .deviceID = device_properties.deviceID};
    memcpy(header->pipelineCacheUUID, device_properties.pipelineCacheUUID, VK_UUID_SIZE);
    return VK_SUCCESS;
}

void vkDestroyPipelineCache(VkDevice device, VkPipelineCache cache,
                            const VkAllocationCallbacks *allocator) {
    object_free(cache);
}

VkResult vkGetPipelineCacheData(VkDevice device, VkPipelineCache cache, size_t *room, void *out) {
    *room = out && *room < sizeof cache->header ? 0 : sizeof cache->header;
    if (out) memcpy(out, &cache->header, *room);
    return *room ? VK_SUCCESS : VK_INCOMPLETE;
}

VkResult vkMergePipelineCaches(VkDevice device, VkPipelineCache cache, uint32_t count,
                               const VkPipelineCache *sources) {
    return VK_SUCCESS;
}
