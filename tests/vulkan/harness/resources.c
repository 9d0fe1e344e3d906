#include <stdio.h>

#include "tests/vulkan/harness.h"

enum { LARGEST_TEXEL = 16 };

VkDeviceMemory make_memory(VkDeviceSize bytes) {
    VkDeviceMemory memory;
    const VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = bytes};
    OK(vkAllocateMemory(vk.device, &info, NULL, &memory));
    keep(VK_OBJECT_TYPE_DEVICE_MEMORY, memory);
    return memory;
}

Buffer make_buffer(const void *data, size_t bytes) {
    const VkBufferUsageFlags every_usage = 2 * VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT - 1;
    Buffer buffer = {.handle = CREATE(Buffer, .size = bytes, .usage = every_usage)};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk.device, buffer.handle, &needs);
    buffer.memory = make_memory(needs.size);
    OK(vkBindBufferMemory(vk.device, buffer.handle, buffer.memory, 0));
    void *mapped;
    OK(vkMapMemory(vk.device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    buffer.bytes = data ? memcpy(mapped, data, bytes) : memset(mapped, 0, bytes);
    return buffer;
}

VkImageAspectFlags aspects_of(VkFormat format) {
    if (format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT)
        return VK_IMAGE_ASPECT_COLOR_BIT;
    return (format != VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
           (format >= VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

static VkImageUsageFlags usage_of(const ImageDesc *desc) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(vk.physical, desc->format, &properties);
    const VkFormatFeatureFlags features =
        desc->tiling ? properties.linearTilingFeatures : properties.optimalTilingFeatures;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                              VK_IMAGE_USAGE_SAMPLED_BIT;
    if (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT && desc->samples == 1)
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    if (features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
        usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    return usage;
}

static VkImageSubresourceRange all_of(const Image *image) {
    return (VkImageSubresourceRange){image->aspects, 0, image->desc.levels, 0, image->desc.layers};
}

VkImageView make_view(const Image *image, VkImageSubresourceRange range) {
    return CREATE(ImageView, .image = image->handle, .format = image->desc.format,
                  .viewType = image->desc.depth > 1  ? VK_IMAGE_VIEW_TYPE_3D
                              : range.layerCount > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                                     : VK_IMAGE_VIEW_TYPE_2D,
                  .subresourceRange = range);
}

void discard_image(const Image *image) {
    const VkImageMemoryBarrier change = {TYPE(IMAGE_MEMORY_BARRIER),
                                         .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                         .dstAccessMask =
                                             VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                         .newLayout = GENERAL,
                                         .image = image->handle,
                                         .subresourceRange = all_of(image)};
    vkCmdPipelineBarrier(vk.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &change);
}

static VkBufferImageCopy whole_level(const ImageDesc *desc, VkImageAspectFlags aspect,
                                     uint32_t level) {
    return (VkBufferImageCopy){.imageSubresource = {aspect, level, 0, desc->layers},
                               .imageExtent = {max_uint(desc->width >> level, 1),
                                               max_uint(desc->height >> level, 1),
                                               max_uint(desc->depth >> level, 1)}};
}

static size_t texel_count(const ImageDesc *desc) {
    return (size_t)desc->width * desc->height * desc->depth * desc->layers;
}

Image make_image(ImageDesc desc) {
    if (!desc.format) desc.format = VK_FORMAT_R8G8B8A8_UNORM;
    desc.layers = max_uint(desc.layers, 1);
    desc.levels = max_uint(desc.levels, 1);
    desc.samples = max_uint(desc.samples, 1);
    desc.depth = max_uint(desc.depth, 1);
    Image image = {desc, .aspects = aspects_of(desc.format), .usage = usage_of(&desc)};
    image.handle = CREATE(Image, .flags = desc.flags,
                          .imageType = desc.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                          .format = desc.format, .extent = {desc.width, desc.height, desc.depth},
                          .mipLevels = desc.levels, .arrayLayers = desc.layers,
                          .samples = desc.samples, .tiling = desc.tiling, .usage = image.usage);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(vk.device, image.handle, &needs);
    if (!desc.memory) image.desc.memory = make_memory(needs.size);
    OK(vkBindImageMemory(vk.device, image.handle, image.desc.memory, 0));
    image.view = make_view(&image, all_of(&image));
    discard_image(&image);
    return image;
}

Image make_filled_image(ImageDesc desc, const void *texels, size_t bytes) {
    const Image image = make_image(desc);
    const VkBufferImageCopy copy = whole_level(&image.desc, image.aspects, 0);
    vkCmdCopyBufferToImage(vk.commands, make_buffer(texels, bytes).handle, image.handle, GENERAL, 1,
                           &copy);
    barrier();
    return image;
}

Buffer read_level(const Image *image, VkImageAspectFlags aspect, uint32_t level) {
    const Buffer buffer = make_buffer(NULL, texel_count(&image->desc) * LARGEST_TEXEL);
    const VkBufferImageCopy copy = whole_level(&image->desc, aspect, level);
    barrier();
    vkCmdCopyImageToBuffer(vk.commands, image->handle, GENERAL, buffer.handle, 1, &copy);
    finish();
    return buffer;
}

Buffer read_image(const Image *image) {
    return read_level(image, image->aspects & -image->aspects, 0);
}

static const char letters[] = ".rgbyw";
static const uint32_t colors[] = {0, RED, GREEN, BLUE, YELLOW, WHITE};

static char letter_of(uint32_t color) {
    for (uint32_t i = 0; i < LENGTH_OF(colors); i++) {
        if (colors[i] == color) return letters[i];
    }
    return '?';
}

Image make_picture(const char *const *rows) {
    uint32_t texels[1024], count = 0, height = 0;
    do {
        for (const char *each = rows[height]; *each; each++)
            texels[count++] = colors[strchr(letters, *each) - letters];
    } while (rows[++height]);
    return make_filled_image((ImageDesc){(uint32_t)strlen(rows[0]), .height = height}, texels,
                             count * sizeof *texels);
}

void expect_picture(const Image *image, const char *const *rows, const char *file, int line) {
    const uint32_t *texels = read_image(image).words, width = image->desc.width;
    char found[1024] = "", wanted[sizeof found] = "", *end = found;
    EXPECT(2 * texel_count(&image->desc) < sizeof found, "%s:%d: it is too large", file, line);
    for (uint32_t i = 0; i < texel_count(&image->desc); i++) {
        if (i % width == 0) *end++ = '\n';
        *end++ = letter_of(texels[i]);
    }
    for (; *rows; rows++)
        snprintf(wanted + strlen(wanted), sizeof wanted - strlen(wanted), "\n%s", *rows);
    EXPECT(!strcmp(found, wanted), "%s:%d: the picture is%s\nand should be%s", file, line, found,
           wanted);
}

void expect_words(const void *found, const void *wanted, size_t count, const char *file, int line) {
    for (size_t i = 0; i < count; i++) {
        union {
            uint32_t bits;
            float value;
        } a, b;
        memcpy(&a, (const uint8_t *)found + i * sizeof a, sizeof a);
        memcpy(&b, (const uint8_t *)wanted + i * sizeof b, sizeof b);
        EXPECT(a.bits == b.bits, "%s:%d: word %zu is %#x (%g), and should be %#x (%g)", file, line,
               i, a.bits, a.value, b.bits, b.value);
    }
}
