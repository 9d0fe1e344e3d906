/* Whichever allocation fails, a command gives an error, and nothing crashes or leaks. */
#include <stdlib.h>

#include "tests/faults/allocator.h"
#include "tests/vulkan/harness.h"

static void make_other_objects(void) {
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_SAMPLER, 1,
                                                  .stageFlags = VK_SHADER_STAGE_ALL};
    const VkDescriptorUpdateTemplateEntry entry = {.descriptorCount = 1};
    CREATE(DescriptorUpdateTemplate, .descriptorUpdateEntryCount = 1,
           .pDescriptorUpdateEntries = &entry,
           .descriptorSetLayout =
               CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding));
    CREATE(BufferView, .buffer = make_buffer(NULL, 16).handle, .format = VK_FORMAT_R32_UINT,
           .range = 16);
    CREATE(Event, .flags = 0);
    CREATE(Fence, .flags = 0);
    CREATE(PipelineCache, .flags = 0);
    CREATE(Semaphore, .flags = 0);
    make_swapchain(4, 4);
}

/* It takes the ways through the driver that allocate: steps, a snapshot, a query, a blit and a
   dispatch. It returns a hash of the results. */
static uint64_t do_everything(void) {
    const char *mixer =
        GLSL(
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput below;
        layout(binding = 1) uniform sampler2D image;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(below) + texture(image, gl_FragCoord.xy / 7); });
    const char *summer = GLSL(
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer B { uint words[]; };
        shared uint sum;
        void main() { sum = 7; barrier(); atomicAdd(words[1], sum); });
    make_other_objects();
    const Image texture = MAKE_PICTURE("rg", "b."), many = IMAGE(20, 20, .samples = 4),
                one = IMAGE(20, 20),
                depth = IMAGE(20, 20, .format = VK_FORMAT_D16_UNORM_S8_UINT, .samples = 4);
    VkQueryPool pool = CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1);
    vkCmdResetQueryPool(vk.commands, pool, 0, 1);
    const VkImageSubresourceLayers all = {one.aspects, .layerCount = 1};
    vkCmdBlitImage(
        vk.commands, texture.handle, GENERAL, one.handle, GENERAL, 1,
        &(VkImageBlit){all, .srcOffsets[1] = {2, 2, 1}, all, .dstOffsets[1] = {20, 20, 1}},
        VK_FILTER_LINEAR);
    barrier();
    begin_pass((Pass){.attachments = {{.image = &many}, {&one, .loads = true}, {.image = &depth}},
                      .subpasses = {{"0", .depth = "2"}, {"0", .inputs = "1", .resolves = "1"}}});
    vkCmdClearAttachments(vk.commands, 1, &(VkClearAttachment){.aspectMask = depth.aspects}, 1,
                          &(VkClearRect){.rect.extent = {9, 9}, .layerCount = 1});
    use_pipeline(
        (Pipeline){.depth = {.depthTestEnable = true, .depthCompareOp = VK_COMPARE_OP_GREATER}});
    vkCmdBeginQuery(vk.commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    draw_vertices((Vertex[]){{0, 0, -1, RED}, {20, 3, 1, GREEN}, {5, 20, 1, BLUE}}, 3);
    vkCmdEndQuery(vk.commands, pool, 0);
    next_subpass();
    use_pipeline(
        (Pipeline){.fragment = mixer,
                   .bindings = {input_attachment(one.view), sampled_image(texture.view, NULL)}});
    for (int i = 0; i < 20; i++) vkCmdDraw(vk.commands, 0, 1, 0, 0);
    draw_rect((Rect){0, 0, 9.5F, 20}, 0, 0);
    end_rendering();
    const Buffer results = read_image(&one);
    vkCmdCopyQueryPoolResults(vk.commands, pool, 0, 1, results.handle, 0, 4, 0);
    barrier();
    compute((Pipeline){.compute = summer, .bindings = {storage_buffer(results)}}, 2);
    return hash_of(1, results.bytes, 4 * (size_t)400);
}

