/* Several samples a pixel, and every way to resolve them. */
#include "tests/vulkan/harness.h"

static Image many, one;

static void make_targets(uint32_t width, uint32_t samples) {
    many = IMAGE(width, 1, .samples = samples);
    one = IMAGE(width, 1);
}

static void begin_resolving(uint32_t width, uint32_t samples) {
    make_targets(width, samples);
    begin_rendering((Rendering){.colors = {{&many, .discards = true, .resolved = &one}}});
}

/* The first pixels' red, as a number of samples. */
static void expect_shares(const uint32_t *wanted, uint32_t count) {
    const uint32_t *pixels = read_image(&one).words;
    for (uint32_t i = 0; i < count; i++)
        ck_assert_double_eq_tol(pixels[i] & 255, 255.0 * wanted[i] / many.desc.samples, 1);
}

/* Each standard pattern has one sample in each of its columns. */
START_TEST(a_resolve_gives_the_share_that_is_covered) {
    start_on(TESTED_BACKEND);
    for (uint32_t samples = 4; samples <= 16; samples *= 2) {
        begin_resolving(5, samples);
        use_pipeline((Pipeline){0});
        for (int x = 1; x < 5; x++) draw_rect((Rect){(float)x, -1, (float)x / 4, 3}, 0, RED);
        end_rendering();
        expect_shares((uint32_t[]){0, samples / 4, samples / 2, samples * 3 / 4, samples}, 5);
    }
}
END_TEST

START_TEST(a_sample_mask_and_alpha_limit_coverage) {
    const char *masking = GLSL(
        layout(location = 0) out vec4 color;
        void main() { color = vec4(1); gl_SampleMask[0] = 6; });
    start();
    begin_resolving(5, 4);
    use_pipeline((Pipeline){.multisample.pSampleMask = &(VkSampleMask){0xB}});
    draw_rect((Rect){0, 0, 1, 1}, 0, RED);
    use_pipeline((Pipeline){.fragment = masking, .multisample.pSampleMask = &(VkSampleMask){0xB}});
    draw_rect((Rect){1, 0, 1, 1}, 0, RED);
    use_pipeline(
        (Pipeline){.multisample = {.alphaToCoverageEnable = true, .alphaToOneEnable = true}});
    draw_rect((Rect){2, 0, 1, 1}, 0, RGBA(255, 0, 0, 0));
    draw_rect((Rect){3, 0, 1, 1}, 0, RGBA(255, 0, 0, 128));
    draw_rect((Rect){4, 0, 1, 1}, 0, RED);
    end_rendering();
    expect_shares((uint32_t[]){3, 1, 0, 2, 4}, 5);
    const uint32_t half = read_image(&one).words[3];
    ck_assert_uint_eq(half >> 24, half & 255);
}
END_TEST

START_TEST(samples_are_shaded_at_the_standard_locations_and_can_be_fetched) {
    const char *fragment =
        GLSL(
        layout(location = 0) out vec4 color;
        void main() { color = vec4(gl_SamplePosition, gl_SampleID, gl_SampleMaskIn[0]); });
    const char *fetcher = GLSL(
        layout(binding = 0) uniform sampler2DMS image;
        layout(binding = 1) buffer B { vec4 samples[]; };
        void main() {
            for (int i = 0; i < textureSamples(image); i++)
                samples[i] = texelFetch(image, ivec2(0), i);
        });
    start_on(TESTED_BACKEND);
    many = IMAGE(1, 1, .format = VK_FORMAT_R32G32B32A32_SFLOAT, .samples = 4);
    begin_rendering((Rendering){.colors = {{.image = &many}}});
    use_pipeline((Pipeline){.fragment = fragment});
    draw_everywhere(0, 0);
    end_rendering();
    const Buffer found = make_buffer(NULL, 64);
    compute((Pipeline){.compute = fetcher,
                       .bindings = {sampled_image(many.view, NULL), storage_buffer(found)}},
            1);
    EXPECT_FLOATS(found.floats, 0.375F, 0.125F, 0, 1, 0.875F, 0.375F, 1, 2, 0.125F, 0.625F, 2, 4,
                  0.625F, 0.875F, 3, 8);
}
END_TEST

START_TEST(stored_samples_are_loaded_again_and_resolved_by_a_command) {
    start_on(TESTED_BACKEND);
    make_targets(3, 4);
    for (uint32_t pass = 0; pass < 2; pass++) {
        begin_rendering((Rendering){.colors = {{&many, .loads = pass}}});
        use_pipeline((Pipeline){.multisample.pSampleMask = &(VkSampleMask){pass ? 6 : 3}});
        draw_rect((Rect){(float)pass, 0, 2, 1}, 0, RED);
        end_rendering();
    }
    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
    vkCmdResolveImage(vk.commands, many.handle, GENERAL, one.handle, GENERAL, 1,
                      &(VkImageResolve){color, {1, 0, 0}, color, {0, 0, 0}, {2, 1, 1}});
    expect_shares((uint32_t[]){3, 2}, 2);
}
END_TEST

