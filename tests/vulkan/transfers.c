/* Copies, blits and clears. */
#include "tests/vulkan/harness.h"

static VkImageSubresourceLayers color_at(uint32_t level, uint32_t layer, uint32_t layers) {
    return (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, level, layer, layers};
}

static void clear_color(const Image *image, VkClearColorValue color, uint32_t level,
                        uint32_t layer) {
    const VkImageSubresourceRange rest = {image->aspects, level, VK_REMAINING_MIP_LEVELS, layer,
                                          VK_REMAINING_ARRAY_LAYERS};
    vkCmdClearColorImage(vk.commands, image->handle, GENERAL, &color, 1, &rest);
    barrier();
}

static void blit(const Image *from, const Image *to, VkImageBlit region, VkFilter filter) {
    if (!region.srcSubresource.layerCount) region.srcSubresource = color_at(0, 0, 1);
    if (!region.dstSubresource.layerCount) region.dstSubresource = color_at(0, 0, 1);
    vkCmdBlitImage(vk.commands, from->handle, GENERAL, to->handle, GENERAL, 1, &region, filter);
    barrier();
}

/* Two blocks of BC1: one of red and green, and one of blue and white. Each has the first color in
   its even columns. */
static const uint32_t blocks[] = {0x07E0F800, 0x44444444, 0x001FFFFF, 0x11111111};

START_TEST(buffers_are_filled_in_whole_words_and_copied_by_the_byte) {
    start();
    const Buffer buffer = make_buffer(NULL, 18);
    vkCmdFillBuffer(vk.commands, buffer.handle, 8, VK_WHOLE_SIZE, 0x44332211);
    barrier();
    vkCmdCopyBuffer(vk.commands, buffer.handle, buffer.handle, 2,
                    (VkBufferCopy[]){{9, 0, 1}, {11, 3, 2}});
    finish();
    ck_assert_mem_eq(buffer.bytes, "\x22\0\0\x44\x11\0\0\0\x11\x22\x33\x44\x11\x22\x33\x44\0\0",
                     18);
}
END_TEST

START_TEST(copies_with_a_buffer_follow_its_rows_and_layers) {
    start();
    const Image image = IMAGE(3, 2, .format = VK_FORMAT_R32_UINT, .layers = 3);
    const Buffer numbers = make_buffer(NULL, 128), back = make_buffer(NULL, 128);
    for (uint32_t i = 0; i < 32; i++) numbers.words[i] = i;
    clear_color(&image, (VkClearColorValue){.uint32 = {99}}, 0, 0);
    vkCmdCopyBufferToImage(vk.commands, numbers.handle, image.handle, GENERAL, 1,
                           &(VkBufferImageCopy){4, 5, 4, color_at(0, 1, 2), {1, 0, 0}, {2, 2, 1}});
    EXPECT_WORDS(read_image(&image).words + 5, 99, 99, 1, 2, 99, 6, 7, 99, 21, 22, 99, 26, 27);
    vkCmdCopyImageToBuffer(vk.commands, image.handle, GENERAL, back.handle, 1,
                           &(VkBufferImageCopy){4, 2, 0, color_at(0, 1, 2), {2, 0, 0}, {1, 2, 1}});
    finish();
    EXPECT_WORDS(back.words, 0, 2, 0, 7, 0, 22, 0, 27, 0);
}
END_TEST

START_TEST(layers_are_copied_to_slices) {
    static const uint32_t texels[] = {1, 2, 3, 4, 5, 6};
    start();
    const Image layers = make_filled_image((ImageDesc){2, 1, .layers = 3}, texels, sizeof texels),
                box = IMAGE(1, 1, .format = VK_FORMAT_R32_SINT, .depth = 4);
    clear_color(&box, (VkClearColorValue){.int32 = {-1}}, 0, 0);
    vkCmdCopyImage(
        vk.commands, layers.handle, GENERAL, box.handle, GENERAL, 1,
        &(VkImageCopy){color_at(0, 1, 2), {1, 0, 0}, color_at(0, 0, 1), {0, 0, 2}, {1, 1, 2}});
    EXPECT_WORDS(read_image(&box).words, UINT32_MAX, UINT32_MAX, 4, 6);
}
END_TEST

START_TEST(a_block_is_copied_as_one_texel) {
    start();
    const Image coded =
                    make_filled_image((ImageDesc){7, 3, .format = VK_FORMAT_BC1_RGB_UNORM_BLOCK},
                                      blocks, sizeof blocks),
                plain = IMAGE(2, 1, .format = VK_FORMAT_R32G32_UINT);
    vkCmdCopyImage(
        vk.commands, coded.handle, GENERAL, plain.handle, GENERAL, 1,
        &(VkImageCopy){color_at(0, 0, 1), {0, 0, 0}, color_at(0, 0, 1), {0, 0, 0}, {7, 3, 1}});
    ck_assert_mem_eq(read_image(&plain).words, blocks, sizeof blocks);
}
END_TEST