/* From making a device to destroying it. */
static VkResult attempt(uint64_t *hash) {
    jmp_buf escape;
    vk.escape = &escape;
    vk.failure = VK_SUCCESS;
    if (!setjmp(escape)) {
        open_device();
        *hash = do_everything();
    }
    vk.escape = NULL;
    close_device();
    return vk.failure;
}

/* The layers check the work once. They would not survive the failures themselves. */
static uint64_t begin_attempts(void) {
    uint64_t usual = 0;
    ck_assert(!setenv("TILEWRIGHT_THREADS", "2", true));
    open_instance(true);
    OK(attempt(&usual));
    stop();
    open_instance(false);
    return usual;
}

static struct {
    uint32_t requests, refused;
    int live;
} tally;

static void *allocate(void *user, size_t bytes, size_t alignment, VkSystemAllocationScope scope) {
    (void)user;
    (void)scope;
    if (++tally.requests == tally.refused) return NULL;
    tally.live++;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void *reallocate(void *user, void *old, size_t bytes, size_t alignment,
                        VkSystemAllocationScope scope) {
    return old ? realloc(old, bytes) : allocate(user, bytes, alignment, scope);
}

static void release(void *user, void *block) {
    (void)user;
    tally.live -= block != NULL;
    free(block);
}

START_TEST(the_programs_allocator_may_refuse_any_request) {
    static const VkAllocationCallbacks callbacks = {
        .pfnAllocation = allocate, .pfnReallocation = reallocate, .pfnFree = release};
    const uint64_t usual = begin_attempts();
    vk.allocator = &callbacks;
    uint64_t hash = 0;
    VkResult result;
    do {
        tally.requests = 0;
        tally.refused++;
        result = attempt(&hash);
        EXPECT(!tally.live, "%d blocks leak without request %u", tally.live, tally.refused);
        EXPECT(result ==
                   (tally.requests < tally.refused ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY),
               "without request %u, the result is %d", tally.refused, result);
    } while (result);
    ck_assert_uint_eq(hash, usual);
    ck_assert_uint_gt(tally.refused, 50);
}
END_TEST

/* The queue has no way to fail but to lose the device, and a thread may fail to start. */
static bool attempt_with_error(const void *user, uint64_t *hash, tw_error *error) {
    (void)user;
    const VkResult result = attempt(hash);
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_DEVICE_LOST)
        return TW_OUT_OF_MEMORY(error);
    if (result == VK_ERROR_INITIALIZATION_FAILED)
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot start a thread");
    return !result || TW_FAIL(error, TW_ERROR_INVALID, "the result is %d", result);
}

START_TEST(the_c_library_may_refuse_any_request) {
    ck_assert(!setenv("TILEWRIGHT_BACKEND", tw_backend_describe(TESTED_BACKEND).name, true));
    begin_attempts();
    capture_errors();
    ck_assert_uint_gt(refuse_each_request("the driver", attempt_with_error, NULL), 100);
    ck_assert_ptr_nonnull(strstr(errors_so_far(), "the device is lost: out of memory"));
}
END_TEST

START_TEST(more_than_the_heap_is_out_of_device_memory) {
    open_instance(false);
    open_device();
    VkDeviceMemory memory;
    const VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = UINT64_MAX};
    ck_assert_int_eq(vkAllocateMemory(vk.device, &info, NULL, &memory),
                     VK_ERROR_OUT_OF_DEVICE_MEMORY);
    const VkImageCreateInfo largest = {TYPE(IMAGE_CREATE_INFO),
                                       .imageType = VK_IMAGE_TYPE_2D,
                                       .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                                       .extent = {8192, 8192, 1},
                                       .mipLevels = 1,
                                       .arrayLayers = 256,
                                       .samples = 1,
                                       .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    VkImage image;
    ck_assert_int_eq(vkCreateImage(vk.device, &largest, NULL, &image),
                     VK_ERROR_OUT_OF_DEVICE_MEMORY);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, the_programs_allocator_may_refuse_any_request);
    add_backend_test(tests, the_c_library_may_refuse_any_request);
    tcase_add_test(tests, more_than_the_heap_is_out_of_device_memory);
}
