#include "bench/vulkan/texture.h"

#include <string.h>

static VkExtent3D level_extent(const tw_texture_desc *desc, uint32_t level) {
    return (VkExtent3D){api_level_side(desc->width, level), api_level_side(desc->height, level), 1};
}

static VkOffset3D level_corner(const tw_texture_desc *desc, uint32_t level) {
    const VkExtent3D extent = level_extent(desc, level);
    return (VkOffset3D){(int32_t)extent.width, (int32_t)extent.height, 1};
}

static size_t level_size(const tw_texture_desc *desc, uint32_t level) {
    const VkExtent3D extent = level_extent(desc, level);
    return (size_t)extent.width * extent.height * 4;
}

static VkImageSubresourceLayers level_layers(uint32_t level) {
    return (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1};
}

static VkAccessFlags access_in(VkImageLayout layout) {
    switch (layout) {
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:
        return VK_ACCESS_TRANSFER_WRITE_BIT;
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
        return VK_ACCESS_TRANSFER_READ_BIT;
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
        return VK_ACCESS_SHADER_READ_BIT;
    default:
        return 0;
    }
}

static void change_layout(VkCommandBuffer commands, VkImage image, uint32_t first_level,
                          uint32_t level_count, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = access_in(from),
        .dstAccessMask = access_in(to),
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, first_level, level_count, 0, 1},
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0,
                         0, NULL, 0, NULL, 1, &barrier);
}

static void fill_levels(VkCommandBuffer commands, VkImage image, const ApiTexture *texture,
                        const Buffer *staging) {
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                        read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const tw_texture_desc *desc = texture->desc;
    change_layout(commands, image, 0, texture->level_count, VK_IMAGE_LAYOUT_UNDEFINED, written);
    VkDeviceSize offset = 0;
    for (uint32_t level = 0; level < texture->level_count; level++) {
        if (level < desc->level_count) {
            const VkBufferImageCopy copy = {.bufferOffset = offset,
                                            .imageSubresource = level_layers(level),
                                            .imageExtent = level_extent(desc, level)};
            memcpy(staging->bytes + offset, desc->levels[level], level_size(desc, level));
            vkCmdCopyBufferToImage(commands, staging->handle, image, written, 1, &copy);
            offset += level_size(desc, level);
        } else {
            const VkImageBlit blit = {
                .srcSubresource = level_layers(level - 1),
                .srcOffsets[1] = level_corner(desc, level - 1),
                .dstSubresource = level_layers(level),
                .dstOffsets[1] = level_corner(desc, level),
            };
            vkCmdBlitImage(commands, image, read, image, written, 1, &blit, VK_FILTER_LINEAR);
        }
        change_layout(commands, image, level, 1, written, read);
    }
    change_layout(commands, image, 0, texture->level_count, read,
                  VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

bool texture_create(Image *image, Device *device, const ApiTexture *texture, Buffer *staging,
                    tw_error *error) {
    const tw_texture_desc *desc = texture->desc;
    VkDeviceSize size = 0;
    for (uint32_t level = 0; level < desc->level_count; level++) size += level_size(desc, level);
    if (staging->size < size) {
        buffer_destroy(staging, device);
        if (!buffer_create(staging, device, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, error))
            return false;
    }
    const ImageDesc info = {
        .format = texture->srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {desc->width, desc->height},
        .level_count = texture->level_count,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    if (!image_create(image, device, &info, error) || !device_record(device, error)) return false;
    fill_levels(device->commands, image->handle, texture, staging);
    return device_run(device, error);
}

bool texture_create_sampler(VkSampler *created, const Device *device, const tw_sampler *sampler,
                            tw_error *error) {
    static const VkSamplerAddressMode wraps[] = {
        [TW_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [TW_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [TW_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
    };
    static const VkFilter filters[] = {
        [TW_FILTER_LINEAR] = VK_FILTER_LINEAR, [TW_FILTER_NEAREST] = VK_FILTER_NEAREST};
    const VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filters[sampler->magnify],
        .minFilter = filters[sampler->minify],
        .mipmapMode = sampler->mip == TW_MIP_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                    : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = wraps[sampler->wrap_u],
        .addressModeV = wraps[sampler->wrap_v],
        /* A quarter keeps to the first level, and still tells minifying from magnifying. */
        .maxLod = sampler->mip == TW_MIP_NONE ? 0.25f : VK_LOD_CLAMP_NONE,
    };
    return VK_TRY(error, vkCreateSampler, device->handle, &info, NULL, created);
}
