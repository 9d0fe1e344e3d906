/* Command buffers: what they copy, their reuse, and secondary ones. */
#include "tests/vulkan/harness.h"

static const char adder[] = GLSL(
    layout(push_constant) uniform P { uint first, second; };
    layout(binding = 0) buffer B { uint sum; };
    void main() { sum = 100 * sum + first + second; });

/* Commands go to a secondary buffer for the current destination, until end_secondary. */
static VkCommandBuffer begin_secondary(bool continues) {
    VkCommandBuffer primary = vk.commands;
    const VkCommandBufferAllocateInfo info = {
        TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = vk.pool,
        .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY, .commandBufferCount = 1};
    OK(vkAllocateCommandBuffers(vk.device, &info, &vk.commands));
    const VkCommandBufferInheritanceRenderingInfo formats = {
        TYPE(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO), .colorAttachmentCount = 1,
        .pColorAttachmentFormats = destination.colors, .rasterizationSamples = 1};
    const VkCommandBufferInheritanceInfo inherited = {
        TYPE(COMMAND_BUFFER_INHERITANCE_INFO),
        .pNext = continues && !destination.pass ? &formats : NULL,
        .renderPass = destination.pass,
        .subpass = destination.subpass,
        .occlusionQueryEnable = true,
        .queryFlags = VK_QUERY_CONTROL_PRECISE_BIT};
    const VkCommandBufferBeginInfo begin = {
        TYPE(COMMAND_BUFFER_BEGIN_INFO),
        .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT |
                 (continues ? VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT : 0),
        .pInheritanceInfo = &inherited};
    OK(vkBeginCommandBuffer(vk.commands, &begin));
    return primary;
}

static VkCommandBuffer end_secondary(VkCommandBuffer primary) {
    VkCommandBuffer secondary = vk.commands;
    OK(vkEndCommandBuffer(secondary));
    vk.commands = primary;
    return secondary;
}

static VkCommandBuffer record_rect(Rect rect, uint32_t color) {
    VkCommandBuffer primary = begin_secondary(true);
    use_pipeline((Pipeline){0});
    draw_rect(rect, 0, color);
    return end_secondary(primary);
}

START_TEST(secondary_buffers_draw_in_order_and_inherit_a_query) {
    start();
    const Image target = IMAGE(4, 1);
    VkQueryPool pool = CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1);
    vkCmdResetQueryPool(vk.commands, pool, 0, 1);
    vkCmdBeginQuery(vk.commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    if (_i) {
        begin_rendering((Rendering){.colors = {{.image = &target}},
                                    .flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT});
    } else {
        begin_pass((Pass){.attachments = {{.image = &target}},
                          .subpasses = {{.colors = "0"}},
                          .contents = VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS});
    }
    VkCommandBuffer red = record_rect((Rect){0, 0, 2, 1}, RED),
                    green = record_rect((Rect){1, 0, 2, 1}, GREEN);
    vkCmdExecuteCommands(vk.commands, 3, (VkCommandBuffer[]){red, green, red});
    end_rendering();
    vkCmdEndQuery(vk.commands, pool, 0);
    EXPECT_PICTURE(&target, "rrg.");
    uint32_t samples;
    OK(vkGetQueryPoolResults(vk.device, pool, 0, 1, 4, &samples, 4, 0));
    ck_assert_uint_eq(samples, 6);
}
END_TEST

START_TEST(buffers_of_both_levels_can_run_again) {
    start();
    const Buffer sum = make_buffer(NULL, 4);
    VkCommandBuffer primary = begin_secondary(false);
    use_pipeline((Pipeline){.compute = adder, .bindings = {storage_buffer(sum)}});
    push((uint32_t[]){3, 4}, 8);
    vkCmdDispatch(vk.commands, 1, 1, 1);
    barrier();
    VkCommandBuffer secondary = end_secondary(primary);
    vkCmdExecuteCommands(primary, 2, (VkCommandBuffer[]){secondary, secondary});
    take_commands();
    for (int i = 0; i < 2; i++) {
        submit(primary);
        OK(vkQueueWaitIdle(vk.queue));
    }
    EXPECT_WORDS(sum.words, 7070707);
}
END_TEST

START_TEST(a_command_keeps_a_copy_of_its_arguments) {
    start();
    const Buffer sum = make_buffer(NULL, 4);
    uint32_t words[2] = {9, 0};
    vkCmdUpdateBuffer(vk.commands, sum.handle, 0, 4, words);
    barrier();
    use_pipeline((Pipeline){.compute = adder, .bindings = {storage_buffer(sum)}});
    words[0] = 10;
    push(words, 8);
    for (words[1] = 1; words[1] < 4; words[1]++) {
        vkCmdPushConstants(vk.commands, vk.layout, VK_SHADER_STAGE_ALL, 4, 4, &words[1]);
        vkCmdDispatch(vk.commands, 1, 1, 1);
        barrier();
    }
    finish();
    EXPECT_WORDS(sum.words, 9111213);
}
END_TEST

START_TEST(a_reset_forgets_what_was_recorded) {
    enum { WORDS = 2000 };
    start();
    const Buffer buffer = make_buffer(NULL, 4 * (size_t)WORDS);
    for (uint32_t round = 1; round <= 4; round++) {
        for (VkDeviceSize i = round; i < WORDS; i++)
            vkCmdUpdateBuffer(vk.commands, buffer.handle, 4 * i, 4, &round);
        if (round == 4) break;
        if (round < 3) OK(vkResetCommandBuffer(vk.commands, round - 1));
        if (round == 3) OK(vkResetCommandPool(vk.device, vk.pool, 0));
        vkTrimCommandPool(vk.device, vk.pool, 0);
        OK(vkBeginCommandBuffer(vk.commands,
                                &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    }
    finish();
    for (uint32_t i = 0; i < WORDS; i++) EXPECT(buffer.words[i] == (i < 4 ? 0 : 4), "word %u", i);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_loop_test(tests, secondary_buffers_draw_in_order_and_inherit_a_query, 0, 2);
    tcase_add_test(tests, buffers_of_both_levels_can_run_again);
    tcase_add_test(tests, a_command_keeps_a_copy_of_its_arguments);
    tcase_add_test(tests, a_reset_forgets_what_was_recorded);
}
