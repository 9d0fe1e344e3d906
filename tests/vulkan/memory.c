/* Memory that the host or another resource also uses. */
#include "tests/vulkan/harness.h"

static void clear_by_pass(const Image *image, VkClearColorValue color) {
    begin_rendering((Rendering){.colors = {{image, .clear.color = color}}});
    end_rendering();
}

static const VkClearColorValue red = {{1, 0, 0, 1}}, blue = {{0, 0, 1, 1}};

/* Bifrost skips writing a tile that it believes the image to hold already. */
START_TEST(an_image_is_drawn_again_after_another_used_its_memory) {
    start_on(TESTED_BACKEND);
    VkDeviceMemory memory = make_memory(1 << 16);
    const Image first = IMAGE(16, 16, .memory = memory), second = IMAGE(32, 16, .memory = memory);
    for (int i = 0; i < 3; i++) {
        discard_image(i % 2 ? &second : &first);
        clear_by_pass(i % 2 ? &second : &first, i % 2 ? blue : red);
    }
    const uint32_t *pixels = read_image(&first).words;
    for (int i = 0; i < 256; i++) EXPECT(pixels[i] == RED, "pixel %d is %08x", i, pixels[i]);
}
END_TEST

START_TEST(aliases_see_what_each_other_draws) {
    start_on(TESTED_BACKEND);
    const ImageDesc desc = {16, 16, .flags = VK_IMAGE_CREATE_ALIAS_BIT,
                            .memory = make_memory(1 << 16)};
    const Image first = make_image(desc), second = make_image(desc);
    clear_by_pass(&first, red);
    clear_by_pass(&second, blue);
    EXPECT_WORDS(read_image(&first).words + 255, BLUE);
    clear_by_pass(&first, red);
    EXPECT_WORDS(read_image(&second).words + 255, RED);
}
END_TEST

/* The second image takes over the memory only once the first subpass is done with it. */
START_TEST(attachments_of_one_render_pass_may_share_memory) {
    const char *copier =
        GLSL(
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput below;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(below); });
    start_on(TESTED_BACKEND);
    VkDeviceMemory memory = make_memory(1 << 16);
    const Image second = IMAGE(17, 16, .format = VK_FORMAT_R8_UNORM, .memory = memory),
                first = IMAGE(16, 16, .memory = memory), copy = IMAGE(16, 16);
    discard_image(&first);
    clear_by_pass(&first, blue);
    begin_pass((Pass){
        .attachments = {{&first, .loads = true, .discards = true, .may_alias = true},
                        {.image = &copy},
                        {&second, .clear.color = red, .may_alias = true, .starts_undefined = true}},
        .subpasses = {{"1", .inputs = "0"}, {.colors = "2"}}});
    use_pipeline((Pipeline){.fragment = copier, .bindings = {input_attachment(first.view)}});
    draw_everywhere(0, 0);
    next_subpass();
    end_rendering();
    const uint32_t *copied = read_image(&copy).words;
    const uint8_t *cleared = read_image(&second).bytes;
    for (int i = 0; i < 256; i++)
        EXPECT(copied[i] == BLUE && cleared[i + i / 16] == 255, "pixel %d is %08x", i, copied[i]);
}
END_TEST

static uint32_t *row_of(const Image *image, uint8_t *mapped, VkDeviceSize y) {
    VkSubresourceLayout layout;
    vkGetImageSubresourceLayout(vk.device, image->handle,
                                &(VkImageSubresource){.aspectMask = image->aspects}, &layout);
    return (uint32_t *)(mapped + layout.offset + y * layout.rowPitch);
}

