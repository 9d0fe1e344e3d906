/* The formats, and what each can be used for. */
#include "vulkan/formats.h"

#include "tilewright/texture.h"
#include "vulkan/instance.h"

#define PLAIN(name, format) [VK_FORMAT_##name] = {.planes = {TW_FORMAT_##format}}
#define WHOLE(name, format) PLAIN(name##_UINT, format##_UINT), PLAIN(name##_SINT, format##_SINT)
#define FIXED(name, format) \
    PLAIN(name##_UNORM, format), PLAIN(name##_SNORM, format##_SNORM), WHOLE(name, format)
#define FLOAT(name, format) PLAIN(name##_SFLOAT, format##F)
#define BLOCKS(name, format, codec, width, height, bytes) \
    [VK_FORMAT_##name##_BLOCK] = { \
        {TW_FORMAT_##format}, {TW_CODEC_##codec, width, height}, .block_bytes = (bytes)}
#define COLOR_BLOCKS(name, ...) \
    BLOCKS(name##_UNORM, RGBA8, __VA_ARGS__), BLOCKS(name##_SRGB, RGBA8_SRGB, __VA_ARGS__)
#define DATA_BLOCKS(name, ...) \
    BLOCKS(name##_UNORM, RG16, __VA_ARGS__), BLOCKS(name##_SNORM, RG16_SNORM, __VA_ARGS__)
#define ASTC(width, height) COLOR_BLOCKS(ASTC_##width##x##height, ASTC, width, height, 16)

static const DriverFormat formats[] = {
    FIXED(R8, R8),
    FIXED(R8G8, RG8),
    FIXED(R8G8B8A8, RGBA8),
    PLAIN(R8G8B8A8_SRGB, RGBA8_SRGB),
    PLAIN(B8G8R8A8_UNORM, BGRA8),
    PLAIN(B8G8R8A8_SRGB, BGRA8_SRGB),
    PLAIN(A8B8G8R8_UNORM_PACK32, RGBA8),
    PLAIN(A8B8G8R8_SNORM_PACK32, RGBA8_SNORM),
    PLAIN(A8B8G8R8_UINT_PACK32, RGBA8_UINT),
    PLAIN(A8B8G8R8_SINT_PACK32, RGBA8_SINT),
    PLAIN(A8B8G8R8_SRGB_PACK32, RGBA8_SRGB),
    FIXED(R16, R16),
    FLOAT(R16, R16),
    FIXED(R16G16, RG16),
    FLOAT(R16G16, RG16),
    FIXED(R16G16B16A16, RGBA16),
    FLOAT(R16G16B16A16, RGBA16),
    WHOLE(R32, R32),
    FLOAT(R32, R32),
    WHOLE(R32G32, RG32),
    FLOAT(R32G32, RG32),
    WHOLE(R32G32B32, RGB32),
    FLOAT(R32G32B32, RGB32),
    WHOLE(R32G32B32A32, RGBA32),
    FLOAT(R32G32B32A32, RGBA32),
    PLAIN(A2B10G10R10_UNORM_PACK32, RGB10_A2),
    PLAIN(A2B10G10R10_UINT_PACK32, RGB10_A2_UINT),
    PLAIN(R5G6B5_UNORM_PACK16, B5_G6_R5),
    PLAIN(A1R5G5B5_UNORM_PACK16, BGR5_A1),
    PLAIN(B4G4R4A4_UNORM_PACK16, ARGB4),
    PLAIN(B10G11R11_UFLOAT_PACK32, RG11_B10F),
    PLAIN(E5B9G9R9_UFLOAT_PACK32, RGB9_E5),
    [VK_FORMAT_D16_UNORM] = {{TW_FORMAT_R16}, .has_depth = true},
    [VK_FORMAT_D32_SFLOAT] = {{TW_FORMAT_R32F}, .has_depth = true},
    [VK_FORMAT_S8_UINT] = {.planes = {TW_FORMAT_NONE, TW_FORMAT_R8_UINT}},
    [VK_FORMAT_D16_UNORM_S8_UINT] = {{TW_FORMAT_R16, TW_FORMAT_R8_UINT}, .has_depth = true},
    [VK_FORMAT_D32_SFLOAT_S8_UINT] = {{TW_FORMAT_R32F, TW_FORMAT_R8_UINT}, .has_depth = true},
    COLOR_BLOCKS(BC1_RGB, BC1_RGB, 4, 4, 8),
    COLOR_BLOCKS(BC1_RGBA, BC1_RGBA, 4, 4, 8),
    COLOR_BLOCKS(BC2, BC2, 4, 4, 16),
    COLOR_BLOCKS(BC3, BC3, 4, 4, 16),
    DATA_BLOCKS(BC4, BC4, 4, 4, 8),
    DATA_BLOCKS(BC5, BC5, 4, 4, 16),
    BLOCKS(BC6H_UFLOAT, RGBA16F, BC6H, 4, 4, 16),
    BLOCKS(BC6H_SFLOAT, RGBA16F, BC6H_SIGNED, 4, 4, 16),
    COLOR_BLOCKS(BC7, BC7, 4, 4, 16),
    COLOR_BLOCKS(ETC2_R8G8B8, ETC2_RGB, 4, 4, 8),
    COLOR_BLOCKS(ETC2_R8G8B8A1, ETC2_RGB_A1, 4, 4, 8),
    COLOR_BLOCKS(ETC2_R8G8B8A8, ETC2_RGBA, 4, 4, 16),
    DATA_BLOCKS(EAC_R11, EAC_R11, 4, 4, 8),
    DATA_BLOCKS(EAC_R11G11, EAC_RG11, 4, 4, 16),
    ASTC(4, 4),
    ASTC(5, 4),
    ASTC(5, 5),
    ASTC(6, 5),
    ASTC(6, 6),
    ASTC(8, 5),
    ASTC(8, 6),
    ASTC(8, 8),
    ASTC(10, 5),
    ASTC(10, 6),
    ASTC(10, 8),
    ASTC(10, 10),
    ASTC(12, 10),
    ASTC(12, 12),
};

DriverFormat format_from(VkFormat format) {
    return (uint32_t)format < LENGTH_OF(formats) ? formats[format] : (DriverFormat){0};
}

enum {
    READABLE = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_BLIT_SRC_BIT |
               VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT,
    FILTERED = VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT,
};

static VkFormatProperties color_features(tw_format format) {
    const tw_format_info info = tw_format_describe(format);
    const bool srgb = format == TW_FORMAT_RGBA8_SRGB || format == TW_FORMAT_BGRA8_SRGB;
    VkFormatFeatureFlags image = READABLE | (info.holds_integers ? 0 : FILTERED),
                         buffer = VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    if (info.bytes == 12) return (VkFormatProperties){.bufferFeatures = buffer};
    buffer |= VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    if (format != TW_FORMAT_RGB9_E5) {
        image |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT |
                 (info.holds_integers ? 0 : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) |
                 (srgb ? 0 : VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT);
        buffer |= VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
    }
    if (format == TW_FORMAT_R32_UINT || format == TW_FORMAT_R32_SINT) {
        image |= VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT;
        buffer |= VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT;
    }
    return (VkFormatProperties){image, image, srgb ? 0 : buffer};
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat name,
                                         VkFormatProperties *out) {
    const DriverFormat format = format_from(name);
    *out = (VkFormatProperties){0};
    if (format.has_depth || format.planes[PLANE_STENCIL]) {
        out->optimalTilingFeatures = READABLE | VK_FORMAT_FEATURE_BLIT_DST_BIT |
                                     VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                     (format.has_depth ? FILTERED : 0);
    } else if (format.compression.codec) {
        out->optimalTilingFeatures = READABLE | FILTERED;
    } else if (format.planes[PLANE_MAIN]) {
        *out = color_features(format.planes[PLANE_MAIN]);
    }
}

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format,
                                          VkFormatProperties2 *out) {
    vkGetPhysicalDeviceFormatProperties(physical, format, &out->formatProperties);
}

enum {
    ATTACHABLE =
        VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
};

static bool allows_usage(VkFormatFeatureFlags features, VkImageUsageFlags usage) {
    static const struct {
        VkImageUsageFlags usage;
        VkFormatFeatureFlags needs;
    } rules[] = {
        {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
         VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, ATTACHABLE},
    };
    for (uint32_t i = 0; i < LENGTH_OF(rules); i++) {
        if (usage & rules[i].usage && !(features & rules[i].needs)) return false;
    }
    return true;
}

VkResult vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice physical, VkFormat name,
                                                  VkImageType type, VkImageTiling tiling,
                                                  VkImageUsageFlags usage, VkImageCreateFlags flags,
                                                  VkImageFormatProperties *out) {
    const VkImageCreateFlags known_flags =
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
        VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT |
        VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    const DriverFormat format = format_from(name);
    const bool linear = tiling == VK_IMAGE_TILING_LINEAR, flat = type == VK_IMAGE_TYPE_2D;
    VkFormatProperties all;
    vkGetPhysicalDeviceFormatProperties(physical, name, &all);
    const VkFormatFeatureFlags features =
        linear ? all.linearTilingFeatures : all.optimalTilingFeatures;
    /* With extended usage, it is enough that a view's format has the usage. */
    const bool by_views = flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT && all.linearTilingFeatures;
    *out = (VkImageFormatProperties){0};
    if (!features || flags & ~known_flags || (linear && !flat) ||
        (format.compression.codec && type == VK_IMAGE_TYPE_1D) ||
        !allows_usage(by_views ? color_features(TW_FORMAT_RGBA8).optimalTilingFeatures : features,
                      usage))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    const VkPhysicalDeviceLimits *limits = &device_properties.limits;
    const uint32_t side = flat                       ? limits->maxImageDimension2D
                          : type == VK_IMAGE_TYPE_1D ? limits->maxImageDimension1D
                                                     : limits->maxImageDimension3D;
    const bool multisampled = flat && !linear && features & ATTACHABLE &&
                              !(flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) &&
                              !(usage & VK_IMAGE_USAGE_STORAGE_BIT);
    *out = (VkImageFormatProperties){
        {side, type == VK_IMAGE_TYPE_1D ? 1 : side, type == VK_IMAGE_TYPE_3D ? side : 1},
        .maxMipLevels = linear ? 1 : floor_log2(side) + 1,
        .maxArrayLayers = linear || type == VK_IMAGE_TYPE_3D ? 1 : limits->maxImageArrayLayers,
        .sampleCounts = multisampled ? SAMPLE_COUNTS : 1,
        .maxResourceSize = (VkDeviceSize)1 << 31};
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice physical,
                                                   const VkPhysicalDeviceImageFormatInfo2 *info,
                                                   VkImageFormatProperties2 *out) {
    const VkPhysicalDeviceExternalImageFormatInfo *external =
        CHAINED(info, PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    const VkFormat format = external && external->handleType ? VK_FORMAT_UNDEFINED : info->format;
    return vkGetPhysicalDeviceImageFormatProperties(physical, format, info->type, info->tiling,
                                                    info->usage, info->flags,
                                                    &out->imageFormatProperties);
}

/* No format can be sparse. */

void vkGetPhysicalDeviceSparseImageFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                                    VkImageType type, VkSampleCountFlagBits samples,
                                                    VkImageUsageFlags usage, VkImageTiling tiling,
                                                    uint32_t *count,
                                                    VkSparseImageFormatProperties *out) {
    *count = 0;
}

void vkGetPhysicalDeviceSparseImageFormatProperties2(
    VkPhysicalDevice physical, const VkPhysicalDeviceSparseImageFormatInfo2 *info, uint32_t *count,
    VkSparseImageFormatProperties2 *out) {
    *count = 0;
}
