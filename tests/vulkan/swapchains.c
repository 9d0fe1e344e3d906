/* A swapchain on a headless surface, and the frames that presenting ends. */
#include <jansson.h>
#include <stdio.h>

#include "tests/vulkan/harness.h"

static void draw_and_present(const Swapchain *swapchain, uint32_t index, float x) {
    const Image *image = &swapchain->images[index];
    discard_image(image);
    begin_rendering((Rendering){.colors = {{.image = image}}});
    use_pipeline((Pipeline){0});
    draw_rect((Rect){x, 0, 1, 1}, 0, GREEN);
    end_rendering();
    present_image(swapchain, index);
}

START_TEST(images_come_back_in_the_order_of_presenting_with_their_contents) {
    start_on(TESTED_BACKEND);
    const Swapchain swapchain = make_swapchain(3, 1);
    const uint32_t first = acquire_image(&swapchain), second = acquire_image(&swapchain);
    ck_assert_uint_ne(first, second);
    draw_and_present(&swapchain, second, 1);
    draw_and_present(&swapchain, first, 0);
    const uint32_t third = acquire_image(&swapchain);
    ck_assert(third != first && third != second);
    ck_assert_uint_eq(acquire_image(&swapchain), second);
    change_layout(&swapchain.images[second], VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, GENERAL);
    EXPECT_PICTURE(&swapchain.images[second], ".g.");
}
END_TEST

START_TEST(acquiring_gives_up_when_no_image_is_left) {
    start();
    const Swapchain swapchain = make_swapchain(1, 1);
    VkResult results[SWAP_IMAGES + 2];
    for (uint32_t i = 0, index; i < LENGTH_OF(results); i++)
        results[i] = vkAcquireNextImageKHR(vk.device, swapchain.handle, i % 2,
                                           CREATE(Semaphore, .flags = 0), NULL, &index);
    EXPECT_ARRAY(VkResult, results, VK_SUCCESS, VK_SUCCESS, VK_SUCCESS, VK_TIMEOUT, VK_NOT_READY);
}
END_TEST

static void present_four_frames(void) {
    start();
    const Swapchain swapchain = make_swapchain(2, 1);
    for (int i = 0; i < 4; i++)
        draw_and_present(&swapchain, acquire_image(&swapchain), (float)(i % 2));
}

START_TEST(each_present_ends_a_frame_until_the_last_one_asked_for) {
    const TestPath path = scratch_path("stats.json");
    char variables[2 * sizeof path.text];
    snprintf(variables, sizeof variables, "TILEWRIGHT_FRAMES=%s TILEWRIGHT_STATS=%s", _i ? "3" : "",
             path.text);
    run_apart(variables, present_four_frames);
    json_t *statistics = json_load_file(path.text, 0, NULL),
           *frames = json_object_get(statistics, "frames");
    ck_assert_uint_eq(json_array_size(frames), _i ? 3 : 4);
    const char *hashes[3];
    for (size_t i = 0; i < 3; i++) {
        int triangles;
        ck_assert(!json_unpack(json_array_get(frames, i), "{ss s{si}}", "hash", &hashes[i],
                               "counters", "triangles_in", &triangles));
        ck_assert_int_eq(triangles, 2);
    }
    ck_assert_str_ne(hashes[0], hashes[1]);
    ck_assert_str_eq(hashes[0], hashes[2]);
    json_decref(statistics);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, images_come_back_in_the_order_of_presenting_with_their_contents);
    tcase_add_test(tests, acquiring_gives_up_when_no_image_is_left);
    tcase_add_loop_test(tests, each_present_ends_a_frame_until_the_last_one_asked_for, 0, 2);
}
