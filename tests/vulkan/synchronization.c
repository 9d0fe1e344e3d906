/* Fences, semaphores and events, and work on several threads. */
#include <pthread.h>

#include "tests/vulkan/harness.h"

enum { BRIEFLY = 2000000 }; /* nanoseconds */

static VkSemaphore make_timeline(uint64_t value) {
    const VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO),
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
                                            .initialValue = value};
    return CREATE(Semaphore, .pNext = &type);
}

static void signal_timeline(VkSemaphore semaphore, uint64_t value) {
    const VkSemaphoreSignalInfo info = {TYPE(SEMAPHORE_SIGNAL_INFO), .semaphore = semaphore,
                                        .value = value};
    OK(EXT(vkSignalSemaphoreKHR)(vk.device, &info));
}

static VkResult wait_timeline(VkSemaphore semaphore, uint64_t value, uint64_t timeout) {
    const VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1,
                                      .pSemaphores = &semaphore, .pValues = &value};
    return EXT(vkWaitSemaphoresKHR)(vk.device, &info, timeout);
}

static VkCommandBuffer record_copy(Buffer buffer, VkDeviceSize from, VkDeviceSize to) {
    barrier();
    vkCmdCopyBuffer(vk.commands, buffer.handle, buffer.handle, 1,
                    &(VkBufferCopy){4 * from, 4 * to, 4});
    barrier();
    return take_commands();
}

START_TEST(fences_are_waited_for_together_or_alone) {
    start();
    VkFence fences[] = {CREATE(Fence, .flags = 0),
                        CREATE(Fence, .flags = VK_FENCE_CREATE_SIGNALED_BIT)};
    ck_assert_int_eq(vkGetFenceStatus(vk.device, fences[0]), VK_NOT_READY);
    ck_assert_int_eq(vkWaitForFences(vk.device, 2, fences, true, BRIEFLY), VK_TIMEOUT);
    OK(vkWaitForFences(vk.device, 2, fences, false, 0));
    OK(vkQueueSubmit(vk.queue, 0, NULL, fences[0]));
    OK(vkWaitForFences(vk.device, 2, fences, true, UINT64_MAX));
    OK(vkResetFences(vk.device, 2, fences));
    ck_assert_int_eq(vkWaitForFences(vk.device, 2, fences, false, 0), VK_TIMEOUT);
}
END_TEST

START_TEST(a_batch_waits_for_a_timeline_that_the_host_signals_later) {
    start();
    const Buffer buffer = BUFFER_OF(uint32_t, 1, 0);
    VkSemaphore gate = make_timeline(5), done = make_timeline(0),
                binary = CREATE(Semaphore, .flags = 0);
    VkCommandBuffer commands = record_copy(buffer, 0, 1);
    const VkTimelineSemaphoreSubmitInfo values = {
        TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO), .waitSemaphoreValueCount = 1,
        .pWaitSemaphoreValues = &(uint64_t){7}, .signalSemaphoreValueCount = 2,
        .pSignalSemaphoreValues = (uint64_t[]){1, 1ULL << 40}};
    const VkSubmitInfo info = {TYPE(SUBMIT_INFO),
                               .pNext = &values,
                               .waitSemaphoreCount = 1,
                               .pWaitSemaphores = &gate,
                               .pWaitDstStageMask =
                                   &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands,
                               .signalSemaphoreCount = 2,
                               .pSignalSemaphores = (VkSemaphore[]){binary, done}};
    OK(vkQueueSubmit(vk.queue, 1, &info, NULL));
    signal_timeline(gate, 6);
    ck_assert_int_eq(wait_timeline(done, 1, BRIEFLY), VK_TIMEOUT);
    buffer.words[0] = 2;
    signal_timeline(gate, 8);
    OK(wait_timeline(done, 1ULL << 40, UINT64_MAX));
    EXPECT_WORDS(buffer.words, 2, 2);
    uint64_t value;
    OK(EXT(vkGetSemaphoreCounterValueKHR)(vk.device, done, &value));
    ck_assert_uint_eq(value, 1ULL << 40);
}
END_TEST

