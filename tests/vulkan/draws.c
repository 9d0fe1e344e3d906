/* Every way to name a draw's vertices. */
#include "tests/vulkan/harness.h"

/* In each vertex's word, sets a bit for its instance, and from bit 16 on one for its draw. */
static const char logger[] = GLSL(
    layout(binding = 0) buffer Log { uint seen[]; };
    void main() {
        atomicOr(seen[gl_VertexIndex], 1u << gl_InstanceIndex | 0x10000u << gl_DrawIDARB);
        gl_Position = vec4(0, 0, 0, 1);
        gl_PointSize = 1;
    });

static const char no_color[] = GLSL(void main() {});

static Buffer begin_log(void) {
    const Buffer log = make_buffer(NULL, 64);
    begin_rendering((Rendering){.area.extent = {1, 1}});
    use_pipeline((Pipeline){logger, no_color, .bindings = {storage_buffer(log)}, .input = &NO_INPUT,
                            .topology = POINTS});
    return log;
}

/* One vertex in the middle of each pixel of a row. */
static void bind_row(uint32_t count, uint32_t color) {
    Vertex row[16];
    for (uint32_t i = 0; i < count; i++) row[i] = (Vertex){(float)i + 0.5F, 0.5F, 0, color};
    bind_vertices(row, count);
}

START_TEST(a_rectangle_covers_the_pixels_whose_centers_it_holds) {
    start_on(TESTED_BACKEND);
    const Image target = begin_picture(4, 2);
    use_pipeline((Pipeline){0});
    draw_rect((Rect){0.6F, 0.5F, 2, 1}, 0.5F, RED);
    end_rendering();
    EXPECT_PICTURE(&target, ".rr.", "....");
}
END_TEST