START_TEST(a_blit_reads_any_part_of_a_compressed_image) {
    start();
    const Image coded =
                    make_filled_image((ImageDesc){8, 4, .format = VK_FORMAT_BC1_RGB_UNORM_BLOCK},
                                      blocks, sizeof blocks),
                plain = IMAGE(5, 1);
    blit(&coded, &plain,
         (VkImageBlit){.srcOffsets = {{1, 2, 0}, {6, 3, 1}}, .dstOffsets[1] = {5, 1, 1}},
         VK_FILTER_NEAREST);
    EXPECT_PICTURE(&plain, "grgbw");
}
END_TEST

START_TEST(a_blit_stretches_flips_and_converts) {
    start();
    const Image from = MAKE_PICTURE("rg", "bw"),
                to = IMAGE(5, 2, .format = VK_FORMAT_B8G8R8A8_UNORM);
    clear_color(&to, (VkClearColorValue){{0}}, 0, 0);
    blit(&from, &to,
         (VkImageBlit){.srcOffsets = {{0, 2, 0}, {2, 0, 1}}, .dstOffsets = {{5, 0, 0}, {1, 2, 1}}},
         VK_FILTER_NEAREST);
    /* The letters are for RGBA, so red and blue trade theirs. */
    EXPECT_PICTURE(&to, ".wwrr", ".ggbb");
}
END_TEST

START_TEST(linear_blits_make_a_chain_of_levels) {
    static const float texels[] = {0, 8, 16, 48, 4, 4, 0, 0};
    start();
    const Image image = make_filled_image((ImageDesc){4, 2, VK_FORMAT_R32_SFLOAT, .levels = 3},
                                          texels, sizeof texels);
    for (uint32_t level = 0; level < 2; level++)
        blit(&image, &image,
             (VkImageBlit){color_at(level, 0, 1), .srcOffsets[1] = {4 >> level, 2 >> level, 1},
                           color_at(level + 1, 0, 1), .dstOffsets[1] = {2 >> level, 1, 1}},
             VK_FILTER_LINEAR);
    EXPECT_FLOATS(read_level(&image, image.aspects, 1).floats, 4, 16);
    EXPECT_FLOATS(read_level(&image, image.aspects, 2).floats, 10);
}
END_TEST

START_TEST(a_clear_takes_the_remaining_levels_and_layers) {
    start();
    const Image image = IMAGE(4, 1, .layers = 2, .levels = 3);
    clear_color(&image, (VkClearColorValue){{1, 0, 0, 1}}, 0, 0);
    clear_color(&image, (VkClearColorValue){{0, 7, -1, 1}}, 1, 1);
    EXPECT_PICTURE(&image, "rrrr", "rrrr");
    EXPECT_WORDS(read_level(&image, image.aspects, 1).words, RED, RED, GREEN, GREEN);
    EXPECT_WORDS(read_level(&image, image.aspects, 2).words, RED, GREEN);
}
END_TEST

START_TEST(depth_and_stencil_are_cleared_and_copied_apart) {
    start();
    const Image images[] = {IMAGE(2, 1, .format = VK_FORMAT_D32_SFLOAT_S8_UINT),
                            IMAGE(2, 1, .format = VK_FORMAT_D32_SFLOAT_S8_UINT)};
    for (uint32_t i = 0; i < 2; i++)
        vkCmdClearDepthStencilImage(vk.commands, images[i].handle, GENERAL,
                                    &(VkClearDepthStencilValue){i ? 0.5F : 1, 0x105 + i}, 1,
                                    &(VkImageSubresourceRange){images[i].aspects, 0, 1, 0, 1});
    barrier();
    for (int32_t x = 0; x < 2; x++) {
        const VkImageSubresourceLayers aspect = {
            x ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT, .layerCount = 1};
        vkCmdCopyImage(vk.commands, images[1].handle, GENERAL, images[0].handle, GENERAL, 1,
                       &(VkImageCopy){aspect, {0, 0, 0}, aspect, {x, 0, 0}, {1, 1, 1}});
    }
    EXPECT_FLOATS(read_image(&images[0]).floats, 0.5F, 1);
    EXPECT_WORDS(read_level(&images[0], VK_IMAGE_ASPECT_STENCIL_BIT, 0).words, 0x0605);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, buffers_are_filled_in_whole_words_and_copied_by_the_byte);
    tcase_add_test(tests, copies_with_a_buffer_follow_its_rows_and_layers);
    tcase_add_test(tests, layers_are_copied_to_slices);
    tcase_add_test(tests, a_block_is_copied_as_one_texel);
    tcase_add_test(tests, a_blit_reads_any_part_of_a_compressed_image);
    tcase_add_test(tests, a_blit_stretches_flips_and_converts);
    tcase_add_test(tests, linear_blits_make_a_chain_of_levels);
    tcase_add_test(tests, a_clear_takes_the_remaining_levels_and_layers);
    tcase_add_test(tests, depth_and_stencil_are_cleared_and_copied_apart);
}
