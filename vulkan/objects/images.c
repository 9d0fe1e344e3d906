/* Images and their views. Both tilings have the core's own layout, whose rows a program can reach
   through vkGetImageSubresourceLayout. Many programs, Khronos's own among them, take that layout's
   offset to be 0, so a linear image has no border before its first texel. */
#include "vulkan/objects/resources.h"
#include "vulkan/present/swapchain.h"

static bool is_written_unseen(const VkImageCreateInfo *info) {
    const bool takes_atomics =
        info->format == VK_FORMAT_R32_UINT || info->format == VK_FORMAT_R32_SINT ||
        info->format == VK_FORMAT_R32_SFLOAT || info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    return info->tiling == VK_IMAGE_TILING_LINEAR || info->flags & VK_IMAGE_CREATE_ALIAS_BIT ||
           (info->usage & VK_IMAGE_USAGE_STORAGE_BIT && takes_atomics);
}

VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkImage *out) {
    static const tw_shape shapes[] = {TW_SHAPE_1D, TW_SHAPE_2D, TW_SHAPE_3D};
    struct VkImage_T image = {format_from(info->format), .written_unseen = is_written_unseen(info)};
    tw_error error;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        image.descs[plane] =
            (tw_texture_desc){info->extent.width,
                              info->extent.height,
                              image.format.planes[plane],
                              image.format.compression,
                              .level_count = info->mipLevels,
                              .shape = shapes[info->imageType],
                              .layers = info->extent.depth * info->arrayLayers,
                              .samples = info->samples,
                              .borderless = info->tiling == VK_IMAGE_TILING_LINEAR};
        if (!image.format.planes[plane]) continue;
        const size_t bytes = tw_texture_bytes(&image.descs[plane], &error);
        if (!bytes && error.status == TW_ERROR_UNSUPPORTED) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        if (!bytes) return result_of(&error);
        image.plane_bytes[plane] = round_up(bytes, MEMORY_ALIGNMENT);
    }
    if (!image_bytes(&image)) {
        tw_error_set(&error, TW_ERROR_UNSUPPORTED, "an image cannot have format %d", info->format);
        return result_of(&error);
    }
    if (!(*out = object_new(device, allocator, sizeof image))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    **out = image;
    return VK_SUCCESS;
}

static void destroy_planes(tw_texture *planes[PLANE_COUNT]) {
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        tw_texture_destroy(planes[plane]);
        planes[plane] = NULL;
    }
}

void vkDestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *allocator) {
    if (image) destroy_planes(image->planes);
    object_free(image);
}

void vkGetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out) {
    *out = memory_requirements(image_bytes(image), NULL);
}

void vkGetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                   VkMemoryRequirements2 *out) {
    out->memoryRequirements = memory_requirements(image_bytes(info->image), out);
}

void vkGetImageSparseMemoryRequirements(VkDevice device, VkImage image, uint32_t *count,
                                        VkSparseImageMemoryRequirements *out) {
    *count = 0;
}

void vkGetImageSparseMemoryRequirements2(VkDevice device,
                                         const VkImageSparseMemoryRequirementsInfo2 *info,
                                         uint32_t *count, VkSparseImageMemoryRequirements2 *out) {
    *count = 0;
}

/* A linear image has one plane, level and layer. */
void vkGetImageSubresourceLayout(VkDevice device, VkImage image, const VkImageSubresource *part,
                                 VkSubresourceLayout *out) {
    const tw_texture_desc *desc = &image->descs[PLANE_MAIN];
    const tw_placement place = tw_texture_placement(desc, 0, 0);
    *out = (VkSubresourceLayout){place.offset, place.row_bytes * desc->height, place.row_bytes,
                                 place.layer_bytes, place.layer_bytes};
}

static void label_planes(VkImage image) {
    const char *name = image->name.text;
    const bool has_both = image->planes[PLANE_MAIN] && *name;
    tw_texture_set_label(image->planes[PLANE_MAIN], name);
    tw_texture_set_label(image->planes[PLANE_STENCIL],
                         name_join(name, " ", has_both ? "(stencil)" : "").text);
}

void image_set_name(VkImage image, const char *text) {
    name_set(&image->name, text);
    label_planes(image);
}

VkResult vkBindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory,
                           VkDeviceSize offset) {
    memory->users++;
    image->memory = memory;
    for (Plane plane = 0; plane < PLANE_COUNT; offset += image->plane_bytes[plane++]) {
        tw_error error;
        image->descs[plane].memory = memory->data + offset;
        if (image->plane_bytes[plane] &&
            !(image->planes[plane] = tw_texture_create(&image->descs[plane], &error))) {
            destroy_planes(image->planes);
            return result_of(&error);
        }
    }
    if (*image->name.text) label_planes(image);
    return VK_SUCCESS;
}

