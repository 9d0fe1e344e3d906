#include <math.h>

#include "tilewright/lanes.h"
#include "vulkan/objects/resources.h"

static tw_wrap wrap_from(VkSamplerAddressMode mode) {
    return mode == VK_SAMPLER_ADDRESS_MODE_REPEAT            ? TW_WRAP_REPEAT
           : mode == VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT ? TW_WRAP_MIRROR
           : mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER ? TW_WRAP_BORDER
                                                             : TW_WRAP_CLAMP;
}

static void set_border(float border[4], const VkSamplerCreateInfo *info) {
    const VkBorderColor color = info->borderColor;
    const VkSamplerCustomBorderColorCreateInfoEXT *custom =
        CHAINED(info, SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
    if (color > VK_BORDER_COLOR_INT_OPAQUE_WHITE) {
        if (custom) memcpy(border, &custom->customBorderColor, 4 * sizeof *border);
        return;
    }
    const bool whole =
        color == VK_BORDER_COLOR_INT_OPAQUE_BLACK || color == VK_BORDER_COLOR_INT_OPAQUE_WHITE;
    const float one = whole ? tw_float_from_bits(1) : 1;
    for (int k = 0; k < 3; k++) border[k] = color >= VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE ? one : 0;
    border[3] = color >= VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK ? one : 0;
}

VkResult vkCreateSampler(VkDevice device, const VkSamplerCreateInfo *info,
                         const VkAllocationCallbacks *allocator, VkSampler *out) {
    if (!(*out = object_new(device, allocator, sizeof **out))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const float least = fminf(info->minLod, TW_MAX_LEVELS);
    const bool limited = info->maxLod < TW_MAX_LEVELS;
    (*out)->state = (tw_sampler){
        .wrap_u = wrap_from(info->addressModeU),
        .wrap_v = wrap_from(info->addressModeV),
        .wrap_w = wrap_from(info->addressModeW),
        .magnify = info->magFilter == VK_FILTER_NEAREST ? TW_FILTER_NEAREST : TW_FILTER_LINEAR,
        .minify = info->minFilter == VK_FILTER_NEAREST ? TW_FILTER_NEAREST : TW_FILTER_LINEAR,
        .mip = info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_NEAREST ? TW_MIP_NEAREST : TW_MIP_LINEAR,
        .anisotropy =
            info->anisotropyEnable ? (uint32_t)fminf(fmaxf(info->maxAnisotropy, 1), 16) : 0,
        .compare = info->compareEnable ? compare_from(info->compareOp) : TW_COMPARE_DEFAULT,
        .bias = info->mipLodBias,
        .least_level = fmaxf(least, -TW_MAX_LEVELS),
        .greatest_level = limited ? fmaxf(info->maxLod, fmaxf(least, -TW_MAX_LEVELS)) : 0,
        .has_greatest_level = limited,
        .unnormalized = info->unnormalizedCoordinates,
    };
    set_border((*out)->state.border, info);
    return VK_SUCCESS;
}

void vkDestroySampler(VkDevice device, VkSampler sampler, const VkAllocationCallbacks *allocator) {
    object_free(sampler);
}

/* Valid programs call neither, as the device does not have the feature. */

VkResult vkCreateSamplerYcbcrConversion(VkDevice device,
                                        const VkSamplerYcbcrConversionCreateInfo *info,
                                        const VkAllocationCallbacks *allocator,
                                        VkSamplerYcbcrConversion *out) {
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

void vkDestroySamplerYcbcrConversion(VkDevice device, VkSamplerYcbcrConversion conversion,
                                     const VkAllocationCallbacks *allocator) {
}
