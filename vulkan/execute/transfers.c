/* Copies, blits and resolves. */
#include <stdlib.h>

#include "vulkan/execute/executor.h"

void run_copy_buffer(Executor *executor, VkBuffer from, VkBuffer to, uint32_t count,
                     const VkBufferCopy *regions) {
    executor_finish(executor);
    for (const VkBufferCopy *each = regions; each < regions + count; each++)
        memmove(to->data + each->dstOffset, from->data + each->srcOffset, each->size);
}

void run_update_buffer(Executor *executor, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize bytes,
                       const void *data) {
    executor_finish(executor);
    if (bytes) memcpy(buffer->data + offset, data, bytes);
}

void run_fill_buffer(Executor *executor, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize bytes,
                     uint32_t word) {
    executor_finish(executor);
    uint32_t *words = (uint32_t *)(buffer->data + offset);
    TW_EACH_OF (i, buffer_range(buffer, offset, bytes) / sizeof word) words[i] = word;
}

/* The core counts a 3D image's depth as layers. */
static tw_region region_of(VkImage image, uint64_t plane, const VkImageSubresourceLayers *part,
                           VkOffset3D offset, VkExtent3D extent) {
    const bool deep = image_is_3d(image);
    return (tw_region){image->planes[plane],
                       part->mipLevel,
                       (uint32_t)offset.x,
                       (uint32_t)offset.y,
                       deep ? (uint32_t)offset.z : part->baseArrayLayer,
                       extent.width,
                       extent.height,
                       deep ? extent.depth : part->layerCount};
}

/* To the core, a size of zero would mean all the rest. */
static bool has_texels(const tw_region *region) {
    return region->texture && region->width && region->height && region->layers;
}

static tw_pitch pitch_of(VkImage image, uint64_t plane, const VkBufferImageCopy *copy) {
    const tw_compression blocks = image->format.compression;
    const uint32_t across = copy->bufferRowLength ? copy->bufferRowLength : copy->imageExtent.width,
                   down =
                       copy->bufferImageHeight ? copy->bufferImageHeight : copy->imageExtent.height;
    const size_t row_bytes =
        blocks.codec ? (size_t)divide_up(across, blocks.block_width) * image->format.block_bytes
                     : (size_t)across * tw_format_describe(image->format.planes[plane]).bytes;
    return (tw_pitch){row_bytes,
                      row_bytes * (blocks.codec ? divide_up(down, blocks.block_height) : down)};
}

static void copy_texels(Executor *executor, VkBuffer buffer, VkImage image,
                        const VkBufferImageCopy *copy, bool to_image) {
    tw_context *context = executor->gpu->context;
    uint8_t *data = buffer->data + copy->bufferOffset;
    EACH_BIT (plane, planes_of(copy->imageSubresource.aspectMask)) {
        const tw_region region =
            region_of(image, plane, &copy->imageSubresource, copy->imageOffset, copy->imageExtent);
        const tw_pitch pitch = pitch_of(image, plane, copy);
        if (!has_texels(&region)) continue;
        executor_check(executor,
                       to_image ? tw_upload(context, &region, data, &pitch, &executor->error)
                                : tw_download(context, &region, data, &pitch, &executor->error));
        if (!to_image && !region.level && !image->format.compression.codec &&
            copy->imageSubresource.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT)
            picture_offer(&executor->images.read_back, region.texture, region.layer);
    }
}

void run_copy_buffer_to_image(Executor *executor, VkBuffer buffer, VkImage image,
                              VkImageLayout layout, uint32_t count,
                              const VkBufferImageCopy *regions) {
    for (uint32_t i = 0; i < count; i++) copy_texels(executor, buffer, image, &regions[i], true);
}

void run_copy_image_to_buffer(Executor *executor, VkImage image, VkImageLayout layout,
                              VkBuffer buffer, uint32_t count, const VkBufferImageCopy *regions) {
    for (uint32_t i = 0; i < count; i++) copy_texels(executor, buffer, image, &regions[i], false);
}

static void copy_or_resolve(Executor *executor, VkImage source, VkImage target,
                            const VkImageCopy *copy, bool resolves) {
    EACH_BIT (plane, planes_of(copy->srcSubresource.aspectMask)) {
        const tw_region from = region_of(source, plane, &copy->srcSubresource, copy->srcOffset,
                                         copy->extent),
                        to = region_of(target, plane, &copy->dstSubresource, copy->dstOffset,
                                       copy->extent);
        if (has_texels(&from))
            executor_transfer(executor, resolves ? COMMAND_RESOLVE : COMMAND_COPY,
                              (Transfer){from, to, .resolve = TW_RESOLVE_AVERAGE});
    }
}

void run_copy_image(Executor *executor, VkImage source, VkImageLayout source_layout, VkImage target,
                    VkImageLayout target_layout, uint32_t count, const VkImageCopy *regions) {
    for (uint32_t i = 0; i < count; i++)
        copy_or_resolve(executor, source, target, &regions[i], false);
}

void run_resolve_image(Executor *executor, VkImage source, VkImageLayout source_layout,
                       VkImage target, VkImageLayout target_layout, uint32_t count,
                       const VkImageResolve *regions) {
    for (const VkImageResolve *each = regions; each < regions + count; each++)
        copy_or_resolve(executor, source, target,
                        &(VkImageCopy){each->srcSubresource, each->srcOffset, each->dstSubresource,
                                       each->dstOffset, each->extent},
                        true);
}

/* Also turns over each of `flips` along whose axis the corners run backwards. */
static tw_region region_between(VkImage image, uint64_t plane, const VkImageSubresourceLayers *part,
                                const VkOffset3D corners[2], bool flips[3]) {
    const VkOffset3D a = corners[0], b = corners[1];
    flips[0] ^= b.x < a.x;
    flips[1] ^= b.y < a.y;
    flips[2] ^= b.z < a.z;
    return region_of(
        image, plane, part, (VkOffset3D){min_int(a.x, b.x), min_int(a.y, b.y), min_int(a.z, b.z)},
        (VkExtent3D){(uint32_t)abs(b.x - a.x), (uint32_t)abs(b.y - a.y), (uint32_t)abs(b.z - a.z)});
}

void run_blit_image(Executor *executor, VkImage source, VkImageLayout source_layout, VkImage target,
                    VkImageLayout target_layout, uint32_t count, const VkImageBlit *regions,
                    VkFilter filter) {
    image_renew(executor, source);
    for (const VkImageBlit *each = regions; each < regions + count; each++) {
        EACH_BIT (plane, planes_of(each->srcSubresource.aspectMask)) {
            Transfer blit = {.filter = filter ? TW_FILTER_LINEAR : TW_FILTER_NEAREST};
            blit.from =
                region_between(source, plane, &each->srcSubresource, each->srcOffsets, blit.flip);
            blit.to =
                region_between(target, plane, &each->dstSubresource, each->dstOffsets, blit.flip);
            if (has_texels(&blit.from) && has_texels(&blit.to))
                executor_transfer(executor, COMMAND_BLIT, blit);
        }
    }
}
