/* The device works at the limits that it reports. */
#include "tests/vulkan/harness.h"

static VkPhysicalDeviceLimits start_with_limits(tw_backend backend) {
    start_on(backend);
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(vk.physical, &properties);
    return properties.limits;
}

START_TEST(the_widest_and_the_tallest_framebuffer_are_drawn_to_their_ends) {
    const VkPhysicalDeviceLimits limits = start_with_limits(TESTED_BACKEND);
    for (int tall = 0; tall < 2; tall++) {
        const uint32_t length = tall ? limits.maxFramebufferHeight : limits.maxFramebufferWidth;
        const Image target = tall ? begin_picture(1, length) : begin_picture(length, 1);
        use_pipeline((Pipeline){0});
        draw_rect(tall ? (Rect){0, 1, 1, (float)length - 2} : (Rect){1, 0, (float)length - 2, 1}, 0,
                  RED);
        end_rendering();
        const uint32_t *pixels = read_image(&target).words;
        EXPECT_WORDS(pixels, 0, RED);
        EXPECT_WORDS(pixels + length - 2, RED, 0);
    }
}
END_TEST

START_TEST(a_viewport_and_a_scissor_may_reach_far_outside) {
    const VkPhysicalDeviceLimits limits = start_with_limits(TESTED_BACKEND);
    const float side = (float)limits.maxViewportDimensions[0], *bounds = limits.viewportBoundsRange;
    const Image target = begin_picture(4, 1);
    use_pipeline((Pipeline){.dynamic = DYNAMIC(VIEWPORT) | DYNAMIC(SCISSOR)});
    vkCmdSetScissor(vk.commands, 0, 1, &(VkRect2D){{1, 0}, {INT32_MAX - 1, INT32_MAX}});
    const float corners[] = {3 - side, bounds[0], bounds[1] - side};
    for (int i = 0; i < 3; i++) {
        vkCmdSetViewport(vk.commands, 0, 1,
                         &(VkViewport){corners[i], corners[i], side, side, 0, 1});
        draw_everywhere(0, i ? BLUE : RED);
    }
    vkCmdSetViewport(vk.commands, 0, 1, &(VkViewport){0, 0, 4, 1, 0, 1});
    vkCmdSetScissor(vk.commands, 0, 1, &(VkRect2D){{INT32_MAX - 1, 0}, {1, 1}});
    draw_everywhere(0, BLUE);
    end_rendering();
    EXPECT_PICTURE(&target, ".rr.");
}
END_TEST

START_TEST(points_and_lines_have_their_greatest_size) {
    const char *vertex = GLSL(
        layout(location = 0) in vec3 position;
        layout(location = 0) out vec4 passed;
        void main() { gl_Position = vec4(position, 1); gl_PointSize = 1e6; passed = vec4(1); });
    const VkPhysicalDeviceLimits limits = start_with_limits(TW_BACKEND_VEGA);
    const float size = _i ? limits.lineWidthRange[1] : limits.pointSizeRange[1];
    const Image target = begin_picture((uint32_t)size, 1);
    use_pipeline(
        (Pipeline){vertex, .topology = _i ? LINES : POINTS, .raster.lineWidth = _i ? size : 1});
    draw_vertices((Vertex[]){{2, 0, 0, 0}, {2, 1, 0, 0}}, 2);
    end_rendering();
    EXPECT_WORDS(read_image(&target).words + (size_t)size / 2 + 1, WHITE, 0);
}
END_TEST

START_TEST(every_attribute_and_every_varying_is_carried) {
    const char *vertex = GLSL(
        layout(location = 0) in vec4 given[16];
        layout(location = 0) out vec4 passed[29];
        void main() {
            gl_Position = vec4(0, 0, 0, 1);
            gl_PointSize = 1;
            for (int i = 0; i < 29; i++) passed[i] = given[i % 16] * (i + 1);
        });
    const char *fragment = GLSL(
        layout(location = 0) in vec4 passed[29];
        layout(location = 0) out float sum;
        void main() {
            sum = gl_PointCoord.x;
            for (int i = 0; i < 29; i++) sum += dot(passed[i], vec4(1));
        });
    const VkPhysicalDeviceLimits limits = start_with_limits(TESTED_BACKEND);
    ck_assert(limits.maxVertexInputAttributes == 16 && limits.maxVertexInputBindings == 16 &&
              limits.maxFragmentInputComponents == 4 * 31);
    const uint32_t stride = limits.maxVertexInputBindingStride,
                   offset = limits.maxVertexInputAttributeOffset;
    const Buffer data = make_buffer(NULL, 2 * (size_t)stride + 64);
    VkVertexInputBindingDescription bindings[16];
    VkVertexInputAttributeDescription attributes[16];
    float wanted = 0.5F;
    for (uint32_t i = 0; i < 16; i++) {
        bindings[i] = (VkVertexInputBindingDescription){i, stride, VK_VERTEX_INPUT_RATE_VERTEX};
        attributes[i] = (VkVertexInputAttributeDescription){i, i, VK_FORMAT_R8G8B8A8_UNORM, offset};
        vkCmdBindVertexBuffers(vk.commands, i, 1, &data.handle, &(VkDeviceSize){4 * (size_t)i});
        memset(data.bytes + stride + offset + 4 * (size_t)i, 255, i % 5);
    }
    for (int i = 0; i < 29; i++) wanted += (float)(i % 16 % 5 * (i + 1));
    const Image target = IMAGE(1, 1, .format = VK_FORMAT_R32_SFLOAT);
    begin_rendering((Rendering){.colors = {{.image = &target}}});
    const VkPipelineVertexInputStateCreateInfo input = {NO_INPUT.sType, NULL, 0,         16,
                                                        bindings,       16,   attributes};
    use_pipeline((Pipeline){vertex, fragment, .input = &input, .topology = POINTS});
    vkCmdDraw(vk.commands, 1, 1, 1, 0);
    end_rendering();
    EXPECT_FLOATS(read_image(&target).floats, wanted);
}
END_TEST

