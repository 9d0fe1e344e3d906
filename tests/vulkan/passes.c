/* Render passes and dynamic rendering: loads and stores, subpasses, layers and views. */
#include "tests/vulkan/harness.h"

/* Turns red to green, green to blue, and blue to red. */
static const char rotator[] =
    GLSL(
    layout(input_attachment_index = 0, binding = 0) uniform subpassInput below;
    layout(location = 0) out vec4 color;
    void main() { color = subpassLoad(below).brga; });

static void rotate_from(const Image *input) {
    use_pipeline((Pipeline){.fragment = rotator, .bindings = {input_attachment(input->view)}});
    draw_everywhere(0, 0);
}

static void draw_pixel(float x, uint32_t color) {
    use_pipeline((Pipeline){0});
    draw_rect((Rect){x, 0, 1, 1}, 0, color);
}

START_TEST(a_clear_and_a_store_touch_only_the_render_area) {
    start_on(TESTED_BACKEND);
    const Image target = MAKE_PICTURE("bbbb", "bbbb");
    begin_rendering((Rendering){.colors = {{&target, .clear.color = {{0, 1, 0, 1}}}},
                                .area = {{1, 0}, {2, 1}}});
    end_rendering();
    begin_rendering((Rendering){.colors = {{&target, .loads = true}}});
    draw_pixel(2, RED);
    end_rendering();
    EXPECT_PICTURE(&target, "bgrb", "bbbb");
}
END_TEST

START_TEST(one_image_may_fill_the_places_that_are_not_drawn) {
    start();
    const Image target = IMAGE(3, 1), unused = IMAGE(3, 1);
    begin_rendering(
        (Rendering){.colors = {{.image = &target}, {.image = &unused}, {.image = &unused}}});
    draw_pixel(1, RED);
    end_rendering();
    EXPECT_PICTURE(&target, ".r.");
}
END_TEST

START_TEST(a_suspended_rendering_resumes_in_another_command_buffer) {
    start_on(TESTED_BACKEND);
    const Image many = IMAGE(3, 1, .samples = 4), one = IMAGE(3, 1);
    Rendering rendering = {
        .colors = {{&many, .clear.color = {{0, 0, 1, 1}}, .discards = true, .resolved = &one}}};
    VkCommandBuffer halves[2];
    for (int i = 0; i < 2; i++) {
        rendering.flags = i ? VK_RENDERING_RESUMING_BIT : VK_RENDERING_SUSPENDING_BIT;
        begin_rendering(rendering);
        draw_pixel((float)i, i ? GREEN : RED);
        EXT(vkCmdEndRenderingKHR)(vk.commands);
        halves[i] = take_commands();
    }
    const VkSubmitInfo info = {TYPE(SUBMIT_INFO), .commandBufferCount = 2,
                               .pCommandBuffers = halves};
    OK(vkQueueSubmit(vk.queue, 1, &info, NULL));
    EXPECT_PICTURE(&one, "rgb");
}
END_TEST

START_TEST(subpasses_pass_their_colors_on_without_storing_them) {
    start_on(TESTED_BACKEND);
    const Image a = IMAGE(3, 1), b = IMAGE(3, 1), c = IMAGE(3, 1);
    begin_pass(
        (Pass){.attachments = {{&a, .discards = true}, {&b, .discards = true}, {.image = &c}},
               .subpasses = {{.colors = "0"}, {"1", .inputs = "0"}, {"2", .inputs = "1"}}});
    draw_pixel(0, RED);
    draw_pixel(1, GREEN);
    next_subpass();
    rotate_from(&a);
    next_subpass();
    rotate_from(&b);
    end_rendering();
    EXPECT_PICTURE(&c, "br.");
}
END_TEST

START_TEST(a_subpass_reads_its_own_color_after_a_barrier) {
    start_on(TESTED_BACKEND);
    const Image target = MAKE_PICTURE("rgb");
    begin_pass((Pass){.attachments = {{&target, .loads = true}},
                      .subpasses = {{.colors = "0", .inputs = "0"}}});
    rotate_from(&target);
    subpass_barrier();
    rotate_from(&target);
    end_rendering();
    EXPECT_PICTURE(&target, "brg");
}
END_TEST

