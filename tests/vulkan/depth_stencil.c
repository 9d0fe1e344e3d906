/* The depth and stencil tests, and what they write. */
#include "tests/vulkan/harness.h"

static const VkPipelineDepthStencilStateCreateInfo writes_depth = {
    .depthTestEnable = true, .depthWriteEnable = true, .depthCompareOp = VK_COMPARE_OP_ALWAYS};

static Image target, depth;

static void begin(uint32_t width, uint32_t height, VkFormat format, float z, uint32_t stencil) {
    target = IMAGE(width, height);
    depth = IMAGE(width, height, .format = format);
    begin_rendering((Rendering){.colors = {{.image = &target}},
                                .depth = {&depth, .clear.depthStencil = {z, stencil}}});
}

static VkPipelineDepthStencilStateCreateInfo on_both_faces(VkStencilOpState face) {
    return (VkPipelineDepthStencilStateCreateInfo){
        .stencilTestEnable = true, .front = face, .back = face};
}

/* A column for each operation, and rows that are less, equal and greater. */
#define COMPARISONS ".r.r.r.r", "..rr..rr", "....rrrr"

START_TEST(each_depth_comparison_passes_what_it_names) {
    start();
    begin(8, 3, _i ? VK_FORMAT_D16_UNORM : VK_FORMAT_D32_SFLOAT, 0.25F, 0);
    for (VkCompareOp op = 0; op < 8; op++) {
        use_pipeline((Pipeline){.depth = {.depthTestEnable = true, .depthCompareOp = op}});
        for (int row = 0; row < 3; row++)
            draw_rect((Rect){(float)op, (float)row, 1, 1}, 0.125F * (float)(row + 1), RED);
    }
    end_rendering();
    EXPECT_PICTURE(&target, COMPARISONS);
    ck_assert_uint_eq(read_image(&depth).words[3], _i ? 0x40004000 : 0x3E800000);
}
END_TEST

START_TEST(each_stencil_comparison_passes_what_it_names) {
    start();
    begin(8, 3, _i ? VK_FORMAT_S8_UINT : VK_FORMAT_D32_SFLOAT_S8_UINT, 0, 0x35);
    for (VkCompareOp op = 0; op < 8; op++) {
        use_pipeline(
            (Pipeline){.depth = on_both_faces((VkStencilOpState){.compareOp = op}),
                       .dynamic = DYNAMIC(STENCIL_REFERENCE) | DYNAMIC(STENCIL_COMPARE_MASK)});
        vkCmdSetStencilCompareMask(vk.commands, VK_STENCIL_FACE_FRONT_AND_BACK, 0x0F);
        for (uint32_t row = 0; row < 3; row++) {
            vkCmdSetStencilReference(vk.commands, VK_STENCIL_FACE_FRONT_AND_BACK, 0xF4 + row);
            draw_rect((Rect){(float)op, (float)row, 1, 1}, 0, RED);
        }
    }
    end_rendering();
    EXPECT_PICTURE(&target, COMPARISONS);
}
END_TEST

START_TEST(each_stencil_operation_writes_what_it_names) {
    static const uint8_t wanted[2][8] = {{0, 0, 9, 1, 0, 255, 1, 255},
                                         {255, 0, 9, 255, 254, 0, 0, 254}};
    start();
    begin(8, 1, VK_FORMAT_D16_UNORM_S8_UINT, 0, _i ? 255 : 0);
    for (VkStencilOp op = 0; op < 8; op++) {
        use_pipeline(
            (Pipeline){.depth = on_both_faces((VkStencilOpState){.passOp = op,
                                                                 .compareOp = VK_COMPARE_OP_ALWAYS,
                                                                 .writeMask = 255,
                                                                 .reference = 9})});
        draw_rect((Rect){(float)op, 0, 1, 1}, 0, RED);
    }
    end_rendering();
    ck_assert_mem_eq(read_level(&depth, VK_IMAGE_ASPECT_STENCIL_BIT, 0).bytes, wanted[_i], 8);
}
END_TEST