START_TEST(depth_and_stencil_resolve_to_their_first_sample) {
    start_on(TESTED_BACKEND);
    many = IMAGE(2, 1, .format = VK_FORMAT_D32_SFLOAT_S8_UINT, .samples = 4);
    one = IMAGE(2, 1, .format = VK_FORMAT_D32_SFLOAT_S8_UINT);
    begin_rendering((Rendering){
        .depth = {&many, .clear.depthStencil = {1, 3}, .discards = true, .resolved = &one}});
    const VkStencilOpState face = {.passOp = VK_STENCIL_OP_REPLACE,
                                   .compareOp = VK_COMPARE_OP_ALWAYS,
                                   .writeMask = 255,
                                   .reference = 7};
    for (uint32_t x = 0; x < 2; x++) {
        use_pipeline((Pipeline){.multisample.pSampleMask = &(VkSampleMask){x ? 1 : 14},
                                .depth = {.depthTestEnable = true,
                                          .depthWriteEnable = true,
                                          .depthCompareOp = VK_COMPARE_OP_LESS,
                                          .stencilTestEnable = true,
                                          .front = face,
                                          .back = face}});
        draw_rect((Rect){(float)x, 0, 1, 1}, 0.5F, 0);
    }
    end_rendering();
    EXPECT_FLOATS(read_image(&one).floats, 1, 0.5F);
    EXPECT_WORDS(read_level(&one, VK_IMAGE_ASPECT_STENCIL_BIT, 0).words, 0x0703);
}
END_TEST

START_TEST(a_resolve_stays_inside_the_render_area) {
    start_on(TESTED_BACKEND);
    many = IMAGE(4, 2, .samples = 4);
    one = MAKE_PICTURE("bbbb", "bbbb");
    begin_rendering(
        (Rendering){.colors = {{&many, .clear.color = {{1, 0, 0, 1}}, .resolved = &one}},
                    .area = {{1, 1}, {2, 1}}});
    end_rendering();
    EXPECT_PICTURE(&one, "bbbb", "brrb");
}
END_TEST

START_TEST(a_subpass_can_resolve_into_its_own_input) {
    const char *swapper = GLSL(
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput below;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(below).gbra; });
    start_on(TESTED_BACKEND);
    many = IMAGE(3, 1, .samples = 4);
    one = MAKE_PICTURE("rgb");
    begin_pass((Pass){.attachments = {{&many, .discards = true}, {&one, .loads = true}},
                      .subpasses = {{.colors = "0", .inputs = "1", .resolves = "1"}}});
    use_pipeline((Pipeline){.fragment = swapper, .bindings = {input_attachment(one.view)}});
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_PICTURE(&one, "brg");
}
END_TEST

START_TEST(a_later_subpass_reads_the_samples_and_their_resolve) {
    const char *reader = GLSL(
        layout(input_attachment_index = 0, binding = 0) uniform subpassInputMS many;
        layout(input_attachment_index = 1, binding = 1) uniform subpassInput one;
        layout(location = 0) out vec4 color;
        void main() {
            color = vec4(subpassLoad(many, 1).r, subpassLoad(many, 2).r, subpassLoad(one).ra);
        });
    start_on(TESTED_BACKEND);
    make_targets(1, 4);
    const Image result = IMAGE(1, 1);
    begin_pass((Pass){.attachments = {{&many, .discards = true},
                                      {&one, .ignores_contents = true, .discards = true},
                                      {.image = &result}},
                      .subpasses = {{.colors = "0", .resolves = "1"}, {"2", .inputs = "01"}}});
    use_pipeline((Pipeline){.multisample.pSampleMask = &(VkSampleMask){4}});
    draw_everywhere(0, RED);
    next_subpass();
    use_pipeline((Pipeline){.fragment = reader,
                            .bindings = {input_attachment(many.view), input_attachment(one.view)}});
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_WORDS(read_image(&result).words, RGBA(0, 255, 64, 64));
}
END_TEST

START_TEST(an_input_is_read_at_the_fragments_own_sample_and_at_another) {
    const char *reader = GLSL(
        layout(input_attachment_index = 0, binding = 0) uniform subpassInputMS below;
        layout(location = 0) out vec4 color;
        void main() {
            color = vec4(subpassLoad(below, gl_SampleID).r, subpassLoad(below, 2).r, 0, 0);
        });
    start_on(TESTED_BACKEND);
    make_targets(1, 4);
    const Image first = IMAGE(1, 1, .samples = 4);
    begin_pass((Pass){
        .attachments = {{&first, .discards = true}, {&many, .discards = true}, {.image = &one}},
        .subpasses = {{.colors = "0"}, {"1", .inputs = "0", .resolves = "2"}}});
    use_pipeline((Pipeline){.multisample.pSampleMask = &(VkSampleMask){4}});
    draw_everywhere(0, RED);
    next_subpass();
    use_pipeline((Pipeline){.fragment = reader, .bindings = {input_attachment(first.view)}});
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_WORDS(read_image(&one).words, RGBA(64, 255, 0, 0));
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, a_resolve_gives_the_share_that_is_covered);
    tcase_add_test(tests, a_sample_mask_and_alpha_limit_coverage);
    add_backend_test(tests, samples_are_shaded_at_the_standard_locations_and_can_be_fetched);
    add_backend_test(tests, stored_samples_are_loaded_again_and_resolved_by_a_command);
    add_backend_test(tests, depth_and_stencil_resolve_to_their_first_sample);
    add_backend_test(tests, a_resolve_stays_inside_the_render_area);
    add_backend_test(tests, a_subpass_can_resolve_into_its_own_input);
    add_backend_test(tests, a_later_subpass_reads_the_samples_and_their_resolve);
    add_backend_test(tests, an_input_is_read_at_the_fragments_own_sample_and_at_another);
}
