/* The device's name and limits. No backend, setting or machine changes them. */
#include "spirv/spirv.h"
#include "vulkan/instance.h"

/* Descriptors are plain tables, so only the pairs of an image and a sampler that one pipeline may
   use limit them. */
enum { STAGE_SAMPLERS = 64, STAGE_IMAGES = 64, STAGE_BUFFERS = 64, STAGE_STORAGE_IMAGES = 32 };
enum { STAGES = 3, DYNAMIC_BUFFERS = 32, LARGEST_RANGE = 1 << 30 };

/* Khronos gives out the numbers of vendors, and 0 is nobody's. */
const VkPhysicalDeviceProperties device_properties = {
    .apiVersion = DRIVER_API_VERSION,
    .driverVersion = DRIVER_VERSION,
    .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
    .deviceName = "Tilewright",
    .pipelineCacheUUID = "Tilewright cache",
    .limits =
        {
            .maxImageDimension1D = TW_MAX_SIZE,
            .maxImageDimension2D = LARGEST_FRAMEBUFFER,
            .maxImageDimension3D = TW_MAX_LAYERS,
            .maxImageDimensionCube = LARGEST_FRAMEBUFFER,
            .maxImageArrayLayers = TW_MAX_LAYERS,
            .maxTexelBufferElements = TW_MAX_BUFFER_TEXELS,
            .maxUniformBufferRange = 1 << 16,
            .maxStorageBufferRange = LARGEST_RANGE,
            .maxPushConstantsSize = PUSH_CONSTANT_BYTES,
            .maxMemoryAllocationCount = 1 << 15,
            .maxSamplerAllocationCount = 1 << 15,
            .bufferImageGranularity = 1,
            .maxBoundDescriptorSets = MOST_SETS,
            .maxPerStageDescriptorSamplers = STAGE_SAMPLERS,
            .maxPerStageDescriptorUniformBuffers = STAGE_BUFFERS,
            .maxPerStageDescriptorStorageBuffers = STAGE_BUFFERS,
            .maxPerStageDescriptorSampledImages = STAGE_IMAGES,
            .maxPerStageDescriptorStorageImages = STAGE_STORAGE_IMAGES,
            .maxPerStageDescriptorInputAttachments = SPIRV_MAX_INPUT_ATTACHMENTS,
            .maxPerStageResources = 256,
            .maxDescriptorSetSamplers = STAGES * STAGE_SAMPLERS,
            .maxDescriptorSetUniformBuffers = STAGES * STAGE_BUFFERS,
            .maxDescriptorSetUniformBuffersDynamic = DYNAMIC_BUFFERS,
            .maxDescriptorSetStorageBuffers = STAGES * STAGE_BUFFERS,
            .maxDescriptorSetStorageBuffersDynamic = DYNAMIC_BUFFERS,
            .maxDescriptorSetSampledImages = STAGES * STAGE_IMAGES,
            .maxDescriptorSetStorageImages = STAGES * STAGE_STORAGE_IMAGES,
            .maxDescriptorSetInputAttachments = SPIRV_MAX_INPUT_ATTACHMENTS,
            .maxVertexInputAttributes = TW_MAX_ATTRIBUTES / 4,
            .maxVertexInputBindings = TW_MAX_VERTEX_BUFFERS,
            .maxVertexInputAttributeOffset = 2047,
            .maxVertexInputBindingStride = 2048,
            /* One location is kept for a point's coordinates. */
            .maxVertexOutputComponents = TW_MAX_VARYINGS - 4,
            .maxFragmentInputComponents = TW_MAX_VARYINGS - 4,
            .maxFragmentOutputAttachments = TW_MAX_COLORS,
            .maxFragmentCombinedOutputResources =
                TW_MAX_COLORS + STAGE_BUFFERS + STAGE_STORAGE_IMAGES,
            .maxComputeSharedMemorySize = 1 << 15,
            .maxComputeWorkGroupCount = {TW_MAX_GROUPS, TW_MAX_GROUPS, TW_MAX_GROUPS},
            .maxComputeWorkGroupInvocations = TW_MAX_GROUP_INVOCATIONS,
            .maxComputeWorkGroupSize = {TW_MAX_GROUP_INVOCATIONS, TW_MAX_GROUP_INVOCATIONS, 64},
            .subPixelPrecisionBits = 8,
            .subTexelPrecisionBits = 8,
            .mipmapPrecisionBits = 4,
            .maxDrawIndexedIndexValue = UINT32_MAX,
            .maxDrawIndirectCount = 1 << 20,
            .maxSamplerLodBias = 16,
            .maxSamplerAnisotropy = 16,
            .maxViewports = 1,
            .maxViewportDimensions = {LARGEST_FRAMEBUFFER, LARGEST_FRAMEBUFFER},
            .viewportBoundsRange = {-2 * LARGEST_FRAMEBUFFER, 2 * LARGEST_FRAMEBUFFER - 1},
            .viewportSubPixelBits = 8,
            .minMemoryMapAlignment = MEMORY_ALIGNMENT,
            .minTexelBufferOffsetAlignment = 16,
            .minUniformBufferOffsetAlignment = 16,
            .minStorageBufferOffsetAlignment = 16,
            .minTexelOffset = -8,
            .maxTexelOffset = 7,
            .minTexelGatherOffset = -8,
            .maxTexelGatherOffset = 7,
            .minInterpolationOffset = -0.5F,
            .maxInterpolationOffset = 0.5F,
            .subPixelInterpolationOffsetBits = 8,
            .maxFramebufferWidth = LARGEST_FRAMEBUFFER,
            .maxFramebufferHeight = LARGEST_FRAMEBUFFER,
            .maxFramebufferLayers = 256,
            .framebufferColorSampleCounts = SAMPLE_COUNTS,
            .framebufferDepthSampleCounts = SAMPLE_COUNTS,
            .framebufferStencilSampleCounts = SAMPLE_COUNTS,
            .framebufferNoAttachmentsSampleCounts = SAMPLE_COUNTS,
            .maxColorAttachments = TW_MAX_COLORS,
            .sampledImageColorSampleCounts = SAMPLE_COUNTS,
            .sampledImageIntegerSampleCounts = SAMPLE_COUNTS,
            .sampledImageDepthSampleCounts = SAMPLE_COUNTS,
            .sampledImageStencilSampleCounts = SAMPLE_COUNTS,
            .storageImageSampleCounts = 1,
            .maxSampleMaskWords = 1,
            .timestampComputeAndGraphics = true,
            .timestampPeriod = 1,
            .maxClipDistances = TW_MAX_CLIP_DISTANCES,
            .maxCombinedClipAndCullDistances = TW_MAX_CLIP_DISTANCES,
            .discreteQueuePriorities = 2,
            .pointSizeRange = {1, LARGEST_STROKE},
            .lineWidthRange = {1, LARGEST_STROKE},
            .pointSizeGranularity = 1.0F / 128,
            .lineWidthGranularity = 1.0F / 128,
            .strictLines = true,
            .standardSampleLocations = true,
            .optimalBufferCopyOffsetAlignment = 1,
            .optimalBufferCopyRowPitchAlignment = 1,
            .nonCoherentAtomSize = 1,
        },
};

