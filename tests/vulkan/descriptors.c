/* How descriptors and constants reach a shader. */
#include "tests/vulkan/harness.h"

#define UNIFORM VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
#define BINDING(number, type, count) \
    { number, type, count, VK_SHADER_STAGE_COMPUTE_BIT, NULL }
#define SET_LAYOUT(...) \
    CREATE(DescriptorSetLayout, .pBindings = (VkDescriptorSetLayoutBinding[]){__VA_ARGS__}, \
           .bindingCount = sizeof(VkDescriptorSetLayoutBinding[]){__VA_ARGS__} / \
                           sizeof(VkDescriptorSetLayoutBinding))

enum { SLICE = 256 }; /* no device needs a larger alignment */

/* The nth slice starts with n. */
static VkDescriptorBufferInfo slice(VkDeviceSize index) {
    static Buffer numbered;
    if (!numbered.handle) {
        numbered = make_buffer(NULL, 16 * (size_t)SLICE);
        for (uint32_t i = 0; i < 16; i++) numbered.words[i * SLICE / 4] = i;
    }
    return (VkDescriptorBufferInfo){numbered.handle, index * SLICE, 16};
}

static void bind_sets(uint32_t first, VkDescriptorSet set, uint32_t count,
                      const uint32_t *offsets) {
    vkCmdBindDescriptorSets(vk.commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk.layout, first, 1, &set,
                            count, offsets);
}

/* Runs a shader that writes to set 0, and reads `set` as set 2. */
static Buffer run_with(const char *shader, VkDescriptorSetLayout layout, VkDescriptorSet set,
                       uint32_t offset_count, const uint32_t *offsets) {
    const Buffer found = make_buffer(NULL, 64);
    VkDescriptorSetLayout layouts[] = {SET_LAYOUT(BINDING(0, STORAGE, 1)),
                                       SET_LAYOUT(BINDING(0, UNIFORM, 3)), layout};
    use_pipeline((Pipeline){.compute = shader, .layout = make_layout(layouts, 3)});
    VkDescriptorSet results = make_set(layouts[0]);
    write_descriptor(results, 0, 0, storage_buffer(found));
    bind_sets(2, set, offset_count, offsets);
    bind_sets(0, results, 0, NULL);
    vkCmdDispatch(vk.commands, 1, 1, 1);
    finish();
    return found;
}

static const char lister[] = GLSL(
    layout(binding = 0) buffer Found { uint found[]; };
    layout(set = 2, binding = 1) uniform A { uint n; } a[2];
    layout(set = 2, binding = 2) uniform B { uint n; } b;
    layout(set = 2, binding = 3) uniform C { uint n; } c[2];
    void main() {
        for (uint i = 0; i < 2; i++) {
            found[i] = a[i].n;
            found[3 + i] = c[i].n;
        }
        found[2] = b.n;
    });

static VkDescriptorSetLayout listed_layout(VkDescriptorType outer) {
    return SET_LAYOUT(BINDING(3, outer, 2), BINDING(0, VK_DESCRIPTOR_TYPE_SAMPLER, 0),
                      BINDING(2, UNIFORM, 1), BINDING(1, outer, 2));
}

static void write_slices(VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
                         uint32_t first, uint32_t count) {
    VkDescriptorBufferInfo infos[8];
    for (uint32_t i = 0; i < count; i++) infos[i] = slice(first + i);
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set,
                                        .dstBinding = binding,      .descriptorCount = count,
                                        .descriptorType = type,     .pBufferInfo = infos};
    vkUpdateDescriptorSets(vk.device, 1, &write, 0, NULL);
}

START_TEST(dynamic_offsets_go_by_binding_number) {
    const VkDescriptorType dynamic = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    start();
    VkDescriptorSetLayout layout = listed_layout(dynamic);
    VkDescriptorSet set = make_set(layout);
    write_slices(set, 1, dynamic, 0, 2);
    write_slices(set, 2, UNIFORM, 2, 1);
    write_slices(set, 3, dynamic, 3, 2);
    const uint32_t offsets[] = {5 * SLICE, 0, 10 * SLICE, 3 * SLICE};
    EXPECT_WORDS(run_with(lister, layout, set, 4, offsets).words, 5, 1, 2, 13, 7);
}
END_TEST

