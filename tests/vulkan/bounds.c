/* Shaders and draws stay inside what is bound to them. */
#include "tests/vulkan/harness.h"

enum { WORDS = 256, FIRST = 64, GUARD = 0x5A5A5A5A };

/* Only a few words from FIRST on will be bound. */
static Buffer make_guarded(void) {
    const Buffer buffer = make_buffer(NULL, 4 * (size_t)WORDS);
    for (int i = 0; i < WORDS; i++) buffer.words[i] = GUARD;
    return buffer;
}

static void expect_guards(Buffer buffer, int bound_words) {
    for (int i = 0; i < WORDS; i++)
        EXPECT(buffer.words[i] == GUARD || (i >= FIRST && i < FIRST + bound_words),
               "word %d has changed", i);
}

/* Each lies outside 4 elements, some only until a multiplication by their size wraps around. */
#define STRAY_INDICES BUFFER_OF(int32_t, 4, 5, -1, -64, 1 << 28, 1 << 30, INT32_MAX, INT32_MIN)

START_TEST(buffer_accesses_stay_in_the_descriptors_range) {
    const char *shader = GLSL(
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer I { int indices[]; };
        layout(binding = 1) buffer B { uint words[]; };
        layout(binding = 2) uniform U { uvec4 vectors[64]; };
        void main() {
            const int lane = int(gl_LocalInvocationIndex), i = indices[lane];
            indices[lane] = int(words[i] | vectors[i].x | vectors[9].y | atomicOr(words[i], 1));
            barrier();
            words[i] = 1;
        });
    start();
    const Buffer buffer = make_guarded(), indices = STRAY_INDICES;
    memset(buffer.words + FIRST, 0, 16);
    Binding storage = storage_buffer(buffer), uniform = uniform_buffer(buffer);
    storage.buffer = uniform.buffer =
        (VkDescriptorBufferInfo){buffer.handle, 4 * (size_t)FIRST, 16};
    compute((Pipeline){.compute = shader, .bindings = {storage_buffer(indices), storage, uniform}},
            1);
    expect_guards(buffer, 4);
    /* A stray read gives zero, or something from inside the range. */
    for (int i = 0; i < 8; i++) ck_assert_uint_le(indices.words[i], 1);
}
END_TEST

START_TEST(image_and_texel_accesses_stay_in_the_view) {
    const char *shader = GLSL(
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer I { int indices[]; };
        layout(binding = 1, r32ui) uniform uimageBuffer texels;
        layout(binding = 2, r32ui) uniform uimage2DArray image;
        layout(binding = 3) uniform usampler2DArray sampled;
        void main() {
            const int lane = int(gl_LocalInvocationIndex), i = indices[lane];
            uint seen = imageLoad(texels, i).r | imageAtomicOr(texels, i, 1) |
                        texelFetch(sampled, ivec3(0), i).r;
            imageStore(texels, i, uvec4(1));
            for (int axis = 0; axis < 3; axis++) {
                ivec3 at = ivec3(0);
                at[axis] = i;
                seen |= imageLoad(image, at).r | texelFetch(sampled, at, 0).r;
                seen |= imageAtomicOr(image, at, 1);
                imageStore(image, at, uvec4(1));
            }
            indices[lane] = int(seen);
        });
    start();
    const Buffer buffer = make_guarded(), indices = STRAY_INDICES;
    const Image image = make_filled_image((ImageDesc){4, 4, VK_FORMAT_R32_UINT, .layers = 16},
                                          buffer.words, 4 * (size_t)WORDS);
    const VkImageSubresourceRange layers = {image.aspects, 0, 1, FIRST / 16, 4};
    VkImageView view = make_view(&image, layers);
    vkCmdClearColorImage(vk.commands, image.handle, GENERAL, &(VkClearColorValue){{0}}, 1, &layers);
    barrier();
    memset(buffer.words + FIRST, 0, 16);
    const Binding texels = {true, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                            .texels = CREATE(BufferView, .buffer = buffer.handle,
                                             .format = VK_FORMAT_R32_UINT,
                                             .offset = 4 * (size_t)FIRST, .range = 16)};
    compute((Pipeline){.compute = shader,
                       .bindings = {storage_buffer(indices), texels, storage_image(view),
                                    sampled_image(view, NULL)}},
            1);
    expect_guards(buffer, 4);
    expect_guards(read_image(&image), 64);
    EXPECT_WORDS(indices.words, 0, 0, 0, 0, 0, 0, 0, 0);
}
END_TEST