START_TEST(any_image_of_the_last_set_pairs_with_any_sampler) {
    const char *shader = GLSL(
        layout(set = 7, binding = 0) uniform texture2D images[64];
        layout(set = 7, binding = 1) uniform sampler samplers[64];
        layout(set = 7, binding = 2) buffer B { uint found[]; };
        void main() {
            const uint i = gl_WorkGroupID.x;
            found[i] = packUnorm4x8(texture(sampler2D(images[i], samplers[63 - i]), vec2(1.25)));
        });
    const VkPhysicalDeviceLimits limits = start_with_limits(TW_BACKEND_VEGA);
    ck_assert(limits.maxBoundDescriptorSets == 8 && limits.maxPerStageDescriptorSamplers == 64 &&
              limits.maxPerStageDescriptorSampledImages == 64);
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 64, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_SAMPLER, 64, VK_SHADER_STAGE_ALL, NULL},
        {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayout layouts[8];
    for (int i = 0; i < 8; i++)
        layouts[i] =
            CREATE(DescriptorSetLayout, .bindingCount = i == 7 ? 3 : 0, .pBindings = bindings);
    VkDescriptorSet set = make_set(layouts[7]);
    const Buffer found = make_buffer(NULL, 256);
    for (uint32_t i = 0; i < 64; i++) {
        const Image image =
            make_filled_image((ImageDesc){2, .height = 1}, (uint32_t[]){i, 100 + i}, 8);
        VkSampler sampler =
            CREATE(Sampler, .addressModeU = i < 9 ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : 0);
        for (uint32_t k = 0; k < 2; k++)
            write_descriptor(set, k, i,
                             (Binding){true, bindings[k].descriptorType,
                                       .image = {sampler, image.view, GENERAL}});
    }
    write_descriptor(set, 2, 0, storage_buffer(found));
    use_pipeline((Pipeline){.compute = shader, .layout = make_layout(layouts, 8)});
    vkCmdBindDescriptorSets(vk.commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk.layout, 7, 1, &set, 0,
                            NULL);
    vkCmdDispatch(vk.commands, 64, 1, 1);
    finish();
    for (uint32_t i = 0; i < 64; i++) ck_assert_uint_eq(found.words[i], 63 - i < 9 ? 100 + i : i);
}
END_TEST

START_TEST(the_last_view_and_the_last_layer_are_drawn) {
    const VkPhysicalDeviceLimits limits = start_with_limits(TW_BACKEND_BIFROST);
    VkPhysicalDeviceMultiviewProperties views = {TYPE(PHYSICAL_DEVICE_MULTIVIEW_PROPERTIES)};
    vkGetPhysicalDeviceProperties2(
        vk.physical,
        &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &views});
    const uint32_t last = views.maxMultiviewViewCount - 1;
    const Image target = IMAGE(1, 1, .layers = limits.maxFramebufferLayers);
    begin_rendering((Rendering){.colors = {{&target, .clear.color = {{0, 0, 1, 1}}}}});
    end_rendering();
    begin_rendering((Rendering){.colors = {{.image = &target}}, .view_mask = 1U << last});
    use_pipeline((Pipeline){0});
    draw_everywhere(0, RED);
    end_rendering();
    const uint32_t *layers = read_image(&target).words;
    for (uint32_t i = 0; i < limits.maxFramebufferLayers; i++)
        EXPECT(layers[i] == (i == last ? RED : BLUE), "layer %u", i);
}
END_TEST

START_TEST(a_render_pass_holds_more_draws_than_16_bits_count) {
    const uint32_t count = 1 << 16;
    ck_assert_uint_ge(start_with_limits(TW_BACKEND_VEGA).maxDrawIndirectCount, count);
    const Buffer calls = make_buffer(NULL, count * sizeof(VkDrawIndirectCommand));
    for (size_t i = 0; i < count; i++) calls.words[4 * i] = calls.words[4 * i + 1] = 1;
    const Image target = IMAGE(1, 1, .format = VK_FORMAT_R32_SFLOAT);
    begin_rendering((Rendering){.colors = {{.image = &target}}});
    use_pipeline((Pipeline){
        .topology = POINTS,
        .targets = {{true, VK_BLEND_FACTOR_ONE, .dstColorBlendFactor = VK_BLEND_FACTOR_ONE}}});
    draw_vertices(&(Vertex){0.5F, 0.5F, 0, RED}, 1);
    vkCmdDrawIndirect(vk.commands, calls.handle, 0, count, sizeof(VkDrawIndirectCommand));
    end_rendering();
    EXPECT_FLOATS(read_image(&target).floats, (float)count + 1);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, the_widest_and_the_tallest_framebuffer_are_drawn_to_their_ends);
    add_backend_test(tests, a_viewport_and_a_scissor_may_reach_far_outside);
    tcase_add_loop_test(tests, points_and_lines_have_their_greatest_size, 0, 2);
    add_backend_test(tests, every_attribute_and_every_varying_is_carried);
    tcase_add_test(tests, any_image_of_the_last_set_pairs_with_any_sampler);
    tcase_add_test(tests, the_last_view_and_the_last_layer_are_drawn);
    tcase_add_test(tests, a_render_pass_holds_more_draws_than_16_bits_count);
}
