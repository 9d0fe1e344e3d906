/* Dispatches, and the images and texel buffers that they store to. */
#include "tests/vulkan/harness.h"

/* Each group leaves the number of groups, in its own word of a 4x2x2 box. */
static const char marker[] = GLSL(
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer B { uint marks[2][2][4]; };
    void main() {
        const uvec3 id = gl_WorkGroupID, count = gl_NumWorkGroups;
        marks[id.z][id.y][id.x] = 100 * count.x + 10 * count.y + count.z;
    });

START_TEST(a_dispatch_can_start_at_any_group) {
    start();
    const Buffer marks = make_buffer(NULL, 64);
    use_pipeline((Pipeline){.compute = marker,
                            .flags = VK_PIPELINE_CREATE_DISPATCH_BASE,
                            .bindings = {storage_buffer(marks)}});
    vkCmdDispatchBase(vk.commands, 1, 1, 0, 3, 1, 2);
    vkCmdDispatch(vk.commands, 1, 0, 1);
    finish();
    EXPECT_WORDS(marks.words, 0, 0, 0, 0, 0, 312, 312, 312, 0, 0, 0, 0, 0, 312, 312, 312);
}
END_TEST

START_TEST(an_indirect_dispatch_reads_its_size_when_it_runs) {
    start();
    const Buffer marks = make_buffer(NULL, 64), size = make_buffer(NULL, 16);
    vkCmdUpdateBuffer(vk.commands, size.handle, 4, 12, (uint32_t[]){1, 2, 1});
    barrier();
    use_pipeline((Pipeline){.compute = marker, .bindings = {storage_buffer(marks)}});
    vkCmdDispatchIndirect(vk.commands, size.handle, 4);
    finish();
    EXPECT_WORDS(marks.words, 121, 0, 0, 0, 121, 0, 0, 0, 0);
}
END_TEST

START_TEST(the_largest_group_shares_the_most_memory) {
    const char *shader = GLSL(
        layout(local_size_x = 1024) in;
        shared uint words[8192];
        layout(binding = 0) buffer B { uint sums[]; };
        void main() {
            const uint id = gl_LocalInvocationIndex;
            for (uint i = id; i < 8192; i += 1024) words[i] = i * (gl_WorkGroupID.x + 1);
            barrier();
            atomicAdd(sums[gl_WorkGroupID.x], words[8191 - id]);
        });
    const uint32_t sum = (7168 + 8191) * 1024 / 2;
    start();
    const Buffer sums = make_buffer(NULL, 12);
    compute((Pipeline){.compute = shader, .bindings = {storage_buffer(sums)}}, 3);
    EXPECT_WORDS(sums.words, sum, 2 * sum, 3 * sum);
}
END_TEST

START_TEST(texel_buffers_convert_from_their_offsets_on) {
    const char *shader = GLSL(
        layout(binding = 0) uniform samplerBuffer from;
        layout(binding = 1, rg32f) writeonly uniform imageBuffer to;
        void main() { imageStore(to, 1, vec4(texelFetch(from, 1).g, textureSize(from), 0, 0)); });
    start();
    const Buffer buffer = make_buffer(NULL, 1024);
    buffer.words[256 / 4] = 0xFF000000;
    const Binding from = {true, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                          .texels =
                              CREATE(BufferView, .buffer = buffer.handle,
                                     .format = VK_FORMAT_R8G8_UNORM, .offset = 256, .range = 14)},
                  to = {true, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                        .texels = CREATE(BufferView, .buffer = buffer.handle,
                                         .format = VK_FORMAT_R32G32_SFLOAT, .offset = 512,
                                         .range = VK_WHOLE_SIZE)};
    compute((Pipeline){.compute = shader, .bindings = {from, to}}, 1);
    EXPECT_FLOATS(buffer.floats + 512 / 4, 0, 0, 1, 7, 0);
}
END_TEST

/* A lookup on the edge blends the first texel with the last. */
START_TEST(a_filter_sees_what_a_store_or_an_atomic_left_at_the_edges) {
    const char *storer = GLSL(
        layout(binding = 0, rgba8) uniform image2D image;
        void main() { imageStore(image, ivec2(3, 0), vec4(0.8)); });
    const char *exchanger =
        GLSL(
        layout(binding = 0, r32ui) uniform uimage2D image;
        void main() { imageAtomicExchange(image, ivec2(3, 0), 0xCCCCCCCCu); });
    const char *filterer = GLSL(
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) buffer B { uint found; };
        void main() { found = packUnorm4x8(texture(image, vec2(0))); });
    start();
    const Image image =
        make_filled_image((ImageDesc){4, 1, .flags = _i ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0},
                          (uint32_t[4]){0}, 16);
    Image stored = image;
    if (_i) stored.desc.format = VK_FORMAT_R32_UINT;
    VkImageView view = make_view(&stored, (VkImageSubresourceRange){image.aspects, 0, 1, 0, 1});
    compute((Pipeline){.compute = _i ? exchanger : storer, .bindings = {storage_image(view)}}, 1);
    const Binding linear =
        sampled_image(image.view, CREATE(Sampler, .magFilter = VK_FILTER_LINEAR));
    const Buffer found = make_buffer(NULL, 4);
    compute((Pipeline){.compute = filterer, .bindings = {linear, storage_buffer(found)}}, 1);
    EXPECT_WORDS(found.words, 0x66666666);
}
END_TEST

START_TEST(a_dispatch_changes_an_image_between_two_equal_passes) {
    const char *shader = GLSL(
        layout(binding = 0, rgba8) uniform image2D image;
        layout(binding = 1) buffer B { uint found; };
        void main() {
            found = packUnorm4x8(imageLoad(image, ivec2(0)));
            imageStore(image, ivec2(0), vec4(1));
        });
    start_on(TESTED_BACKEND);
    const Image target = IMAGE(16, 16);
    const Buffer found = make_buffer(NULL, 4);
    for (int i = 0; i < 2; i++) {
        begin_rendering((Rendering){.colors = {{&target, .clear.color = {{1, 0, 0, 1}}}}});
        end_rendering();
        compute((Pipeline){.compute = shader,
                           .bindings = {storage_image(target.view), storage_buffer(found)}},
                1);
        EXPECT_WORDS(found.words, RED);
    }
    EXPECT_WORDS(read_image(&target).words, WHITE, RED);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, a_dispatch_can_start_at_any_group);
    tcase_add_test(tests, an_indirect_dispatch_reads_its_size_when_it_runs);
    tcase_add_test(tests, the_largest_group_shares_the_most_memory);
    tcase_add_test(tests, texel_buffers_convert_from_their_offsets_on);
    tcase_add_loop_test(tests, a_filter_sees_what_a_store_or_an_atomic_left_at_the_edges, 0, 2);
    add_backend_test(tests, a_dispatch_changes_an_image_between_two_equal_passes);
}