START_TEST(stray_indices_into_variables_harm_nothing_else) {
    const char *shader = GLSL(
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer I { int indices[]; };
        layout(push_constant) uniform P { int pushed[4]; };
        shared int common_words[4];
        void main() {
            const int lane = int(gl_LocalInvocationIndex), i = indices[lane];
            int few[4] = int[](0, 0, 0, 0), many[40];
            for (int k = 0; k < 40; k++) many[k] = common_words[k % 4] = 0;
            barrier();
            few[i] = many[10 * i] = common_words[i] = 1;
            indices[lane] = 8 | few[i] | many[10 * i + 1] | common_words[i] | pushed[i];
        });
    start();
    const Buffer indices = STRAY_INDICES;
    use_pipeline((Pipeline){.compute = shader, .bindings = {storage_buffer(indices)}});
    push((int32_t[4]){0}, 16);
    vkCmdDispatch(vk.commands, 1, 1, 1);
    finish();
    for (int i = 0; i < 8; i++) ck_assert_uint_eq(indices.words[i] & ~1U, 8);
}
END_TEST

/* The vertex buffer is a small part of its memory. */
START_TEST(vertices_beyond_their_buffer_read_nothing_from_outside) {
    const char *vertex = GLSL(
        layout(location = 0) in uint word;
        layout(binding = 0) buffer B { uint seen, count; };
        void main() { atomicOr(seen, word); atomicAdd(count, 1); gl_PointSize = 1; });
    const VkPipelineVertexInputStateCreateInfo input = {
        NO_INPUT.sType,
        NULL,
        0,
        1,
        &(VkVertexInputBindingDescription){.stride = 4},
        1,
        &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32_UINT}};
    start_on(TESTED_BACKEND);
    const Buffer memory = make_guarded(), found = make_buffer(NULL, 8), indices = STRAY_INDICES;
    VkBuffer small = CREATE(Buffer, .size = 16, .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    OK(vkBindBufferMemory(vk.device, small, memory.memory, 4 * (size_t)FIRST));
    for (int i = 0; i < 4; i++) memory.words[FIRST + i] = 1;
    begin_rendering((Rendering){.area.extent = {1, 1}});
    use_pipeline((Pipeline){vertex, "void main() {}", .bindings = {storage_buffer(found)},
                            .input = &input, .topology = POINTS,
                            .raster.rasterizerDiscardEnable = true});
    vkCmdBindVertexBuffers(vk.commands, 0, 1, &small, &(VkDeviceSize){0});
    vkCmdDraw(vk.commands, 10, 1, 2, 0);
    vkCmdBindIndexBuffer(vk.commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(vk.commands, 8, 1, 0, 0, 0);
    end_rendering();
    finish();
    EXPECT_WORDS(found.words, 1, 18);
}
END_TEST

/* No layer can see these arguments, so a faulty program gets them to the driver. */
START_TEST(an_indirect_draw_stops_at_the_end_of_its_indices) {
    start();
    const Buffer calls = BUFFER_OF(uint32_t, 1 << 30, 1, 1, 0, 0, 3, 1, UINT32_MAX, 0, 0),
                 indices = BUFFER_OF(uint32_t, 0, 1);
    const Image target = begin_picture(2, 1);
    use_pipeline((Pipeline){.topology = POINTS});
    bind_vertices((Vertex[]){{0.5F, 0.5F, 0, RED}, {1.5F, 0.5F, 0, GREEN}}, 2);
    vkCmdBindIndexBuffer(vk.commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(vk.commands, calls.handle, 0, 2, 20);
    end_rendering();
    EXPECT_PICTURE(&target, ".g");
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, buffer_accesses_stay_in_the_descriptors_range);
    tcase_add_test(tests, image_and_texel_accesses_stay_in_the_view);
    tcase_add_test(tests, stray_indices_into_variables_harm_nothing_else);
    add_backend_test(tests, vertices_beyond_their_buffer_read_nothing_from_outside);
    tcase_add_test(tests, an_indirect_draw_stops_at_the_end_of_its_indices);
}