START_TEST(the_host_waits_for_any_timeline_or_for_all) {
    start();
    VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 2,
                                .pSemaphores = (VkSemaphore[]){make_timeline(1), make_timeline(4)},
                                .pValues = (uint64_t[]){2, 3}};
    ck_assert_int_eq(EXT(vkWaitSemaphoresKHR)(vk.device, &info, 0), VK_TIMEOUT);
    info.flags = VK_SEMAPHORE_WAIT_ANY_BIT;
    OK(EXT(vkWaitSemaphoresKHR)(vk.device, &info, 0));
}
END_TEST

START_TEST(the_second_kind_of_submission_chains_its_batches) {
    start();
    const Buffer buffer = BUFFER_OF(uint32_t, 0, 0, 0);
    VkSemaphore timeline = make_timeline(0);
    VkSemaphoreSubmitInfo links[3];
    for (uint32_t i = 0; i < 3; i++)
        links[i] = (VkSemaphoreSubmitInfo){
            TYPE(SEMAPHORE_SUBMIT_INFO),
            .semaphore = i == 1 ? CREATE(Semaphore, .flags = 0) : timeline, .value = i + 1,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkCommandBufferSubmitInfo commands[2];
    VkSubmitInfo2 batches[2];
    for (uint32_t i = 0; i < 2; i++) {
        commands[i] = (VkCommandBufferSubmitInfo){TYPE(COMMAND_BUFFER_SUBMIT_INFO),
                                                  .commandBuffer = record_copy(buffer, i, i + 1)};
        batches[i] = (VkSubmitInfo2){VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                     NULL,
                                     0,
                                     1,
                                     &links[i],
                                     1,
                                     &commands[i],
                                     1,
                                     &links[i + 1]};
    }
    VkFence fence = CREATE(Fence, .flags = 0);
    OK(EXT(vkQueueSubmit2KHR)(vk.queue, 2, batches, fence));
    ck_assert_int_eq(vkWaitForFences(vk.device, 1, &fence, true, BRIEFLY), VK_TIMEOUT);
    buffer.words[0] = 5;
    signal_timeline(timeline, 1);
    OK(vkWaitForFences(vk.device, 1, &fence, true, UINT64_MAX));
    OK(wait_timeline(timeline, 3, 0));
    EXPECT_WORDS(buffer.words, 5, 5, 5);
}
END_TEST

/* Bifrost would put off the pass's tiles until the batch's end, were it not for the event. */
START_TEST(the_host_sees_a_pass_once_its_event_is_set_and_lets_the_queue_go_on) {
    const char *storer =
        GLSL(
        layout(binding = 0) buffer B { uint word; };
        void main() { word = 4; });
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    start_on(TESTED_BACKEND);
    const Buffer buffer = BUFFER_OF(uint32_t, 0, 0);
    VkEvent drawn = CREATE(Event, .flags = 0), answered = CREATE(Event, .flags = 0);
    begin_rendering((Rendering){.area.extent = {1, 1}});
    use_pipeline((Pipeline){.fragment = storer, .bindings = {storage_buffer(buffer)}});
    draw_everywhere(0, 0);
    end_rendering();
    vkCmdSetEvent(vk.commands, drawn, all);
    vkCmdWaitEvents(vk.commands, 1, &answered, VK_PIPELINE_STAGE_HOST_BIT, all, 0, NULL, 0, NULL, 0,
                    NULL);
    vkCmdResetEvent(vk.commands, drawn, all);
    submit(record_copy(buffer, 0, 1));
    while (vkGetEventStatus(vk.device, drawn) == VK_EVENT_RESET) sched_yield();
    EXPECT_WORDS(buffer.words, 4, 0);
    buffer.words[0] = 6;
    OK(vkSetEvent(vk.device, answered));
    finish();
    EXPECT_WORDS(buffer.words, 6, 6);
    ck_assert_int_eq(vkGetEventStatus(vk.device, drawn), VK_EVENT_RESET);
}
END_TEST

START_TEST(the_second_kind_of_event_and_barrier_order_transfers) {
    const VkPipelineStageFlags2 transfer = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
    const VkMemoryBarrier2 written = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, NULL,     transfer,
        VK_ACCESS_2_TRANSFER_WRITE_BIT,     transfer, VK_ACCESS_2_TRANSFER_READ_BIT};
    const VkDependencyInfo dependency = {TYPE(DEPENDENCY_INFO), .memoryBarrierCount = 1,
                                         .pMemoryBarriers = &written};
    start();
    const Buffer buffer = BUFFER_OF(uint32_t, 0, 0, 0);
    VkEvent event = CREATE(Event, .flags = 0);
    vkCmdFillBuffer(vk.commands, buffer.handle, 0, 4, 8);
    EXT(vkCmdSetEvent2KHR)(vk.commands, event, &dependency);
    EXT(vkCmdWaitEvents2KHR)(vk.commands, 1, &event, &dependency);
    vkCmdCopyBuffer(vk.commands, buffer.handle, buffer.handle, 1, &(VkBufferCopy){0, 4, 4});
    EXT(vkCmdPipelineBarrier2KHR)(vk.commands, &dependency);
    vkCmdCopyBuffer(vk.commands, buffer.handle, buffer.handle, 1, &(VkBufferCopy){4, 8, 4});
    finish();
    EXPECT_WORDS(buffer.words, 8, 8, 8);
    ck_assert_int_eq(vkGetEventStatus(vk.device, event), VK_EVENT_SET);
    EXT(vkCmdResetEvent2KHR)(vk.commands, event, transfer);
    finish();
    ck_assert_int_eq(vkGetEventStatus(vk.device, event), VK_EVENT_RESET);
}
END_TEST