START_TEST(an_input_that_no_subpass_draws_comes_from_memory) {
    start_on(TESTED_BACKEND);
    const Image input = MAKE_PICTURE("rgb"), target = IMAGE(3, 1);
    begin_pass((Pass){.attachments = {{&input, .loads = true}, {.image = &target}},
                      .subpasses = {{.colors = "1", .inputs = "0"}}});
    rotate_from(&input);
    end_rendering();
    EXPECT_PICTURE(&target, "gbr");
}
END_TEST

/* Only descriptors are limited, so a subpass may list more, and a shader may read any of them. */
START_TEST(a_subpass_may_list_many_inputs) {
    const char *reader = GLSL(
        layout(input_attachment_index = 11, binding = 0) uniform subpassInput below;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(below).brga; });
    start_on(TESTED_BACKEND);
    const Image first = IMAGE(2, 1), second = IMAGE(2, 1);
    begin_pass((Pass){.attachments = {{&first, .discards = true}, {.image = &second}},
                      .subpasses = {{.colors = "0"}, {"1", .inputs = "-----------0"}}});
    draw_pixel(1, RED);
    next_subpass();
    use_pipeline((Pipeline){.fragment = reader, .bindings = {input_attachment(first.view)}});
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_PICTURE(&second, ".g");
}
END_TEST

START_TEST(a_depth_and_a_stencil_share_one_input_index) {
    const char *reader =
        GLSL(
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput depth;
        layout(input_attachment_index = 0, binding = 1) uniform usubpassInput stencil;
        layout(location = 0) out vec2 both;
        void main() { both = vec2(subpassLoad(depth).r, subpassLoad(stencil).r); });
    start_on(TESTED_BACKEND);
    const Image depth = IMAGE(2, 1, .format = VK_FORMAT_D32_SFLOAT_S8_UINT),
                target = IMAGE(2, 1, .format = VK_FORMAT_R32G32_SFLOAT);
    begin_pass((Pass){.attachments = {{&depth, .clear.depthStencil = {0.75F, 3}, .discards = true},
                                      {.image = &target}},
                      .subpasses = {{.depth = "0"}, {"1", .inputs = "0"}}});
    const VkClearAttachment clear = {depth.aspects, .clearValue.depthStencil = {0.25F, 200}};
    vkCmdClearAttachments(vk.commands, 1, &clear, 1, &(VkClearRect){{{1, 0}, {1, 1}}, 0, 1});
    next_subpass();
    Pipeline pipeline = {.fragment = reader};
    for (uint32_t i = 0; i < 2; i++)
        pipeline.bindings[i] = input_attachment(make_view(
            &depth, (VkImageSubresourceRange){
                        i ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}));
    use_pipeline(pipeline);
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_FLOATS(read_image(&target).floats, 0.75F, 3, 0.25F, 200);
}
END_TEST

START_TEST(a_depth_outlasts_a_subpass_that_uses_another) {
    start_on(TESTED_BACKEND);
    const Image target = IMAGE(3, 1), first = IMAGE(3, 1, .format = VK_FORMAT_D32_SFLOAT),
                second = IMAGE(3, 1, .format = VK_FORMAT_D16_UNORM);
    const Pipeline tested = {.depth = {.depthTestEnable = true,
                                       .depthWriteEnable = true,
                                       .depthCompareOp = VK_COMPARE_OP_LESS}};
    const VkClearValue far = {.depthStencil.depth = 1};
    begin_pass(
        (Pass){.attachments = {{.image = &target},
                               {&first, far, .discards = true},
                               {&second, far, .discards = true}},
               .subpasses = {{"0", .depth = "1"}, {"0", .depth = "2"}, {"0", .depth = "1"}}});
    use_pipeline(tested);
    draw_rect((Rect){0, 0, 2, 1}, 0.25F, RED);
    next_subpass();
    use_pipeline(tested);
    draw_rect((Rect){1, 0, 2, 1}, 0.375F, GREEN);
    next_subpass();
    use_pipeline(tested);
    draw_everywhere(0.5F, BLUE);
    end_rendering();
    EXPECT_PICTURE(&target, "rgb");
}
END_TEST