START_TEST(writes_and_copies_run_on_into_the_next_binding) {
    start();
    VkDescriptorSetLayout layout = listed_layout(UNIFORM);
    VkDescriptorSet from = make_set(layout), to = make_set(layout);
    write_slices(from, 1, UNIFORM, 10, 5);
    write_slices(to, 1, UNIFORM, 1, 5);
    const VkCopyDescriptorSet copy = {
        VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, from, 2, 0, to, 1, 1, 3};
    vkUpdateDescriptorSets(vk.device, 0, NULL, 1, &copy);
    EXPECT_WORDS(run_with(lister, layout, to, 0, NULL).words, 1, 12, 13, 14, 5);
}
END_TEST

START_TEST(a_template_follows_its_offsets_and_strides) {
    const size_t size = sizeof(VkDescriptorBufferInfo);
    const VkDescriptorUpdateTemplateEntry entries[] = {{1, 0, 2, UNIFORM, size, 5 * size},
                                                       {2, 0, 1, UNIFORM, 3 * size, 0},
                                                       {3, 1, 1, UNIFORM, 0, 0},
                                                       {3, 0, 1, UNIFORM, 7 * size, 0}};
    start();
    VkDescriptorSetLayout layout = listed_layout(UNIFORM);
    VkDescriptorSet set = make_set(layout);
    VkDescriptorBufferInfo data[8];
    for (uint32_t i = 0; i < 8; i++) data[i] = slice(i);
    VkDescriptorUpdateTemplate update =
        CREATE(DescriptorUpdateTemplate, .descriptorUpdateEntryCount = 4,
               .pDescriptorUpdateEntries = entries, .descriptorSetLayout = layout);
    vkUpdateDescriptorSetWithTemplate(vk.device, set, update, data);
    EXPECT_WORDS(run_with(lister, layout, set, 0, NULL).words, 1, 6, 3, 7, 0);
}
END_TEST

START_TEST(images_pair_with_separate_and_immutable_samplers) {
    const char *shader = GLSL(
        layout(binding = 0) buffer Found { uint found[]; };
        layout(set = 2, binding = 0) uniform sampler samplers[2];
        layout(set = 2, binding = 1) uniform texture2D images[2];
        layout(set = 2, binding = 2) uniform sampler2D fixed_pair;
        void main() {
            const vec2 outside = vec2(1.25, 0);
            for (int i = 0; i < found.length() / 4; i++)
                found[i] =
                    packUnorm4x8(texture(sampler2D(images[i / 2], samplers[i % 2]), outside));
            found[4] = packUnorm4x8(texture(fixed_pair, outside));
        });
    start();
    VkSampler samplers[] = {CREATE(Sampler, .addressModeU = VK_SAMPLER_ADDRESS_MODE_REPEAT),
                            CREATE(Sampler, .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)};
    VkImageView views[] = {MAKE_PICTURE("rg").view, MAKE_PICTURE("by").view};
    VkDescriptorSetLayout layout = SET_LAYOUT(
        BINDING(0, VK_DESCRIPTOR_TYPE_SAMPLER, 2), BINDING(1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 2),
        {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, &samplers[1]});
    VkDescriptorSet set = make_set(layout);
    for (uint32_t i = 0; i < 4; i++)
        write_descriptor(
            set, i / 2, i % 2,
            (Binding){true, i / 2 ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLER,
                      .image = {samplers[i % 2], views[i % 2], GENERAL}});
    write_descriptor(set, 2, 0, sampled_image(views[0], samplers[0]));
    EXPECT_WORDS(run_with(shader, layout, set, 0, NULL).words, RED, GREEN, BLUE, YELLOW, GREEN);
}
END_TEST

