/* Each color format's channels lie where its name says, and each use that it is offered for works.
 */
#include "tests/vulkan/harness.h"

typedef struct Layout {
    VkFormat format;
    uint32_t words[4]; /* of the color below */
} Layout;

#define LAYOUT(name, ...) \
    { \
        VK_FORMAT_##name, { \
            __VA_ARGS__ \
        } \
    }

/* Red and alpha are 1, and green and blue 0. */
static const Layout layouts[] = {
    LAYOUT(R8_UNORM, 0xFF),
    LAYOUT(R8_SNORM, 0x7F),
    LAYOUT(R8G8_UNORM, 0xFF),
    LAYOUT(R8G8_SNORM, 0x7F),
    LAYOUT(R8G8B8A8_UNORM, 0xFF0000FF),
    LAYOUT(R8G8B8A8_SNORM, 0x7F00007F),
    LAYOUT(R8G8B8A8_SRGB, 0xFF0000FF),
    LAYOUT(B8G8R8A8_UNORM, 0xFFFF0000),
    LAYOUT(B8G8R8A8_SRGB, 0xFFFF0000),
    LAYOUT(A8B8G8R8_UNORM_PACK32, 0xFF0000FF),
    LAYOUT(A8B8G8R8_SNORM_PACK32, 0x7F00007F),
    LAYOUT(A8B8G8R8_SRGB_PACK32, 0xFF0000FF),
    LAYOUT(R16_UNORM, 0xFFFF),
    LAYOUT(R16_SNORM, 0x7FFF),
    LAYOUT(R16_SFLOAT, 0x3C00),
    LAYOUT(R16G16_UNORM, 0xFFFF),
    LAYOUT(R16G16_SNORM, 0x7FFF),
    LAYOUT(R16G16_SFLOAT, 0x3C00),
    LAYOUT(R16G16B16A16_UNORM, 0xFFFF, 0xFFFF0000),
    LAYOUT(R16G16B16A16_SNORM, 0x7FFF, 0x7FFF0000),
    LAYOUT(R16G16B16A16_SFLOAT, 0x3C00, 0x3C000000),
    LAYOUT(R32_SFLOAT, 0x3F800000),
    LAYOUT(R32G32_SFLOAT, 0x3F800000),
    LAYOUT(R32G32B32A32_SFLOAT, 0x3F800000, 0, 0, 0x3F800000),
    LAYOUT(A2B10G10R10_UNORM_PACK32, 0xC00003FF),
    LAYOUT(R5G6B5_UNORM_PACK16, 0xF800),
    LAYOUT(A1R5G5B5_UNORM_PACK16, 0xFC00),
    LAYOUT(B4G4R4A4_UNORM_PACK16, 0x00FF),
    LAYOUT(B10G11R11_UFLOAT_PACK32, 15 << 6),
    LAYOUT(E5B9G9R9_UFLOAT_PACK32, 16U << 27 | 256),
};

static VkFormatProperties features_of(VkFormat format) {
    VkFormatProperties features;
    vkGetPhysicalDeviceFormatProperties(vk.physical, format, &features);
    return features;
}

static void expect_layout(const Image *image, const Layout *layout, const char *use) {
    const uint32_t *found = read_image(image).words;
    EXPECT(!memcmp(found, layout->words, sizeof layout->words), "%s in format %d gives %08x", use,
           layout->format, *found);
}

static void expect_red(Binding source, const char *shader, VkFormat format) {
    const Buffer found = make_buffer(NULL, 16);
    compute((Pipeline){.compute = shader, .bindings = {source, storage_buffer(found)}}, 1);
    EXPECT(found.floats[0] == 1 && found.floats[1] == 0 && found.floats[2] == 0 &&
               found.floats[3] == 1,
           "format %d is misread through descriptor type %d", format, source.type);
}

START_TEST(texels_are_read_from_images_and_buffers) {
    const char *sampler = GLSL(
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) buffer B { vec4 found; };
        void main() { found = texture(image, vec2(0)); });
    const char *fetcher = GLSL(
        layout(binding = 0) uniform samplerBuffer texels;
        layout(binding = 1) buffer B { vec4 found; };
        void main() { found = texelFetch(texels, 0); });
    start();
    for (const Layout *each = layouts; each < layouts + LENGTH_OF(layouts); each++) {
        const Image image =
            make_filled_image((ImageDesc){1, 1, .format = each->format}, each->words, 16);
        expect_red(sampled_image(image.view, NULL), sampler, each->format);
        if (!(features_of(each->format).bufferFeatures &
              VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT))
            continue;
        VkBufferView view = CREATE(BufferView, .buffer = make_buffer(each->words, 16).handle,
                                   .format = each->format, .range = VK_WHOLE_SIZE);
        expect_red((Binding){true, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, .texels = view},
                   fetcher, each->format);
    }
}
END_TEST

START_TEST(texels_are_cleared_drawn_and_stored) {
    const char *storer = GLSL(
        layout(binding = 0) writeonly uniform image2D image;
        void main() { imageStore(image, ivec2(0), vec4(1, 0, 0, 1)); });
    start();
    for (const Layout *each = layouts; each < layouts + LENGTH_OF(layouts); each++) {
        const ImageDesc desc = {1, 1, .format = each->format};
        const Image cleared = make_image(desc), drawn = make_image(desc), stored = make_image(desc);
        vkCmdClearColorImage(vk.commands, cleared.handle, GENERAL,
                             &(VkClearColorValue){{1, 0, 0, 1}}, 1,
                             &(VkImageSubresourceRange){cleared.aspects, 0, 1, 0, 1});
        expect_layout(&cleared, each, "a clear");
        if (!(drawn.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)) continue;
        begin_rendering((Rendering){.colors = {{.image = &drawn}}});
        use_pipeline((Pipeline){.targets = {{true, .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                             .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE}}});
        draw_everywhere(0, RED);
        end_rendering();
        expect_layout(&drawn, each, "a draw");
        if (!(stored.usage & VK_IMAGE_USAGE_STORAGE_BIT)) continue;
        compute((Pipeline){.compute = storer, .bindings = {storage_image(stored.view)}}, 1);
        expect_layout(&stored, each, "a store");
    }
}
END_TEST

START_TEST(attributes_are_fetched) {
    start();
    for (const Layout *each = layouts; each < layouts + LENGTH_OF(layouts); each++) {
        if (!(features_of(each->format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
            continue;
        const VkVertexInputBindingDescription bindings[] = {{.stride = sizeof(Vertex)},
                                                            {.binding = 1}};
        const VkVertexInputAttributeDescription attributes[] = {
            {0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}, {1, 1, each->format, 0}};
        const VkPipelineVertexInputStateCreateInfo input = {NO_INPUT.sType, NULL, 0,         2,
                                                            bindings,       2,    attributes};
        const Buffer color = make_buffer(each->words, 16);
        const Image target = begin_picture(1, 1);
        use_pipeline((Pipeline){.input = &input});
        vkCmdBindVertexBuffers(vk.commands, 1, 1, &color.handle, &(VkDeviceSize){0});
        draw_everywhere(0, 0);
        end_rendering();
        EXPECT(*read_image(&target).words == RED, "format %d is misread", each->format);
    }
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, texels_are_read_from_images_and_buffers);
    tcase_add_test(tests, texels_are_cleared_drawn_and_stored);
    tcase_add_test(tests, attributes_are_fetched);
}
