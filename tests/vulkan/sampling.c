/* Views and samplers. The core's own tests cover the filters. */
#include "tests/vulkan/harness.h"

/* The place is u, v and the level. */
static const float *look_up(VkImageView view, VkSampler sampler, float u, float v, float level) {
    const char *shader = GLSL(
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) buffer B { vec4 data; };
        void main() { data = textureLod(image, data.xy, data.z); });
    const Buffer data = BUFFER_OF(float, u, v, level, 0);
    compute((Pipeline){.compute = shader,
                       .bindings = {sampled_image(view, sampler), storage_buffer(data)}},
            1);
    return data.floats;
}

static Image make_ramp(void) {
    static const float texels[] = {1, 2, 3, 4};
    return make_filled_image((ImageDesc){4, 1, .format = VK_FORMAT_R32_SFLOAT}, texels,
                             sizeof texels);
}

/* Each texel's red is 10 times its layer, plus its level. */
static Image make_numbered(ImageDesc desc) {
    desc.format = VK_FORMAT_R32_SFLOAT;
    const Image image = make_image(desc);
    for (uint32_t layer = 0; layer < image.desc.layers; layer++) {
        for (uint32_t level = 0; level < image.desc.levels; level++)
            vkCmdClearColorImage(vk.commands, image.handle, GENERAL,
                                 &(VkClearColorValue){{(float)(10 * layer + level)}}, 1,
                                 &(VkImageSubresourceRange){image.aspects, level, 1, layer, 1});
    }
    barrier();
    return image;
}

START_TEST(each_address_mode_finds_its_texel) {
    static const float wanted[] = {2, 3, 4, 0};
    start();
    const Image ramp = make_ramp();
    for (VkSamplerAddressMode mode = 0; mode < 4; mode++)
        EXPECT_FLOATS(look_up(ramp.view, CREATE(Sampler, .addressModeU = mode), 1.375F, 0.5F, 0),
                      wanted[mode]);
    VkSampler in_texels = CREATE(
        Sampler, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, .unnormalizedCoordinates = true);
    EXPECT_FLOATS(look_up(ramp.view, in_texels, 1.75F, 0.5F, 0), 2.25F, 0, 0, 1);
}
END_TEST

START_TEST(only_a_constant_zero_cancels_an_infinite_texel) {
    const char *shader = GLSL(
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) buffer B { float zero, by_constant, by_variable; };
        void main() {
            float texel = textureLod(image, vec2(0), 0).r;
            by_constant = texel * 0.0;
            by_variable = float(isnan(texel * zero));
        });
    const float texel = __builtin_inff();
    start();
    const Image image =
        make_filled_image((ImageDesc){1, 1, .format = VK_FORMAT_R32_SFLOAT}, &texel, sizeof texel);
    const Buffer data = BUFFER_OF(float, 0, 5, 5);
    compute((Pipeline){.compute = shader,
                       .bindings = {sampled_image(image.view, NULL), storage_buffer(data)}},
            1);
    EXPECT_FLOATS(data.floats, 0, 0, 1);
}
END_TEST

static VkSampler with_border(VkBorderColor color, const void *next) {
    return CREATE(Sampler, .pNext = next, .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                  .borderColor = color);
}

START_TEST(a_border_has_its_color_and_the_views_swizzle) {
    const VkSamplerCustomBorderColorCreateInfoEXT custom = {
        TYPE(SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT), .customBorderColor = {{2, 3, 4, 5}}};
    start();
    const Image image = IMAGE(1, 1, .format = VK_FORMAT_R32G32B32A32_SFLOAT);
    EXPECT_FLOATS(
        look_up(image.view, with_border(VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK, NULL), 2, 0, 0), 0, 0,
        0, 1);
    EXPECT_FLOATS(
        look_up(image.view, with_border(VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE, NULL), 2, 0, 0), 1, 1,
        1, 1);
    VkImageView swizzled = CREATE(ImageView, .image = image.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = image.desc.format,
                                  .components = {VK_COMPONENT_SWIZZLE_A, VK_COMPONENT_SWIZZLE_ONE,
                                                 .a = VK_COMPONENT_SWIZZLE_G},
                                  .subresourceRange = {image.aspects, 0, 1, 0, 1});
    EXPECT_FLOATS(
        look_up(swizzled, with_border(VK_BORDER_COLOR_FLOAT_CUSTOM_EXT, &custom), 2, 0, 0), 5, 1, 4,
        3);
}
END_TEST