static VkResult bind_image(VkDevice device, const VkBindImageMemoryInfo *info) {
    const VkBindImageMemorySwapchainInfoKHR *alias =
        CHAINED(info, BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
    return alias && alias->swapchain
               ? swapchain_bind_alias(alias->swapchain, alias->imageIndex, info->image)
               : vkBindImageMemory(device, info->image, info->memory, info->memoryOffset);
}

VkResult vkBindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *infos) {
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; !result && i < count; i++) result = bind_image(device, &infos[i]);
    return result;
}

static tw_texture_view_desc describe_view(const VkImageViewCreateInfo *info, Plane plane) {
    static const tw_shape shapes[] = {
        [VK_IMAGE_VIEW_TYPE_1D] = TW_SHAPE_1D,     [VK_IMAGE_VIEW_TYPE_1D_ARRAY] = TW_SHAPE_1D,
        [VK_IMAGE_VIEW_TYPE_2D] = TW_SHAPE_2D,     [VK_IMAGE_VIEW_TYPE_2D_ARRAY] = TW_SHAPE_2D,
        [VK_IMAGE_VIEW_TYPE_CUBE] = TW_SHAPE_CUBE, [VK_IMAGE_VIEW_TYPE_CUBE_ARRAY] = TW_SHAPE_CUBE,
        [VK_IMAGE_VIEW_TYPE_3D] = TW_SHAPE_3D};
    _Static_assert((int)TW_SWIZZLE_A == VK_COMPONENT_SWIZZLE_A, "both have the same numbers");
    const VkImageSubresourceRange *range = &info->subresourceRange;
    const VkComponentMapping *from = &info->components;
    const bool all_layers =
        range->layerCount == VK_REMAINING_ARRAY_LAYERS || info->viewType == VK_IMAGE_VIEW_TYPE_3D;
    return (tw_texture_view_desc){
        shapes[info->viewType],
        format_from(info->format).planes[plane],
        range->baseMipLevel,
        range->levelCount == VK_REMAINING_MIP_LEVELS ? 0 : range->levelCount,
        range->baseArrayLayer,
        all_layers ? 0 : range->layerCount,
        {(tw_swizzle)from->r, (tw_swizzle)from->g, (tw_swizzle)from->b, (tw_swizzle)from->a}};
}

/* A view of the core has its texture's codec, but BC6H's two formats differ in theirs. */
static tw_texture *texture_to_view(VkImageView view, VkFormat format, Plane plane,
                                   tw_error *error) {
    tw_texture_desc desc = view->image->descs[plane];
    const tw_codec codec = format_from(format).compression.codec;
    if (codec == desc.compression.codec) return view->image->planes[plane];
    desc.compression.codec = codec;
    return view->recoded = tw_texture_create(&desc, error);
}

VkResult vkCreateImageView(VkDevice device, const VkImageViewCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkImageView *out) {
    VkImageView view = object_new(device, allocator, sizeof *view);
    if (!view) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkImage image = view->image = info->image;
    const bool reads_main = planes_of(info->subresourceRange.aspectMask) >> PLANE_MAIN & 1;
    view->sampled = reads_main && image->plane_bytes[PLANE_MAIN] ? PLANE_MAIN : PLANE_STENCIL;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        tw_error error;
        view->descs[plane] = describe_view(info, plane);
        if (!image->plane_bytes[plane]) continue;
        tw_texture *whole = texture_to_view(view, info->format, plane, &error);
        if (whole) view->planes[plane] = tw_texture_view(whole, &view->descs[plane], &error);
        if (view->planes[plane]) continue;
        vkDestroyImageView(device, view, allocator);
        return result_of(&error);
    }
    *out = view;
    return VK_SUCCESS;
}

void vkDestroyImageView(VkDevice device, VkImageView view, const VkAllocationCallbacks *allocator) {
    if (!view) return;
    destroy_planes(view->planes);
    tw_texture_destroy(view->recoded);
    object_free(view);
}

/* A count of 0 reaches to the end. */
static bool ranges_overlap(uint32_t first_a, uint32_t count_a, uint32_t first_b, uint32_t count_b) {
    return (!count_b || first_a < first_b + count_b) && (!count_a || first_b < first_a + count_a);
}

bool views_overlap(VkImageView a, VkImageView b) {
    const tw_texture_view_desc *x = a->descs, *y = b->descs;
    return a->image == b->image &&
           ranges_overlap(x->first_level, x->level_count, y->first_level, y->level_count) &&
           ranges_overlap(x->first_layer, x->layer_count, y->first_layer, y->layer_count);
}