typedef struct PropertyStruct {
    const void *values;
    size_t bytes;
} PropertyStruct;

#define PROPERTIES(type, tag, ...) \
    { \
        &(const VkPhysicalDevice##type){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##tag, __VA_ARGS__}, \
            sizeof(VkPhysicalDevice##type) \
    }

static const PropertyStruct property_structs[] = {
    PROPERTIES(IDProperties, ID_PROPERTIES, .deviceUUID = "Tilewright GPU",
               .driverUUID = "Tilewright " TILEWRIGHT_VERSION),
    PROPERTIES(SubgroupProperties, SUBGROUP_PROPERTIES, .subgroupSize = 1,
               .supportedStages = VK_SHADER_STAGE_COMPUTE_BIT,
               .supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT),
    PROPERTIES(PointClippingProperties, POINT_CLIPPING_PROPERTIES,
               .pointClippingBehavior = VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY),
    PROPERTIES(MultiviewProperties, MULTIVIEW_PROPERTIES, .maxMultiviewViewCount = TW_MAX_VIEWS,
               .maxMultiviewInstanceIndex = INT32_MAX),
    PROPERTIES(ProtectedMemoryProperties, PROTECTED_MEMORY_PROPERTIES, .protectedNoFault = false),
    PROPERTIES(Maintenance3Properties, MAINTENANCE_3_PROPERTIES,
               .maxPerSetDescriptors = MOST_SET_DESCRIPTORS, .maxMemoryAllocationSize = HEAP_BYTES),
    PROPERTIES(DepthStencilResolveProperties, DEPTH_STENCIL_RESOLVE_PROPERTIES,
               .supportedDepthResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
               .supportedStencilResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
               .independentResolveNone = true, .independentResolve = true),
    PROPERTIES(TimelineSemaphoreProperties, TIMELINE_SEMAPHORE_PROPERTIES,
               .maxTimelineSemaphoreValueDifference = UINT64_MAX),
    PROPERTIES(CustomBorderColorPropertiesEXT, CUSTOM_BORDER_COLOR_PROPERTIES_EXT,
               .maxCustomBorderColorSamplers = 1 << 15),
    PROPERTIES(LineRasterizationPropertiesEXT, LINE_RASTERIZATION_PROPERTIES_EXT,
               .lineSubPixelPrecisionBits = 8),
    PROPERTIES(ProvokingVertexPropertiesEXT, PROVOKING_VERTEX_PROPERTIES_EXT,
               .provokingVertexModePerPipeline = true),
    PROPERTIES(VertexAttributeDivisorPropertiesEXT, VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES_EXT,
               .maxVertexAttribDivisor = UINT32_MAX),
};

void vkGetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    *out = device_properties;
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out) {
    out->properties = device_properties;
    for (uint32_t i = 0; i < LENGTH_OF(property_structs); i++) {
        const VkBaseOutStructure *values = property_structs[i].values;
        VkBaseOutStructure *asked = chain_find(out, *(const VkStructureType *)values);
        if (asked) memcpy(asked + 1, values + 1, property_structs[i].bytes - sizeof *asked);
    }
}
