/* Occlusion queries and timestamps. */
#include "tests/vulkan/harness.h"

enum { WITH_AVAILABILITY = VK_QUERY_RESULT_WITH_AVAILABILITY_BIT, UNTOUCHED = 99 };

static VkQueryPool make_pool(VkQueryType type, uint32_t count) {
    VkQueryPool pool = CREATE(QueryPool, .queryType = type, .queryCount = count);
    vkCmdResetQueryPool(vk.commands, pool, 0, count);
    return pool;
}

static void count_rect(VkQueryPool pool, uint32_t query, Rect rect, float z) {
    vkCmdBeginQuery(vk.commands, pool, query, VK_QUERY_CONTROL_PRECISE_BIT);
    draw_rect(rect, z, RED);
    vkCmdEndQuery(vk.commands, pool, query);
}

/* The first rectangle counts in full, though a backend may never shade what the last one hides. */
START_TEST(a_query_counts_the_samples_that_pass_when_they_are_drawn) {
    start_on(TESTED_BACKEND);
    const Image target = IMAGE(4, 4, .samples = 4),
                depth = IMAGE(4, 4, .format = VK_FORMAT_D32_SFLOAT, .samples = 4);
    VkQueryPool pool = make_pool(VK_QUERY_TYPE_OCCLUSION, 3);
    begin_rendering((Rendering){.colors = {{.image = &target}},
                                .depth = {&depth, .clear.depthStencil.depth = 1}});
    use_pipeline((Pipeline){.depth = {.depthTestEnable = true,
                                      .depthWriteEnable = true,
                                      .depthCompareOp = VK_COMPARE_OP_LESS}});
    count_rect(pool, 0, (Rect){0, 0, 2.5F, 2}, 0.5F);
    count_rect(pool, 1, (Rect){0, 0, 4, 3}, 0.75F);
    draw_everywhere(0.25F, BLUE);
    count_rect(pool, 2, (Rect){0, 0, 4, 4}, 0.5F);
    end_rendering();
    const Buffer results = make_buffer(NULL, 64);
    vkCmdCopyQueryPoolResults(vk.commands, pool, 0, 3, results.handle, 8, 16,
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT |
                                  WITH_AVAILABILITY);
    finish();
    EXPECT_WORDS(results.words, 0, 0, 20, 0, 1, 0, 28, 0, 1, 0, 0, 0, 1, 0);
}
END_TEST