START_TEST(a_border_lacks_the_channels_that_a_compressed_format_lacks) {
    static const VkFormat formats[] = {VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK,
                                       VK_FORMAT_BC1_RGB_UNORM_BLOCK, VK_FORMAT_EAC_R11_UNORM_BLOCK,
                                       VK_FORMAT_BC4_UNORM_BLOCK};
    start();
    VkSampler clear = with_border(VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, NULL),
              white = with_border(VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE, NULL);
    for (uint32_t i = 0; i < LENGTH_OF(formats); i++) {
        const Image image = IMAGE(4, 4, .format = formats[i]);
        const float rest = i < 2 ? 1 : 0;
        EXPECT_FLOATS(look_up(image.view, clear, 2, 0, 0), 0, 0, 0, 1);
        EXPECT_FLOATS(look_up(image.view, white, 2, 0, 0), 1, rest, rest, 1);
    }
}
END_TEST

START_TEST(a_level_is_biased_and_clamped_within_the_view) {
    start();
    const Image image = make_numbered((ImageDesc){16, 16, .layers = 2, .levels = 5});
    VkImageView view = make_view(&image, (VkImageSubresourceRange){image.aspects, 1, 3, 1, 1});
    VkSampler sampler = CREATE(Sampler, .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                               .mipLodBias = 0.5F, .minLod = 0.25F, .maxLod = 1.75F);
    EXPECT_FLOATS(look_up(view, sampler, 0, 0, -3), 11.25F);
    EXPECT_FLOATS(look_up(view, sampler, 0, 0, 1), 12.5F);
    EXPECT_FLOATS(look_up(view, sampler, 0, 0, 2), 12.75F);
    EXPECT_FLOATS(look_up(view, NULL, 0, 0, 9), 13);
}
END_TEST

START_TEST(a_cube_array_counts_its_faces_from_the_views_first_layer) {
    const char *shader = GLSL(
        layout(binding = 0) uniform samplerCubeArray cubes;
        layout(binding = 1) buffer B { vec3 found; };
        void main() {
            found = vec3(texture(cubes, vec4(1, 0, 0, 0)).r, texture(cubes, vec4(0, -1, 0, 1)).r,
                         textureSize(cubes, 0).z);
        });
    start();
    const Image image = make_numbered(
        (ImageDesc){2, 2, .layers = 13, .flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT});
    VkImageView view =
        CREATE(ImageView, .image = image.handle, .viewType = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
               .format = image.desc.format,
               .subresourceRange = {image.aspects, 0, 1, 1, VK_REMAINING_ARRAY_LAYERS});
    const Buffer found = make_buffer(NULL, 16);
    compute((Pipeline){.compute = shader,
                       .bindings = {sampled_image(view, NULL), storage_buffer(found)}},
            1);
    EXPECT_FLOATS(found.floats, 10, 100, 2);
}
END_TEST

START_TEST(a_shadow_sampler_compares_as_it_is_told) {
    const char *shader = GLSL(
        layout(binding = 0) uniform sampler2DShadow depth;
        layout(binding = 1) buffer B { float found[3]; };
        void main() {
            for (int i = 0; i < 3; i++) found[i] = texture(depth, vec3(0, 0, (i + 1) / 4.0));
        });
    start();
    const Image depth =
        make_filled_image((ImageDesc){1, 1, .format = VK_FORMAT_D32_SFLOAT}, &(float){0.5F}, 4);
    const Buffer found = make_buffer(NULL, 12);
    for (VkCompareOp op = 0; op < 8; op++) {
        VkSampler sampler = CREATE(Sampler, .compareEnable = true, .compareOp = op);
        compute((Pipeline){.compute = shader,
                           .bindings = {sampled_image(depth.view, sampler), storage_buffer(found)}},
                1);
        EXPECT_FLOATS(found.floats, (float)(op & 1), (float)(op >> 1 & 1), (float)(op >> 2));
    }
}
END_TEST