START_TEST(each_face_and_each_way_to_fail_has_its_own_operation) {
    start_on(TESTED_BACKEND);
    begin(3, 1, VK_FORMAT_D32_SFLOAT_S8_UINT, 0.5F, 0x10);
    const VkStencilOpState front = {VK_STENCIL_OP_INVERT, .compareOp = VK_COMPARE_OP_NEVER},
                           back = {.passOp = VK_STENCIL_OP_INCREMENT_AND_WRAP,
                                   .depthFailOp = VK_STENCIL_OP_DECREMENT_AND_WRAP,
                                   .compareOp = VK_COMPARE_OP_ALWAYS};
    use_pipeline((Pipeline){.depth = {.depthTestEnable = true,
                                      .depthCompareOp = VK_COMPARE_OP_LESS,
                                      .stencilTestEnable = true,
                                      .front = front,
                                      .back = back},
                            .dynamic = DYNAMIC(STENCIL_WRITE_MASK)});
    vkCmdSetStencilWriteMask(vk.commands, VK_STENCIL_FACE_FRONT_BIT, 0x0C);
    vkCmdSetStencilWriteMask(vk.commands, VK_STENCIL_FACE_BACK_BIT, 0xFF);
    draw_rect((Rect){1, 0, -1, 1}, 0, RED);
    draw_rect((Rect){1, 0, 1, 1}, 0, RED);
    draw_rect((Rect){2, 0, 1, 1}, 1, RED);
    end_rendering();
    EXPECT_PICTURE(&target, ".r.");
    EXPECT_WORDS(read_level(&depth, VK_IMAGE_ASPECT_STENCIL_BIT, 0).words, 0x0F111C);
}
END_TEST

START_TEST(depth_is_clipped_or_clamped_to_the_viewports_range) {
    start();
    begin(3, 2, VK_FORMAT_D32_SFLOAT, 1, 0);
    for (uint32_t clamps = 0; clamps < 2; clamps++) {
        use_pipeline((Pipeline){.raster.depthClampEnable = clamps,
                                .depth = writes_depth,
                                .dynamic = DYNAMIC(VIEWPORT)});
        vkCmdSetViewport(vk.commands, 0, 1, &(VkViewport){0, 0, 3, 2, 0.75F, 0.25F});
        for (int x = 0; x < 3; x++)
            draw_rect((Rect){(float)x, (float)clamps, 1, 1}, (float)x - 0.75F, RED);
    }
    end_rendering();
    EXPECT_FLOATS(read_image(&depth).floats, 1, 0.625F, 1, 0.75F, 0.625F, 0.25F);
}
END_TEST

START_TEST(clipping_can_be_chosen_apart_from_clamping) {
    start();
    begin(3, 2, VK_FORMAT_D32_SFLOAT, 0.875F, 0);
    for (uint32_t clamps = 0; clamps < 2; clamps++) {
        const VkPipelineRasterizationDepthClipStateCreateInfoEXT clip = {
            TYPE(PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT),
            .depthClipEnable = clamps};
        use_pipeline((Pipeline){.raster = {.pNext = &clip, .depthClampEnable = clamps},
                                .depth = writes_depth,
                                .dynamic = DYNAMIC(VIEWPORT)});
        vkCmdSetViewport(vk.commands, 0, 1, &(VkViewport){0, 0, 3, 2, 0.5F, 0.625F});
        for (int x = 0; x < 3; x++)
            draw_rect((Rect){(float)x, (float)clamps, 1, 1}, (float)x - 0.5F, RED);
    }
    end_rendering();
    EXPECT_FLOATS(read_image(&depth).floats, 0.4375F, 0.5625F, 0.6875F, 0.875F, 0.5625F, 0.875F);
}
END_TEST

/* Depth rises by 1/8 a pixel, and D16's unit is 1/65535. */
START_TEST(bias_adds_units_and_slope_up_to_its_clamp) {
    static const float biases[3][3] = {{1000, 0, 0}, {0, 0, 2}, {0, 0.0625F, 2}};
    static const double added[3] = {1000 / 65535.0, 0.25, 0.0625};
    start();
    begin(1, 3, VK_FORMAT_D16_UNORM, 1, 0);
    use_pipeline((Pipeline){
        .raster.depthBiasEnable = true, .depth = writes_depth, .dynamic = DYNAMIC(DEPTH_BIAS)});
    for (int y = 0; y < 3; y++) {
        const float top = (float)y;
        vkCmdSetDepthBias(vk.commands, biases[y][0], biases[y][1], biases[y][2]);
        draw_vertices((Vertex[]){{0, top, 0, 0}, {0, top + 1, 0, 0}, {1, top + 0.5F, 0.125F, 0}},
                      3);
    }
    end_rendering();
    const uint16_t *found = (const uint16_t *)read_image(&depth).words;
    for (int y = 0; y < 3; y++) ck_assert_double_eq_tol(found[y], 65535 * (0.0625 + added[y]), 2);
}
END_TEST

