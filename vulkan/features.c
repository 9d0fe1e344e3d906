/* The optional features that work. No backend or setting changes them. */
#include <stddef.h>

#include "vulkan/instance.h"

static const VkPhysicalDeviceFeatures2 base_features = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
    .features =
        {
            .robustBufferAccess = true,
            .fullDrawIndexUint32 = true,
            .imageCubeArray = true,
            .independentBlend = true,
            .sampleRateShading = true,
            .logicOp = true,
            .multiDrawIndirect = true,
            .drawIndirectFirstInstance = true,
            .depthClamp = true,
            .depthBiasClamp = true,
            .fillModeNonSolid = true,
            .wideLines = true,
            .largePoints = true,
            .alphaToOne = true,
            .samplerAnisotropy = true,
            .textureCompressionETC2 = true,
            .textureCompressionASTC_LDR = true,
            .textureCompressionBC = true,
            .occlusionQueryPrecise = true,
            .vertexPipelineStoresAndAtomics = true,
            .fragmentStoresAndAtomics = true,
            .shaderImageGatherExtended = true,
            .shaderStorageImageExtendedFormats = true,
            .shaderStorageImageReadWithoutFormat = true,
            .shaderStorageImageWriteWithoutFormat = true,
            .shaderUniformBufferArrayDynamicIndexing = true,
            .shaderSampledImageArrayDynamicIndexing = true,
            .shaderStorageBufferArrayDynamicIndexing = true,
            .shaderStorageImageArrayDynamicIndexing = true,
            .shaderClipDistance = true,
            .inheritedQueries = true,
        },
};

/* A struct of features is a header and then flags alone. */
typedef struct FeatureStruct {
    const void *supported;
    size_t end; /* of its last flag, which may be followed by padding */
} FeatureStruct;

/* A row names the struct's last member, and then those that are true. */
#define FEATURES(type, tag, last, ...) \
    { \
        &(const VkPhysicalDevice##type){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##tag, __VA_ARGS__}, \
            offsetof(VkPhysicalDevice##type, last) + sizeof(VkBool32) \
    }
#define ONE_FEATURE(type, tag, name) FEATURES(type, tag, name, .name = true)

static const FeatureStruct feature_structs[] = {
    {&base_features, offsetof(VkPhysicalDeviceFeatures2, features) + sizeof base_features.features},
    FEATURES(16BitStorageFeatures, 16BIT_STORAGE_FEATURES, storageInputOutput16, .pNext = NULL),
    FEATURES(VariablePointersFeatures, VARIABLE_POINTERS_FEATURES, variablePointers, .pNext = NULL),
    FEATURES(ProtectedMemoryFeatures, PROTECTED_MEMORY_FEATURES, protectedMemory, .pNext = NULL),
    FEATURES(SamplerYcbcrConversionFeatures, SAMPLER_YCBCR_CONVERSION_FEATURES,
             samplerYcbcrConversion, .pNext = NULL),
    FEATURES(MultiviewFeatures, MULTIVIEW_FEATURES, multiviewTessellationShader, .multiview = true),
    ONE_FEATURE(ShaderDrawParametersFeatures, SHADER_DRAW_PARAMETERS_FEATURES,
                shaderDrawParameters),
    ONE_FEATURE(DynamicRenderingFeatures, DYNAMIC_RENDERING_FEATURES, dynamicRendering),
    ONE_FEATURE(ImagelessFramebufferFeatures, IMAGELESS_FRAMEBUFFER_FEATURES, imagelessFramebuffer),
    ONE_FEATURE(Synchronization2Features, SYNCHRONIZATION_2_FEATURES, synchronization2),
    ONE_FEATURE(TimelineSemaphoreFeatures, TIMELINE_SEMAPHORE_FEATURES, timelineSemaphore),
    ONE_FEATURE(UniformBufferStandardLayoutFeatures, UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES,
                uniformBufferStandardLayout),
    ONE_FEATURE(DepthClipEnableFeaturesEXT, DEPTH_CLIP_ENABLE_FEATURES_EXT, depthClipEnable),
    ONE_FEATURE(HostQueryResetFeatures, HOST_QUERY_RESET_FEATURES, hostQueryReset),
    ONE_FEATURE(ScalarBlockLayoutFeatures, SCALAR_BLOCK_LAYOUT_FEATURES, scalarBlockLayout),
    FEATURES(BorderColorSwizzleFeaturesEXT, BORDER_COLOR_SWIZZLE_FEATURES_EXT,
             borderColorSwizzleFromImage, .borderColorSwizzle = true,
             .borderColorSwizzleFromImage = true),
    FEATURES(CustomBorderColorFeaturesEXT, CUSTOM_BORDER_COLOR_FEATURES_EXT,
             customBorderColorWithoutFormat, .customBorderColors = true,
             .customBorderColorWithoutFormat = true),
    FEATURES(LineRasterizationFeaturesEXT, LINE_RASTERIZATION_FEATURES_EXT, stippledSmoothLines,
             .rectangularLines = true, .bresenhamLines = true),
    FEATURES(ProvokingVertexFeaturesEXT, PROVOKING_VERTEX_FEATURES_EXT,
             transformFeedbackPreservesProvokingVertex, .provokingVertexLast = true),
    FEATURES(VertexAttributeDivisorFeaturesEXT, VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT,
             vertexAttributeInstanceRateZeroDivisor, .vertexAttributeInstanceRateDivisor = true,
             .vertexAttributeInstanceRateZeroDivisor = true),
};

static size_t flag_count(const FeatureStruct *row) {
    return (row->end - sizeof(VkBaseOutStructure)) / sizeof(VkBool32);
}

static VkBool32 *flags_of(const void *features) {
    return (VkBool32 *)((const VkBaseOutStructure *)features + 1);
}

static void *find_in(const void *chain, const FeatureStruct *row) {
    return chain_find(chain, *(const VkStructureType *)row->supported);
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out) {
    *out = base_features.features;
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out) {
    for (uint32_t i = 0; i < LENGTH_OF(feature_structs); i++) {
        const FeatureStruct *row = &feature_structs[i];
        const void *asked = find_in(out, row);
        if (asked)
            memcpy(flags_of(asked), flags_of(row->supported), flag_count(row) * sizeof(VkBool32));
    }
}

bool features_are_present(const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceFeatures2 plain = {
        base_features.sType, (void *)info,
        info->pEnabledFeatures ? *info->pEnabledFeatures : (VkPhysicalDeviceFeatures){0}};
    for (uint32_t i = 0; i < LENGTH_OF(feature_structs); i++) {
        const FeatureStruct *row = &feature_structs[i];
        const void *asked = find_in(info->pEnabledFeatures ? (const void *)&plain : info, row);
        for (size_t flag = 0; asked && flag < flag_count(row); flag++) {
            if (flags_of(asked)[flag] && !flags_of(row->supported)[flag]) return false;
        }
    }
    return true;
}