START_TEST(a_pass_samples_what_the_one_before_it_drew) {
    const char *mirror =
        GLSL(
        layout(binding = 0) uniform sampler2D image;
        layout(location = 0) out vec4 color;
        void main() { color = texture(image, vec2(-gl_FragCoord.x / 3, 0)).brga; });
    start_on(TESTED_BACKEND);
    const Image images[2] = {MAKE_PICTURE("rw."), IMAGE(3, 1)};
    for (int i = 1; i < 6; i++) {
        begin_rendering((Rendering){.colors = {{&images[i % 2], .ignores_contents = true}}});
        use_pipeline((Pipeline){.fragment = mirror,
                                .bindings = {sampled_image(images[1 - i % 2].view, NULL)}});
        draw_everywhere(0, 0);
        end_rendering();
    }
    EXPECT_PICTURE(&images[1], ".wb");
}
END_TEST

START_TEST(attachments_are_cleared_by_rectangle_and_layer) {
    start_on(TESTED_BACKEND);
    const Image target = IMAGE(3, 1, .layers = 3);
    begin_rendering((Rendering){.colors = {{&target, .clear.color = {{0, 0, 1, 1}}}}});
    const VkClearAttachment red = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{1, 0, 0, 1}}}};
    vkCmdClearAttachments(vk.commands, 1, &red, 2,
                          (VkClearRect[]){{{{0, 0}, {2, 1}}, 0, 1}, {{{2, 0}, {1, 1}}, 1, 2}});
    draw_pixel(1, GREEN);
    end_rendering();
    EXPECT_PICTURE(&target, "rgb", "bbr", "bbr");
}
END_TEST

START_TEST(each_view_has_its_own_layer_and_its_own_input) {
    const char *vertex = GLSL(
        layout(location = 0) in vec3 position;
        layout(location = 0) out vec4 passed;
        void main() {
            gl_Position = vec4(position.x + gl_ViewIndex / 2.0, position.yz, 1);
            passed = vec4(equal(ivec3(gl_ViewIndex), ivec3(0, 1, 3)), 1);
        });
    start_on(TESTED_BACKEND);
    const Image first = IMAGE(4, 1, .layers = 4), second = IMAGE(4, 1, .layers = 4);
    vkCmdClearColorImage(vk.commands, second.handle, GENERAL, &(VkClearColorValue){{1, 1, 1, 1}}, 1,
                         &(VkImageSubresourceRange){second.aspects, 0, 1, 0, 4});
    barrier();
    begin_pass((Pass){.attachments = {{&first, .discards = true}, {.image = &second}},
                      .subpasses = {{"0", .view_mask = 0xB}, {"1", "0", .view_mask = 0xB}}});
    use_pipeline((Pipeline){.vertex = vertex});
    draw_rect((Rect){0, 0, 1, 1}, 0, 0);
    next_subpass();
    rotate_from(&first);
    end_rendering();
    EXPECT_PICTURE(&second, "g...", ".b..", "wwww", "...r");
}
END_TEST

START_TEST(a_view_is_cleared_by_the_first_subpass_that_has_it) {
    start_on(TESTED_BACKEND);
    const Image target = IMAGE(3, 1, .layers = 3);
    begin_pass((Pass){.attachments = {{&target, .clear.color = {{0, 0, 1, 1}}}},
                      .subpasses = {{"0", .view_mask = 3}, {"0", .view_mask = 6}}});
    draw_pixel(0, RED);
    next_subpass();
    draw_pixel(1, GREEN);
    end_rendering();
    EXPECT_PICTURE(&target, "rbb", "rgb", "bgb");
}
END_TEST