START_TEST(a_pool_gets_its_sets_back) {
    start();
    VkDescriptorSetLayout layout = SET_LAYOUT(BINDING(0, UNIFORM, 1));
    VkDescriptorPool pool =
        CREATE(DescriptorPool, .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
               .maxSets = 2, .poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){UNIFORM, 2});
    VkDescriptorSetAllocateInfo info = {
        TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool, .descriptorSetCount = 3,
        .pSetLayouts = (VkDescriptorSetLayout[]){layout, layout, layout}};
    VkDescriptorSet sets[3];
    ck_assert_int_eq(vkAllocateDescriptorSets(vk.device, &info, sets), VK_ERROR_OUT_OF_POOL_MEMORY);
    ck_assert(!sets[0] && !sets[1] && !sets[2]);
    info.descriptorSetCount = 2;
    OK(vkAllocateDescriptorSets(vk.device, &info, sets));
    OK(vkFreeDescriptorSets(vk.device, pool, 3, sets));
    OK(vkAllocateDescriptorSets(vk.device, &info, sets));
    OK(vkResetDescriptorPool(vk.device, pool, 0));
    OK(vkAllocateDescriptorSets(vk.device, &info, sets));
}
END_TEST

START_TEST(draws_keep_their_own_constants_and_not_the_compute_sets) {
    const char *fragment =
        GLSL(
        layout(push_constant) uniform P { layout(offset = 124) uint pushed; };
        layout(binding = 0) uniform U { uint bound; };
        layout(location = 0) out vec4 color;
        void main() { color = unpackUnorm4x8(pushed | bound); });
    const char *idle = GLSL(void main() {});
    start_on(TESTED_BACKEND);
    const Image target = begin_picture(3, 1);
    use_pipeline((Pipeline){.fragment = fragment,
                            .bindings = {uniform_buffer(BUFFER_OF(uint32_t, 0xFF000000))}});
    use_pipeline(
        (Pipeline){.compute = idle, .bindings = {uniform_buffer(BUFFER_OF(uint32_t, WHITE))}});
    for (uint32_t x = 0; x < 3; x++) {
        push((uint32_t[32]){[31] = 0xFFU << 8 * x}, 128);
        draw_rect((Rect){(float)x, 0, 1, 1}, 0, 0);
    }
    end_rendering();
    EXPECT_PICTURE(&target, "rgb");
}
END_TEST

START_TEST(specialization_sets_values_and_the_size_of_a_group) {
    const char *shader = GLSL(
        layout(local_size_x_id = 9) in;
        layout(constant_id = 1) const float scale = 1;
        layout(constant_id = 2) const int kept = 5;
        layout(constant_id = 3) const bool negates = false;
        layout(binding = 0) buffer B { float found[]; };
        void main() { found[gl_LocalInvocationIndex] = (negates ? -scale : scale) * (kept + 1); });
    const struct {
        uint32_t size, negates;
        float scale;
    } values = {2, true, 0.25F};
    const VkSpecializationMapEntry entries[] = {{1, 8, 4}, {3, 4, 4}, {9, 0, 4}, {77, 0, 4}};
    start();
    const Buffer found = make_buffer(NULL, 12);
    compute(
        (Pipeline){.compute = shader,
                   .specialization = &(VkSpecializationInfo){4, entries, sizeof values, &values},
                   .bindings = {storage_buffer(found)}},
        1);
    EXPECT_FLOATS(found.floats, -1.5F, -1.5F, 0);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, dynamic_offsets_go_by_binding_number);
    tcase_add_test(tests, writes_and_copies_run_on_into_the_next_binding);
    tcase_add_test(tests, a_template_follows_its_offsets_and_strides);
    tcase_add_test(tests, images_pair_with_separate_and_immutable_samplers);
    tcase_add_test(tests, a_pool_gets_its_sets_back);
    add_backend_test(tests, draws_keep_their_own_constants_and_not_the_compute_sets);
    tcase_add_test(tests, specialization_sets_values_and_the_size_of_a_group);
}