START_TEST(discarded_fragments_and_clears_do_not_count) {
    const char *fragment = GLSL(void main() { if (gl_FragCoord.x > 3) discard; });
    start_on(TESTED_BACKEND);
    VkQueryPool pool = make_pool(VK_QUERY_TYPE_OCCLUSION, 1);
    begin_picture(5, 2);
    use_pipeline((Pipeline){.fragment = fragment, .writes_no_color = true});
    vkCmdBeginQuery(vk.commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    draw_everywhere(0, 0);
    vkCmdClearAttachments(vk.commands, 1,
                          &(VkClearAttachment){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, 1,
                          &(VkClearRect){.rect.extent = {5, 2}, .layerCount = 1});
    vkCmdEndQuery(vk.commands, pool, 0);
    end_rendering();
    submit(take_commands());
    uint32_t samples;
    OK(vkGetQueryPoolResults(vk.device, pool, 0, 1, 4, &samples, 4, VK_QUERY_RESULT_WAIT_BIT));
    ck_assert_uint_eq(samples, 6);
}
END_TEST

START_TEST(the_sample_mask_comes_before_early_tests) {
    const char *fragment = GLSL(
        layout(early_fragment_tests) in;
        void main() {});
    start_on(TESTED_BACKEND);
    const Image depth = IMAGE(3, 1, .format = VK_FORMAT_D32_SFLOAT, .samples = 4);
    VkQueryPool pool = make_pool(VK_QUERY_TYPE_OCCLUSION, 2);
    begin_rendering((Rendering){.depth = {&depth, .clear.depthStencil.depth = 1}});
    for (uint32_t i = 0; i < 2; i++) {
        use_pipeline((Pipeline){.fragment = fragment,
                                .multisample.pSampleMask = &(VkSampleMask){i ? 0xB : 5},
                                .depth = {.depthTestEnable = true,
                                          .depthWriteEnable = true,
                                          .depthCompareOp = VK_COMPARE_OP_LESS}});
        count_rect(pool, i, (Rect){0, 0, 3, 1}, 0.5F);
    }
    end_rendering();
    finish();
    uint32_t results[2];
    OK(vkGetQueryPoolResults(vk.device, pool, 0, 2, 8, results, 4, 0));
    EXPECT_WORDS(results, 6, 6);
}
END_TEST

START_TEST(a_query_is_unavailable_from_its_reset_until_it_ends) {
    start();
    VkQueryPool pool = make_pool(VK_QUERY_TYPE_OCCLUSION, 2);
    for (uint32_t width = 3; width > 1; width--) {
        begin_picture(4, 1);
        use_pipeline((Pipeline){0});
        count_rect(pool, 1, (Rect){0, 0, (float)width, 1}, 0);
        end_rendering();
        finish();
        uint32_t results[4] = {UNTOUCHED, UNTOUCHED, UNTOUCHED, UNTOUCHED};
        ck_assert_int_eq(
            vkGetQueryPoolResults(vk.device, pool, 0, 2, 16, results, 8, WITH_AVAILABILITY),
            VK_NOT_READY);
        EXPECT_WORDS(results, UNTOUCHED, 0, width, 1);
        EXT(vkResetQueryPoolEXT)(vk.device, pool, 1, 1);
        ck_assert_int_eq(vkGetQueryPoolResults(vk.device, pool, 1, 1, 4, results, 4, 0),
                         VK_NOT_READY);
    }
}
END_TEST

START_TEST(each_view_takes_a_query_and_their_sum_is_the_count) {
    start_on(TESTED_BACKEND);
    const Image target = IMAGE(4, 1, .layers = 3);
    VkQueryPool pool = make_pool(VK_QUERY_TYPE_OCCLUSION, 2);
    begin_pass((Pass){.attachments = {{.image = &target}}, .subpasses = {{"0", .view_mask = 5}}});
    use_pipeline((Pipeline){0});
    count_rect(pool, 0, (Rect){0, 0, 3, 1}, 0);
    end_rendering();
    finish();
    uint32_t results[2];
    OK(vkGetQueryPoolResults(vk.device, pool, 0, 2, 8, results, 4, 0));
    ck_assert_uint_eq(results[0] + results[1], 6);
}
END_TEST

START_TEST(timestamps_follow_the_order_of_the_commands) {
    start_on(TESTED_BACKEND);
    VkQueryPool pool = make_pool(VK_QUERY_TYPE_TIMESTAMP, 3);
    vkCmdWriteTimestamp(vk.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
    begin_picture(4, 4);
    use_pipeline((Pipeline){0});
    draw_everywhere(0, RED);
    vkCmdWriteTimestamp(vk.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 1);
    end_rendering();
    EXT(vkCmdWriteTimestamp2KHR)(vk.commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool, 2);
    finish();
    uint64_t times[3];
    OK(vkGetQueryPoolResults(vk.device, pool, 0, 3, sizeof times, times, 8,
                             VK_QUERY_RESULT_64_BIT));
    ck_assert(0 < times[0] && times[0] < times[1] && times[1] <= times[2]);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, a_query_counts_the_samples_that_pass_when_they_are_drawn);
    add_backend_test(tests, discarded_fragments_and_clears_do_not_count);
    add_backend_test(tests, the_sample_mask_comes_before_early_tests);
    tcase_add_test(tests, a_query_is_unavailable_from_its_reset_until_it_ends);
    add_backend_test(tests, each_view_takes_a_query_and_their_sum_is_the_count);
    add_backend_test(tests, timestamps_follow_the_order_of_the_commands);
}