START_TEST(a_barrier_in_a_subpass_shows_a_store_to_the_next_draw) {
    const char *counter =
        GLSL(
        layout(binding = 0) buffer B { uint count; };
        void main() { atomicAdd(count, 1); });
    const char *reader = GLSL(
        layout(binding = 0) readonly buffer B { uint count; };
        layout(location = 0) out vec4 color;
        void main() { color = unpackUnorm4x8(count); });
    start_on(TESTED_BACKEND);
    const Image target = IMAGE(2, 2);
    const Binding count = storage_buffer(make_buffer(NULL, 4));
    begin_pass((Pass){.attachments = {{.image = &target}}, .subpasses = {{.colors = "0"}}});
    use_pipeline((Pipeline){.fragment = counter, .bindings = {count}, .writes_no_color = true});
    draw_rect((Rect){0, 0, 2, 2}, 0, 0);
    subpass_barrier();
    use_pipeline((Pipeline){.fragment = reader, .bindings = {count}});
    draw_rect((Rect){0, 0, 1, 1}, 0, 0);
    end_rendering();
    EXPECT_WORDS(read_image(&target).words, 4, 0);
}
END_TEST

/* Each thread has a device of its own, and the process has one GPU for them all. */
static void *draw_on_own_device(void *session) {
    vk = *(Session *)session;
    open_device();
    Image targets[12];
    for (uint32_t i = 0; i < LENGTH_OF(targets); i++) {
        targets[i] = begin_picture(40, 40);
        use_pipeline((Pipeline){0});
        draw_everywhere(0, i);
        end_rendering();
        submit(take_commands());
    }
    for (uint32_t i = 0; i < LENGTH_OF(targets); i++)
        EXPECT_WORDS(read_image(&targets[i]).words + 1599, i);
    close_device();
    return NULL;
}

START_TEST(devices_on_several_threads_share_the_gpu) {
    start_on(TESTED_BACKEND);
    /* This compiles the shaders, which only one thread may do. */
    begin_picture(1, 1);
    use_pipeline((Pipeline){0});
    close_device();
    pthread_t threads[3];
    for (uint32_t i = 0; i < LENGTH_OF(threads); i++)
        ck_assert(!pthread_create(&threads[i], NULL, draw_on_own_device, &vk));
    for (uint32_t i = 0; i < LENGTH_OF(threads); i++) pthread_join(threads[i], NULL);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, fences_are_waited_for_together_or_alone);
    tcase_add_test(tests, a_batch_waits_for_a_timeline_that_the_host_signals_later);
    tcase_add_test(tests, the_host_waits_for_any_timeline_or_for_all);
    tcase_add_test(tests, the_second_kind_of_submission_chains_its_batches);
    add_backend_test(tests, the_host_sees_a_pass_once_its_event_is_set_and_lets_the_queue_go_on);
    tcase_add_test(tests, the_second_kind_of_event_and_barrier_order_transfers);
    add_backend_test(tests, a_barrier_in_a_subpass_shows_a_store_to_the_next_draw);
    add_backend_test(tests, devices_on_several_threads_share_the_gpu);
}