START_TEST(the_host_reads_and_writes_a_linear_image) {
    const char *corner = GLSL(
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) buffer B { uint found; };
        void main() { found = packUnorm4x8(texture(image, vec2(0))); });
    start_on(TESTED_BACKEND);
    const Image image = IMAGE(16, 16, .tiling = VK_IMAGE_TILING_LINEAR);
    void *mapped;
    OK(vkMapMemory(vk.device, image.desc.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    const Buffer found = make_buffer(NULL, 4);
    const Binding linear =
        sampled_image(image.view, CREATE(Sampler, .magFilter = VK_FILTER_LINEAR));
    for (int i = 0; i < 2; i++) {
        clear_by_pass(&image, red);
        finish();
        ck_assert_uint_eq(row_of(&image, mapped, 15)[15], RED);
        row_of(&image, mapped, 15)[15] = WHITE;
        /* With repeating, the corner is the mean of all four. */
        compute((Pipeline){.compute = corner, .bindings = {linear, storage_buffer(found)}}, 1);
        EXPECT_WORDS(found.words, RGBA(255, 64, 64, 255));
    }
}
END_TEST

/* Many programs write from the start of the memory, whatever the layout's offset is. */
START_TEST(a_linear_image_starts_at_its_first_texel_and_filters_as_any_other) {
    const char *differ = GLSL(
        layout(local_size_x = 16, local_size_y = 16) in;
        layout(binding = 0) uniform sampler2D linear;
        layout(binding = 1) uniform sampler2D optimal;
        layout(binding = 2) buffer B { uint agreeing; };
        void main() {
            const vec2 at = vec2(gl_LocalInvocationID) / 5.3 - 1;
            if (distance(texture(linear, at), texture(optimal, at)) < 0.01) atomicAdd(agreeing, 1);
        });
    uint32_t texels[3][5];
    TestRandom random = {1};
    for (int i = 0; i < 15; i++) texels[i / 5][i % 5] = random_bits(&random);
    start();
    const Image optimal = make_filled_image((ImageDesc){5, .height = 3}, texels, sizeof texels),
                linear = IMAGE(5, 3, .tiling = VK_IMAGE_TILING_LINEAR);
    finish();
    void *mapped;
    OK(vkMapMemory(vk.device, linear.desc.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    ck_assert_ptr_eq(row_of(&linear, mapped, 0), mapped);
    for (uint32_t y = 0; y < 3; y++) memcpy(row_of(&linear, mapped, y), texels[y], sizeof *texels);
    for (VkSamplerAddressMode mode = 0; mode < 4; mode++) {
        VkSampler sampler = CREATE(Sampler, .magFilter = VK_FILTER_LINEAR, .addressModeU = mode,
                                   .addressModeV = mode);
        const Buffer agreeing = make_buffer(NULL, 4);
        compute((Pipeline){.compute = differ,
                           .bindings = {sampled_image(linear.view, sampler),
                                        sampled_image(optimal.view, sampler),
                                        storage_buffer(agreeing)}},
                1);
        EXPECT_WORDS(agreeing.words, 256);
    }
}
END_TEST

START_TEST(buffers_are_bound_and_mapped_at_offsets) {
    start();
    VkDeviceMemory memory = make_memory(1024);
    VkBindBufferMemoryInfo infos[2];
    for (VkDeviceSize i = 0; i < 2; i++)
        infos[i] = (VkBindBufferMemoryInfo){
            TYPE(BIND_BUFFER_MEMORY_INFO),
            .buffer = CREATE(Buffer, .size = 512, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT),
            .memory = memory, .memoryOffset = 256 * (i + 1)};
    OK(vkBindBufferMemory2(vk.device, 2, infos));
    vkCmdFillBuffer(vk.commands, infos[0].buffer, 256, 8, 1);
    barrier();
    vkCmdFillBuffer(vk.commands, infos[1].buffer, 4, 4, 2);
    finish();
    void *mapped;
    OK(vkMapMemory(vk.device, memory, 512, 8, 0, &mapped));
    EXPECT_WORDS(mapped, 1, 2);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, an_image_is_drawn_again_after_another_used_its_memory);
    add_backend_test(tests, aliases_see_what_each_other_draws);
    add_backend_test(tests, attachments_of_one_render_pass_may_share_memory);
    add_backend_test(tests, the_host_reads_and_writes_a_linear_image);
    tcase_add_test(tests, a_linear_image_starts_at_its_first_texel_and_filters_as_any_other);
    tcase_add_test(tests, buffers_are_bound_and_mapped_at_offsets);
}