START_TEST(a_shader_can_set_the_depth_or_discard) {
    const char *fragment = GLSL(
        layout(location = 0) out vec4 color;
        void main() {
            if (gl_FragCoord.x < 1) discard;
            gl_FragDepth = gl_FragCoord.x / 4;
            color = vec4(1);
        });
    start_on(TESTED_BACKEND);
    begin(4, 1, VK_FORMAT_D32_SFLOAT, 0.75F, 0);
    Pipeline pipeline = {.fragment = fragment, .depth = writes_depth};
    pipeline.depth.depthCompareOp = VK_COMPARE_OP_LESS;
    use_pipeline(pipeline);
    draw_everywhere(1, 0);
    end_rendering();
    EXPECT_PICTURE(&target, ".ww.");
    EXPECT_FLOATS(read_image(&depth).floats, 0.75F, 0.375F, 0.625F, 0.75F);
}
END_TEST

START_TEST(only_early_tests_keep_a_hidden_fragment_from_storing) {
    const char *late =
        GLSL(
        layout(binding = 0) buffer B { uint count; };
        void main() { atomicAdd(count, 1); });
    const char *early = GLSL(
        layout(early_fragment_tests) in;
        layout(binding = 0) buffer B { uint count; };
        void main() { atomicAdd(count, 100); });
    start_on(TESTED_BACKEND);
    const Buffer count = make_buffer(NULL, 4);
    begin(3, 1, VK_FORMAT_D32_SFLOAT, 0.5F, 0);
    for (int i = 0; i < 2; i++) {
        use_pipeline(
            (Pipeline){.fragment = i ? early : late,
                       .bindings = {storage_buffer(count)},
                       .writes_no_color = true,
                       .depth = {.depthTestEnable = true, .depthCompareOp = VK_COMPARE_OP_LESS}});
        draw_rect((Rect){0, 0, 1, 1}, 0, 0);
        draw_rect((Rect){1, 0, 2, 1}, 1, 0);
    }
    use_pipeline((Pipeline){.depth = writes_depth});
    draw_everywhere(0, RED);
    end_rendering();
    finish();
    EXPECT_WORDS(count.words, 103);
}
END_TEST

START_TEST(a_test_passes_where_nothing_is_attached_for_it) {
    start();
    begin(2, 1, _i ? VK_FORMAT_S8_UINT : VK_FORMAT_D32_SFLOAT, 0, 0);
    const VkStencilOpState face = {.compareOp = _i ? VK_COMPARE_OP_ALWAYS : VK_COMPARE_OP_NEVER};
    Pipeline pipeline = {.depth = on_both_faces(face)};
    pipeline.depth.depthTestEnable = true;
    pipeline.depth.depthCompareOp = _i ? VK_COMPARE_OP_NEVER : VK_COMPARE_OP_ALWAYS;
    use_pipeline(pipeline);
    draw_everywhere(0, RED);
    end_rendering();
    EXPECT_PICTURE(&target, "rr");
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_loop_test(tests, each_depth_comparison_passes_what_it_names, 0, 2);
    tcase_add_loop_test(tests, each_stencil_comparison_passes_what_it_names, 0, 2);
    tcase_add_loop_test(tests, each_stencil_operation_writes_what_it_names, 0, 2);
    add_backend_test(tests, each_face_and_each_way_to_fail_has_its_own_operation);
    tcase_add_test(tests, depth_is_clipped_or_clamped_to_the_viewports_range);
    tcase_add_test(tests, clipping_can_be_chosen_apart_from_clamping);
    tcase_add_test(tests, bias_adds_units_and_slope_up_to_its_clamp);
    add_backend_test(tests, a_shader_can_set_the_depth_or_discard);
    add_backend_test(tests, only_early_tests_keep_a_hidden_fragment_from_storing);
    tcase_add_loop_test(tests, a_test_passes_where_nothing_is_attached_for_it, 0, 2);
}