static VkImageView view_as(const Image *image, VkFormat format) {
    const VkImageViewUsageCreateInfo usage = {TYPE(IMAGE_VIEW_USAGE_CREATE_INFO),
                                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    return CREATE(ImageView, .pNext = &usage, .image = image->handle,
                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                  .subresourceRange = {image->aspects, 0, 1, 0, 1});
}

START_TEST(a_view_may_read_the_bits_in_another_format) {
    const VkImageCreateFlags flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    start();
    const Image plain = make_filled_image((ImageDesc){1, 1, .flags = flags}, &(float){-2.5F}, 4);
    EXPECT_FLOATS(look_up(view_as(&plain, VK_FORMAT_R32_SFLOAT), NULL, 0, 0, 0), -2.5F);
    const Image coded = make_filled_image(
        (ImageDesc){4, 4, VK_FORMAT_BC4_UNORM_BLOCK, .flags = flags}, (uint32_t[]){0x81, 0}, 8);
    EXPECT_FLOATS(look_up(view_as(&coded, VK_FORMAT_BC4_SNORM_BLOCK), NULL, 0, 0, 0), -1);
    /* A block of BC6H whose two ends have all 10 bits set: the greatest half, or just under 0. */
    const Image bright =
        make_filled_image((ImageDesc){4, 4, VK_FORMAT_BC6H_UFLOAT_BLOCK, .flags = flags},
                          (uint32_t[]){0xFFFFFFE3, UINT32_MAX, 1, 0}, 16);
    EXPECT_FLOATS(look_up(bright.view, NULL, 0, 0, 0), 65504);
    ck_assert_float_lt(*look_up(view_as(&bright, VK_FORMAT_BC6H_SFLOAT_BLOCK), NULL, 0, 0, 0), 0);
}
END_TEST

START_TEST(a_slice_of_a_3d_image_is_drawn_on_and_sampled) {
    const char *shader = GLSL(
        layout(binding = 0) uniform sampler3D box;
        layout(binding = 1) buffer B { uint found[3]; };
        void main() {
            for (int z = 0; z < 3; z++) found[z] = packUnorm4x8(texture(box, vec3(z + 0.5) / 3));
        });
    start_on(TESTED_BACKEND);
    const Image box = make_filled_image(
        (ImageDesc){1, 1, .depth = 3, .flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT},
        (uint32_t[]){RED, RED, BLUE}, 12);
    Image slice = box;
    slice.desc.depth = 1;
    slice.view = make_view(&slice, (VkImageSubresourceRange){box.aspects, 0, 1, 1, 1});
    begin_rendering((Rendering){.colors = {{&slice, .clear.color = {{0, 1, 0, 1}}}}});
    end_rendering();
    const Buffer found = make_buffer(NULL, 12);
    compute((Pipeline){.compute = shader,
                       .bindings = {sampled_image(box.view, NULL), storage_buffer(found)}},
            1);
    EXPECT_WORDS(found.words, RED, GREEN, BLUE);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, each_address_mode_finds_its_texel);
    tcase_add_test(tests, only_a_constant_zero_cancels_an_infinite_texel);
    tcase_add_test(tests, a_border_has_its_color_and_the_views_swizzle);
    tcase_add_test(tests, a_border_lacks_the_channels_that_a_compressed_format_lacks);
    tcase_add_test(tests, a_level_is_biased_and_clamped_within_the_view);
    tcase_add_test(tests, a_cube_array_counts_its_faces_from_the_views_first_layer);
    tcase_add_test(tests, a_shadow_sampler_compares_as_it_is_told);
    tcase_add_test(tests, a_view_may_read_the_bits_in_another_format);
    add_backend_test(tests, a_slice_of_a_3d_image_is_drawn_on_and_sampled);
}