START_TEST(indices_of_both_sizes_take_their_offsets) {
    start();
    const Image target = begin_picture(8, 1);
    use_pipeline((Pipeline){.topology = POINTS});
    bind_row(8, RED);
    vkCmdBindIndexBuffer(vk.commands, BUFFER_OF(uint16_t, 6, 6, 0, 2, 6).handle, 2,
                         VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(vk.commands, 2, 1, 1, 1, 0);
    bind_row(8, GREEN);
    vkCmdBindIndexBuffer(vk.commands, BUFFER_OF(uint32_t, 100005, 100000).handle, 0,
                         VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(vk.commands, 2, 1, 0, -100000, 0);
    end_rendering();
    EXPECT_PICTURE(&target, "gr.r.g..");
}
END_TEST

START_TEST(a_restart_index_cuts_a_strip_or_a_fan) {
    static const uint16_t indices[2][9] = {{0, 1, 2, 3, 0xFFFF, 4, 5, 6, 7},
                                           {0, 1, 3, 2, 0xFFFF, 4, 5, 7, 6}};
    start();
    const Image target = begin_picture(6, 2);
    use_pipeline((Pipeline){.topology = _i ? FAN : STRIP, .restarts = true});
    Vertex corners[8];
    for (uint32_t i = 0; i < 8; i++)
        corners[i] = (Vertex){(float)(i & 6), (float)(i % 2 * 2), 0, i < 4 ? RED : BLUE};
    bind_vertices(corners, 8);
    vkCmdBindIndexBuffer(vk.commands, make_buffer(indices[_i], sizeof *indices).handle, 0,
                         VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(vk.commands, 9, 1, 0, 0, 0);
    end_rendering();
    EXPECT_PICTURE(&target, "rr..bb", "rr..bb");
}
END_TEST

START_TEST(shaders_see_the_first_vertex_and_the_first_instance) {
    start_on(TESTED_BACKEND);
    const Buffer log = begin_log();
    vkCmdDraw(vk.commands, 2, 3, 1, 4);
    vkCmdDraw(vk.commands, 0, 1, 0, 0);
    vkCmdDraw(vk.commands, 1, 0, 0, 0);
    end_rendering();
    finish();
    EXPECT_WORDS(log.words, 0, 0x10070, 0x10070, 0);
}
END_TEST

START_TEST(indirect_draws_follow_their_stride_and_are_numbered) {
    start();
    const Buffer plain = BUFFER_OF(uint32_t, 9, 1, 1, 0, 0, 9, 1, 2, 1, 2),
                 indexed = BUFFER_OF(uint32_t, 1, 1, 1, 2, 7, 1, 1, 0, 0, 0),
                 indices = BUFFER_OF(uint32_t, 3, 2), log = begin_log();
    vkCmdDrawIndirect(vk.commands, plain.handle, 4, 2, 20);
    vkCmdBindIndexBuffer(vk.commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(vk.commands, indexed.handle, 0, 2, 20);
    end_rendering();
    finish();
    EXPECT_WORDS(log.words, 0x10001, 0x2000C, 0, 0x20001, 0x10080, 0);
}
END_TEST

START_TEST(an_earlier_pass_can_write_the_arguments_and_the_vertices) {
    const char *writer = GLSL(
        layout(binding = 0) buffer B { uvec4 call; vec3 position; uint color; };
        void main() { call = uvec4(1, 1, 1, 0); position = vec3(0.5, 0, 0); color = 0xFF00FF00u; });
    start_on(TESTED_BACKEND);
    const Buffer shared = make_buffer(NULL, 32);
    begin_rendering((Rendering){.area.extent = {1, 1}});
    use_pipeline((Pipeline){.fragment = writer, .bindings = {storage_buffer(shared)}});
    draw_everywhere(0, 0);
    end_rendering();
    const Image target = begin_picture(2, 1);
    use_pipeline((Pipeline){.topology = POINTS});
    vkCmdBindVertexBuffers(vk.commands, 0, 1, &shared.handle, &(VkDeviceSize){0});
    vkCmdDrawIndirect(vk.commands, shared.handle, 0, 1, 0);
    end_rendering();
    EXPECT_PICTURE(&target, ".g");
}
END_TEST

/* Instance n reads element first + (n - first) / divisor, and with a divisor of 0 the first. */
START_TEST(a_divisor_repeats_an_instances_attributes) {
    static const char *const wanted[] = {"gggg", "gbyw", "ggbb"};
    const VkPipelineVertexInputDivisorStateCreateInfoEXT divisors = {
        TYPE(PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT), .vertexBindingDivisorCount = 1,
        .pVertexBindingDivisors = &(VkVertexInputBindingDivisorDescriptionEXT){5, (uint32_t)_i}};
    const VkVertexInputBindingDescription bindings[] = {
        {5, 4, VK_VERTEX_INPUT_RATE_INSTANCE}, {0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_INSTANCE}};
    const VkVertexInputAttributeDescription attributes[] = {{1, 5, VK_FORMAT_R8G8B8A8_UNORM, 0},
                                                            {0, 0, VK_FORMAT_R32G32_SFLOAT, 0}};
    const VkPipelineVertexInputStateCreateInfo input = {NO_INPUT.sType, &divisors, 0,         2,
                                                        bindings,       2,         attributes};
    start();
    const Image target = begin_picture(4, 1);
    use_pipeline((Pipeline){.input = &input, .topology = POINTS});
    Vertex row[5];
    for (int i = 0; i < 5; i++) row[i] = (Vertex){(float)i - 0.5F, 0.5F, 0, 0};
    bind_vertices(row, 5);
    const Buffer colors = BUFFER_OF(uint32_t, 0, RED, GREEN, BLUE, YELLOW, WHITE);
    vkCmdBindVertexBuffers(vk.commands, 5, 1, &colors.handle, &(VkDeviceSize){4});
    vkCmdDraw(vk.commands, 1, 4, 0, 1);
    end_rendering();
    EXPECT_PICTURE(&target, wanted[_i]);
}
END_TEST

START_TEST(attributes_are_converted_and_filled_up) {
    const char *copier = GLSL(
        layout(location = 0) in vec4 a;
        layout(location = 3) in vec4 b;
        layout(location = 4) in ivec4 c;
        layout(location = 9) in vec4 d;
        layout(binding = 0) buffer B { vec4 seen[4]; };
        void main() { seen = vec4[](a, b, vec4(c), d); gl_PointSize = 1; });
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R8G8_SNORM, 0},
        {3, 0, VK_FORMAT_R16_SFLOAT, 2},
        {4, 0, VK_FORMAT_R16G16_SINT, 4},
        {9, 0, VK_FORMAT_A2B10G10R10_UNORM_PACK32, 8}};
    const VkPipelineVertexInputStateCreateInfo input = {
        NO_INPUT.sType, NULL, 0, 1, &(VkVertexInputBindingDescription){.stride = 12}, 4,
        attributes};
    start();
    const Buffer seen = make_buffer(NULL, 64),
                 vertex = BUFFER_OF(uint32_t, 0xC100807F, 0x0007FFFE, 0xC00FFC00);
    begin_rendering((Rendering){.area.extent = {1, 1}});
    use_pipeline((Pipeline){copier, no_color, .bindings = {storage_buffer(seen)}, .input = &input,
                            .topology = POINTS, .raster.rasterizerDiscardEnable = true});
    vkCmdBindVertexBuffers(vk.commands, 0, 1, &vertex.handle, &(VkDeviceSize){0});
    vkCmdDraw(vk.commands, 1, 1, 0, 0);
    end_rendering();
    finish();
    EXPECT_FLOATS(seen.floats, 1, -1, 0, 1, -2.5F, 0, 0, 1, -2, 7, 0, 1, 0, 1, 0, 1);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, a_rectangle_covers_the_pixels_whose_centers_it_holds);
    tcase_add_test(tests, indices_of_both_sizes_take_their_offsets);
    tcase_add_loop_test(tests, a_restart_index_cuts_a_strip_or_a_fan, 0, 2);
    add_backend_test(tests, shaders_see_the_first_vertex_and_the_first_instance);
    tcase_add_test(tests, indirect_draws_follow_their_stride_and_are_numbered);
    add_backend_test(tests, an_earlier_pass_can_write_the_arguments_and_the_vertices);
    tcase_add_loop_test(tests, a_divisor_repeats_an_instances_attributes, 0, 3);
    tcase_add_test(tests, attributes_are_converted_and_filled_up);
}