START_TEST(the_second_kind_of_render_pass_takes_its_views_when_it_begins) {
    start();
    const Image target = IMAGE(2, 1);
    const VkAttachmentDescription2 attachment = {
        TYPE(ATTACHMENT_DESCRIPTION_2), .format = target.desc.format, .samples = 1,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = GENERAL};
    const VkSubpassDescription2 subpass = {TYPE(SUBPASS_DESCRIPTION_2), .colorAttachmentCount = 1,
                                           .pColorAttachments = &(VkAttachmentReference2){
                                               TYPE(ATTACHMENT_REFERENCE_2), .layout = GENERAL}};
    const VkRenderPassCreateInfo2 info = {TYPE(RENDER_PASS_CREATE_INFO_2), .attachmentCount = 1,
                                          .pAttachments = &attachment, .subpassCount = 1,
                                          .pSubpasses = &subpass};
    destination = (Destination){{2, 1}, 1, .color_count = 1};
    OK(EXT(vkCreateRenderPass2KHR)(vk.device, &info, NULL, &destination.pass));
    keep(VK_OBJECT_TYPE_RENDER_PASS, destination.pass);
    const VkFramebufferAttachmentImageInfo image = {TYPE(FRAMEBUFFER_ATTACHMENT_IMAGE_INFO),
                                                    .usage = target.usage,
                                                    .width = 2,
                                                    .height = 1,
                                                    .layerCount = 1,
                                                    .viewFormatCount = 1,
                                                    .pViewFormats = &target.desc.format};
    const VkFramebufferAttachmentsCreateInfo images = {TYPE(FRAMEBUFFER_ATTACHMENTS_CREATE_INFO),
                                                       .attachmentImageInfoCount = 1,
                                                       .pAttachmentImageInfos = &image};
    const VkRenderPassBeginInfo begin = {
        TYPE(RENDER_PASS_BEGIN_INFO),
        .pNext =
            &(VkRenderPassAttachmentBeginInfo){TYPE(RENDER_PASS_ATTACHMENT_BEGIN_INFO),
                                               .attachmentCount = 1, .pAttachments = &target.view},
        .renderPass = destination.pass,
        .framebuffer =
            CREATE(Framebuffer, .pNext = &images, .flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT,
                   .renderPass = destination.pass, .attachmentCount = 1, .width = 2, .height = 1,
                   .layers = 1),
        .renderArea.extent = {2, 1},
        .clearValueCount = 1,
        .pClearValues = &(VkClearValue){.color = {{0, 0, 1, 1}}}};
    EXT(vkCmdBeginRenderPass2KHR)
    (vk.commands, &begin, &(VkSubpassBeginInfo){TYPE(SUBPASS_BEGIN_INFO)});
    draw_pixel(0, RED);
    EXT(vkCmdEndRenderPass2KHR)(vk.commands, &(VkSubpassEndInfo){TYPE(SUBPASS_END_INFO)});
    EXPECT_PICTURE(&target, "rb");
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, a_clear_and_a_store_touch_only_the_render_area);
    tcase_add_test(tests, one_image_may_fill_the_places_that_are_not_drawn);
    add_backend_test(tests, a_suspended_rendering_resumes_in_another_command_buffer);
    add_backend_test(tests, subpasses_pass_their_colors_on_without_storing_them);
    add_backend_test(tests, a_subpass_reads_its_own_color_after_a_barrier);
    add_backend_test(tests, an_input_that_no_subpass_draws_comes_from_memory);
    add_backend_test(tests, a_subpass_may_list_many_inputs);
    add_backend_test(tests, a_depth_and_a_stencil_share_one_input_index);
    add_backend_test(tests, a_depth_outlasts_a_subpass_that_uses_another);
    add_backend_test(tests, a_pass_samples_what_the_one_before_it_drew);
    add_backend_test(tests, attachments_are_cleared_by_rectangle_and_layer);
    add_backend_test(tests, each_view_has_its_own_layer_and_its_own_input);
    add_backend_test(tests, a_view_is_cleared_by_the_first_subpass_that_has_it);
    tcase_add_test(tests, the_second_kind_of_render_pass_takes_its_views_when_it_begins);
}
